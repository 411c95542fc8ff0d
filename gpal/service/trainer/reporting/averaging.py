"""A rating project's averages: each target's mean over the pool, and over groups of its texts."""

from collections import Counter
from collections.abc import Mapping, Sequence

import numpy as np

from gpal.learning.estimating.averages import PoolRatings, PoolTexts, averages
from gpal.learning.estimating.means import Groups, Means
from gpal.service.projects.averages import (
    DIVISIONS,
    MAX_GROUPS,
    Average,
    GroupAverages,
    PoolAverages,
    TargetAverages,
)
from gpal.service.trainer import label_cache
from gpal.service.trainer.changes import check_same_pool
from gpal.service.trainer.label_cache import LabelCache
from gpal.service.trainer.live import LiveModel
from gpal.store import job
from gpal.store.database import Database
from gpal.store.schema import Project

#: Texts whose predictions stand for the whole pool's.
SAMPLE = 5000


def pool_averages(
    db: Database, project: Project, live: LiveModel, labels: LabelCache
) -> PoolAverages | None:
    """Return the averages from every label in the pool, the evaluation sample's too."""
    every = labels.usable()
    with db.read() as tx:
        check_same_pool(tx, project)
        size, sample = job.size(tx, project.id), job.sample(tx, project.id, SAMPLE)
        wanted = {*sample, *label_cache.segment_ids(every)}
        sizes = {column: job.group_sizes(tx, project.id, column) for column in DIVISIONS}
        names = {column: job.column_of(tx, wanted, column) for column in DIVISIONS}
        sources = job.column_of(tx, wanted, "source_hash")
        mts = job.mt_texts(tx, sources) if len(project.text_columns) > 1 else {}
    if not (every := [label for label in every if label.segment in sources]):
        return None
    texts = label_cache.segment_ids(every)
    keys = [
        (column, name)
        for column in DIVISIONS
        for name in _reported(sizes[column], Counter(map(names[column].get, set(texts))))
    ]
    numbers = {key: number for number, key in enumerate(keys)}
    groups_of = {
        text: [numbers[key] for c in DIVISIONS if (key := (c, names[c][text])) in numbers]
        for text in sources
    }
    groups = Groups(
        size,
        np.array([sizes[column][name] for column, name in keys], dtype=np.intp),
        np.array([DIVISIONS.index(column) for column, _ in keys], dtype=np.intp),
    )
    ratings = PoolRatings(
        np.array(texts),
        label_cache.values(every, labels.targets),
        label_cache.translators(every),
        np.array([label.weight < 0.5 for label in every]),
    )
    wording = {text: (source, mts.get(text)) for text, source in sources.items()}
    pool = PoolTexts(np.array(sample), groups, groups_of, sources, live.cache.__getitem__, wording)
    found = zip(labels.targets, averages(live.model, ratings, pool), strict=True)
    return PoolAverages(
        targets={target.name: _stored(means, keys) for target, means in found if means},
        group_counts={column: len(each) for column, each in sizes.items()},
    )


def _reported(sizes: Mapping[str, int], rated: Counter[str | None]) -> list[str]:
    """Return the groups that get an average, in reading order."""
    best = set(sorted(sizes, key=lambda name: (-rated[name], -sizes[name]))[:MAX_GROUPS])
    return [name for name in sizes if name in best] if len(sizes) > 1 else []


def _stored(means: Means, keys: Sequence[tuple[str, str]]) -> TargetAverages:
    whole, *groups = (
        GroupAverages(
            texts=texts,
            rated=rated,
            averages=[Average(value=v, low=a, high=b) for v, a, b in zip(*figures, strict=True)],
        )
        for texts, rated, *figures in zip(*(each.tolist() for each in means), strict=True)
    )
    by: dict[str, dict[str, GroupAverages]] = {}
    for (column, name), group in zip(keys, groups, strict=True):
        by.setdefault(column, {})[name] = group
    return TargetAverages(**dict(whole), by=by)
