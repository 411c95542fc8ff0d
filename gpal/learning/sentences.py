"""The plain input of every model."""

from collections.abc import Mapping, Sequence, Sized
from dataclasses import dataclass, field
from typing import Self

from gpal.errors import InputError
from gpal.gp.arrays import Floats, Ints, Rows, positions


@dataclass(frozen=True, eq=False)
class Sentences:
    source: Sequence[str]
    mt: Sequence[str]
    tokens: Ints  # the count that divides the time
    given: Mapping[str, Floats] = field(default_factory=dict)  # `feat_*`; NaN where missing

    def __post_init__(self) -> None:
        columns: dict[str, Sized] = {"mt": self.mt, "tokens": self.tokens, **self.given}
        for name, column in columns.items():
            if len(column) != len(self):
                raise InputError(f"There are {len(self)} sources but {len(column)} rows of {name}.")

    def take(self, rows: Rows) -> Self:
        index = positions(rows, len(self))
        return type(self)(
            [self.source[row] for row in index],
            [self.mt[row] for row in index],
            self.tokens[index],
            {name: column[index] for name, column in self.given.items()},
        )

    def __len__(self) -> int:
        return len(self.source)
