"""The terms as the command and the route take them."""

from collections.abc import Iterable
from datetime import date
from typing import TYPE_CHECKING, Any

from pydantic import BaseModel, Field, create_model

from gpal.errors import InputError
from gpal.names import name_key
from gpal.service.pricing.amounts import read_number
from gpal.service.pricing.terms import TERMS, PricingTerms
from gpal.service.projects import clean_name

#: The option of each term that has one of the plain kind: a number or a text.
_OPTIONS = {name: term.option or name for name, term in TERMS.items() if term.help}
_NUMBERS = {option: TERMS[name].label for name, option in _OPTIONS.items() if TERMS[name].limits}

if TYPE_CHECKING:
    _PlainOptions = BaseModel
else:
    _PlainOptions = create_model(
        "PlainOptions",
        **{
            option: (
                float | None if option in _NUMBERS else str | None,
                Field(default=None, description=TERMS[name].help),
            )
            for name, option in _OPTIONS.items()
        },
    )


class TermsOptions(_PlainOptions):
    """Each option stands in for the project's own term."""

    deadline: str | None = Field(default=None, description="The last day of work: YYYY-MM-DD.")
    hours_a_day: list[str] = Field(
        default=[], description="Anyone's, as 6, or one person's, as Ana=4; repeatable."
    )
    band_share: list[str] = Field(
        default=[],
        description="A band's time over that of post-editing new text, as repeats=0.25; "
        "repeatable.",
    )
    no_saved_terms: bool = Field(
        default=False, description="Start from the defaults, not the project's terms."
    )
    save_terms: bool = Field(
        default=False, description="Keep these terms for the project's later quotes."
    )

    def __init__(self, **given: Any) -> None:
        for option, label in _NUMBERS.items():
            if isinstance(given.get(option), str):
                given[option] = read_number(given[option], label)
        super().__init__(**given)

    def terms(self, usual: PricingTerms) -> PricingTerms:
        """Return the `usual` terms, with those that are given in their place."""
        saved = PricingTerms(agency=usual.agency) if self.no_saved_terms else usual
        given = {name: getattr(self, option) for name, option in _OPTIONS.items()}
        hours = self._hours_a_day()
        given |= {
            "stated_shares": saved.stated_shares.changed(self.band_share),
            "currency": given["currency"] and given["currency"].upper(),
            "deadline": self._deadline(),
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
                hours = read_number(number, "Hours a day")
            except InputError:
                raise InputError(f"Write the hours a day as 6 or as Ana=4, not “{text}”.") from None
            found[clean_name(name, "translator") if equals else None] = hours
        return found
