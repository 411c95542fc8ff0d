"""The trainer's copy of a project's labels."""

from collections.abc import Sequence
from hashlib import sha256
from typing import NamedTuple

import numpy as np

from gpal.gp.arrays import Floats
from gpal.gp.inputs import Inputs
from gpal.learning.models.catalogue import MAX_TRAINING_LABELS
from gpal.service.estimating.forecast import MOST_TIMES, band_measured_by
from gpal.service.files.times import Time
from gpal.service.projects import timing
from gpal.service.projects.bands import NAMES
from gpal.service.trainer.input_cache import InputCache, InputKey, key_of
from gpal.store import labels
from gpal.store.database import Transaction
from gpal.store.schema import Project


class CachedLabel(NamedTuple):
    id: int
    segment: int
    seconds: float
    rate: float
    translator: str
    order: int | None
    weight: float
    #: Of the inputs of the MT that was edited.
    key: InputKey


class LabelCache:
    """A project's usable labels, oldest first, as `training` and `evaluation`.

    The lists are replaced, never changed in place: a background fit may be reading them.
    """

    def __init__(self) -> None:
        self.training: list[CachedLabel] = []
        self.evaluation: list[CachedLabel] = []
        #: Segments that somebody has finished, with a usable time or not.
        self.done: set[int] = set()
        #: For each band, the latest times that measure its share, by their labels' ids.
        self.measuring: list[dict[int, Time]] = [{} for _ in NAMES]
        #: The project's revision when a label last changed.
        self.changed_at = -1
        self._usable: dict[bool, dict[int, CachedLabel]] = {False: {}, True: {}}
        self._revision = -1

    def update(self, tx: Transaction, project: Project) -> None:
        changed = labels.changed_since(tx, project.id, self._revision)
        self._revision = project.revision
        for label in changed:
            self.done.add(label.segment_id)
            side = self._usable[label.segment.evaluation]
            side.pop(label.id, None)
            time = Time.of(label)
            for times in self.measuring:
                times.pop(label.id, None)
            if (band := band_measured_by(time)) is not None:
                self.measuring[band][label.id] = time
            if timing.is_usable(label):
                side[label.id] = CachedLabel(
                    label.id,
                    label.segment_id,
                    label.seconds,
                    label.seconds / timing.tokens_of(label.mt, label.segment.source),
                    time.translator,
                    label.order,
                    label.weight,
                    key_of(label.segment, label.mt),
                )
        if changed:
            self.changed_at = project.revision
            self.measuring = [dict([*each.items()][-MOST_TIMES:]) for each in self.measuring]
            self.training = sorted(self._usable[False].values())[:MAX_TRAINING_LABELS]
            self.evaluation = sorted(self._usable[True].values())


def keys(cached: Sequence[CachedLabel]) -> list[InputKey]:
    return [label.key for label in cached]


def rates(cached: Sequence[CachedLabel]) -> Floats:
    return np.array([label.rate for label in cached])


def segment_ids(cached: Sequence[CachedLabel]) -> list[int]:
    return [label.segment for label in cached]


def translators(cached: Sequence[CachedLabel]) -> list[str]:
    return [label.translator for label in cached]


def inputs(cached: Sequence[CachedLabel], cache: InputCache) -> Inputs:
    order, weights = [label.order for label in cached], [label.weight for label in cached]
    return cache.by(keys(cached), translators(cached), order, weights)


def last_id(cached: Sequence[CachedLabel]) -> int:
    return cached[-1].id if cached else 0


def up_to(cached: Sequence[CachedLabel], label_id: int) -> list[CachedLabel]:
    return [label for label in cached if label.id <= label_id]


def digest(cached: Sequence[CachedLabel]) -> str:
    """Return a hash of the labels. Translators and orders change only with the pool's version."""
    numbers = [(label.id, label.segment, label.seconds, label.rate) for label in cached]
    return sha256(np.array(numbers, dtype=float).tobytes()).hexdigest()


def shared_prefix(old: Sequence[CachedLabel], new: Sequence[CachedLabel]) -> int:
    differing = (k for k, (a, b) in enumerate(zip(old, new, strict=False)) if a != b)
    return next(differing, min(len(old), len(new)))
