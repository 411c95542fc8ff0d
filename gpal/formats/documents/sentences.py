"""A paragraph's runs to sentences, and their translations to the paragraph's runs."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

import regex
import sentencex

from gpal.formats.documents.model import Inline, InlineKind, Paragraph, Run
from gpal.languages import primary
from gpal.tags import PLACEHOLDER

#: A sentence's start and end in its paragraph's outline.
Extent = tuple[int, int]

_OBJECT, _WALL, _BREAK, _MARK = "\ufffc", "\x1d", "\x1e", "\x1f"
# In an outline, a character stands for each inline. Python counts these controls as white space.
_STAND_INS = {
    InlineKind.WORD: _OBJECT,
    InlineKind.MARK: _MARK,
    InlineKind.BREAK: _BREAK,
    InlineKind.WALL: _WALL,
    InlineKind.RANGE_START: "",
    InlineKind.RANGE_END: "",
}
_BLANK_LINE = re.compile(f"{_BREAK}(?= *{_BREAK})")
#: A letter, or a number that languages write differently.
_WORK = re.compile(r"[^\W\d_]|\d[.,/]\d")
#: A full stop or the like that no space follows, in Chinese and Japanese.
_WIDE_END = re.compile(r"[。！？．｡」』][）)”’\"']*$")
#: What shows that a full stop ended an abbreviation: a word in lower case, an amount, or a lone
#: acronym, as in "incl. VAT)". Georgian's letters count as lower case, yet begin its sentences.
_GOES_ON = regex.compile(
    r"(?<=\p{L}\.[ \xa0]+)(?:(?!\p{Georgian})\p{Ll}[\p{Ll}\p{M}]*+\b"
    r"|\p{Sc} ?\d|\d++(?![.)]\s)|\p{Lu}\p{Ll}*+\p{Lu}\p{L}*+(?:[.,;)]|$))"
)
#: No more is joined to so many characters, or a text with no capitals would never be split.
_LONGEST_JOINED = 300
_LITERAL = re.compile(f"({PLACEHOLDER.pattern})")


class Outline:
    """A paragraph as one string, in which its sentences are found."""

    __slots__ = ("_is_whole", "_runs", "_text")

    def __init__(self, paragraph: Paragraph) -> None:
        self._runs, self._is_whole = _merged(paragraph.runs), paragraph.is_whole
        self._text = "".join(
            [_STAND_INS[r.inline.kind] if r.inline else r.text for r in self._runs]
        )

    def __len__(self) -> int:
        return len(self._text)

    def split(self, language: str | None) -> list[Extent]:
        """Return the sentences that have something to translate, without the space round them."""
        sentences: Iterable[str] = [self._text]
        if not self._is_whole:
            # With a region, sentencex would fall back on English.
            code = primary(language) if language else "en"
            text = _BLANK_LINE.sub(_WALL, self._text)
            parts = text.replace(_BREAK, " ").replace(_MARK, " ").split(_WALL)
            sentences = (each for part in parts for each in (*_sentences(code, part), _WALL))
        extents, start = list[Extent](), 0
        for sentence in sentences:
            first = start + len(sentence) - len(sentence.lstrip())
            is_short = extents and first - extents[-1][0] < _LONGEST_JOINED
            if is_short and sentence.strip() and _GOES_ON.match(self._text, first):
                extents[-1] = extents[-1][0], start + len(sentence.rstrip())
            elif _WORK.search(sentence):
                extents.append((first, start + len(sentence.rstrip())))
            start += len(sentence)
        return extents

    def find(self, sources: Iterable[str]) -> Iterator[Extent | None]:
        """Yield where each of the stored sentences is, however the paragraph would be split now."""
        text, end = _without_kinds(self._text), 0
        for source in sources:
            if "⟦" in source:
                source = PLACEHOLDER.sub(lambda tag: _OBJECT * tag[0].endswith("/⟧"), source)
            if (start := text.find(_without_kinds(source), end)) < 0:
                yield None
            else:
                yield start, (end := start + len(source))

    def cut(self, extents: Sequence[Extent]) -> list[list[Run]]:
        """Return the runs before the first sentence, those of the sentence, those after it…"""
        edges = [edge for extent in extents for edge in extent] + [len(self._text) + 1]
        if len(self._runs) == 1 and not self._runs[0].inline:  # as most are, and twice as quick
            text, spans, look, _, _ = self._runs[0]
            pieces = [text[start:end] for start, end in pairwise([0, *edges])]
            return [[Run(piece, spans, look)] if piece else [] for piece in pieces]
        parts: list[list[Run]] = [[] for _ in edges]
        at = position = 0
        for run in self._runs:
            text, spans, look, inline, _ = run
            start = position
            end = start + len(_STAND_INS[inline.kind] if inline else text)
            # What is unseen at a sentence's edge stays outside it.
            while edges[at] <= start and (end > start or at % 2):
                at += 1
            while edges[at] < end:
                if edges[at] > position:
                    parts[at].append(Run(text[position - start : edges[at] - start], spans, look))
                position, at = edges[at], at + 1
            parts[at].append(
                Run(text[position - start :], spans, look) if position > start else run
            )
            position = end
        return parts


def with_gap(translation: list[Run], source: Sequence[Run], gap: list[Run]) -> list[Run]:
    """Return a translation, and what parts it from the next sentence in its own language."""
    is_wide = _ends_wide(translation)
    if is_wide != _ends_wide(source) and all(map(_is_space_or_mark, gap)):
        gap = [run for run in gap if run.inline]
        gap += [] if is_wide else [Run(" ", source[-1].spans, source[-1].look)]
    if len(gap) == 1 and gap[0].text == " " and translation:
        text, spans, look, inline, _ = translation[-1]
        if not inline and (spans, look, None) == gap[0][1:4]:
            return [*translation[:-1], Run(f"{text} ", spans, look, None, True)]
    return translation + gap


def _is_space_or_mark(run: Run) -> bool:
    if run.inline:
        return run.inline.kind not in (InlineKind.WORD, InlineKind.BREAK, InlineKind.WALL)
    return not run.text.strip(" \u3000\xa0")


def _ends_wide(runs: Sequence[Run]) -> bool:
    text = runs[-1].text if runs else ""
    if text and text[-2:].isascii():
        return False
    return bool(_WIDE_END.search("".join(run.text for run in runs)[-8:]))


def _sentences(language: str, text: str) -> list[str]:
    sentences: list[str] = sentencex.segment(language, text)
    return sentences if sum(map(len, sentences)) == len(text) else [text]


def _without_kinds(outline: str) -> str:
    return outline.replace(_MARK, _OBJECT).replace(_BREAK, _OBJECT).replace(_WALL, _OBJECT)


def _merged(runs: Sequence[Run]) -> Sequence[Run]:
    """Join neighbours that look alike. Text that reads as a placeholder becomes an inline."""
    if len(runs) == 1 and "⟦" not in runs[0].text:
        return runs
    groups: list[tuple[Run, list[str]]] = []
    last = None
    for run in runs:
        text, spans, look, inline, _ = run
        if not inline and (spans, look) == last:
            groups[-1][1].append(text)
        elif text or inline:
            groups.append((run, [text]))
            last = None if inline else (spans, look)
    merged = []
    for run, texts in groups:
        text = "".join(texts)
        if run.inline or "⟦" not in text:
            merged.append(Run(text, run.spans, run.look) if len(texts) > 1 else run)
            continue
        for at, piece in enumerate(_LITERAL.split(text)):
            inline = Inline(InlineKind.WORD, piece) if at % 2 else None
            merged += [Run(piece, run.spans, run.look, inline)] * bool(piece)
    return merged
