"""SubRip and WebVTT. A cue's text is one segment, with its line breaks. Nothing else changes."""

import html
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import ClassVar

from gpal.formats.cat.markup import Patch
from gpal.formats.documents.model import Inline, InlineKind, Paragraph, Run, markup_of
from gpal.formats.documents.text.document import LINE_END, TextDocument
from gpal.formats.documents.text.elements import ElementTag, runs_of
from gpal.formats.tables.table import excerpt

_TIME = r"-?(?:\d+:)?\d+:\d+(?:[,.:]\d*)?"
_TIMING = re.compile(rf"[\s\ufeff]*{_TIME}\s*-->\s*{_TIME}(?!\S)")
_BROKEN_TIMING = re.compile(r"\s*(?:\d+:)?\d\d:\d\d[,.]\d{3}\s*(?:[-–—>]|$)|\s*\d[\d:,.]+\s*-->")
_NUMBER = re.compile(r"[\s\ufeff]*\d+\s*")

Line = re.Match[str]


class SubRipDocument(TextDocument):
    _EXAMPLE: ClassVar = "00:00:01,000 --> 00:00:03,500"
    #: What is not text in a cue: an element's tag, or a code such as {\an8}.
    _MARKUP: ClassVar = re.compile(r"(?i)<(?P<end>/?)(?P<name>[bius]|font)\b[^<>]*>|\{\\[^{}]*\}")

    def paragraphs(self) -> Iterator[Paragraph]:
        for key, (start, end) in self._cues():
            yield Paragraph(key, list(runs_of(self._pieces(start, end))), is_whole=True)

    def write(self, translated: Mapping[str, Sequence[Run]]) -> bytes:
        return self.encoded(self._patches(translated))

    def _patches(self, translated: Mapping[str, Sequence[Run]]) -> Iterator[Patch]:
        for key, (start, end) in self._cues():
            if key in translated:
                text = markup_of(translated[key], self._written)
                # A blank line would end the cue, and an arrow or a time code would start one.
                text = re.sub(r"\n(?=\d+:\d+:\d)", " ", text.replace("-->", "→"))
                lines = filter(str.strip, text.splitlines())
                yield start, end, self.line_end.join(lines)

    def _cues(self) -> Iterator[tuple[str, tuple[int, int]]]:
        """Yield the number and the extent of each cue's text."""
        number, lines = 0, list[Line]()
        for line in (*self.lines(), None):
            if line and not _TIMING.match(line[1]):
                lines.append(line)
                continue
            text = self._text_lines(lines, is_header=not number, is_last=not line)
            if text := [each for each in text if each[1].strip()]:
                yield str(number), (text[0].start(), text[-1].end(1))
            number, lines = number + 1, []

    def _text_lines(self, lines: list[Line], *, is_header: bool, is_last: bool) -> list[Line]:
        """Return a cue's text, of the lines between its time code and the next."""
        lines = [line for line in lines if line[1].strip()]
        if lines and not is_last and _NUMBER.fullmatch(lines[-1][1]):
            lines.pop()
        for line in lines:
            is_text = not is_header or _NUMBER.fullmatch(line[1])
            if _BROKEN_TIMING.match(line[1]) or not is_text:
                raise self._no_timing(line)
        return [] if is_header else lines

    def _no_timing(self, line: Line) -> Exception:
        problem = f"{excerpt(line[1].strip())} stands where a time code should"
        return self.damaged(line.start(), f"{problem}. Write one such as {self._EXAMPLE}")

    def _pieces(self, start: int, end: int) -> list[ElementTag | Run]:
        pieces = list[ElementTag | Run]()
        for code in self._MARKUP.finditer(self.text, start, end):
            pieces.append(self._text(self.text[start : code.start()]))
            if code["name"]:
                name, is_end = code["name"].lower(), bool(code["end"])
                pieces.append(ElementTag(name, is_end, code[0], code.start()))
            else:
                pieces.append(Run("", inline=Inline(InlineKind.MARK, code[0], code[0], True)))
            start = code.end()
        return [*pieces, self._text(self.text[start:end])]

    def _text(self, written: str) -> Run:
        return Run(LINE_END.sub("\n", written))

    def _written(self, run: Run) -> str:
        return (run.inline and run.inline.markup) or run.text


class WebVttDocument(SubRipDocument):
    _EXAMPLE = "00:00:01.000 --> 00:00:03.500"
    _MARKUP = re.compile(r"<(?P<end>/?)(?P<name>[a-zA-Z]+)[^<>]*>|<\d[\d:.]+>|\{\\[^{}]*\}")

    def write(self, translated: Mapping[str, Sequence[Run]]) -> bytes:
        patches = list(self._patches(translated))
        stated = re.match(r"(?:[^\r\n]+(?:\r\n?|\n))+?Language: *(\S+)", self.text)
        if stated and self.languages[1]:
            patches.append((*stated.span(1), self.languages[1]))
        self.codec = "utf-8"  # players read no other
        return self.encoded(patches)

    def _text_lines(self, lines: list[Line], *, is_header: bool, is_last: bool) -> list[Line]:
        if is_header and not self.text.lstrip().startswith("WEBVTT"):
            raise self.damaged(0, "a WebVTT file begins with WEBVTT. If it is SubRip, name it .srt")
        blocks: list[list[Line]] = [[]]
        for line in lines:
            if _BROKEN_TIMING.match(line[1]) and not _is_remark(blocks[-1]):
                raise self._no_timing(line)
            if line[1].strip():
                blocks[-1].append(line)
            elif blocks[-1] or (len(blocks) == 1 and not line[1]):  # YouTube's open with a space
                blocks.append([])
        text, *others = blocks
        if others and not is_last:
            del others[-1][-1:]  # the next cue's identifier
        stray = [block for block in others if block and not _is_remark(block)]
        if stray and not is_header:
            raise self.damaged(
                stray[0][0].start(),
                f"{excerpt(stray[0][0][1])} is in no cue. Remove the blank line before it, or give "
                "it a time code",
            )
        return [] if is_header else text

    def _text(self, written: str) -> Run:
        return super()._text(html.unescape(written))

    def _written(self, run: Run) -> str:
        return (run.inline and run.inline.markup) or html.escape(run.text, quote=False)


def _is_remark(block: list[Line]) -> bool:
    return bool(block) and block[0][1].split()[0] in ("NOTE", "STYLE", "REGION")
