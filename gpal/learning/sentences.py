"""The plain input of every model."""

from collections.abc import Mapping, Sequence, Sized
from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np

from gpal.errors import InputError
from gpal.gp.arrays import Floats, Ints, RowIndex, positions
from gpal.gp.tasks import NO_TASK
from gpal.normal_forms import canonical
from gpal.text.markup import without_markup
from gpal.text.senses import words_of
from gpal.text.tokens import tokenize
from gpal.trees import Tree

#: In place of a translator's name: the function that all translators share.
ANYONE = NO_TASK


@dataclass(frozen=True, eq=False)
class Sentences:
    """Sources with their MT, and who edits each, for a model that tells translators apart.

    `ANYONE`, or no list, is a typical translator. Such a prediction's variance leaves out the
    differences between people. A name that the model has not met is a newcomer, who has the team's
    mean and those differences too: one unknown offset for all their sentences.
    """

    source: Sequence[str]
    mt: Sequence[str]
    tokens: Ints  # the count that divides the time
    given: Mapping[str, Floats] = field(default_factory=dict)  # `feat_*`; NaN where missing
    translator: Sequence[str] | None = None
    #: Bracketed, for "source" and "mt" if any sentence has one.
    trees: Mapping[str, Sequence[str | None]] = field(default_factory=dict)
    #: Each sentence's place in its translator's work, from 1; NaN where it is not known.
    order: Floats | None = None
    #: How many sentences of the job a label stands for, where a uniformly random one has 1: zero
    #: if it was picked on purpose, and otherwise inverse to its probability. None means all ones.
    weights: Floats | None = None

    def __post_init__(self) -> None:
        columns: dict[str, Sized] = {"mt": self.mt, "tokens": self.tokens, **self.given}
        columns |= {f"{side}_tree": column for side, column in self.trees.items()}
        optional = {"translator": self.translator, "order": self.order, "weights": self.weights}
        columns |= {name: column for name, column in optional.items() if column is not None}
        for name, column in columns.items():
            if len(column) != len(self):
                raise InputError(f"There are {len(self)} sources but {len(column)} rows of {name}.")

    @classmethod
    def of_texts(cls, columns: Sequence[list[str]], trees: Sequence[list[Tree] | None]) -> Self:
        """Return one or two columns of any texts. A column of `trees` is read as their words."""
        sides = list(zip(("source", "mt"), columns, trees, strict=False))
        texts = [list(map(words_of, parsed)) if parsed else cells for _, cells, parsed in sides]
        first, second = [*texts, [""] * len(texts[0])][:2]
        tokens = np.array([len(tokenize(text)) for text in texts[-1]], dtype=np.intp)
        return cls(first, second, tokens, trees={s: cells for s, cells, parsed in sides if parsed})

    @property
    def groups(self) -> Ints:
        """Equal for rows with the same source, which a split must keep on one side."""
        first: dict[str, int] = {}
        return np.array([first.setdefault(canonical(s), len(first)) for s in self.source], np.intp)

    def canonical(self) -> Self:
        """Return them in the form that texts are compared in."""
        source, mt = (list(map(canonical, side)) for side in (self.source, self.mt))
        trees = {side: [t and canonical(t) for t in column] for side, column in self.trees.items()}
        return replace(self, source=source, mt=mt, trees=trees)

    def without_markup(self) -> Self:
        source, mt = (list(map(without_markup, side)) for side in (self.source, self.mt))
        return replace(self, source=source, mt=mt)

    def take(self, rows: RowIndex) -> Self:
        index = positions(rows, len(self))
        return type(self)(
            [self.source[row] for row in index],
            [self.mt[row] for row in index],
            self.tokens[index],
            {name: column[index] for name, column in self.given.items()},
            None if self.translator is None else [self.translator[row] for row in index],
            {side: [column[row] for row in index] for side, column in self.trees.items()},
            *(None if column is None else column[index] for column in (self.order, self.weights)),
        )

    def __len__(self) -> int:
        return len(self.source)
