"""Finds segments such as "II." and rows of dots, whose times say little about the rest of a job.

Their features are extreme, so a model is least sure of them and would otherwise pick them first.
"""

import numpy as np
import regex
from numpy.typing import NDArray

from gpal.learning.picking.names import UNCERTAINTY
from gpal.learning.sentences import Sentences
from gpal.text.tokens import tokenize

MIN_WORDS = 3
MIN_TOKENS = 12
_LETTER = regex.compile(r"\p{L}")


def picked_last(sentences: Sentences, strategy: str) -> NDArray[np.bool_]:
    """Return whether each segment waits for the others: the trivial, and the unusually short.

    Short ones wait only under `uncertainty`, which cannot see that their rates are mostly noise.
    """
    short = sentences.tokens < MIN_TOKENS
    short &= strategy == UNCERTAINTY and 2 * short.sum() < len(short)
    return is_trivial(sentences) | short


def is_trivial(sentences: Sentences) -> NDArray[np.bool_]:
    """Return whether each source has hardly any words, or is mostly marks and digits.

    A word is a token with a letter, so Chinese and the like are counted by character.
    """
    return np.array(
        [_is_trivial(source) for source in sentences.without_markup().source], dtype=bool
    )


def _is_trivial(text: str) -> bool:
    tokens = tokenize(text)
    words = list(filter(_LETTER.search, tokens))
    return len(words) < MIN_WORDS or 2 * sum(map(len, words)) < sum(map(len, tokens))
