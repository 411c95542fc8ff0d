"""Compares each source with its MT, word by word, through a multilingual encoder.

Results are cached by pair. torch and the encoder are loaded only if the cache lacks one.
"""

import json
import threading
from collections.abc import Sequence
from functools import lru_cache, partial
from typing import TYPE_CHECKING
from unicodedata import normalize

import numpy as np
import regex
from numpy.typing import NDArray

from gpal.devices import device
from gpal.extras import require
from gpal.normal_forms import canonical
from gpal.progress import Progress, silent
from gpal.tags import PLACEHOLDER, strip_tags
from gpal.text.alignment.features import ALIGNMENT_TITLES, AlignedPair, Spans, compare
from gpal.text.alignment.matching import unit
from gpal.text.cache import cached, fingerprint
from gpal.text.embeddings import Vectors, load_encoder

if TYPE_CHECKING:
    from gpal.text.alignment.encoder import PieceEncoder

__all__ = ["ALIGNMENT_TITLES", "alignment_features", "pair_vectors", "unmatched_words"]

_VERSION = 2  # of what is cached: raise it when the encoding, a feature or a threshold changes
_GRAPHEME = regex.compile(r"\X")
_LOADING = threading.Lock()  # so that two threads share one copy of an encoder


def alignment_features(
    encoder: str, sources: Sequence[str], mts: Sequence[str], progress: Progress = silent
) -> NDArray[np.float64]:
    """Return a row for each pair and a column for each of `ALIGNMENT_TITLES`, NaN if undefined."""
    rows = [each.features for each in _comparisons(encoder, sources, mts, progress)]
    return np.array(rows, dtype=float).reshape(len(rows), len(ALIGNMENT_TITLES))


def pair_vectors(
    encoder: str, sources: Sequence[str], mts: Sequence[str], progress: Progress = silent
) -> Vectors:
    """Return each side's mean piece vector, at unit length, of shape (pairs, 2, width).

    An empty side has zeros.
    """
    size = len(sources)  # even no pairs have a width
    found = _results(encoder, sources or [""], mts or [""], progress)
    rows = [np.frombuffer(each.partition(b"\n")[2], np.float16).reshape(2, -1) for each in found]
    return np.array(rows, dtype=np.float32)[:size]


def unmatched_words(
    encoder: str, sources: Sequence[str], mts: Sequence[str], progress: Progress = silent
) -> list[dict[str, Spans]]:
    """Return each pair's words that have no close counterpart on the other side.

    Under "source" and "mt" are their starts and ends in that text, in order.
    """
    found = _comparisons(encoder, sources, mts, progress)
    return [
        {"source": _as_written(each.source_unmatched, s), "mt": _as_written(each.mt_unmatched, m)}
        for each, s, m in zip(found, sources, mts, strict=True)
    ]


def _comparisons(
    encoder: str, sources: Sequence[str], mts: Sequence[str], progress: Progress
) -> list[AlignedPair]:
    found = _results(encoder, sources, mts, progress)
    return [AlignedPair(*json.loads(each.partition(b"\n")[0])) for each in found]


def _results(
    encoder: str, sources: Sequence[str], mts: Sequence[str], progress: Progress
) -> list[bytes]:
    """Return each pair's `AlignedPair` as a line of JSON, and then its two vectors."""
    state = fingerprint(encoder)

    def compute(batch: list[tuple[str, str]]) -> list[bytes]:
        with _LOADING:
            model = _load(encoder, state, device())
        texts = list(dict.fromkeys(text for pair in batch for text in pair))
        pieces = dict(zip(texts, model.encode(texts), strict=True))
        return [
            json.dumps(compare(s, m, pieces[s], pieces[m])).encode()
            + b"\n"
            + b"".join(_mean_vector(pieces[text].vectors).tobytes() for text in (s, m))
            for s, m in batch
        ]

    pairs = [(_plain(source), _plain(mt)) for source, mt in zip(sources, mts, strict=True)]
    doing = "Comparing sources with their MT"
    return cached(f"alignment {_VERSION} {state}", pairs, compute, progress, doing)


def _mean_vector(pieces: Vectors) -> NDArray[np.float16]:
    return unit(pieces.sum(axis=0)).astype(np.float16)


@lru_cache(maxsize=2)
def _load(encoder: str, state: str, device: str | None) -> "PieceEncoder":
    require("embeddings", "Comparing the source with the MT")
    from gpal.text.alignment.encoder import PieceEncoder

    return load_encoder(encoder, partial(PieceEncoder, device=device or "cpu"))


def _plain(text: str) -> str:
    return strip_tags(canonical(text))


def _as_written(spans: Spans, text: str) -> Spans:
    """Return spans of `_plain(text)` as spans of `text`. Its forms have the same graphemes."""
    margin, places = len(text) - len(text.lstrip()), []
    for grapheme in _GRAPHEME.finditer(text.strip()):
        start, end = (margin + edge for edge in grapheme.span())
        places += [(start, end)] * len(normalize("NFC", grapheme[0]))
    found = _among_tags(spans, canonical(text))
    return [(places[start][0], places[end - 1][1]) for start, end in found]


def _among_tags(spans: Spans, text: str) -> Spans:
    """Return spans of `strip_tags(text)` as spans of `text`."""
    places = list(range(len(text)))
    for tag in reversed(list(PLACEHOLDER.finditer(text))):
        del places[tag.start() + len(strip_tags(tag[0])) : tag.end()]
    return [(places[start], places[end - 1] + 1) for start, end in spans]
