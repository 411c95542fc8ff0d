"""Stored segments as a model's inputs."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from itertools import islice
from typing import Self, TypeAlias
from zlib import crc32

import numpy as np

from gpal.errors import UnreadableModelError
from gpal.gp.inputs import Inputs
from gpal.learning.models.columns import edited_by
from gpal.learning.models.featuriser import MAX_SAMPLE, Featuriser
from gpal.learning.models.priors import Prior
from gpal.learning.sampling import capped_sample
from gpal.progress import Progress, silent
from gpal.service.estimating import stored
from gpal.service.estimating.datasets import sentences_from, sentences_of
from gpal.service.projects import model_of
from gpal.service.trainer.changes import PoolChangedError, check_same_pool
from gpal.store import job, models, segments
from gpal.store.database import Database, Transaction
from gpal.store.schema import FeatureSet, Mt, Project, Segment

#: Segments that an `InputLoader` computes at a time, so that a new label waits for few others.
_LOADED_AT_ONCE = 256

#: A segment's id for its own MT, or its id and that of another of its MTs, or 0 for none.
InputKey: TypeAlias = int | tuple[int, int]


def key_of(segment: Segment, mt: Mt | None) -> InputKey:
    return segment.id if mt is segment.mt else (segment.id, mt.id if mt else 0)


def pool_signature(project: Project, size: int) -> str:
    """Return a text that changes whenever the feature statistics must be taken again."""
    model = model_of(project)
    own_prior = f" {crc32(model.prior.to_file())}" if isinstance(model.prior, Prior) else ""
    version = f" version {project.pool_version}" if project.pool_version else ""
    return f"{size} {project.source_lang} {project.target_lang} {model}{own_prior}{version}"


class InputCache:
    """The inputs of a project's segments under one stored featuriser, each computed once."""

    def __init__(self, db: Database, feature_set: FeatureSet, featuriser: Featuriser) -> None:
        self.db, self.feature_set, self.featuriser = db, feature_set, featuriser
        self._chunks = [featuriser.transform(sentences_of([]))]
        self._where: dict[InputKey, tuple[int, int]] = {}  # its chunk, and its row there
        self._digests: dict[int, int] = {}  # of each segment as it was read; copies share it

    @classmethod
    def load(cls, db: Database, feature_set_id: int, featuriser: Featuriser | None = None) -> Self:
        """Return an empty cache of a stored feature set. Pass its featuriser, if already read."""
        with db.read() as tx:
            feature_set = tx.get_one(FeatureSet, feature_set_id)
            return cls(db, feature_set, featuriser or stored.featuriser_of(feature_set))

    @classmethod
    def create(cls, db: Database, project: Project, progress: Progress = silent) -> Self:
        """Return an empty cache for the project's present pool and model."""
        with db.read() as tx:
            size = job.size(tx, project.id)
            if known := models.feature_set_id(tx, project.id, pool_signature(project, size)):
                with suppress(UnreadableModelError):
                    if (cache := cls.load(db, known)).featuriser.suits(model_of(project)):
                        return cache
            if size > MAX_SAMPLE:
                positions = capped_sample(size, MAX_SAMPLE, project.seed).tolist()
                sample = sentences_of(segments.at_positions(tx, project.id, positions))
            else:  # there is room for past work
                sample = sentences_of([*islice(segments.in_order(tx, project.id), MAX_SAMPLE)])
        timed = not project.targets
        featuriser = Featuriser.for_model(model_of(project), sample, progress, timed=timed)
        feature_set = FeatureSet(
            project_id=project.id,
            pool=pool_signature(project, size),
            statistics=featuriser.to_json(),
        )
        with db.write() as tx:
            check_same_pool(tx, project)
            tx.add(feature_set)
        return cls(db, feature_set, featuriser)

    @property
    def is_slow(self) -> bool:
        """Whether a new segment's inputs may need an encoder or a parser."""
        return bool(self.featuriser.aligner or self.featuriser.text_views)

    @property
    def nbytes(self) -> int:
        return sum(chunk.nbytes for chunk in self._chunks)

    def is_current(self, tx: Transaction) -> bool:
        """Return whether all its segments are still there. SQLite reuses a deleted one's id."""
        ids = {_parts(key)[0] for key in self._where}
        found = segments.by_id(tx, ids)
        return len(found) == len(ids) and all(
            _digest(segment) == self._digests.get(id_) for id_, segment in found.items()
        )

    def missing(self, keys: Iterable[InputKey]) -> list[InputKey]:
        """Return the keys whose inputs are not yet computed, each once."""
        return [key for key in dict.fromkeys(keys) if key not in self._where]

    def compute(self, keys: Sequence[InputKey], progress: Progress = silent) -> Inputs:
        """Return the inputs without keeping them. Safe to call from any thread."""
        parts = list(map(_parts, keys))
        ids, others = [id_ for id_, _ in parts], {mt for _, mt in parts if mt}
        with self.db.read() as tx:
            found, mts = segments.by_id(tx, set(ids)), segments.mts_by_id(tx, others)
        if len(found) < len(set(ids)) or len(mts) < len(others):
            raise PoolChangedError
        for id_, segment in found.items():
            self._digests.setdefault(id_, _digest(segment))
        edited = [found[id_].mt if mt is None else mts.get(mt) for id_, mt in parts]
        sentences = sentences_from([found[id_] for id_ in ids], edited)
        return self.featuriser.transform(sentences, progress)

    def fill(self, keys: Iterable[InputKey], progress: Progress = silent) -> None:
        """Compute and keep the inputs that are missing."""
        if missing := self.missing(keys):
            self.add(missing, self.compute(missing, progress))

    def __contains__(self, key: InputKey) -> bool:
        return key in self._where

    def __getitem__(self, keys: Sequence[InputKey]) -> Inputs:
        """Return the segments' inputs, with no translator named."""
        self.fill(keys)
        rows, places = defaultdict(list), defaultdict(list)
        for place, key in enumerate(keys):
            chunk, row = self._where[key]
            rows[chunk].append(row)
            places[chunk].append(place)
        if len(rows) <= 1:
            chunk = next(iter(rows), 0)
            return self._chunks[chunk].take(rows[chunk])
        joined = Inputs.concatenate([self._chunks[chunk].take(rows[chunk]) for chunk in rows])
        return joined.take(np.argsort(np.concatenate(list(places.values()))))

    def by(
        self,
        keys: Sequence[InputKey],
        translators: Sequence[str],
        order: Sequence[int | None] | None = None,
        weights: Sequence[float] | None = None,
    ) -> Inputs:
        """Return the segments' inputs with these translators and, if given, places and weights."""
        places = None if order is None else np.array(order, dtype=float)
        return edited_by(self[keys], translators, places, weights)

    def copy(self) -> Self:
        """Return a copy for another thread. Safe to call while this one adds segments."""
        copy = self._empty()
        copy._where = self._where.copy()  # first: a chunk is added before it is referred to
        copy._chunks = self._chunks.copy()
        return copy

    def keeping(self, keys: Sequence[InputKey]) -> Self:
        """Return a copy that holds only these segments."""
        copy = self._empty()
        if known := [key for key in dict.fromkeys(keys) if key in self._where]:
            copy.add(known, self[known])
        return copy

    def add(self, keys: Sequence[InputKey], inputs: Inputs) -> None:
        self._chunks.append(inputs)
        self._where.update({key: (len(self._chunks) - 1, row) for row, key in enumerate(keys)})

    def _empty(self) -> Self:
        empty = type(self)(self.db, self.feature_set, self.featuriser)
        empty._digests = self._digests
        return empty


