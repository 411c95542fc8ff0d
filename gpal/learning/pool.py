"""Sentences whose times are known."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self, TypeAlias

import numpy as np

from gpal.gp.arrays import Floats, Rows, positions
from gpal.learning.sentences import Sentences
from gpal.learning.targets.pool import TargetPool


@dataclass(frozen=True, eq=False)
class LabelledPool:
    """A row for each label, in document order. Every row has a positive time and token count."""

    sentences: Sentences
    seconds: Floats
    #: True where a time is implausible: it may be scored, but must not train a model.
    flagged: np.typing.NDArray[np.bool_]
    #: The fold that a column of the file gives each row.
    folds: Sequence[str] | None = None

    @property
    def rates(self) -> Floats:
        return self.seconds / self.sentences.tokens

    def take(self, rows: Rows) -> Self:
        index = positions(rows, len(self))
        folds = self.folds and [self.folds[row] for row in index]
        return type(self)(
            self.sentences.take(index), self.seconds[index], self.flagged[index], folds
        )

    def __len__(self) -> int:
        return len(self.seconds)


AnyPool: TypeAlias = LabelledPool | TargetPool
