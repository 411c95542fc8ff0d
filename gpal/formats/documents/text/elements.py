"""Text among start and end tags, which need not balance, to runs."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from gpal.formats import limits
from gpal.formats.documents.model import Inline, InlineKind, Run, Style


class ElementTag(NamedTuple):
    name: str
    is_end: bool
    written: str
    #: Its offset in the file.
    start: int


def runs_of(pieces: Sequence[ElementTag | Run]) -> Iterator[Run]:
    """Yield the runs, with a span for each element round text. Any other tag is an inline."""
    ends, spans = _ends(pieces), tuple[Style, ...]()
    closing = set(ends.values())
    for at, piece in enumerate(pieces):
        if isinstance(piece, Run):
            yield piece._replace(spans=spans)
        elif at in closing:
            spans = spans[:-1]
        elif at in ends and isinstance(end := pieces[ends[at]], ElementTag):
            spans += (Style(piece.written, piece.written, end.written, piece.start),)
        else:
            inline = Inline(InlineKind.MARK, piece.written, piece.written, True, piece.start)
            yield Run("", spans, inline=inline)


def _ends(pieces: Sequence[ElementTag | Run]) -> dict[int, int]:
    """Return the place of each start tag's end tag, for elements that nest and hold something."""
    ends, last_run = dict[int, int](), -1
    names, places = list[str](), list[int]()
    for at, piece in enumerate(pieces):
        if isinstance(piece, Run):
            last_run = at if piece.text or piece.inline else last_run
        elif not piece.is_end:
            if len(names) < limits.DEPTH.most:
                names.append(piece.name)
                places.append(at)
        elif piece.name in names:
            depth = len(names) - 1 - names[::-1].index(piece.name)
            if last_run > places[depth]:
                ends[places[depth]] = at
            del names[depth:], places[depth:]
    return ends
