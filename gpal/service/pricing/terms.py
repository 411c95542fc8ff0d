"""A manager's prices, risk and deadline: the terms, the options that set them, and a project's."""

from collections.abc import Iterable
from datetime import date
from itertools import chain
from typing import Any, Self

from babel.numbers import is_currency
from pydantic import BaseModel, Field

from gpal.errors import InputError, check_range
from gpal.names import name_key
from gpal.service.estimating.stated_shares import StatedShares
from gpal.service.projects import clean_name
from gpal.service.projects.finding import lock
from gpal.store.database import Database
from gpal.store.schema import Project

MAX_RATE = 1e12
MAX_ALLOWANCE = 10.0


class PricingTerms(BaseModel, frozen=True):
    """The choices that turn a quote into an offer. Saved terms hold these fields by name."""

    currency: str | None = None  # an ISO 4217 code
    hourly_rate: float | None = None
    #: The same for every source word. If given, it sets the price, and the hourly rate the cost.
    word_price: float | None = None
    #: Running over by an hour is so many times as bad as finishing an hour early.
    overrun_weight: float = 1.0
    #: For review and breaks, as a share of the editing time.
    allowance: float = 0.0
    #: The last day of work.
    deadline: date | None = None
    #: Working hours until the deadline, summed over the team. They stand in for the date.
    available_hours: float | None = None
    hours_a_day: float = 8.0  # of anyone who is not in `own_hours_a_day`
    own_hours_a_day: dict[str, float] = {}
    #: Unlike the other terms, these act when a quote is computed.
    stated_shares: StatedShares = StatedShares()

    def __init__(self, **terms: Any) -> None:
        super().__init__(**terms)
        if self.currency is not None and not is_currency(self.currency):
            raise InputError(f"“{self.currency}” is not a currency code such as EUR, USD or JPY.")
        check_range(self.hourly_rate, "The hourly rate", 0, MAX_RATE)
        check_range(self.word_price, "The price per word", 0, MAX_RATE)
        check_range(self.overrun_weight, "The weight of running over", 0.001, 1000)
        check_range(100 * self.allowance, "The allowance in percent", 0, 100 * MAX_ALLOWANCE)
        check_range(self.available_hours, "The hours available", 0, 1e12)
        check_range(self.hours_a_day, "The hours a day", 0.1, 24)
        for name, hours in self.own_hours_a_day.items():
            check_range(hours, f"The hours a day of {name}", 0.1, 24)

    def changed(self, **changes: Any) -> Self:
        """Return the terms with these in place of their own. None clears a term.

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
        return type(self)(**dict(self) | (forms if given else {}) | changes)

    @property
    def are_set(self) -> bool:
        """Whether any term that acts on the offer is not the default."""
        return self != PricingTerms(stated_shares=self.stated_shares)

    def own_hours_of(self, name: str) -> float | None:
        """Return the hours a day that were given for this person, under any spelling."""
        own = {name_key(each): hours for each, hours in self.own_hours_a_day.items()}
        return own.get(name_key(name))

    def hours_a_day_of(self, name: str) -> float:
        return self.own_hours_of(name) or self.hours_a_day


class TermsOptions(BaseModel):
    """The terms as the command and the route take them. Each stands in for the project's own."""

    rate: float | None = Field(default=None, description="The price of an hour.")
    word_price: float | None = Field(default=None, description="The price of a source word.")
    currency: str | None = Field(default=None, description="A code such as EUR.")
    risk: float | None = Field(
        default=None, description="How many times worse running over is than finishing early."
    )
    allowance: float | None = Field(
        default=None, description="For review and breaks, as a share of editing, such as 0.2."
    )
    deadline: str | None = Field(default=None, description="The last day of work: YYYY-MM-DD.")
    hours_a_day: list[str] = Field(
        default=[], description="Anyone's, as 6, or one person's, as Ana=4; repeatable."
    )
    deadline_hours: float | None = Field(
        default=None, description="The working hours available, over the whole team."
    )
    band_share: list[str] = Field(
        default=[],
        description="The stated share of the MT's time for a band, as repeats=0.25; repeatable.",
    )
    no_saved_terms: bool = Field(
        default=False, description="Start from the defaults, not the project's terms."
    )
    save_terms: bool = Field(
        default=False, description="Keep these terms for the project's later quotes."
    )

    def terms(self, project: Project | None) -> PricingTerms:
        """Return the project's terms, with those that are given in their place."""
        saved, hours = terms_of(None if self.no_saved_terms else project), self._hours_a_day()
        given = {
            "stated_shares": saved.stated_shares.changed(self.band_share),
            "hourly_rate": self.rate,
            "word_price": self.word_price,
            "currency": self.currency and self.currency.upper(),
            "overrun_weight": self.risk,
            "allowance": self.allowance,
            "deadline": self._deadline(),
            "available_hours": self.deadline_hours,
            "hours_a_day": hours.pop(None, None),
            "own_hours_a_day": hours,
        }
        return saved.changed(**{name: value for name, value in given.items() if value is not None})

    def warnings(self, team: Iterable[str]) -> list[str]:
        """Return a warning for each person who is given hours a day, and is not in the team."""
        known = set(map(name_key, team))
        return [
            f"{name} has no share of this quote, so their hours a day change nothing."
            for name in self._hours_a_day()
            if name and name_key(name) not in known
        ]

    def _deadline(self) -> date | None:
        try:
            return None if self.deadline is None else date.fromisoformat(self.deadline)
        except ValueError:
            raise InputError(f"Write the deadline as YYYY-MM-DD, not “{self.deadline}”.") from None

    def _hours_a_day(self) -> dict[str | None, float]:
        """Return the hours by name. Anyone's are under None."""
        found: dict[str | None, float] = {}
        for text in self.hours_a_day:
            name, equals, number = text.rpartition("=")
            try:
                hours = float(number)
            except ValueError:
                raise InputError(f"Write the hours a day as 6 or as Ana=4, not “{text}”.") from None
            found[clean_name(name, "translator") if equals else None] = hours
        return found


def terms_of(project: Project | None) -> PricingTerms:
    """Return the project's saved terms, or the defaults. A deadline that has come is left out."""
    terms = PricingTerms(**project.terms) if project else PricingTerms()
    has_come = terms.deadline is not None and terms.deadline <= date.today()
    return terms.changed(deadline=None) if has_come else terms


def save_terms(db: Database, project: Project, terms: PricingTerms) -> None:
    with db.write() as tx:
        lock(tx, project.id).terms = terms.model_dump(mode="json")
