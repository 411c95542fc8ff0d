"""The model that is picking for a project: its learner and its candidates."""

from collections.abc import Collection, Sequence

import numpy as np

from gpal.gp.inputs import Inputs
from gpal.learning.models.fitted import FittedModel
from gpal.learning.picking.learner import Capacity, Learner
from gpal.learning.picking.names import reads_labels
from gpal.learning.picking.trivial import picked_last
from gpal.service.estimating.datasets import sentences_of
from gpal.service.projects.bands import MT, band_of_time
from gpal.service.trainer import label_cache
from gpal.service.trainer.input_cache import InputCache
from gpal.service.trainer.label_cache import CachedLabel
from gpal.store import bands, segments
from gpal.store.database import Database
from gpal.store.editing import claims
from gpal.store.schema import Model, Pick, Project

#: A larger pool takes turns, in its seeded random order.
MAX_CANDIDATES = 5000
#: Less than elsewhere: the model is rebuilt beside itself, while a whole team goes on claiming.
CAPACITY = Capacity(exact=3000, inducing=1000)
#: What a featuriser's counts of n-grams take, for a full sample.
_STATISTICS_BYTES = 15 * 2**20


class LiveModel:
    def __init__(
        self,
        project: Project,
        row: Model,
        cache: InputCache,
        training: Sequence[CachedLabel],
        after: int = -1,
    ) -> None:
        """Take the candidates that follow the place `after` in the project's random order."""
        with cache.db.read() as tx:
            free = segments.free_sample(tx, row.project_id, MAX_CANDIDATES, after)
            #: The ids of the files that have no candidates, since they are assigned to people.
            self.assigned = set(segments.assigned_files(tx, row.project_id))
            held = [claim.segment for claim in claims.open_edits(tx, row.project_id)]
        held = [segment for segment in held if segment.file_id not in self.assigned]
        self.has_whole_pool = len(free) < MAX_CANDIDATES
        self.last_place = after if self.has_whole_pool else free[-1].shuffle
        # A held segment may come back.
        by_id = {segment.id: segment for segment in free + held if not segment.evaluation}
        self._candidates = np.array(sorted(by_id), dtype=int)
        self._shuffled = [segment.id for segment in free]
        self.read_bands(cache.db, project)
        self.row, self.strategy = row, project.strategy
        self.cache = cache.keeping([*self._candidates.tolist(), *label_cache.keys(training)])
        self.model = FittedModel.from_json(row.spec, cache.featuriser)
        pool = self.cache[self._candidates.tolist()]
        candidates = [by_id[id_] for id_ in sorted(by_id)]
        last = None if project.targets else picked_last(sentences_of(candidates), self.strategy)
        self.learner = Learner.of(self.model, pool, self.strategy, project.seed, CAPACITY, last)
        self._taught: Sequence[CachedLabel] = []
        self.learn(training)

    def read_bands(self, db: Database, project: Project) -> None:
        """Find the candidates whose times could not train the model. They are picked last."""
        with db.read() as tx:
            rows = () if project.targets else bands.unusual(tx, project.id)
        apart = [row.id for row in rows if band_of_time(*row[3:]) != MT]
        self._is_apart = np.isin(self._candidates, apart)

    def premature(self, queued: Sequence[int], taken: Collection[int]) -> set[int]:
        """Return the queued segments that could not train the model, while others that can wait."""
        is_waiting = (self._available([*queued, *taken]) & ~self._is_apart).any()
        return set(queued) & set(self._candidates[self._is_apart & is_waiting].tolist())

    def in_random_order(self, taken: Collection[int]) -> list[int]:
        """Return the candidates that are not taken in the seeded order, those that train first."""
        apart, gone = set(self._candidates[self._is_apart].tolist()), set(taken)
        return sorted((id_ for id_ in self._shuffled if id_ not in gone), key=apart.__contains__)

    @property
    def nbytes(self) -> int:
        """An estimate of its memory."""
        return _STATISTICS_BYTES + self.cache.nbytes + self.learner.nbytes

    def learn(self, training: Sequence[CachedLabel]) -> None:
        """Teach the new labels. A revised or excluded one first truncates the factor to its row."""
        kept = label_cache.shared_prefix(self._taught, training)
        if kept < self.learner.summarised:
            kept = 0
        self.learner.truncate(kept)
        if new := training[kept:]:
            values = label_cache.values(new, self.model.targets)
            self.learner.teach(label_cache.inputs(new, self.cache), values)
        self._taught = training

    def stands_by(self, pick: Pick) -> bool:
        """Return whether a queued pick is this model's, and no later label bears on it."""
        if (pick.model_id, pick.strategy) != (self.row.id, self.strategy):
            return False
        is_redrawn = reads_labels(self.strategy) and pick.picked_by == "model"
        return not is_redrawn or pick.last_label_id == label_cache.last_id(self._taught)

    def unlabelled(self, done: Collection[int], most: int) -> Inputs:
        """Return a random sample of the candidates that are not done."""
        gone = set(done)
        return self.cache[[id_ for id_ in self._shuffled if id_ not in gone][:most]]

    def is_running_low(self, done: Collection[int]) -> bool:
        return not self.has_whole_pool and self._available(done).mean() < 0.8

    def pick(self, count: int, pending: Sequence[int], done: Collection[int]) -> list[Pick]:
        """Return picks, each conditioned on the labels, on `pending` and on the picks before it.

        One queue serves everyone, so the candidates and the pending are the team's.
        """
        self.learner.set_pending(self.cache[pending])
        free = self._available([*done, *pending])
        training = free & ~self._is_apart
        picks = self.learner.pick(count, training if training.any() else free)
        chosen, drawn = self._candidates[picks.rows].tolist(), np.isfinite(picks.probabilities)
        return [
            Pick(
                project_id=self.row.project_id,
                segment_id=segment_id,
                model_id=self.row.id,
                picked_by="model",
                strategy=self.strategy,
                variance=float(picks.variances[turn]),
                probability=float(picks.probabilities[turn]) if drawn[turn] else None,
                weight=float(picks.weights[turn]),
                last_label_id=label_cache.last_id(self._taught),
                pending=[*pending, *chosen[:turn]],
            )
            for turn, segment_id in enumerate(chosen)
        ]

    def _available(self, taken: Collection[int]) -> np.typing.NDArray[np.bool_]:
        return np.isin(self._candidates, list(taken), invert=True)
