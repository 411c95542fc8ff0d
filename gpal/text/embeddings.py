"""Vectors from a sentence encoder, named on the Hugging Face hub or kept in a folder."""

import math
import threading
from collections.abc import Callable, Sequence
from functools import lru_cache, partial
from typing import Any, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

from gpal.devices import device
from gpal.errors import InputError
from gpal.extras import require
from gpal.progress import Progress, silent
from gpal.text.cache import cached, fingerprint

Vectors: TypeAlias = NDArray[np.float32]
Loaded = TypeVar("Loaded")

_VERSION = 2  # of the cached vectors: those of version 1 stop at the encoder's window
_SPECIAL_PIECES = 4  # at most, around a text
_ONE_AT_A_TIME = threading.Lock()  # a tokeniser cannot be shared between threads


def embed(encoder: str, texts: Sequence[str], progress: Progress = silent) -> Vectors:
    """Return a row of unit length for each text. The encoder loads only if the cache lacks one.

    A text too long for the encoder's window is read in stretches, whose vectors are averaged.
    """
    state = fingerprint(encoder)

    def compute(batch: list[str]) -> list[bytes]:
        with _ONE_AT_A_TIME:
            model = _load(encoder, state, device())
            split = [_stretches(model, text) for text in batch]
            rows = model.encode(
                [stretch for stretches in split for stretch in stretches],
                normalize_embeddings=True,
                show_progress_bar=False,
            )
        grouped = np.split(rows, np.cumsum([len(stretches) for stretches in split])[:-1])
        return [row.astype(np.float32).tobytes() for row in map(_averaged, grouped, split)]

    maker = f"embedding {_VERSION} {state}"
    found = cached(maker, texts or [""], compute, progress, "Computing embeddings")  # "": a width
    return np.array([np.frombuffer(row, np.float32) for row in found])[: len(texts)]


def load_encoder(encoder: str, load: Callable[..., Loaded]) -> Loaded:
    """Return `load(encoder)`, quietly, with no use of the network if the files are here."""
    from transformers.utils import logging

    logging.disable_progress_bar()
    logging.set_verbosity_error()  # or it lists the layers that are left out on purpose
    try:
        try:
            return load(encoder, local_files_only=True)
        except OSError:
            return load(encoder)
    except Exception as error:  # the hub, the network and each file format have their own
        reason = str(error).strip().partition("\n")[0]
        raise InputError(
            f"The sentence encoder “{encoder}” cannot be loaded. It must be a folder, or a name "
            f"on the Hugging Face hub, which must be reachable the first time. {reason}"
        ) from error


@lru_cache(maxsize=2)
def _load(encoder: str, state: str, device: str | None) -> Any:
    require("embeddings", "A sentence encoder")
    from sentence_transformers import SentenceTransformer

    return load_encoder(encoder, partial(SentenceTransformer, device=device))


def _stretches(model: Any, text: str) -> list[str]:
    """Return the text, halved until each stretch fits the model's window. Cuts fall at spaces."""
    window = model.max_seq_length or math.inf
    surely_fits = len(text) < 2 or len(text.encode()) + _SPECIAL_PIECES <= window
    if surely_fits or len(model.tokenizer(text, verbose=False)["input_ids"]) <= window:
        return [text]
    middle = len(text) // 2
    space = text.rfind(" ", middle // 2 + 1, middle + 1)
    cut = middle if space < 0 else space
    return _stretches(model, text[:cut]) + _stretches(model, text[cut:])


def _averaged(rows: Vectors, stretches: list[str]) -> Vectors:
    """Return the mean of the stretches' vectors, weighted by their lengths, at unit length."""
    if len(rows) == 1:
        return rows.ravel()
    mean: Vectors = np.average(rows, axis=0, weights=[len(stretch) for stretch in stretches])
    return mean / np.linalg.norm(mean)
