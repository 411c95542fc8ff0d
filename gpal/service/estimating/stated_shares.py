"""What each band is taken to cost until the team's times say otherwise."""

from collections.abc import Iterable
from dataclasses import astuple, dataclass
from typing import Self

from gpal.errors import InputError
from gpal.service.projects.bands import MT, NAMES
from gpal.store.schema import Project

LEAST, MOST = 0.01, 5.0


@dataclass(frozen=True)
class StatedShares:
    """Each band's time, as a share of the time that the same segments would take as MT."""

    repeats: float = 0.3
    exact: float = 0.3  # the band "100%"
    fuzzy: float = 0.8
    #: In Green's three studies, post-editing took 0.74 to 0.80 of the hours from scratch.
    no_mt: float = 1.3

    def __post_init__(self) -> None:
        for band, share in self.by_band.items():
            if not LEAST <= share <= MOST:
                raise InputError(
                    f"The share for the band “{band}” must be between {LEAST:g} and {MOST:g} "
                    f"of the MT's time, not {share:g}."
                )

    @classmethod
    def of(cls, project: Project | None) -> Self:
        """Return the shares that are saved with a project's terms, or the defaults."""
        return cls(**project.terms.get("stated_shares", {}) if project else {})

    def changed(self, changes: Iterable[str]) -> Self:
        """Return the shares after changes such as "repeats=0.25" or "fuzzy=70%"."""
        shares = self.by_band
        for change in changes:
            spelling, _, value = (part.strip() for part in change.partition("="))
            band = next((name for name in shares if _key(name) == _key(spelling)), None)
            try:
                share = float(value.removesuffix("%")) / (100 if value.endswith("%") else 1)
            except ValueError:
                share = None
            if share is None or band is None:
                raise InputError(
                    f"“{change}” is not a band and its share, such as repeats=0.25. "
                    f"The bands are {', '.join(shares)}."
                )
            shares[band] = share
        return type(self)(*shares.values())

    @property
    def by_band(self) -> dict[str, float]:
        return dict(zip(NAMES[:MT] + NAMES[MT + 1 :], astuple(self), strict=True))


def _key(band: str) -> str:
    """Return what "no MT", "no-mt" and "no_mt" share, and "100%" and "100"."""
    return "".join(filter(str.isalnum, band.lower()))
