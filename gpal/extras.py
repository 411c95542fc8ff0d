"""Libraries that only some features need."""

from importlib.util import find_spec
from typing import Literal

from gpal.errors import InputError

Extra = Literal["cluster", "embeddings", "gpu", "kernels", "mt", "parse", "postgres"]

_MODULES: dict[Extra, str] = {
    "cluster": "distributed",
    "embeddings": "sentence_transformers",
    "gpu": "torch",
    "kernels": "numba",
    "mt": "deepl",
    "parse": "spacy",
    "postgres": "psycopg",
}


def require(extra: Extra, purpose: str) -> None:
    """Say how to install an extra that is missing. Nothing is imported."""
    if find_spec(_MODULES[extra]) is None:
        raise InputError(f"{purpose} needs the {extra} extra: pip install 'gpal[{extra}]'")
