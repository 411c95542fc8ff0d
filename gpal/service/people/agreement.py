"""How far raters agree on the texts that several of them rated, and who departs from the others."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Any

from gpal.service.projects.tasks import targets_of
from gpal.store import labels
from gpal.store.database import Database
from gpal.store.schema import Project
from gpal.targets import Ratings, Target

#: With fewer shared texts, alpha and a rater's figures are mostly chance.
ENOUGH_TEXTS = 30


@dataclass(frozen=True)
class Departure:
    """One rater's values against those that others gave the same texts."""

    rater: str
    texts: int
    #: On a scale, how far they are from the others' mean, on average. For classes, the share of
    #: the others who chose another.
    distance: float
    #: On a scale, how much higher than the others they rate, on average.
    offset: float | None

    def __str__(self) -> str:
        if self.offset is None:
            return f"disagrees {self.distance:.0%} of the time"
        size, side = f"{abs(self.offset):.2f}", "higher" if self.offset > 0 else "lower"
        leaning = f"rates {size} {side}" if float(size) else "rates as high"
        return f"{leaning}, and is {self.distance:.2f} away on average"


@dataclass(frozen=True)
class Agreement:
    """The agreement on one target."""

    #: Krippendorff's: 1 if all agree, and 0 if no more than by chance. None if no value differs.
    alpha: float | None
    #: Those that several people rated.
    texts: int
    #: The furthest from the others comes first.
    raters: list[Departure]

    @property
    def figure(self) -> str:
        return "–" if self.alpha is None else f"{self.alpha:z.2f}"

    @property
    def verdict(self) -> str:
        """What alpha means, by Krippendorff's own thresholds."""
        if self.texts < ENOUGH_TEXTS:
            return "Too few shared texts to tell"
        if self.alpha is None:
            return "Every shared text got the same value"
        if self.alpha >= 0.8:
            return "Reliable"
        return "Good for tentative conclusions" if self.alpha >= 2 / 3 else "Low"


def agreement(db: Database, project: Project) -> dict[str, Agreement]:
    """Return the agreement on each target that two people have rated on some text, by its name."""
    if not (targets := targets_of(project)):
        return {}
    texts = _shared_texts(db, project)
    found = {}
    for target in targets:
        each = (
            {who: ratings[target.name] for who, ratings in text.items() if target.name in ratings}
            for text in texts
        )
        if units := [unit for unit in each if len(unit) > 1]:
            values = [list(unit.values()) for unit in units]
            alpha = krippendorffs_alpha(values, nominal=bool(target.classes))
            found[target.name] = Agreement(alpha, len(units), _departures(target, units))
    return found


def krippendorffs_alpha(units: Sequence[Sequence[Any]], *, nominal: bool) -> float | None:
    """Return alpha, at the nominal or the interval level, for units of two or more values each."""
    every = [value for unit in units for value in unit]
    if len(set(every)) < 2:
        return None
    disagreement = _unequal_pairs if nominal else _squared_differences
    observed = sum(disagreement(unit) / (len(unit) - 1) for unit in units)
    return 1 - observed / (disagreement(every) / (len(every) - 1))


def _unequal_pairs(values: Sequence[Hashable]) -> float:
    return len(values) ** 2 - sum(count**2 for count in Counter(values).values())


def _squared_differences(values: Sequence[float]) -> float:
    """Return their sum over all ordered pairs, without going through the pairs."""
    mean = fmean(values)
    return 2 * len(values) * sum((value - mean) ** 2 for value in values)


def _shared_texts(db: Database, project: Project) -> list[dict[str | int, Ratings]]:
    """Return each rater's first ratings of each text that has several. Repeats are one text.

    A rating that names nobody goes by its number among such ratings of its row.
    """
    texts = defaultdict[Hashable, dict[str | int, Ratings]](dict)
    unnamed = Counter[int]()
    with db.read() as tx:
        for segment, name, ratings, *text in labels.of_shared_sources(tx, project.id):
            unnamed[segment] += name is None
            texts[tuple(text)].setdefault(name or unnamed[segment], ratings)
    return [text for text in texts.values() if len(text) > 1]


def _departures(target: Target, units: Iterable[dict[str | int, Any]]) -> list[Departure]:
    differences = defaultdict(list)
    for unit in units:
        others, counts = len(unit) - 1, Counter(unit.values())
        total = 0.0 if target.classes else sum(unit.values())
        for rater, value in unit.items():
            if target.classes:
                differences[rater].append((len(unit) - counts[value]) / others)
            else:
                differences[rater].append(value - (total - value) / others)
    found = [
        Departure(rater, len(each), fmean(map(abs, each)), None if target.classes else fmean(each))
        for rater, each in differences.items()
        if isinstance(rater, str)
    ]
    return sorted(found, key=lambda each: (-each.distance, each.rater))
