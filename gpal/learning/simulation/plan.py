"""What a simulation is asked to do, and what it gives back."""

from collections.abc import Sequence
from dataclasses import dataclass

from gpal.errors import InputError
from gpal.learning.models.catalogue import GP_MODELS
from gpal.learning.models.choice import ModelChoice
from gpal.learning.picking.names import check_strategy

MAX_REPEATS = 1000


@dataclass(frozen=True)
class SimulationPlan:
    """Every model with every strategy, `repeats` times. One that is named twice runs once."""

    models: tuple[ModelChoice, ...]
    strategies: tuple[str, ...]
    initial: int = 50  # labels drawn at random before the strategy starts
    budget: int = 500  # labels in all, the initial ones included
    repeats: int = 10
    seed: int = 0
    batch: int = 1  # sentences picked before any of them is labelled

    def __post_init__(self) -> None:
        if not self.models or not self.strategies:
            raise InputError("A simulation needs at least one model and one strategy.")
        for model in self.models:
            if not model.recipe.is_gp:
                raise InputError(
                    f"The model {model.name} cannot pick sentences, so it cannot be simulated. "
                    f"Choose from: {', '.join(GP_MODELS)}."
                )
        for strategy in self.strategies:
            check_strategy(strategy)
        object.__setattr__(self, "models", tuple(dict.fromkeys(self.models)))
        object.__setattr__(self, "strategies", tuple(dict.fromkeys(self.strategies)))
        if len(set(map(str, self.models))) < len(self.models):
            raise InputError("Two of the models differ only in their languages. Choose one.")
        for name, value, least in (
            ("number of first labels", self.initial, 0),
            ("budget", self.budget, 1),
            ("number of repeats", self.repeats, 1),
            ("seed", self.seed, 0),
            ("batch size", self.batch, 1),
        ):
            if not isinstance(value, int) or value < least:
                raise InputError(f"The {name} must be a whole number from {least}, not {value!r}.")
        if self.repeats > MAX_REPEATS:
            raise InputError(f"The limit is {MAX_REPEATS:,} repeats, not {self.repeats:,}.")
        if self.budget < self.initial:
            raise InputError(
                f"The budget includes the first {self.initial:,} labels, "
                f"so it cannot be {self.budget:,}."
            )

    @property
    def curves(self) -> int:
        """The number of curves in the whole simulation."""
        return len(self.models) * len(self.strategies) * self.repeats


@dataclass(frozen=True)
class LearningCurve:
    """One model and strategy on one split. Each list has an entry a step; None is undefined."""

    model: str  # `str` of its `ModelChoice`
    strategy: str
    repeat: int  # from 0
    labels: list[int]  # running totals, the first labels and flagged ones included
    seconds: Sequence[float | None]  # likewise; undefined if the targets are not times
    nlpd: list[float | None]
    mae: list[float | None]
    r: list[float | None]
    baseline_nlpd: list[float | None]  # of one log-normal fitted to the same labels; it has no r
    baseline_mae: list[float | None]
    accuracy: list[float] | None = None  # for a target of class names, in place of the others
    baseline_accuracy: list[float] | None = None  # of the commonest class
    correlations: list[list[float]] | None = None  # between several targets, at the last fit
    #: For editing times, at a thinned set of steps: the absolute relative error of the quote for
    #: the unlabelled rest of the pool, and that of the labels' flat seconds per token.
    total_error: list[float | None] | None = None
    baseline_total_error: list[float | None] | None = None
