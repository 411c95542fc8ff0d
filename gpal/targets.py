"""What the people of a rating project say of each text: a number on a scale, or a class."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from math import isfinite
from typing import Any, Self, TypeAlias

from gpal.errors import InputError
from gpal.names import name_key

MAX_TARGETS = 12
MAX_CLASSES = 50
#: In characters, of a target, a class or an end of a scale.
LONGEST_NAME = 60

#: One person's value for each target of a text.
Ratings: TypeAlias = dict[str, float | str]


@dataclass(frozen=True)
class Target:
    """A scale from `low` to `high` or, if it has `classes`, a choice of one of them."""

    name: str
    low: float = 0.0
    high: float = 0.0
    classes: tuple[str, ...] = ()
    #: What raters are told that the ends of the scale mean.
    low_label: str = ""
    high_label: str = ""

    def __post_init__(self) -> None:
        for name in (self.name, *self.classes, *filter(None, (self.low_label, self.high_label))):
            if not name.strip() or len(name) > LONGEST_NAME or not name.isprintable():
                raise InputError(
                    f"A target, a class or an end of a scale needs a name of 1 to {LONGEST_NAME} "
                    f"printable characters, not “{name[:LONGEST_NAME]}”."
                )
        if self.classes:
            _check_distinct(self.classes, f"The classes of “{self.name}”")
            if not 2 <= len(self.classes) <= MAX_CLASSES:
                raise InputError(f"“{self.name}” needs 2 to {MAX_CLASSES} classes.")
        elif not (isfinite(self.high - self.low) and self.low < self.high):
            raise InputError(
                f"The scale of “{self.name}” must run from a lower to a higher number."
            )

    @classmethod
    def parse(cls, text: str) -> Self:
        """Read `NAME=LOW..HIGH` or `NAME=CLASS,CLASS,…`."""
        name, _, values = (part.strip() for part in text.partition("="))
        low, dots, high = values.partition("..")
        if not dots and "," in values:
            return cls(name, classes=tuple(each.strip() for each in values.split(",")))
        try:
            ends = float(low), float(high)
        except ValueError:
            raise InputError(
                f"Cannot read the target “{text}”. Write a scale as {name or 'quality'}=1..5, or "
                f"classes as {name or 'topic'}=yes,no."
            ) from None
        return cls(name, *ends)

    def __str__(self) -> str:
        return f"{self.name}={','.join(self.classes) or f'{self.low:g}..{self.high:g}'}"

    def to_json(self) -> dict[str, Any]:
        return asdict(self) | {"classes": list(self.classes)}

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> Self:
        return cls(**{**data, "classes": tuple(data["classes"])})

    def checked(self, value: object) -> float | str:
        """Return the value to store: a number on the scale, or a class in its own spelling."""
        if self.classes:
            for name in self.classes:
                if isinstance(value, str | int) and name_key(str(value)) == name_key(name):
                    return name
            wanted = f"one of {', '.join(self.classes)}"
        else:
            number = None if isinstance(value, bool) else value
            if isinstance(number, int | float) and self.low <= number <= self.high:
                return float(number)
            wanted = f"a number from {self.low:g} to {self.high:g}"
        raise InputError(f"“{self.name}” must be {wanted}, not “{str(value)[:LONGEST_NAME]}”.")


def check_targets(targets: Sequence[Target]) -> None:
    if not 1 <= len(targets) <= MAX_TARGETS:
        raise InputError(f"A rating project has 1 to {MAX_TARGETS} targets, not {len(targets)}.")
    _check_distinct([target.name for target in targets], "The targets")


def checked_ratings(targets: Sequence[Target], given: Mapping[str, object]) -> Ratings:
    """Return a possible value for every target. Any other name is refused."""
    names = [target.name for target in targets]
    if unknown := [name for name in given if name not in names]:
        raise InputError(
            f"There is no target “{unknown[0][:LONGEST_NAME]}”. Choose from: {', '.join(names)}."
        )
    if missing := [name for name in names if given.get(name) is None]:
        raise InputError(f"The rating lacks a value for “{missing[0]}”.")
    return {target.name: target.checked(given[target.name]) for target in targets}


def _check_distinct(names: Sequence[str], what: str) -> None:
    keys = list(map(name_key, names))
    if twice := [name for name, key in zip(names, keys, strict=True) if keys.count(key) > 1]:
        raise InputError(f"{what} need different names, but “{twice[-1]}” comes twice.")
