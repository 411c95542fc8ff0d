"""A sentence's formatting to tags, and a translation's tags to formatting."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from gpal.formats.cat.inline.placeholders import nest, shortened, split
from gpal.formats.documents.model import InlineKind, Run, Style, shared_spans
from gpal.tags import FIXED_ORDER

UNSEEN = (InlineKind.RANGE_START, InlineKind.RANGE_END)


class Tagged:
    """A sentence as its translator sees it. Formatting that covers all of it makes no tag."""

    __slots__ = ("_inlines", "_look", "_pairs", "_spans", "_unseen", "source", "tags")

    def __init__(self, runs: Sequence[Run]) -> None:
        #: What each placeholder stands for, as in `Record.tags`.
        self.tags: dict[str, str] = {}
        #: By an opening placeholder: the spans that it adds, and the look that it sets.
        self._pairs: dict[str, tuple[tuple[Style, ...], Style]] = {}
        self._inlines: dict[str, Run] = {}
        self._unseen = [run for run in runs if run.inline and run.inline.kind in UNSEEN]
        seen = [r for r in runs if not r.inline or r.inline.kind not in UNSEEN]
        self._spans = shared_spans(*{run.spans for run in seen})
        self._look = _main_look(seen, len(self._spans))
        self.source = "".join(self._shown(seen, len(self._spans), self._look))
        if len(ordered := self._ordered()) > 1:
            self.tags[FIXED_ORDER] = "".join(ordered)

    def show(self, draft: Sequence[Run]) -> str:
        """Return a translation's text, with the placeholders of the inlines that the source has."""
        free, parts = dict(self._inlines), []
        for run in draft:
            alike = (n for n, own in free.items() if own.inline == run.inline)
            if name := next((n for n in alike if free[n].text == run.text), None):
                del free[name]
            parts.append(name or run.text)
        return "".join(parts).strip()

    def restore(self, translation: str) -> tuple[list[Run], bool]:
        """Return a translation's runs, and whether its tags had to be mended.

        A lost pair loses its formatting. A lost inline goes to the end, unless it is a line break.
        """
        pieces = nest(split(translation, known=self.tags.__contains__))
        given = set(pieces)
        lost = [name for name in self.tags if name not in given and name != FIXED_ORDER]
        pieces += [name for name in lost if name in self._inlines and not self._is_break(name)]
        in_order = iter(ordered := self._ordered())
        pieces = [next(in_order) if piece in ordered else piece for piece in pieces]
        runs, inside = list[Run](), [(self._spans, self._look)]
        for piece in filter(None, pieces):
            spans, look = inside[-1]
            if pair := self._pairs.get(piece):
                inside.append((spans + pair[0], pair[1]))
            elif run := self._inlines.get(piece):
                runs.append(run._replace(spans=spans))
            elif piece in self.tags and piece != FIXED_ORDER:
                inside.pop()
            else:
                runs.append(Run(piece, spans, look, None, True))
        for run in self._unseen:
            is_start = run.inline and run.inline.kind is InlineKind.RANGE_START
            runs.insert(0 if is_start else len(runs), run._replace(spans=self._spans))
        is_lost = any(not self._is_break(name) for name in lost)
        return runs, is_lost or "".join(pieces) != translation

    def _shown(self, runs: Sequence[Run], depth: int, look: Style) -> Iterator[str]:
        """Yield the text and placeholders of runs that share their first `depth` spans."""
        for span, members in groupby(runs, key=lambda run: run.spans[depth : depth + 1]):
            group = list(members)
            if span:
                spans = shared_spans(*{run.spans for run in group})
                own = _main_look(group, len(spans))
                label = "".join(each.label for each in spans[depth:])
                opening, closing = self._pair(label, spans[depth:], own)
                yield from (opening, *self._shown(group, len(spans), own), closing)
                continue
            for own, alike in groupby(zip(_looks(group, look), group, strict=True), lambda x: x[0]):
                opening, closing = ("", "") if own == look else self._pair(own.label, (), own)
                yield from (opening, *(self._text(run) for _, run in alike), closing)

    def _pair(self, label: str, spans: tuple[Style, ...], look: Style) -> tuple[str, str]:
        number = len(self._pairs) + len(self._inlines) + 1
        opening, closing = f"⟦{number}⟧", f"⟦/{number}⟧"
        self._pairs[opening] = spans, look
        self.tags |= {opening: shortened(label), closing: shortened(f"end of {label}")}
        return opening, closing

    def _text(self, run: Run) -> str:
        if not run.inline:
            return run.text
        name = f"⟦{len(self._pairs) + len(self._inlines) + 1}/⟧"
        self._inlines[name], self.tags[name] = run, shortened(run.inline.label)
        return name

    def _ordered(self) -> list[str]:
        return [name for name, run in self._inlines.items() if run.inline and run.inline.is_ordered]

    def _is_break(self, name: str) -> bool:
        run = self._inlines.get(name)
        return bool(run and run.inline and run.inline.kind is InlineKind.BREAK)


def _main_look(runs: Sequence[Run], depth: int) -> Style:
    """Return the ordinary look that most of the text outside any further span has."""
    lengths: dict[Style, int] = {}
    is_mixed = len({run.look for run in runs if not run.inline and run.text != " "}) > 1
    for run in runs:
        is_direct = not run.inline and len(run.spans) == depth and (is_mixed or run.text != " ")
        lengths[run.look] = lengths.get(run.look, 0) + is_direct * len(run.text)
    return max(lengths, key=lambda look: (bool(lengths[look]), not look.stands_out, lengths[look]))


def _looks(runs: Sequence[Run], main: Style) -> list[Style]:
    """Return the look to show for each run. A space or an inline starts no tag, and parts none."""
    looks = [None if run.inline or run.text == " " else run.look for run in runs]
    following, after = list[Style](), main
    for look in reversed(looks):
        following.append(after := look or after)
    shown, before = [], main
    for look, after in zip(looks, reversed(following), strict=True):
        before = look or before
        shown.append(look or (before if before == after else main))
    return shown
