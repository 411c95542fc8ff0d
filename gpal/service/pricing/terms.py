"""A manager's prices, risk and deadline. Each term is declared here for page, command and route."""

from dataclasses import dataclass
from datetime import date
from itertools import chain
from typing import Annotated, Any, Self

from babel.numbers import is_currency
from pydantic import BaseModel

from gpal.errors import InputError, check_range
from gpal.formats.decoding import storable
from gpal.names import name_key
from gpal.service.estimating.stated_shares import StatedShares
from gpal.service.projects.finding import lock
from gpal.store import projects as stored
from gpal.store.database import Database, Transaction
from gpal.store.schema import Project

_MONEY, _PERCENT = (0, 1e12), (0, 1000)
_MAX_TEXT = 400
_AGENCY = "agency"  # the key of the database's setting


@dataclass(frozen=True)
class TermSpec:
    """A term's label on the page, and the name and help of its option in the command and route."""

    label: str
    option: str = ""  # by default, the term's own name
    help: str = ""  # with none, `TermsOptions` takes the term in a form of its own
    limits: tuple[float, float] | None = None  # of a number, in the unit of the `label`
    scale: float = 1  # from the stored number to that unit

    @property
    def is_money(self) -> bool:
        return self.limits == _MONEY


def _band(label: str) -> TermSpec:
    return TermSpec(
        f"{label}, %", help=f"{label}, in percent of the price per word.", limits=_PERCENT
    )


class PricingTerms(BaseModel, frozen=True):
    """The choices that turn a quote into an offer. Saved terms hold these fields by name."""

    hourly_rate: Annotated[
        float | None, TermSpec("Hourly rate", "rate", "The price of an hour.", _MONEY)
    ] = None
    #: If given, it sets the price, and the hourly rate the cost.
    word_price: Annotated[
        float | None,
        TermSpec("Price per word", help="The price of a new source word.", limits=_MONEY),
    ] = None
    repeats_percent: Annotated[float, _band("Repeats")] = 30.0
    exact_percent: Annotated[float, _band("100% matches")] = 30.0
    fuzzy_percent: Annotated[float, _band("Fuzzy matches")] = 80.0
    scratch_percent: Annotated[float, _band("Translation from scratch")] = 100.0
    currency: Annotated[str | None, TermSpec("Currency", help="A code such as EUR.")] = None
    minimum_fee: Annotated[
        float | None, TermSpec("Minimum fee", help="The least price, before tax.", limits=_MONEY)
    ] = None
    tax_percent: Annotated[
        float | None, TermSpec("Tax, %", help="The tax on the price, such as 19.", limits=(0, 100))
    ] = None
    overrun_weight: Annotated[
        float | None,
        TermSpec(
            "The weight of running over",
            "risk",
            "How many times worse running over is than finishing early. "
            "By default, the expected hours are quoted.",
            (0.001, 1000),
        ),
    ] = None
    allowance: Annotated[
        float,
        TermSpec(
            "Allowance for review and breaks, %",
            help="For review and breaks, as a share of editing, such as 0.2.",
            limits=_PERCENT,
            scale=100,
        ),
    ] = 0.0
    #: The last day of work.
    deadline: Annotated[date | None, TermSpec("Deadline")] = None
    #: They stand in for the date.
    available_hours: Annotated[
        float | None,
        TermSpec(
            "Working hours until the deadline",
            "deadline_hours",
            "The working hours available, over the whole team.",
            (0, 1e12),
        ),
    ] = None
    #: Of anyone who is not in `own_hours_a_day`.
    hours_a_day: Annotated[float, TermSpec("Hours a day", limits=(0.1, 24))] = 8.0
    own_hours_a_day: dict[str, float] = {}
    agency: Annotated[
        str | None, TermSpec("Your agency", help="Your name and address, for the client's page.")
    ] = None
    client: Annotated[str | None, TermSpec("Client", help="The client's name and address.")] = None
    #: It is one quote's own, so no project keeps it.
    number: Annotated[
        str | None, TermSpec("Quote number", help="The quote's number. By default, gpal gives one.")
    ] = None
    valid_days: Annotated[
        float, TermSpec("Valid for, days", help="How long the quote holds.", limits=(0, 3650))
    ] = 30.0
    #: Unlike the other terms, these act when a quote is computed.
    stated_shares: StatedShares = StatedShares()

    def __init__(self, **terms: Any) -> None:
        super().__init__(**terms)
        if self.currency is not None and not is_currency(self.currency):
            raise InputError(f"“{self.currency}” is not a currency code such as EUR, USD or JPY.")
        for name, term in TERMS.items():
            value = getattr(self, name)
            if term.limits and value is not None:
                check_range(term.scale * value, term.label, *term.limits)
            if isinstance(value, str) and (len(value) > _MAX_TEXT or storable(value) != value):
                raise InputError(f"{term.label}: write at most {_MAX_TEXT} printable characters.")
        for name, hours in self.own_hours_a_day.items():
            check_range(hours, f"The hours a day of {name}", 0.1, 24)

    def changed(self, **changes: Any) -> Self:
        """Return the terms with these in place of their own. None restores a term's default.

        `own_hours_a_day` changes only the people whom it names. Either form of the deadline
        replaces the other.
        """
        forms = dict.fromkeys(("deadline", "available_hours"))
        given = [name for name in forms if changes.get(name) is not None]
        if len(given) > 1:
            raise InputError("Give the deadline either as a date or as hours, not as both.")
        named = self.own_hours_a_day.items(), changes.pop("own_hours_a_day", {}).items()
        own = {name_key(name): (name, hours) for name, hours in chain(*named)}
        changes["own_hours_a_day"] = {name: h for name, h in own.values() if h is not None}
        terms = dict(self) | (forms if given else {}) | changes
        return type(self)(**{name: value for name, value in terms.items() if value is not None})

    def numbered(self, default: str) -> Self:
        return self.changed(number=self.number or default)

    @property
    def are_set(self) -> bool:
        """Whether any term is not the default, but for the agency and the stated shares."""
        return self != PricingTerms(stated_shares=self.stated_shares, agency=self.agency)

    def own_hours_of(self, name: str) -> float | None:
        """Return the hours a day that were given for this person, under any spelling."""
        own = {name_key(each): hours for each, hours in self.own_hours_a_day.items()}
        return own.get(name_key(name))

    def hours_a_day_of(self, name: str) -> float:
        return self.own_hours_of(name) or self.hours_a_day


TERMS = {
    name: term
    for name, field in PricingTerms.model_fields.items()
    for term in field.metadata
    if isinstance(term, TermSpec)
}


def terms_of(project: Project | None) -> PricingTerms:
    """Return the project's saved terms, or the defaults. A deadline that has come is left out."""
    terms = PricingTerms(**project.terms) if project else PricingTerms()
    has_come = terms.deadline is not None and terms.deadline <= date.today()
    return terms.changed(number=None, agency=None, **{"deadline": None} if has_come else {})


def usual_terms(db: Database, project: Project) -> PricingTerms:
    """Return the terms that a new quote starts from: the project's, and the database's agency."""
    with db.read() as tx:
        return terms_of(project).changed(agency=stored.setting(tx, _AGENCY).get("name"))


def save_terms(db: Database, project: Project, terms: PricingTerms) -> None:
    with db.write() as tx:
        lock(tx, project.id).terms = terms.model_dump(mode="json")
        if terms.agency:
            save_agency(tx, terms.agency)


def save_agency(tx: Transaction, name: str | None) -> None:
    """Keep the agency's name and address for the later quotes of every project."""
    stored.set_setting(tx, _AGENCY, {"name": name})
