"""Learning a prior from labelled pools: ridge regression for the slopes, and the levels' spread."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from gpal.gp.arrays import Floats
from gpal.learning.models.choice import ModelChoice
from gpal.learning.models.columns import log_order
from gpal.learning.models.featuriser import Featuriser
from gpal.learning.models.priors import Prior, Slope, fingerprints
from gpal.learning.models.priors.scaled import WARM_UP, log_words_per_token, pool_scaling
from gpal.learning.pool import LabelledPool
from gpal.learning.sentences import ANYONE
from gpal.progress import Progress, silent

_PENALTIES = np.geomspace(300, 30_000, 9)
_USUAL_PENALTY = 3000.0  # where there are too few families to choose by
_AGREEMENT = 0.5  # the correlation between two people's log rates on one sentence
_LEAST_VARIANCE = 0.1  # of a pool's log rates: equal times must not outweigh all others
_GLANCE = 0.05  # of the flat rate: a quicker time says no more about its sentence
_PERSON_LABELS = 6  # the labels that count for as much as the belief that a person is average
_PROJECT_SPREAD, _PROJECT_WEIGHT = 0.25, 3  # between an agency's projects, and its weight in them
_FINGERPRINTS = 150  # for each pool


@dataclass(frozen=True, eq=False)
class Study:
    """A pool's usable labels, and their unscaled features. Those of a family share sentences."""

    family: str
    pool: LabelledPool
    features: pd.DataFrame

    @classmethod
    def of(
        cls, family: str, pool: LabelledPool, choice: ModelChoice, progress: Progress = silent
    ) -> "Study":
        """Measure a pool's features, in the languages and for the model that `choice` gives."""
        pool = pool.take(~pool.flagged)
        encoder = choice.aligner and choice.encoder
        plain = ModelChoice(choice.base, features="text", encoder=encoder, **choice.languages)
        sentences = pool.sentences.without_markup()
        featuriser = Featuriser.for_model(plain, sentences, progress, timed=False)
        features = featuriser.unscaled(sentences, progress)
        return cls(family, pool, pd.DataFrame(features, columns=featuriser.feature_keys))

    @property
    def translators(self) -> np.typing.NDArray[np.str_]:
        return np.array(self.pool.sentences.translator or [ANYONE] * len(self.pool))

    @property
    def warm_up(self) -> Floats:
        order = self.pool.sentences.order
        return np.zeros(len(self.pool)) if order is None else WARM_UP * log_order(order)[:, 0]

    @property
    def log_rates(self) -> Floats:
        flat = self.pool.seconds.sum() / self.pool.sentences.tokens.sum()
        logs: Floats = np.log(np.maximum(self.pool.rates, _GLANCE * flat))
        return logs - self.warm_up


class _Regression(NamedTuple):
    """A study's weighted least squares problem, with each translator's level taken out."""

    gram: Floats
    moments: Floats


def fit_prior(name: str, studies: Sequence[Study], base: Prior | None = None) -> Prior:
    """Return the prior for a new project, given these.

    With no `base` they are unrelated studies, and their names mean nothing. With one they are an
    agency's projects: the slopes start from the base's, and each translator's pace is kept.
    """
    keys = list(studies[0].features)
    centres = pd.concat([study.features.mean() for study in studies], axis=1).T.mean().fillna(0)
    variances = pd.concat([s.features.var(ddof=0) for s in studies], axis=1).T.mean().fillna(0)
    usual = {key: Slope(0.0, centres[key], variances[key] ** 0.5) for key in keys}
    usual |= {key: slope for key, slope in base.slopes.items() if key in usual} if base else {}
    scaled = [
        pool_scaling(usual, keys, features).apply(features)
        for features in (study.features.to_numpy() for study in studies)
    ]
    start = np.array([slope.weight for slope in usual.values()])
    problems = [_regression(study, x, start) for study, x in zip(studies, scaled, strict=True)]
    families = [study.family for study in studies]
    weights = start + _ridge(problems, _USUAL_PENALTY if base else _penalty(problems, families))
    scores = [x @ weights for x in scaled]

    paces = _paces(studies, scores) if base else {}
    levels = [_level(study, score, paces) for study, score in zip(studies, scores, strict=True)]
    if base:
        level, spread = _agency_level(levels, [len(study.pool) for study in studies], base)
    else:
        by_family = pd.Series(levels).groupby(families).mean()
        level, spread = by_family.mean(), by_family.std() * np.sqrt(1 + 1 / len(by_family))
    seen = {
        mark
        for study in studies
        for mark in sorted(fingerprints(study.pool.sentences.source))[:_FINGERPRINTS]
    }
    return Prior(
        name=name,
        labels=sum(len(study.pool) for study in studies),
        level=round(float(level), 4),
        spread=round(float(spread), 4),
        slopes={
            key: Slope(*(round(float(x), 5) for x in (weight, slope.centre, slope.spread)))
            for (key, slope), weight in zip(usual.items(), weights, strict=True)
        },
        paces=paces,
        seen=tuple(sorted(seen.union(base.seen if base else ()))),
    )


