"""Runs a plan in this process, on all cores, or on a cluster."""

import warnings
from collections.abc import Generator

import joblib

from gpal.errors import InputError
from gpal.extras import require
from gpal.learning.pool import AnyPool
from gpal.learning.simulation.chunks import divide
from gpal.learning.simulation.plan import LearningCurve, SimulationPlan
from gpal.learning.simulation.splitting import split
from gpal.processes import lifeline


def simulate(
    pool: AnyPool, plan: SimulationPlan, *, jobs: int = -1, scheduler: str | None = None
) -> Generator[LearningCurve, None, None]:
    """Yield the plan's curves as they are finished. Closing the generator stops the workers.

    `jobs` counts processes as joblib does: −1 is one a core, and 1 is this process alone.
    `scheduler` is the address of a Dask scheduler to use instead. Neither changes any curve.
    """
    if jobs == 0:
        raise InputError("The number of jobs cannot be 0. Use -1 for all cores.")
    split(pool, plan, repeat=0)  # so that a pool that is too small is refused at once
    if scheduler is not None:
        require("cluster", "Running on a scheduler")
        from gpal.learning.simulation import cluster

        return cluster.run(pool, plan, scheduler)
    workers = min(joblib.effective_n_jobs(jobs), plan.curves)
    if workers == 1:
        return (curve for chunk in divide(plan, workers) for curve in chunk.run_here(pool))
    return _on_cores(pool, plan, workers)


def _on_cores(
    pool: AnyPool, plan: SimulationPlan, workers: int
) -> Generator[LearningCurve, None, None]:
    with lifeline() as options:
        parallel = joblib.Parallel(
            workers,
            backend="loky",
            return_as="generator_unordered",
            batch_size=1,
            max_nbytes=None,  # no shared files, which a killed parent would leave behind
            **options,
        )
        calls = (joblib.delayed(chunk.run_in_worker)(pool) for chunk in divide(plan, workers))
        finished = parallel(calls)
        try:
            for curves in finished:
                yield from curves
        finally:
            with warnings.catch_warnings(action="ignore"):  # that tasks were cancelled
                finished.close()
