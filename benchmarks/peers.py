"""Peer libraries, in environments of their own: they need other versions of NumPy and the rest."""

import hashlib
import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
from filelock import FileLock
from platformdirs import user_cache_path

REQUIREMENTS = Path(__file__).with_name("peers-requirements.txt")
ACTIVE_LEARNERS = Path(__file__).with_name("active-peers-requirements.txt")


def run(script, requirements=REQUIREMENTS, /, **arrays):
    """What a Python file prints, as JSON, on its last line when run among the peers.

    Its one argument is the path of an .npz file that holds `arrays`. It cannot import gpal. It
    inherits the environment variables, and with them any limit on BLAS threads.
    """
    python = interpreter(requirements)
    with tempfile.TemporaryDirectory() as folder:
        data = Path(folder) / "arrays.npz"
        np.savez(data, **arrays)
        printed = subprocess.check_output([python, "-I", script, data], text=True)
    return json.loads(printed.splitlines()[-1])


def interpreter(requirements=REQUIREMENTS):
    """The peers' Python. Its environment is made on first use, in the user's cache folder."""
    digest = hashlib.sha256(requirements.read_bytes() + sys.version.encode()).hexdigest()[:12]
    home = user_cache_path("gpal", ensure_exists=True) / f"peers-{digest}"
    python = home / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    with FileLock(home.with_suffix(".lock")):
        if not (home / "complete").exists():
            print(f"Installing the peers in {home}", file=sys.stderr)
            shutil.rmtree(home, ignore_errors=True)
            for command in _installation(home, python, requirements):
                subprocess.run(command, check=True, stdout=sys.stderr)
            (home / "complete").touch()
    return python


def _installation(home, python, requirements):
    wanted = ["install", "--quiet", "-r", requirements]
    if uv := shutil.which("uv"):
        return [uv, "venv", "-p", sys.executable, home], [uv, "pip", *wanted, "-p", python]
    return [sys.executable, "-m", "venv", home], [python, "-m", "pip", *wanted]
