"""Runs a plan on a Dask cluster, whose workers have the same version of gpal installed."""

from collections.abc import Generator
from concurrent.futures import CancelledError

from distributed import Client, KilledWorker, as_completed, get_worker

from gpal.errors import GpalError, InputError
from gpal.learning.pool import AnyPool
from gpal.learning.simulation.chunks import Chunk, divide
from gpal.learning.simulation.plan import LearningCurve, SimulationPlan

CONNECT_SECONDS = 10.0
WORKER_SECONDS = 60.0  # that a scheduler is given to find its first worker


def run(pool: AnyPool, plan: SimulationPlan, address: str) -> Generator[LearningCurve, None, None]:
    # When the client closes or dies, the scheduler cancels its tasks.
    with _connect(address) as client:
        try:
            client.wait_for_workers(1, timeout=WORKER_SECONDS)
        except TimeoutError as error:
            raise InputError(f"The Dask scheduler at {address} has no workers.") from error
        # As a task, unlike scattered data, the pool survives the loss of a worker.
        shared = client.submit(lambda: pool, pure=False)
        chunks = divide(plan, workers=sum(client.nthreads().values()))
        futures = [
            client.submit(_run, chunk, shared, pure=False, priority=-chunk.repeat)
            for chunk in chunks
        ]
        try:
            for future in as_completed(futures, loop=client.loop):
                yield from future.result()
        except (CancelledError, KilledWorker, OSError, ImportError) as error:
            raise GpalError(f"The Dask cluster at {address} did not finish: {error}") from error


def _connect(address: str) -> Client:
    if not address.strip():
        raise InputError("The scheduler's address is empty. It looks like tcp://HOST:8786.")
    try:
        return Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError, TypeError) as error:
        raise InputError(
            f"No Dask scheduler answers at {address}. Check that it is running, "
            "and that the address looks like tcp://HOST:8786."
        ) from error


def _run(chunk: Chunk, pool: AnyPool) -> list[LearningCurve]:
    # Dask cannot interrupt a thread: it marks the task as cancelled, and waits for it to end.
    worker = get_worker()
    state = worker.state.tasks[worker.get_current_task()]
    return chunk.run_in_worker(pool, lambda: state.state == "cancelled")
