"""Starting job processes, and keeping the trainer's running."""

import os
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from gpal.errors import UnavailableError
from gpal.paths import APP_DIR
from gpal.store.database import Database

_RESTART_SECONDS = 1.0


@contextmanager
def spawn(
    db: Database, *arguments: str, stdout: int | None = None
) -> Iterator[subprocess.Popen[bytes]]:
    """Run `gpal.service.worker` until the block ends, or this process does."""
    # Threads of NumPy and PyTorch would take the cores that answer translators.
    one_thread = {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"}
    # In the environment, a password in the URL stays out of the process list.
    environment = {**one_thread, **os.environ, "GPAL_DB": db.url}
    # A checkout that `streamlit run` started need not be installed.
    search_path = [str(APP_DIR), *filter(None, [os.environ.get("PYTHONPATH")])]
    # No file in the user's folder may shadow a library, in this child or in its own.
    environment |= {"PYTHONPATH": os.pathsep.join(search_path), "PYTHONSAFEPATH": "1"}
    command = [sys.executable, "-m", "gpal.service.worker", str(os.getpid()), *arguments]
    with subprocess.Popen(
        command, stdin=subprocess.DEVNULL, stdout=stdout, env=environment
    ) as child:
        try:
            yield child
        finally:
            child.kill()


@contextmanager
def running_trainer(db: Database) -> Iterator[None]:
    """Keep a trainer process running for as long as the block lasts."""
    stop = threading.Event()

    def supervise() -> None:
        while not stop.is_set():
            try:
                db.check()  # a new trainer must not open another file than ours
                with spawn(db, "trainer") as child:
                    while not stop.wait(_RESTART_SECONDS) and child.poll() is None:
                        pass
            except UnavailableError:
                stop.wait(_RESTART_SECONDS)

    thread = threading.Thread(target=supervise, daemon=True)
    thread.start()
    try:
        yield
    finally:
        stop.set()
        thread.join()
