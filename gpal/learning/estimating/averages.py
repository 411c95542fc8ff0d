"""Each target's `pool_means`, from a project's ratings and its model."""

from collections import Counter
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from gpal.gp.arrays import Floats, Ints
from gpal.gp.inputs import Inputs
from gpal.gp.predictive import Predictive
from gpal.gp.warps import Identity
from gpal.learning.estimating.means import Groups, Means, RatedTexts, UnratedSample, pool_means
from gpal.learning.models.columns import edited_by
from gpal.learning.models.fitted import FittedModel
from gpal.learning.models.ratings import class_columns, column_spans
from gpal.learning.sampling import capped_sample
from gpal.learning.sentences import ANYONE

#: Of more rated texts, a seeded sample predicts the unrated. All count with their own ratings.
MOST_MODELLED = 3000
# Assumed between the ratings of two texts with one source.
_SIBLING_CORRELATION = 0.4
# With a smaller share of repeated texts, they cannot move a mean far.
_MANY_REPEATS = 0.1


@dataclass(frozen=True)
class PoolRatings:
    """A pool's labels, oldest first. Texts are known by numbers, and may have several labels."""

    texts: Ints
    #: A `label_matrix`.
    values: Floats
    raters: Sequence[str]
    #: The text was chosen on purpose, and not at random.
    picked: NDArray[np.bool_]


@dataclass(frozen=True)
class PoolTexts:
    #: A uniform sample of the pool, rated or not.
    sample: Ints
    groups: Groups
    #: The groups of each text that is rated or sampled.
    groups_of: Mapping[int, Sequence[int]]
    #: A number for the first text of each, which is the same for the MTs of one source.
    source_of: Mapping[int, int]
    inputs_of: Callable[[Sequence[int]], Inputs]
    #: What each of those texts says, where some may say the same.
    wording_of: Mapping[int, Hashable] = field(default_factory=dict)

    def with_repeats(self) -> Self:
        """Return the pool with two last groups: the texts that occur once, and those that recur.

        Picks favour a text that recurs, since its rating stands for many, and it is often unlike
        the rest: a translation that several systems agree on is a good one.
        """
        sample = set(self.sample.tolist()) & self.wording_of.keys()
        counts = Counter(self.wording_of[text] for text in sample)
        recurs = {text: counts[says] > (text in sample) for text, says in self.wording_of.items()}
        if not _MANY_REPEATS * len(sample) < sum(map(recurs.__getitem__, sample)) < len(sample):
            return self
        first = len(self.groups.sizes)
        sizes = np.append(self.groups.sizes, np.bincount(list(recurs.values())))
        groups = Groups(self.groups.pool_size, sizes, np.append(self.groups.divisions, [-1, -1]))
        groups_of = {text: [*self.groups_of[text], first + again] for text, again in recurs.items()}
        return replace(self, groups=groups, groups_of=groups_of)

    def membership(self, texts: Ints) -> sparse.csr_array:
        rows = [self.groups_of[text] for text in texts.tolist()]
        columns, starts = [group for row in rows for group in row], np.cumsum([0, *map(len, rows)])
        shape = len(rows), len(self.groups.sizes)
        return sparse.csr_array((np.ones(len(columns)), columns, starts), shape=shape)

    def weights(self, rated: Ints) -> Floats:
        """Return one over each text's design effect (Kish, 1965).

        The evaluation sample has whole sources, so its texts have more rated siblings than chance
        would give them, and say less about the others.
        """
        sources = [self.source_of[text] for text in rated.tolist()]
        seen, sampled = Counter(sources), Counter(self.source_of[t] for t in self.sample.tolist())
        excess = [seen[s] - 1 - len(rated) * sampled[s] / len(self.sample) for s in sources]
        return 1 / (1 + _SIBLING_CORRELATION * np.maximum(excess, 0))


def averages(model: FittedModel, ratings: PoolRatings, pool: PoolTexts) -> list[Means | None]:
    """Return each target's means, or None if no text has been rated on it."""
    found: list[Means | None] = []
    asked, pool = 1 + len(pool.groups.sizes), pool.with_repeats()
    for target, (rated, sample) in zip(model.targets, evidence(model, ratings, pool), strict=True):
        ends = (0.0, 1.0) if target.classes else (target.low, target.high)
        means = pool_means(rated, sample, pool.groups, ends) if len(rated.values) else None
        found.append(means and Means._make(each[:asked] for each in means))
    return found


