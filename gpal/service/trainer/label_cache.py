"""The trainer's copy of a project's labels."""

import json
from collections.abc import Sequence
from functools import partial
from hashlib import sha256
from typing import NamedTuple

import numpy as np

from gpal.gp.arrays import Floats
from gpal.gp.inputs import Inputs
from gpal.learning.models.catalogue import MAX_TRAINING_LABELS
from gpal.learning.models.ratings import label_matrix
from gpal.learning.sentences import ANYONE
from gpal.service.estimating.forecast import MOST_TIMES, band_measured_by
from gpal.service.files.times import Time
from gpal.service.projects import tasks, timing
from gpal.service.projects.bands import NAMES
from gpal.service.trainer.input_cache import InputCache, InputKey, key_of
from gpal.store import labels
from gpal.store.database import Transaction
from gpal.store.schema import Label, Project
from gpal.targets import Ratings, Target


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
    #: In a rating project they are the label's value, and there is no rate.
    ratings: Ratings | None = None


class LabelCache:
    """A project's usable labels, oldest first, as `training` and `evaluation`.

    The lists are replaced, never changed in place: a background fit may be reading them.
    """

    def __init__(self) -> None:
        self.targets: list[Target] = []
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
        self._revision, self.targets = project.revision, tasks.targets_of(project)
        for label in changed:
            if label.segment.state == "done":
                self.done.add(label.segment_id)
            else:
                self.done.discard(label.segment_id)
            side = self._usable[label.segment.evaluation]
            side.pop(label.id, None)
            if timing.is_usable(label):
                side[label.id] = _cached(label)
            if not self.targets:
                self._measure(label)
        if changed:
            self.changed_at = project.revision
            self.measuring = [dict([*each.items()][-MOST_TIMES:]) for each in self.measuring]
            self.training = sorted(self._usable[False].values())[:MAX_TRAINING_LABELS]
            self.evaluation = sorted(self._usable[True].values())

    def usable(self) -> list[CachedLabel]:
        """Return both kinds of label, oldest first, with those that the model has no room for."""
        return sorted(label for side in self._usable.values() for label in side.values())

    def _measure(self, label: Label) -> None:
        time = Time.of(label)
        for times in self.measuring:
            times.pop(label.id, None)
        if (band := band_measured_by(time)) is not None:
            self.measuring[band][label.id] = time


def _cached(label: Label) -> CachedLabel:
    segment, person = label.segment, label.person_name or ANYONE
    known = partial(CachedLabel, label.id, segment.id, label.seconds)
    if label.ratings:
        weight = 0.0 if label.picked_by == "order" else label.weight  # no random sample
        return known(0.0, person, None, weight, segment.id, label.ratings)
    rate = label.seconds / timing.tokens_of(label.mt, segment.source)
    return known(rate, person, label.order, label.weight, key_of(segment, label.mt))


def keys(cached: Sequence[CachedLabel]) -> list[InputKey]:
    return [label.key for label in cached]


def rates(cached: Sequence[CachedLabel]) -> Floats:
    return np.array([label.rate for label in cached])


def values(cached: Sequence[CachedLabel], targets: Sequence[Target]) -> Floats:
    """Return what a model learns: the rates or, with targets, a `label_matrix`."""
    return label_matrix(targets, ratings(cached)) if targets else rates(cached)


def ratings(cached: Sequence[CachedLabel]) -> list[Ratings]:
    return [label.ratings for label in cached if label.ratings]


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
    rated = "".join(json.dumps(each, sort_keys=True) for each in ratings(cached))
    return sha256(np.array(numbers, dtype=float).tobytes() + rated.encode()).hexdigest()


def shared_prefix(old: Sequence[CachedLabel], new: Sequence[CachedLabel]) -> int:
    differing = (k for k, (a, b) in enumerate(zip(old, new, strict=False)) if a != b)
    return next(differing, min(len(old), len(new)))