def _parts(key: InputKey) -> tuple[int, int | None]:
    return key if isinstance(key, tuple) else (key, None)


def _digest(segment: Segment) -> int:
    """Return a hash of what a segment's inputs and its place among the candidates depend on."""
    text = segment.source, segment.mt and segment.mt.id, segment.source_tree, str(segment.features)
    place = segment.file_id, segment.evaluation, segment.state == "withdrawn"
    return hash((text, place))


class InputLoader:
    """Adds inputs to a cache a batch at a time. A thread computes them, so no caller waits."""

    def __init__(self) -> None:
        self._thread = ThreadPoolExecutor(1)
        self._batch: tuple[InputCache, list[InputKey], Future[Inputs]] | None = None

    @property
    def has_result(self) -> bool:
        return self._batch is not None and self._batch[2].done()

    def collect(self) -> None:
        """Add a finished batch to its cache, or raise its error."""
        if self._batch and self.has_result:
            (cache, keys, inputs), self._batch = self._batch, None
            cache.add(keys, inputs.result())

    def request(self, cache: InputCache, keys: Iterable[InputKey]) -> None:
        """Start on the first of these that the cache lacks, unless a batch is under way."""
        if not self._batch and (batch := cache.missing(keys)[:_LOADED_AT_ONCE]):
            self._batch = cache, batch, self._thread.submit(cache.compute, batch)