def evidence(
    model: FittedModel, ratings: PoolRatings, pool: PoolTexts
) -> list[tuple[RatedTexts, UnratedSample]]:
    """Return what `pool_means` needs of each target.

    The model takes each text once, at its mean rating. Otherwise a second opinion would give away
    the text that is left out.
    """
    texts, values, raters, picked = _by_text(ratings)
    labels, values = values, np.where(class_columns(model.targets), (values + 1) / 2, values)
    is_complete = ~np.isnan(values).any(axis=1)
    sample = np.setdiff1d(pool.sample, texts[is_complete])
    errors, offsets = np.full((2, *values.shape), np.nan)
    predictions = np.zeros((len(sample), values.shape[1]))
    if is_complete.sum() < pool.groups.pool_size:
        rows = np.union1d(capped_sample(len(texts), MOST_MODELLED, seed=0), _scarce(values))
        inputs = edited_by(pool.inputs_of(texts[rows].tolist()), raters[rows].tolist())
        model = model.given(inputs, labels[rows])
        errors[rows] = values[rows] - _left_out(model)
        predictions, offsets[rows] = _predict(model, pool.inputs_of(sample.tolist()), raters[rows])
    found = []
    for span in column_spans(model.targets):
        has = ~np.isnan(values[:, span.start])
        own = values[has, span], errors[has, span], offsets[has, span]
        membership, lacks = pool.membership(texts[has]), ~np.isin(sample, texts[has])
        rated = RatedTexts(*own, picked[has, span.start], pool.weights(texts[has]), membership)
        found.append(
            (rated, UnratedSample(predictions[lacks, span], pool.membership(sample[lacks])))
        )
    return found


def _by_text(ratings: PoolRatings) -> tuple[Ints, Floats, NDArray[np.str_], NDArray[np.bool_]]:
    """Return each text with its mean values, its rater if it has only one, and which were picked.

    A value counts as picked if the first label that gave it was.
    """
    texts, first, place, counts = np.unique(
        ratings.texts, return_index=True, return_inverse=True, return_counts=True
    )
    sums, given = np.zeros((2, len(texts), ratings.values.shape[1]))
    np.add.at(sums, place, np.nan_to_num(ratings.values))
    np.add.at(given, place, ~np.isnan(ratings.values))
    raters = np.where(counts == 1, np.array(ratings.raters, dtype=str)[first], ANYONE)
    picked = np.zeros(sums.shape, dtype=bool)
    for column, has in enumerate(~np.isnan(ratings.values).T):
        own, earliest = np.unique(place[has], return_index=True)
        picked[own, column] = ratings.picked[has][earliest]
    return texts, sums / np.where(given > 0, given, np.nan), raters, picked


def _left_out(model: FittedModel) -> Floats:
    """Return each label's expected value given the other texts, in the target's own units."""
    posterior = model.multitask
    errors, variances = np.nan_to_num(posterior.leave_one_out())
    means = np.nan_to_num(posterior.residuals) + posterior.gp.mean.value - errors
    return model.expected(Predictive(means.T, variances.T, np.zeros_like(means.T), Identity())).T


def _scarce(values: Floats) -> Ints:
    """Return the rows of any column so seldom rated that a sample of the rows might miss it."""
    has = ~np.isnan(values)
    return np.flatnonzero(has[:, has.sum(axis=0) < len(values) / 100].any(axis=1))


def _predict(model: FittedModel, inputs: Inputs, raters: NDArray[np.str_]) -> tuple[Floats, Floats]:
    """Return the predictions for a typical rater, and what the model adds for each of `raters`."""
    assert model.labels
    names, places = np.unique(raters, return_inverse=True)
    one_text = edited_by(model.labels[0].take([0] * (len(names) + 1)), [ANYONE, *names])
    expected = model.expected(model.predictor.predict(Inputs.concatenate([one_text, inputs]))).T
    return expected[len(one_text) :], expected[1 + places] - expected[0]
