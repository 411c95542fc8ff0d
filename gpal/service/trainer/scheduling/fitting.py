"""Fits hyperparameters in worker processes, so that the trainer goes on picking meanwhile."""

from collections.abc import Iterator
from contextlib import contextmanager

from joblib.externals import loky

from gpal.gp.fitting import AnyGP
from gpal.learning.models.fitted import Optimiser
from gpal.learning.models.hyperparameters import fit_hyperparameters
from gpal.processes import lifeline

WORKERS = 2


@contextmanager
def fit_workers(idle_seconds: float) -> Iterator[Optimiser]:
    """Yield an optimiser whose workers start on demand, and are replaced if one dies."""
    with lifeline(nice=5) as options:

        def fit(*arguments: object) -> AnyGP:
            workers = loky.get_reusable_executor(WORKERS, timeout=idle_seconds, **options)
            try:
                gp: AnyGP = workers.submit(fit_hyperparameters, *arguments).result()
            except loky.BrokenProcessPool as error:
                raise RuntimeError("the process that was fitting it stopped") from error
            return gp

        yield fit
