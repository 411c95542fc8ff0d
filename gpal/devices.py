"""The PyTorch device that runs the encoders and the string kernel, if a user has named one.

It belongs to the computer and not to a model, so it is never stored. Worker processes inherit it
from the environment.
"""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache

from gpal.errors import InputError
from gpal.extras import require

VARIABLE = "GPAL_DEVICE"

_chosen = ContextVar[str | None]("device", default=None)


def device() -> str | None:
    """Return the name of the device in force, such as "cuda", or None."""
    return checked_device(_chosen.get() or os.environ.get(VARIABLE))


@contextmanager
def on_device(name: str | None) -> Iterator[None]:
    """Use this device within the block. None leaves the choice to the environment."""
    token = _chosen.set(checked_device(name) or _chosen.get())
    try:
        yield
    finally:
        _chosen.reset(token)


@cache
def checked_device(name: str | None) -> str | None:
    """Return the name, once PyTorch has computed something there."""
    if not name:
        return None
    require("gpu", "A device")
    import torch

    try:
        torch.ones(1, device=name).item()
    except Exception as error:  # each of PyTorch's backends fails in its own way
        reason = str(error).strip().partition("\n")[0]
        raise InputError(
            f"The device “{name}” cannot be used. Name one such as cuda, cuda:1, mps or cpu. "
            f"PyTorch says: {reason}"
        ) from error
    return name