def _regression(study: Study, scaled: Floats, start: Floats) -> _Regression:
    table = pd.DataFrame(np.column_stack([scaled, study.log_rates - scaled @ start]))
    centred = (table - table.groupby(study.translators).transform("mean")).to_numpy()
    groups = study.pool.sentences.groups
    # Several people's times for one sentence are not so many independent labels.
    repeats = np.bincount(groups)[groups]
    weights = 1 / (1 + _AGREEMENT * (repeats - 1)) / max(centred[:, -1].var(), _LEAST_VARIANCE)
    products = (centred.T * weights) @ centred
    return _Regression(products[:-1, :-1], products[:-1, -1])


def _ridge(problems: Sequence[_Regression], penalty: float) -> Floats:
    gram, moments = (np.sum(each, axis=0) for each in zip(*problems, strict=True))
    return np.linalg.solve(gram + penalty * np.eye(len(gram)), moments).astype(float)


def _penalty(problems: Sequence[_Regression], families: Sequence[str]) -> float:
    """Return the penalty under which each family is best predicted from the others."""
    if len(set(families)) < 3:
        return _USUAL_PENALTY

    def explained(penalty: float) -> float:
        total = 0.0
        for (gram, moments), family in zip(problems, families, strict=True):
            others = [p for p, other in zip(problems, families, strict=True) if other != family]
            weights = _ridge(others, penalty)
            total += float(2 * weights @ moments - weights @ gram @ weights)
        return total

    return float(max(_PENALTIES, key=explained))


def _paces(studies: Sequence[Study], scores: Sequence[Floats]) -> dict[str, float]:
    """Return each named person's effect on the log rate, beside an effect for each project."""
    labels = pd.concat(
        pd.DataFrame(
            {"name": study.translators, "project": number, "rest": study.log_rates - score}
        )
        for number, (study, score) in enumerate(zip(studies, scores, strict=True))
    )
    cells = labels.groupby(["name", "project"])["rest"].agg(["mean", "size"]).reset_index()
    people = pd.get_dummies(cells["name"], dtype=float).drop(columns=ANYONE, errors="ignore")
    projects = pd.get_dummies(cells["project"], dtype=float)
    design = np.column_stack([people, projects, np.ones(len(cells))])
    penalties = [_PERSON_LABELS] * (design.shape[1] - 1) + [0]
    weighted = design.T * cells["size"].to_numpy()
    effects = np.linalg.solve(weighted @ design + np.diag(penalties), weighted @ cells["mean"])
    return {name: round(float(effect), 4) for name, effect in zip(people, effects, strict=False)}


def _level(study: Study, score: Floats, paces: Mapping[str, float]) -> float:
    """Return the log of the seconds a word at which the study's total time is the expected one."""
    sentences = study.pool.sentences
    relative = score + study.warm_up + [paces.get(name, 0.0) for name in study.translators]
    rate = study.pool.seconds.sum() / (sentences.tokens @ np.exp(relative))
    return float(np.log(rate)) - log_words_per_token(sentences)


def _agency_level(
    levels: Sequence[float], sizes: Sequence[int], base: Prior
) -> tuple[float, float]:
    """Return the mean and deviation of the next project's level, under a random-effects model."""
    scatter = np.var(levels) * len(levels) + _PROJECT_WEIGHT * _PROJECT_SPREAD**2
    between = scatter / (len(levels) - 1 + _PROJECT_WEIGHT)
    # A label's relative variance is about a half.
    precisions = np.append(1 / (between + 0.5 / np.array(sizes)), base.spread**-2)
    mean = precisions @ [*levels, base.level] / precisions.sum()
    return float(mean), float(np.sqrt(between + 1 / precisions.sum()))
