"""The commands that run until they are stopped."""

import os
import signal
import socket
import time
from contextlib import closing, suppress
from typing import Annotated

from typer import Option

from gpal.cli.options import Db, Device
from gpal.errors import InputError
from gpal.paths import APP_DIR
from gpal.service import Database
from gpal.service.jobs.processes import running_trainer


def serve(
    host: Annotated[str, Option(help="0.0.0.0 opens it to your network.")] = "127.0.0.1",
    port: Annotated[int, Option(min=1, max=65535)] = 8501,
    no_browser: Annotated[bool, Option("--no-browser", help="Only print the link.")] = False,
    no_link: Annotated[
        bool, Option("--no-link", help="Print no sign-in link, so that none reaches a log.")
    ] = False,
    no_trainer: Annotated[
        bool, Option("--no-trainer", help="Leave the training to gpal train.")
    ] = False,
    device: Device = None,
    db: Db = None,
) -> None:
    """Run the app, and print the manager's sign-in link."""
    from gpal.web.launch import launch  # Streamlit takes a second to load

    _check_free(host, port)
    with closing(Database(db)) as database:
        os.environ["GPAL_DB"] = database.url
    launch(
        APP_DIR / "app.py",
        host,
        port,
        open_browser=not no_browser,
        link=not no_link,
        trainer=not no_trainer,
    )


def train(device: Device = None, db: Db = None) -> None:
    """Run the trainer on its own. If another has the database, this one stands by."""
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with closing(Database(db)) as database, running_trainer(database), suppress(KeyboardInterrupt):
        print("The trainer is running. Press Ctrl+C to stop it.", flush=True)
        while True:
            time.sleep(60)


def _check_free(host: str, port: int) -> None:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        socket.create_server((host, port), family=family).close()
    except (OSError, TypeError) as error:  # the latter for a name that cannot be encoded
        cause = str(getattr(error, "strerror", error)).partition(" (")[0]
        raise InputError(
            f"Cannot listen on {host}, port {port}: {cause}. Choose another --port or --host."
        ) from error
