"""A disk cache of slow results, by text. Deleting its folder loses only time."""

import logging
import os
import sqlite3
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from hashlib import blake2b
from pathlib import Path
from typing import TypeVar

from platformdirs import user_cache_path

from gpal.paths import make_private
from gpal.progress import Progress

Text = TypeVar("Text", str, tuple[str, str])  # one text, or a source with its MT

_BATCH = 256
_BATCH_CHARACTERS = 40_000  # so that long texts report progress as often as short ones
_WAIT_SECONDS = 30

logger = logging.getLogger(__name__)


def cache_folder() -> Path:
    return Path(os.environ.get("GPAL_CACHE") or user_cache_path("gpal", appauthor=False))


def fingerprint(name: str) -> str:
    """Return a hash of a model's name or, if it is a file or a folder, of its present state."""
    path, state = Path(name), []
    if os.path.exists(name):
        files = sorted(path.rglob("*")) if path.is_dir() else [path]
        state = [(str(f.resolve()), f.stat().st_size, f.stat().st_mtime_ns) for f in files]
    return blake2b(ascii(state or name).encode(), digest_size=16).hexdigest()


def cached(
    maker: str,
    texts: Sequence[Text],
    compute: Callable[[list[Text]], Iterable[bytes]],
    progress: Progress,
    doing: str,
) -> list[bytes]:
    """Return each text's result, computing in batches those that `maker` has not cached.

    An interrupted call keeps the batches that it finished.
    """
    keys = {text: blake2b(ascii((maker, text)).encode(), digest_size=16).digest() for text in texts}
    found = dict(_ask("SELECT key, value FROM results WHERE key = ?", [[k] for k in keys.values()]))
    missing = sorted((text for text, key in keys.items() if key not in found), key=_size)
    done = 0
    for batch in _batches(missing):
        progress(done / len(missing), f"{doing}: {done:,} of {len(missing):,}")
        made = dict(zip(map(keys.__getitem__, batch), compute(batch), strict=True))
        _ask("INSERT OR IGNORE INTO results VALUES (?, ?)", list(made.items()))
        found |= made
        done += len(batch)
    return [found[keys[text]] for text in texts]


def _size(text: str | tuple[str, str]) -> int:
    return len(text) if isinstance(text, str) else sum(map(len, text))


def _batches(texts: list[Text]) -> Iterator[list[Text]]:
    batch: list[Text] = []
    characters = 0
    for text in texts:
        batch.append(text)
        characters += _size(text)
        if len(batch) == _BATCH or characters >= _BATCH_CHARACTERS:
            yield batch
            batch, characters = [], 0
    if batch:
        yield batch


def _ask(statement: str, rows: Sequence[Sequence[bytes]]) -> list[tuple[bytes, bytes]]:
    """Run a statement for each row. If the cache cannot be used, warn and return nothing."""
    try:
        cache_folder().mkdir(mode=0o700, parents=True, exist_ok=True)
        path = cache_folder() / "texts.sqlite"
        with closing(sqlite3.connect(path, timeout=_WAIT_SECONDS)) as db, db:
            make_private(path)
            db.execute("CREATE TABLE IF NOT EXISTS results (key BLOB PRIMARY KEY, value BLOB)")
            return [result for row in rows for result in db.execute(statement, row)]
    except (OSError, sqlite3.Error) as error:
        logger.warning("The cache in %s cannot be used: %s", cache_folder(), error)
        return []
