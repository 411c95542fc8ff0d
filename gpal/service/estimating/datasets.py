"""The times of post-editing MT as a labelled pool, from a file or from a project."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Generic, Self, TypeAlias

import numpy as np

from gpal.errors import InputError
from gpal.formats import MtRecord, ParsedFile, Record
from gpal.learning.models.choice import ModelChoice
from gpal.learning.pool import LabelledPool, PoolT
from gpal.learning.sampling import capped_sample
from gpal.learning.sentences import Sentences
from gpal.service.files.request import FileRequest
from gpal.service.files.times import Time, Times
from gpal.service.projects.bands import MT, NO_MT
from gpal.service.projects.timing import tokens_of
from gpal.store.database import Database
from gpal.store.schema import Mt, Project, Segment


@dataclass(frozen=True)
class BaseDataset(Generic[PoolT]):
    """A pool, with what a reader of its results must know. `ids` are its rows' segment ids."""

    name: str
    pool: PoolT
    ids: list[str]
    synthetic: bool
    warnings: list[str]
    source_lang: str | None
    target_lang: str | None
    #: The seconds of each flagged or excluded label that is not in the pool.
    left_out: Sequence[float] = ()

    def with_languages(self, model: ModelChoice) -> ModelChoice:
        """Return the model with the dataset's languages, where it names none."""
        return replace(
            model,
            source_lang=model.source_lang or self.source_lang,
            target_lang=model.target_lang or self.target_lang,
        )

    def capped(self, limit: int) -> Self:
        """Return at most `limit` labels: a seeded sample, with a warning, if there are more."""
        if len(self.pool) <= limit:
            return self
        rows = capped_sample(len(self.pool), limit, seed=0)
        warning = f"A random {limit:,} of the {len(self.pool):,} labels are used."
        ids = [self.ids[row] for row in rows]
        return replace(self, pool=self.pool.take(rows), ids=ids, warnings=[*self.warnings, warning])


#: A dataset of editing times.
Dataset: TypeAlias = BaseDataset[LabelledPool]


#: A segment of a file or of a project, and one of its MTs or none.
AnySegment: TypeAlias = Record | Segment
AnyMt: TypeAlias = MtRecord | Mt | None


def sentences_of(segments: Sequence[Segment]) -> Sentences:
    """Return the segments with their own MT."""
    return sentences_from(segments, [segment.mt for segment in segments])


def sentences_from(segments: Sequence[AnySegment], mts: Sequence[AnyMt]) -> Sentences:
    """Return the segments as a model takes them, each with its entry in `mts`."""
    features = [segment.features or {} for segment in segments]
    sources = [segment.source for segment in segments]
    trees = {
        "source": [segment.source_tree for segment in segments],
        "mt": [mt.tree if mt else None for mt in mts],
    }
    return Sentences(
        sources,
        [mt.text if mt else "" for mt in mts],
        np.fromiter(map(tokens_of, mts, sources), np.intp),
        {
            name: np.array([own.get(name, np.nan) for own in features])
            for name in sorted({name for own in features for name in own})
        },
        trees={side: column for side, column in trees.items() if any(column)},
    )


def from_request(request: FileRequest) -> Dataset:
    """Return the labels of one file. The request's languages override those that it declares."""
    return from_file(one_file(request))


def one_file(request: FileRequest) -> ParsedFile:
    """Return the request's only file, with the request's languages in place of its own."""
    file, *others = request.read()
    if others:
        raise InputError(f"Give one file of times, not {len(others) + 1}.")
    return replace(
        file,
        source_lang=request.source_lang or file.source_lang,
        target_lang=request.target_lang or file.target_lang,
    )


def from_file(file: ParsedFile) -> Dataset:
    """Return a file's times of MT, to be scored. An export gives the pool of its project.

    Any other file is scored as published data sets are: its implausibly long times are kept and
    marked, and a source that recurs is a repeat only if its row says so.
    """
    is_export = any(record.origin for record in file.records[:1])
    dataset = of_times(times_in(file, find_repeats=is_export), with_flagged=not is_export)
    if len(dataset.pool):
        return dataset
    if dataset.left_out:
        raise InputError(f"Every time in {file.name} is marked as excluded.")
    raise InputError(
        f"No time in {file.name} is of post-editing the MT: see “started_from” and “match”."
    )


def from_project(db: Database, project: Project) -> Dataset:
    """Return a project's usable times of MT, those of the evaluation sample included."""
    dataset = of_times(Times.of_project(db, project))
    if not len(dataset.pool):
        raise InputError(f"“{project.name}” has no usable times yet.")
    return dataset


def times_in(file: ParsedFile, *, find_repeats: bool = True) -> Times:
    """Return the times of a file that is to be learned from, with warnings of those unused."""
    times = Times.of_files([file], find_repeats=find_repeats)
    rated = [time for time in times.every if time.flag not in ("zero", "no-tokens")]
    if not rated:
        raise InputError(f"{file.name} has no editing times. It needs a column “seconds”.")
    counted = [time for time in rated if time.verdict != "excluded"]
    odd = sum(not time.is_plausible for time in counted)
    if 2 * odd > len(counted):
        raise InputError(
            f"Most times in {file.name} are implausibly long. Are they milliseconds? "
            "Then say so, in a table by heading their column “milliseconds”."
        )
    untimed = sum(not record.labels for record in file.records) + len(times.every) - len(rated)
    apart = sum(time.band not in (MT, NO_MT) for time in counted)
    counts = {
        "Rows with no time or no words, left out": untimed,
        "Times that are implausibly long, and train no model": odd,
        "Times that are marked as excluded, left out": len(rated) - len(counted),
        "Times that began with a repeat or a match, left out of the model of MT": apart,
    }
    more = [f"{what}: {count:,}." for what, count in counts.items() if count]
    return replace(times, warnings=[*times.warnings, *more])


def of_times(times: Times, *, with_flagged: bool = False) -> Dataset:
    """Return the plausible times of the band MT and, if asked, those flagged as too long."""
    kept, left_out = list[Time](), list[float]()
    for time in (time for time in times.every if time.band == MT):
        if time.is_plausible or (with_flagged and (time.flag, time.verdict) == ("too-long", None)):
            kept.append(time)
        else:
            left_out.append(time.seconds)
    order = np.array([time.order for time in kept], dtype=float)
    weights = np.array([time.weight for time in kept], dtype=float)
    sentences = replace(
        sentences_from([time.segment for time in kept], [time.mt for time in kept]),
        translator=[time.translator for time in kept],
        order=None if np.isnan(order).all() else order,
        weights=None if (weights == 1).all() else weights,
    )
    folds = [time.segment.fold or "" for time in kept if isinstance(time.segment, Record)]
    pool = LabelledPool(
        sentences,
        np.array([time.seconds for time in kept], dtype=float),
        np.array([not time.is_plausible for time in kept], dtype=bool),
        folds if any(folds) else None,
    )
    ids, synthetic = [time.key for time in kept], any(time.synthetic for time in times.every)
    languages = times.source_lang, times.target_lang
    return Dataset(times.name, pool, ids, synthetic, [*times.warnings], *languages, left_out)
