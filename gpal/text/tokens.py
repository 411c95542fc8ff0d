"""The tokens that divide an editing time into a rate."""

import re

import regex
from rapidfuzz.distance import Levenshtein

from gpal.normal_forms import canonical
from gpal.tags import strip_tags
from gpal.text.markup import plain_text, without_markup

# Stored with each model: rates counted under different rules are not comparable.
TOKENISER_VERSION = 1

# Scripts written without spaces. Line-break class SA is Thai, Lao, Khmer, Burmese and their kin.
_UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Bopomofo}\p{Yi}\p{Line_Break=SA}ーｰ]"
_LETTER = rf"[[\p{{L}}\p{{N}}]--{_UNSPACED}]"
# Combining marks, soft hyphens and joiners (Persian, Indic) do not end a word.
_WITHIN_WORD = r"[\p{M}\u00ad\u200c\u200d\u2060]"
_INVISIBLE = r"[\s\p{Cc}\p{Cf}]"
_TOKEN = regex.compile(rf"{_LETTER}[{_LETTER}{_WITHIN_WORD}]*|(?!{_INVISIBLE})\X", regex.VERSION1)
_WORD = regex.compile(rf"{_LETTER}[{_LETTER}{_WITHIN_WORD}]*|(?={_UNSPACED})\X", regex.VERSION1)
_ASCII_WORD = re.compile("[A-Za-z0-9]+")
_CHARACTER = regex.compile(rf"(?={_UNSPACED})\X", regex.VERSION1)
_COUNTED = re.compile(r"[^\W_]\S*")  # from a run's first letter or digit to its end

# Most text has only letters and marks that never join a neighbour. For it, `re` with a list of the
# letters finds the same tokens several times faster.
_PLAIN = r"\t\n -~\xa0-\xac\xae-\u02e9\u0370-\u0482\u048a-\u052f\u1e00-\u1fff\u2010-\u2027\u20ac"
_PLAIN_LETTERS = "".join(
    regex.findall(rf"(?V1)[{_LETTER}&&[{_PLAIN}]]", "".join(map(chr, range(0x2100))))
)
_is_plain = re.compile(f"[{_PLAIN}]*").fullmatch
_PLAIN_TOKEN = re.compile(rf"[{_PLAIN_LETTERS}]+|\S")


def tokenize(text: str) -> list[str]:
    """Split into runs of letters and digits, single marks, and characters of unspaced scripts.

    Inline codes are not tokens. Tokens are in NFC.
    """
    text = canonical(strip_tags(text))
    tokens: list[str] = (_PLAIN_TOKEN if _is_plain(text) else _TOKEN).findall(text)
    return tokens


def words_of(text: str) -> list[str]:
    """Return the tokens that are not marks, of a text that has no inline codes."""
    words: list[str] = (_ASCII_WORD if text.isascii() else _WORD).findall(text)
    return words


def count_tokens(text: str) -> int:
    """The number of tokens in `text`, punctuation included and markup left out."""
    return len(tokenize(without_markup(text)))


def count_words(text: str, character: float = 1.0) -> float:
    """Count words as CAT tools do: runs between spaces, or characters of unspaced scripts.

    Each such character counts as `character` words. Markup and lone punctuation are no words.
    """
    text = canonical(plain_text(text))
    spaced, characters = (text, 0) if _is_plain(text) else _CHARACTER.subn(" ", text)
    return len(_COUNTED.findall(spaced)) + character * int(characters)


def edit_rate(mt: str, post_edit: str) -> float:
    """Tokens inserted, deleted or replaced, for each token of the post-edit."""
    before, after = tokenize(mt), tokenize(post_edit)
    return Levenshtein.distance(before, after) / max(len(after), 1)


def token_spans(text: str) -> list[tuple[int, int]]:
    """Return the start and end of each token, in a text that has no inline codes."""
    return [token.span() for token in _TOKEN.finditer(text)]
