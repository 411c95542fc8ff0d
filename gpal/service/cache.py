"""What a process remembers of projects: values that are slow to make, within a bound on memory.

Each value has a lock of its own, so that making one never delays the use of another.
"""

import sys
import time
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cache
from threading import Lock, Thread
from typing import Any, TypeVar

from cachetools import TTLCache

from gpal.errors import UnavailableError

T = TypeVar("T")

MOST_BYTES = 500_000_000
IDLE_SECONDS = 15 * 60


@dataclass
class _Slot:
    lock: Lock = field(default_factory=Lock)
    version: object = None
    value: Any = None


def _size(slot: _Slot) -> int:
    """Return a value's size, capped so that even the largest stays, beside others."""
    return min(sys.getsizeof(slot.value), MOST_BYTES // 2)


_slots: TTLCache[Hashable, _Slot] = TTLCache(MOST_BYTES, IDLE_SECONDS, getsizeof=_size)
_slots_lock = Lock()


@contextmanager
def held(
    key: Hashable, make: Callable[[], T], version: object = None, patience: float = -1
) -> Iterator[T]:
    """Yield a key's value for this thread alone, made again if its `version` has changed.

    Raise if another thread holds it for over `patience` seconds. A large value has `__sizeof__`.
    """
    with _slots_lock:
        _start_expiring()
        slot = _slots.setdefault(key, _Slot())
    if not slot.lock.acquire(timeout=patience):
        raise UnavailableError("The project's texts are being loaded. Try again in a moment.")
    try:
        if slot.value is None or slot.version != version:
            slot.value, slot.version = make(), version
        yield slot.value
        with _slots_lock:
            _slots[key] = slot  # which measures it, and renews its time
    finally:
        slot.lock.release()


@cache
def _start_expiring() -> None:
    """Start the thread that frees idle values. `TTLCache` does so only when it is written to."""

    def expire() -> None:
        while True:
            time.sleep(60)
            with _slots_lock:
                _slots.expire()

    Thread(target=expire, name="gpal-cache", daemon=True).start()
