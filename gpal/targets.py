"""What the people of a rating project say of each text: a number on a scale, or a class."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from math import isfinite
from typing import Any, Self, TypeAlias, cast

from gpal.errors import InputError
from gpal.names import name_key

MAX_TARGETS = 12
MAX_CLASSES = 50
#: In characters, of a target, a class or an end of a scale.
LONGEST_NAME = 60

_STARTS_SCALE = re.compile(r"[-+\d.,\s]*(:|$)")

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
        """Read `NAME=LOW..HIGH`, with any ends named as in `1:poor..5:good`, or `NAME=A,B,…`."""
        name, _, values = (part.strip() for part in text.partition("="))
        low, dots, high = values.partition("..")
        if "," in values and not (dots and _STARTS_SCALE.match(low)):
            return cls(name, classes=tuple(each.strip() for each in values.split(",")))
        (low, _, low_label), (high, _, high_label) = low.partition(":"), high.partition(":")
        try:
            ends = float(low), float(high)
        except ValueError:
            raise InputError(
                f"Cannot read the target “{text}”. Write a scale as {name or 'quality'}=1..5, or "
                f"classes as {name or 'topic'}=yes,no."
            ) from None
        return cls(name, *ends, (), low_label.strip(), high_label.strip())

    def __str__(self) -> str:
        """Return it as `parse` reads it."""
        ends = (self.low, self.low_label), (self.high, self.high_label)
        scale = "..".join(f"{end:.15g}:{label}" if label else f"{end:.15g}" for end, label in ends)
        return f"{self.name}={','.join(self.classes) or scale}"

    def to_json(self) -> dict[str, Any]:
        return asdict(self) | {"classes": list(self.classes)}

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> Self:
        return cls(**{**data, "classes": tuple(data["classes"])})

    def without_ends(self) -> Self:
        """Return the target without the names of its ends, which may be reworded at any time."""
        return replace(self, low_label="", high_label="")

    def reverses(self, other: Self) -> bool:
        """Whether it has the other's word for one end at the opposite end."""
        low, high = name_key(self.low_label), name_key(self.high_label)
        was_low, was_high = name_key(other.low_label), name_key(other.high_label)
        return bool((low and was_low != low == was_high) or (high and was_high != high == was_low))

    @property
    def wanted(self) -> str:
        """Its possible values, in words."""
        if self.classes:
            return f"one of {', '.join(self.classes)}"
        return f"a number from {self.low:g} to {self.high:g}"

    def find(self, value: object) -> float | str | None:
        """Return the value to store: a number on the scale, or a class in its own spelling."""
        if isinstance(value, bool):
            return None
        if not self.classes:
            is_on_scale = isinstance(value, int | float) and self.low <= value <= self.high
            return float(cast(float, value)) if is_on_scale else None
        key = name_key(str(value)) if isinstance(value, str | int) else None
        return next((name for name in self.classes if name_key(name) == key), None)

    def checked(self, value: object) -> float | str:
        """Return the value to store, and refuse an impossible one."""
        if (found := self.find(value)) is None:
            raise InputError(f"“{self.name}” must be {self.wanted}, not “{_short(value)}”.")
        return found


@dataclass(frozen=True)
class RatingTask:
    """The headers of the one or two texts that people are shown, and the targets that they rate."""

    text_columns: tuple[str, ...]
    targets: tuple[Target, ...]

    def __post_init__(self) -> None:
        if not 1 <= len(self.text_columns) <= 2:
            raise InputError(f"Name one or two columns of text, not {len(self.text_columns)}.")
        check_targets(self.targets)
        _check_distinct(self.names, "The texts and the targets")

    @property
    def names(self) -> list[str]:
        return [*self.text_columns, *(target.name for target in self.targets)]


def check_targets(targets: Sequence[Target]) -> None:
    if not 1 <= len(targets) <= MAX_TARGETS:
        raise InputError(f"A rating project has 1 to {MAX_TARGETS} targets, not {len(targets)}.")
    _check_distinct([target.name for target in targets], "The targets")


def checked_ratings(
    targets: Sequence[Target], given: Mapping[str, object], *, partial: bool = False
) -> Ratings:
    """Return a possible value for every target or, if `partial`, for those that have one."""
    names = [target.name for target in targets]
    if unknown := [name for name in given if name not in names]:
        raise InputError(
            f"There is no target “{_short(unknown[0])}”. Choose from: {', '.join(names)}."
        )
    missing = [name for name in names if given.get(name) is None]
    if missing and not partial:
        raise InputError(f"The rating lacks a value for “{missing[0]}”.")
    return {
        target.name: target.checked(given[target.name])
        for target in targets
        if target.name not in missing
    }


def _short(value: object) -> str:
    """Return the start of a value, in a form that any reply can carry."""
    return str(value)[:LONGEST_NAME].encode(errors="replace").decode()


def _check_distinct(names: Sequence[str], what: str) -> None:
    keys = list(map(name_key, names))
    if twice := [name for name, key in zip(names, keys, strict=True) if keys.count(key) > 1]:
        raise InputError(f"{what} need different names, but “{twice[-1]}” comes twice.")
