"""Sentences whose labels are known: editing times, or other targets."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self, TypeAlias, TypeVar

import numpy as np

from gpal.gp.arrays import Floats, RowIndex, positions
from gpal.learning.sentences import Sentences
from gpal.targets import Target


class _Pool:
    """Sentences, and arrays with a row for each."""

    sentences: Sentences
    folds: Sequence[str] | None

    def take(self, rows: RowIndex) -> Self:
        index = positions(rows, len(self))
        arrays = {name: x[index] for name, x in vars(self).items() if isinstance(x, np.ndarray)}
        folds = self.folds and [self.folds[row] for row in index]
        taken = arrays | {"sentences": self.sentences.take(index), "folds": folds}
        return type(self)(**vars(self) | taken)

    def __len__(self) -> int:
        return len(self.sentences)


@dataclass(frozen=True, eq=False)
class LabelledPool(_Pool):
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

    @property
    def labels(self) -> Floats:
        return self.rates

    @property
    def targets(self) -> tuple[Target, ...]:
        """None, as in a post-editing project."""
        return ()


@dataclass(frozen=True, eq=False)
class TargetPool(_Pool):
    """Texts with numbers or a class. The first text is the source, and any second the MT."""

    sentences: Sentences
    targets: tuple[Target, ...]
    labels: Floats  # their `label_matrix`
    folds: Sequence[str] | None = None

    @property
    def has_classes(self) -> bool:
        """A pool to evaluate or simulate on has scales, or one target of classes."""
        return bool(self.targets[0].classes)

    @property
    def names(self) -> list[str]:
        """Those of the scales, or of the classes."""
        return [name for target in self.targets for name in target.classes or [target.name]]

    @property
    def flagged(self) -> np.typing.NDArray[np.bool_]:
        """All False: only a time can be implausible."""
        return np.zeros(len(self), dtype=bool)


AnyPool: TypeAlias = LabelledPool | TargetPool
PoolT = TypeVar("PoolT", LabelledPool, TargetPool)
