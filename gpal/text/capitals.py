"""Giving a replacement the capitals of the text that it replaces."""

from collections.abc import Callable

import regex

from gpal.languages import primary
from gpal.text.markup import masked, plain_text

_SENTENCE_START = regex.compile(r"(?r)(?:^|[.!?…]\s|\n)\W*\Z")
_WORD = regex.compile(r"[\w'’]*\w")
_DOT = "\N{COMBINING DOT ABOVE}"


def cased_like(
    text: str, span: tuple[int, int], sought: str, replacement: str, language: str | None
) -> str:
    """Return the replacement for a span of the text, which was found as `sought` in any case.

    Capitals that belong to a word stay with it: "PC" passes none on, and "iPad" takes none.
    """
    old, words = text[span[0] : span[1]], list(_WORD.finditer(masked(replacement)))
    first = next(filter(str.isalpha, old), "")
    all_capitals = old.isupper() and sum(map(str.isupper, old)) > 1
    only_case_changes = old.casefold() == replacement.casefold()
    if all_capitals and (_is_in_capitals(text) or not (sought.isupper() or only_case_changes)):
        return _changed(replacement, words, str.upper, language)
    if first.isupper() and (all_capitals or only_case_changes):
        starts_sentence = _SENTENCE_START.match(plain_text(text[: span[0]]))
        return _changed(replacement, words[:1] if starts_sentence else [], _capitalised, language)
    if first.isupper():
        is_title = " " in old and old.istitle() and (sought + replacement).islower()
        return _changed(replacement, words if is_title else words[:1], _capitalised, language)
    if first.islower() and sought[0].isupper() and not only_case_changes:
        return _changed(replacement, words[:1], _lowered, language)
    return replacement


def _is_in_capitals(text: str) -> bool:
    """Whether every letter is a capital. `str.isupper` would pass Chinese with an acronym."""
    return all(letter.isupper() for letter in plain_text(text) if letter.isalpha())


def _changed(
    text: str, words: list[regex.Match[str]], change: Callable[[str], str], language: str | None
) -> str:
    for word in reversed(words):
        if primary(language or "") in ("tr", "az"):  # i goes with İ, and ı with I
            written = change(word[0].replace("i", f"i{_DOT}"))
            written = written.replace(f"I{_DOT}", "İ").replace(f"i{_DOT}", "i")
            if word[0][0] == "I" and written[0] == "i":
                written = f"ı{written[1:]}"
        else:
            written = change(word[0])
        text = text[: word.start()] + written + text[word.end() :]
    return text


def _capitalised(word: str) -> str:
    return word.capitalize() if word.islower() and word[0].isalpha() else word


def _lowered(word: str) -> str:
    return word.lower() if word[1:].islower() else word
