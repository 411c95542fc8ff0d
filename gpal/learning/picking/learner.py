"""The active learner: one GP, at fixed hyperparameters, choosing from a pool."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from gpal.errors import InputError
from gpal.gp import nystrom
from gpal.gp.arrays import Floats, Ints
from gpal.gp.incremental import IncrementalPosterior
from gpal.gp.inputs import Inputs
from gpal.gp.model import GP
from gpal.gp.multitask import MultiTaskGP, MultiTaskPosterior
from gpal.gp.nystrom import Summary
from gpal.gp.posterior import Posterior
from gpal.gp.predictive import Predictive
from gpal.learning.models.fitted import FittedModel
from gpal.learning.models.ratings import column_spans
from gpal.learning.picking import draws
from gpal.learning.picking.names import MARGIN, RANDOM, UNCERTAINTY, check_strategy
from gpal.learning.picking.strategies import Strategy, closeness, scoring
from gpal.targets import Target

# Scores this close, relatively, are tied: rounding must not decide between equal sentences.
_TIE = 1e-10
# Beside a summary, so many of the latest labels stay exact, where they are cheap to revise. At
# three times as many, the older ones are folded into it.
_RECENT_LABELS = 500


class Picks(NamedTuple):
    rows: Ints  # positions in the pool, in the order picked
    variances: Floats  # the latent variance of each when it was picked
    probabilities: Floats  # among the rows then available; NaN for one picked on purpose
    weights: Floats  # a uniform draw's probability over its own; 0 for one picked on purpose


class _Choice(NamedTuple):
    row: int
    probability: float
    explained: Floats  # see `IncrementalPosterior.explained`


class Capacity(NamedTuple):
    """Past `exact` labels, a learner summarises them at `inducing` of their inputs."""

    exact: int = nystrom.EXACT_LABELS
    inducing: int = nystrom.INDUCING_INPUTS


class Learner:
    """Labelled and pending sentences are known by their content and need not be in the pool.

    A pending sentence is one that somebody will label. Picks are conditioned on it already, since
    a GP's variance depends on which sentences are labelled and not on their labels.

    Ratings are rows of a label matrix. Picks are then made with one typical GP for all its columns,
    which needs one factor, and predictions with the multi-task GP itself.
    """

    def __init__(
        self,
        gp: GP | MultiTaskGP,
        pool: Inputs,
        strategy: str = UNCERTAINTY,
        seed: int = 0,
        capacity: Capacity | None = None,
        deferred: ArrayLike | None = None,
        targets: Sequence[Target] = (),
    ) -> None:
        """`seed` decides random picks, the order that breaks ties, and any reference sample.

        A strategy that takes the model's best score leaves the rows marked `deferred` until last.
        A multi-task GP comes with its `targets`.
        """
        check_strategy(strategy, targets)
        self._multitask = gp if isinstance(gp, MultiTaskGP) else None
        self.gp = gp.typical() if isinstance(gp, MultiTaskGP) else gp
        self.pool, self.strategy = pool.indexed(), strategy
        self._targets = targets
        spans = zip(targets, column_spans(targets), strict=True)
        self._classes = [span for target, span in spans if len(target.classes) > 1]
        self._label_shape = (len(gp.warps),) if isinstance(gp, MultiTaskGP) else ()
        #: Every label of a multi-task GP, in the batches that it was taught in.
        self._ratings = [(pool.take([]), np.zeros((0, *self._label_shape)))]
        self.capacity, self._seed = capacity or Capacity(), seed
        defers = deferred is not None and self._scoring.defers_trivial
        self._deferred = self._mask(deferred) if defers else None
        rng = np.random.default_rng(seed)
        self._rank = rng.permutation(len(pool))
        reference = rng.permutation(len(pool))[: self._scoring.reference_size]
        self._reference = np.sort(reference)
        self._residuals: Floats  # of the exact labels
        self._restart(None)

    @classmethod
    def of(
        cls,
        model: FittedModel,
        pool: Inputs,
        strategy: str,
        seed: int = 0,
        capacity: Capacity | None = None,
        deferred: ArrayLike | None = None,
    ) -> Self:
        """Return a learner with the model's hyperparameters and targets, and no labels yet."""
        return cls(model.any_gp, pool, strategy, seed, capacity, deferred, model.targets)

    @property
    def _scoring(self) -> Strategy:
        return scoring(self.strategy, self._targets)

    @property
    def labelled(self) -> Inputs:
        """Those that are not summarised, in the order taught."""
        summary, rows = self._state.summary, self._state.labelled
        return rows.take(slice(len(summary.inducing), None)) if summary else rows

    @property
    def summarised(self) -> int:
        """How many of the first labels are only in a summary: none, until there are very many."""
        return self._state.summary.size if self._state.summary else 0

    @property
    def pending(self) -> Inputs:
        return self._state.pending

    @property
    def posterior(self) -> Posterior:
        """That of the GP that picks, given the labels alone. It is valid until the next change."""
        return self._state.posterior

    @property
    def predictor(self) -> Posterior | MultiTaskPosterior:
        """The posterior to predict with, on the same terms."""
        if self._multitask is None:
            return self.posterior
        return MultiTaskPosterior.of(self._multitask, *self._joined_ratings(), self.capacity.exact)

    @property
    def nbytes(self) -> int:
        return self._state.nbytes

    def teach(self, inputs: Inputs, labels: ArrayLike) -> None:
        """Add labels, one Cholesky row each. Each replaces one pending copy of its sentence."""
        residuals = (self._multitask or self.gp).residuals(inputs, labels)
        if len(inputs) == 0:
            return
        if self._multitask:
            self._ratings.append((inputs, np.array(labels, dtype=float)))
            signals = self._multitask.between.matrix().diagonal()
            residuals = np.nan_to_num(residuals) / np.sqrt(signals)  # a missing one is the mean
        most = 3 * _RECENT_LABELS if self.summarised else self.capacity.exact
        if len(self._residuals) + len(inputs) > most:
            self._summarise(inputs, residuals)
        else:
            self._observe(inputs, residuals)

    def truncate(self, size: int) -> None:
        """Go back to the first `size` labels: to none, or to all the summarised at least.

        Pending sentences stay pending.
        """
        total = self.summarised + len(self._residuals)
        if size == 0 and self.summarised:
            pending = self.pending
            self._restart(None)
            self._state.hold(pending)
        elif not self.summarised <= size <= total:
            raise InputError(f"Cannot go back to {size} of {total} labels.")
        elif size < total:
            self._state.truncate(len(self._state.labelled) - total + size)
            self._residuals = self._residuals[: size - total]
        if self._multitask and size < total:
            inputs, labels = self._joined_ratings()
            self._ratings = [(inputs.take(slice(size)), labels[:size])]

    def set_pending(self, inputs: Inputs) -> None:
        """Make exactly these pending. Only the difference from before costs anything."""
        positions = self._find_pending(inputs)
        self._state.release(np.setdiff1d(np.arange(len(self.pending)), positions))
        self._state.hold(inputs.take(positions < 0))

    def pick(self, n: int, available: ArrayLike) -> Picks:
        """Return up to `n` rows of the pool, among those marked `available`.

        Each becomes pending, and so conditions the next.
        """
        free = self._mask(available)
        count = max(0, min(n, int(free.sum())))
        choices = self._draws(free) if self._scoring.draws else self._best(free, count)
        picks = Picks(np.empty(count, dtype=np.intp), *np.empty((3, count)))
        for turn, (row, probability, explained) in enumerate(islice(choices, count)):
            picks.rows[turn], picks.variances[turn] = row, self.variance()[row]
            picks.probabilities[turn] = probability
            picks.weights[turn] = np.nan_to_num(1 / free.sum() / probability)
            self._state.hold_row(row, explained)
            free[row] = False
        return picks

    def scores(self) -> Floats:
        """The strategy's score for each pool row, given the labelled and the pending sentences."""
        scores = self._scoring.score(self._state)
        return scores * closeness(self._state, self._classes) if self.strategy == MARGIN else scores

    def variance(self) -> Floats:
        """The latent variance of each pool row, given the labelled and the pending sentences."""
        return self._state.variance()

    def predict(self, inputs: Inputs) -> Predictive:
        """Distributions of new labels, given the labels alone."""
        return self.predictor.predict(inputs)

    def predict_pool(self) -> Predictive:
        """Return the pool's distributions, if the pending were to turn out as predicted."""
        return self._state.predictive()

    def predict_prefixes(self, inputs: Inputs, sizes: Sequence[int]) -> Predictive:
        """Distributions after each of `sizes` labels, of shape (sizes, inputs)."""
        return self.predictor.predict_prefixes(inputs, sizes)

    def _mask(self, marks: ArrayLike | None) -> NDArray[np.bool_]:
        mask = np.array(marks, dtype=bool)
        if mask.shape != (len(self.pool),):
            raise InputError(f"A pool of {len(self.pool)} needs a mask of that length.")
        return mask

    def _observe(self, inputs: Inputs, residuals: Floats) -> None:
        positions = self._find_pending(inputs)
        new = positions < 0
        if new.any():
            positions[new] = len(self.pending) + np.arange(new.sum())
            self._state.hold(inputs.take(new))
        self._state.observe(positions, residuals)
        self._residuals = np.concatenate([self._residuals, residuals])

    def _summarise(self, inputs: Inputs, residuals: Floats) -> None:
        taken = np.isin(np.arange(len(self.pending)), self._find_pending(inputs))
        inputs = Inputs.concatenate([self.labelled, inputs])
        residuals = np.concatenate([self._residuals, residuals])
        old, recent = slice(-_RECENT_LABELS), slice(-_RECENT_LABELS, None)
        if summary := self._state.summary:
            summary = summary.adding(inputs.take(old), residuals[old])
        else:
            summary = Summary.of(self.gp, inputs.take(old), residuals[old], self.capacity.inducing)
        pending = self.pending.take(~taken)
        self._restart(summary)
        self._observe(inputs.take(recent), residuals[recent])
        self._state.hold(pending)

    def _restart(self, summary: Summary | None) -> None:
        shape = self._label_shape
        self._state = IncrementalPosterior(self.gp, self.pool, self._reference, summary, shape)
        self._residuals = np.zeros((0, *shape))

    def _joined_ratings(self) -> tuple[Inputs, Floats]:
        inputs, labels = zip(*self._ratings, strict=True)
        self._ratings = [(Inputs.concatenate(inputs), np.concatenate(labels))]
        return self._ratings[0]

    def _find_pending(self, inputs: Inputs) -> Ints:
        """For each input, the position of a pending copy that no other has taken, or −1."""
        copies = defaultdict(list)
        for position, key in enumerate(self.pending.keys.tolist()):
            copies[key].append(position)
        found = [copies[key].pop() if copies[key] else -1 for key in inputs.keys.tolist()]
        return np.array(found, dtype=np.intp)

    def _draws(self, free: NDArray[np.bool_]) -> Iterator[_Choice]:
        """Yield random rows. The caller holds each and clears it from `free` before the next."""
        while True:
            rows = np.flatnonzero(free)
            chances = draws.probabilities(self.scores()[rows])
            turn = self.summarised + len(self._residuals) + len(self.pending)
            drawn = draws.draw(chances, self._seed, turn)
            yield _Choice(rows[drawn], chances[drawn], self._state.explained(rows[[drawn]])[0])

    def _best(self, free: NDArray[np.bool_], count: int) -> Iterator[_Choice]:
        """Yield the rows with the best scores, on the same terms as `_draws`."""
        explained: dict[int, Floats] = {}
        for later in reversed(range(count)):
            rows = self._allowed(free)
            scores = self.scores()[rows]
            top = scores.max()
            tied = rows[scores >= top * (1 - _TIE * np.sign(top))]
            row = int(tied[self._rank[tied].argmin()])
            if row not in explained:  # one pass serves this pick and the likeliest of the rest
                likely = np.array([row])
                if later:
                    ranked = rows[np.lexsort((self._rank[rows], -scores))]
                    likely = np.union1d(likely, ranked[: 2 * later + 1])
                explained = dict(zip(likely.tolist(), self._state.explained(likely), strict=True))
            probability = 1 / free.sum() if self.strategy == RANDOM else np.nan
            yield _Choice(row, probability, explained[row])

    def _allowed(self, free: NDArray[np.bool_]) -> Ints:
        """Return the free rows, less copies of pending ones and deferred ones while others last.

        Noise can leave a copy scoring well, but two people should not get one sentence at once.
        """
        rows = np.flatnonzero(free)
        if self._scoring.defers_copies and len(self.pending):
            rows = _without(rows, np.isin(self.pool.keys[rows], self.pending.keys))
        return rows if self._deferred is None else _without(rows, self._deferred[rows])


def _without(rows: Ints, unwanted: NDArray[np.bool_]) -> Ints:
    return rows if unwanted.all() else rows[~unwanted]
