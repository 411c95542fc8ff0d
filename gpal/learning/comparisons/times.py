"""The input of a comparison."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from gpal.gp.arrays import Floats, Ints, RowIndex, positions
from gpal.text.tokens import count_words


class Factor(NamedTuple):
    """A column of names: each row's place among the sorted, distinct `names`."""

    codes: Ints
    names: list[str]

    @classmethod
    def of(cls, column: Sequence[str]) -> Self:
        places = {name: place for place, name in enumerate(sorted(set(column)))}
        return cls(np.array([places[name] for name in column], np.intp), list(places))

    @property
    def counts(self) -> Ints:
        return np.bincount(self.codes, minlength=len(self.names))

    @property
    def first_rows(self) -> Ints:
        """The first row of each name."""
        return np.unique(self.codes, return_index=True)[1]

    def take(self, rows: Ints) -> Self:
        kept, codes = np.unique(self.codes[rows], return_inverse=True)
        return type(self)(codes, [self.names[code] for code in kept])


@dataclass(frozen=True, eq=False)
class ComparedTimes:
    """A row for each label. There is no MT or post-edit here: both depend on the condition."""

    seconds: Floats  # positive
    condition: Factor
    person: Factor  # all who are unnamed are one
    sentence: Factor  # named by its source, in canonical form
    document: Factor
    order: Floats  # NaN where it is not known
    #: The user's own features of the source; NaN where missing.
    given: Mapping[str, Floats] = field(default_factory=dict)

    @cached_property
    def words(self) -> Floats:
        """The source words of each label."""
        return np.array(list(map(count_words, self.sentence.names)))[self.sentence.codes]

    @cached_property
    def home(self) -> Ints:
        """The code of each label's document. A source that is in several has the first."""
        first = np.full(len(self.sentence.names), len(self.document.names))
        np.minimum.at(first, self.sentence.codes, self.document.codes)
        return first[self.sentence.codes]

    def take(self, rows: RowIndex) -> Self:
        index = positions(rows, len(self))
        return type(self)(
            self.seconds[index],
            self.condition.take(index),
            self.person.take(index),
            self.sentence.take(index),
            self.document.take(index),
            self.order[index],
            {name: column[index] for name, column in self.given.items()},
        )

    def __len__(self) -> int:
        return len(self.seconds)


def crossed(first: Ints, second: Ints) -> Ints:
    """Return a code for each row, equal where both of its codes are."""
    return np.unique(first * (second.max() + 1) + second, return_inverse=True)[1]
