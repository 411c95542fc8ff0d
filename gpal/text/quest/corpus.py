"""A parallel corpus in text files: two that are aligned by line, or one with two columns."""

import codecs
import json
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

from gpal.errors import InputError
from gpal.progress import Progress, silent
from gpal.text.cache import cached, fingerprint
from gpal.text.quest.features import QuestStatistics
from gpal.text.tokens import TOKENISER_VERSION

MAX_PAIRS = 100_000
MAX_MEGABYTES = 40  # of all the files together

_MAKER = f"quest 2, tokeniser {TOKENISER_VERSION}"  # changes with the statistics' meaning


def corpus_statistics(files: Sequence[str], progress: Progress = silent) -> QuestStatistics:
    """Return the statistics of a corpus. They are cached until one of its files changes."""

    def compute(_: list[str]) -> list[bytes]:
        statistics = QuestStatistics.fit(read_corpus(files), progress)
        return [json.dumps(asdict(statistics)).encode()]

    state = " ".join(map(fingerprint, files))
    (stored,) = cached(_MAKER, [state], compute, progress, "Reading the corpus")
    return QuestStatistics.from_json(json.loads(stored))


def read_corpus(files: Sequence[str]) -> list[tuple[str, str]]:
    """Return each source with its translation. A pair with a blank side is left out."""
    paths = [Path(file) for file in files]
    name = " and ".join(path.name for path in paths)
    try:
        if sum(path.stat().st_size for path in paths) > MAX_MEGABYTES * 10**6:
            raise InputError(f"The corpus {name} is over {MAX_MEGABYTES} MB. Give a sample of it.")
        texts = [_lines(path) for path in paths]
    except OSError as error:
        raise InputError(f"Cannot read the corpus in {name}: {error.strerror}.") from error
    if len(texts) == 1:
        rows = [_columns(line, number, name) for number, line in enumerate(texts[0], 1)]
    elif len(texts[0]) == len(texts[1]):
        rows = list(zip(texts[0], texts[1], strict=True))
    else:
        raise InputError(
            f"{paths[0].name} ends at line {len(texts[0]):,} but {paths[1].name} at line "
            f"{len(texts[1]):,}. A corpus's two files must match line by line."
        )
    pairs = [(source, target) for source, target in rows if source.strip() and target.strip()]
    if not pairs:
        raise InputError(f"The corpus {name} has no source with a translation.")
    if len(pairs) > MAX_PAIRS:
        raise InputError(
            f"The corpus {name} has {len(pairs):,} sentence pairs, and the limit is "
            f"{MAX_PAIRS:,}. Give a sample of it."
        )
    return pairs


def _lines(path: Path) -> list[str]:
    data = path.read_bytes()
    utf16 = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    try:
        text = data.decode("utf-16" if utf16 else "utf-8")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise InputError(
            f"{path.name}, line {line:,}: a corpus must be plain text in UTF-8, not compressed."
        ) from error
    # Not `splitlines`, which also splits at separators that a sentence may hold.
    return text.removeprefix("\ufeff").replace("\r\n", "\n").removesuffix("\n").split("\n")


def _columns(line: str, number: int, name: str) -> tuple[str, str]:
    if line.strip() and line.count("\t") != 1:
        raise InputError(
            f"{name}, line {number:,}: expected a source, a tab and its translation. "
            "Or name two files that match line by line, with a comma between."
        )
    source, _, target = line.partition("\t")
    return source, target
