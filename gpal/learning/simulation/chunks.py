"""A plan cut into pieces that give the same curves wherever they run."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from threadpoolctl import threadpool_limits

from gpal.learning.models.choice import ModelChoice
from gpal.learning.pool import AnyPool, TargetPool
from gpal.learning.simulation.plan import LearningCurve, SimulationPlan
from gpal.learning.simulation.trial import TargetTrial, TimesTrial


@dataclass(frozen=True)
class Chunk:
    """Strategies that share a trial. BLAS has one thread, since its rounding depends on that."""

    plan: SimulationPlan
    model: ModelChoice
    repeat: int
    strategies: tuple[str, ...]

    def run_here(self, pool: AnyPool) -> Iterator[LearningCurve]:
        """Yield the curves. The limit on threads is lifted while the caller has one."""
        with threadpool_limits(1):
            trial = self._trial(pool)
        for strategy in self.strategies:
            with threadpool_limits(1):
                curve = trial.run(strategy)
            yield curve

    def run_in_worker(
        self, pool: AnyPool, is_cancelled: Callable[[], bool] = lambda: False
    ) -> list[LearningCurve]:
        threadpool_limits(1)  # for good: the limit is shared with chunks in other threads
        trial = self._trial(pool)
        return [trial.run(strategy, is_cancelled) for strategy in self.strategies]

    def _trial(self, pool: AnyPool) -> TimesTrial | TargetTrial:
        if isinstance(pool, TargetPool):
            return TargetTrial(pool, self.plan, self.model, self.repeat)
        return TimesTrial(pool, self.plan, self.model, self.repeat)


def divide(plan: SimulationPlan, workers: int) -> list[Chunk]:
    """Return the chunks by repeat. Strategies share one, unless that leaves workers idle."""
    shared = len(plan.models) * plan.repeats >= workers
    groups = [plan.strategies] if shared else [(strategy,) for strategy in plan.strategies]
    return [
        Chunk(plan, model, repeat, strategies)
        for repeat in range(plan.repeats)
        for model in plan.models
        for strategies in groups
    ]
