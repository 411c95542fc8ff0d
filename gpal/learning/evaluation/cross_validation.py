"""Cross-validation: every statistic and hyperparameter is fitted again in every fold."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
from joblib import Parallel, delayed

from gpal.errors import InputError
from gpal.gp.arrays import Floats, Ints
from gpal.gp.predictive import Predictive
from gpal.learning.evaluation.constant import baseline_prefixes
from gpal.learning.evaluation.metrics import score
from gpal.learning.evaluation.results import FoldScores, MetricValues
from gpal.learning.models.choice import ModelChoice
from gpal.learning.models.featuriser import fill_cache
from gpal.learning.models.fitted import FittedModel
from gpal.learning.models.ratings import ClassPredictive
from gpal.learning.pool import AnyPool, LabelledPool
from gpal.progress import Progress, silent

MIN_LABELS = 10
USUAL_FOLDS = 10
MAX_FOLDS = 100


class Split(NamedTuple):
    name: str
    train: Ints  # rows of the pool, none of them flagged
    test: Ints

    def fit(self, choice: ModelChoice, pool: AnyPool, seed: int) -> FittedModel:
        training = pool.take(self.train)
        return FittedModel.fit(
            choice, training.sentences, training.labels, targets=pool.targets, seed=seed
        )


@dataclass(frozen=True, eq=False)
class Fold:
    name: str
    rows: Ints  # of the pool, held out
    #: For `rows`: of their rates, or of each scale.
    predictives: list[Predictive]
    by_target: list[MetricValues]  # times are one target, and so are classes
    baseline: (
        MetricValues  # of one log-normal for all sentences; empty unless the targets are times
    )
    correlations: Floats | None = None  # between targets that are numbers

    @classmethod
    def run(cls, choice: ModelChoice, pool: AnyPool, split: Split, seed: int) -> Self:
        model = split.fit(choice, pool, seed)
        if isinstance(pool, LabelledPool):
            return cls.of(model, pool, split)
        test = pool.take(split.test)
        found = model.by_target(model.predict(test.sentences))
        if isinstance(found[0], ClassPredictive):
            accuracy = found[0].accuracy(test.labels).item()
            return cls(split.name, split.test, [], [{"accuracy": accuracy}], {})
        scales = [each for each in found if isinstance(each, Predictive)]
        scores = list(map(_scores, scales, test.labels.T))
        return cls(split.name, split.test, scales, scores, {}, model.correlations()[1])

    @classmethod
    def of(cls, model: FittedModel, pool: LabelledPool, split: Split) -> Self:
        name, train, test = split
        predictive, rates = model.predict(pool.sentences.take(test)), pool.rates[test]
        constant = baseline_prefixes(pool.rates[train], len(test), [len(train)]).point(0)
        return cls(name, test, [predictive], [_scores(predictive, rates)], _scores(constant, rates))

    @property
    def scores(self) -> MetricValues:
        """The means over the targets."""
        return FoldScores.of(self.by_target).mean


@dataclass(frozen=True)
class Evaluation:
    folds: list[Fold]

    @property
    def model(self) -> FoldScores:
        return FoldScores.of([fold.scores for fold in self.folds])

    @property
    def baseline(self) -> FoldScores:
        return FoldScores.of([fold.baseline for fold in self.folds])

    @property
    def by_target(self) -> list[FoldScores]:
        return list(map(FoldScores.of, zip(*(fold.by_target for fold in self.folds), strict=True)))

    @property
    def correlations(self) -> Floats:
        return np.asarray(np.array([fold.correlations for fold in self.folds]).mean(axis=0))


def cross_validate(
    choice: ModelChoice,
    pool: AnyPool,
    folds: int | None = None,
    seed: int = 0,
    progress: Progress = silent,
    jobs: int = 1,
) -> Evaluation:
    """Score every row with a model that has not seen its fold. `splits` explains `folds`."""
    if jobs == 0:
        raise InputError("The number of jobs cannot be 0. Use -1 for all cores.")
    found = splits(pool, folds, seed)
    fill_cache(choice, pool, progress)
    progress(0.0, f"Fitting {len(found)} folds")
    done: list[Fold] = []
    with Parallel(n_jobs=jobs, return_as="generator") as parallel:
        for fold in parallel(delayed(Fold.run)(choice, pool, split, seed) for split in found):
            done.append(fold)
            progress(len(done) / len(found), f"Scored fold {len(done)} of {len(found)}")
    return Evaluation(done)


def fit_to_all(choice: ModelChoice, pool: AnyPool, seed: int) -> FittedModel:
    """Return the model of every usable row, whose hyperparameters are the ones to show."""
    usable = np.flatnonzero(~pool.flagged)
    return Split("all", usable, usable[:0]).fit(choice, pool, seed)


def splits(pool: AnyPool, folds: int | None, seed: int) -> list[Split]:
    """Return a split for each of `folds` seeded folds, which keep each source on one side.

    With None, the folds are the pool's own or, if it has none, ten seeded ones.
    """
    if (usable := int((~pool.flagged).sum())) < MIN_LABELS:
        raise InputError(
            f"Cross-validation needs at least {MIN_LABELS} rows with a plausible time, "
            f"and there are {usable}."
        )
    if folds is None and pool.folds is not None:
        names = _checked(pool.folds)
    else:
        names = _dealt(pool.sentences.groups, folds, seed)
    found = []
    for name in sorted(set(names), key=lambda name: (len(name), name)):  # 2 before 10
        held = np.array([other == name for other in names])
        train = np.flatnonzero(~held & ~pool.flagged)
        if len(train) < 2:
            raise InputError(f"Fold {name!r} leaves fewer than two rows to train on.")
        found.append(Split(name, train, np.flatnonzero(held)))
    return found


def coverage(probabilities: Floats, level: float) -> float:
    """Return the share of labels inside their central interval, given the CDF at each."""
    return float(np.mean(np.abs(probabilities - 0.5) <= level / 2))


def _checked(column: Sequence[str]) -> list[str]:
    names = [name.strip() for name in column]
    if "" in names:
        raise InputError(f"The fold column is empty for label {names.index('') + 1}.")
    if not 2 <= len(set(names)) <= MAX_FOLDS:
        raise InputError(
            f"The fold column must name 2 to {MAX_FOLDS} folds, and it names {len(set(names))}."
        )
    return names


def _dealt(groups: Ints, folds: int | None, seed: int) -> list[str]:
    sources = int(groups.max()) + 1
    if folds is None:
        folds = max(2, min(USUAL_FOLDS, sources))
    if not 2 <= folds <= MAX_FOLDS:
        raise InputError(f"The number of folds must be from 2 to {MAX_FOLDS}, not {folds}.")
    if folds > sources:
        raise InputError(f"{folds} folds need {folds} different sources, and there are {sources}.")
    dealt = np.random.default_rng(seed).permutation(sources) % folds + 1
    return [str(fold) for fold in dealt[groups]]


def _scores(predictive: Predictive, labels: Floats) -> MetricValues:
    inside = coverage(predictive.cdf(labels), 0.8)
    return score(predictive, labels)._asdict() | {"coverage80": inside}
