"""Plain text. A line is a paragraph, unless the file is wrapped to a width."""

import json
import re
import textwrap
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby, pairwise

from gpal.formats.documents.model import Inline, InlineKind, Paragraph, Run
from gpal.formats.documents.text.document import TextDocument
from gpal.formats.tables.delimited import is_delimited

#: A line's indentation, with any bullet or number.
_MARGIN = re.compile(r"\s*(?:(?:[-*+•#>]+|\d+[.)])\s+)?")
_TAB = Run("\t", inline=Inline(InlineKind.WALL, "tab"))
#: Text is wrapped to a width between these.
_NARROWEST, _WIDEST = 40, 100
_HEAD = 65_536  # bytes


class ProseDocument(TextDocument):
    @classmethod
    def accepts(cls, name: str, data: bytes) -> bool:
        head = data[:_HEAD].decode(json.detect_encoding(data), "replace")
        return not data.startswith(b"PK\x03\x04") and not is_delimited(head)

    def paragraphs(self) -> Iterator[Paragraph]:
        for key, lines in self._paragraph_lines():
            text = " ".join([lines[0][1][_margin(lines[0]) :], *(x[1].lstrip() for x in lines[1:])])
            runs = [_TAB if part == "\t" else Run(part) for part in re.split("(\t)", text)]
            yield Paragraph(key, runs)

    def write(self, translated: Mapping[str, Sequence[Run]]) -> bytes:
        patches = []
        for key, lines in self._paragraph_lines():
            if key not in translated:
                continue
            first, *rest = lines
            text = first[1][: _margin(first)] + "".join(run.text for run in translated[key])
            if rest:
                text = textwrap.fill(
                    text,
                    max(len(line[1]) for line in lines),
                    subsequent_indent=rest[0][1][: _margin(rest[0])],
                    expand_tabs=False,
                    replace_whitespace=False,
                    break_long_words=False,
                    break_on_hyphens=False,
                )
            patches.append((first.start(), lines[-1].end(1), text.replace("\n", self.line_end)))
        return self.encoded(patches)

    def _paragraph_lines(self) -> Iterator[tuple[str, list[re.Match[str]]]]:
        """Yield the number of each paragraph's first line, and its lines."""
        # Only a sentence that goes on in lower case shows that lines were broken for their width.
        is_wrapped = any(
            goes_on and line[1].lstrip()[:1].islower() for line, goes_on in self._continuations()
        )
        key, lines = "", list[re.Match[str]]()
        for number, (line, goes_on) in enumerate(self._continuations(), 1):
            if not (is_wrapped and goes_on):
                if lines:
                    yield key, lines
                key, lines = str(number), []
            lines.append(line)
        if lines:
            yield key, lines

    def _continuations(self) -> Iterator[tuple[re.Match[str], bool]]:
        """Yield each line, and whether the one before it had no room for its first word."""
        for is_text, group in groupby(self.lines(), lambda line: bool(line[1].strip())):
            lines = list(group)
            width = max(len(line[1]) for line in lines)
            may_be_wrapped = is_text and _NARROWEST <= width <= _WIDEST
            yield lines[0], False
            for before, line in pairwise(lines):
                is_full = may_be_wrapped and len(f"{before[1]} {line[1].split()[0]}") > 0.9 * width
                yield line, is_full and not line[1][: _margin(line)].strip()


def _margin(line: re.Match[str]) -> int:
    return next(_MARGIN.finditer(line[1])).end()
