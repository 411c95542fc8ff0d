"""Elements that show text as it is.

Streamlit reads Markdown in its headings, labels, alerts and toasts, and finds links, emoji and
arrows even in escaped Markdown. So whatever holds a name, a sentence or a file name goes here.
"""

from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from html import escape
from itertools import chain, pairwise
from typing import Literal, NamedTuple
from uuid import uuid4

import streamlit as st

from gpal.errors import GpalError

Tone = Literal["info", "success", "warning", "error"]


class Tile(NamedTuple):
    label: str
    value: str
    note: str


class Marked(NamedTuple):
    """A text in which some stretches, each a start and an end, are highlighted."""

    text: str
    spans: Sequence[tuple[int, int]]  # in order, and not overlapping


class LinkCell(NamedTuple):
    """A text that leads to one of gpal's own addresses, with marks after it."""

    text: str
    address: str
    marks: Sequence[str] = ()


ShownCell = str | Marked | LinkCell


def header(title: str, subtitle: str = "", marks: Iterable[str] = (), level: int = 1) -> None:
    st.html(
        f'<header class="gpal-header"><h{level} dir="auto">{escape(title)}</h{level}>'
        f'{_badges(marks)}<p class="gpal-text">{escape(subtitle)}</p></header>'
    )


def text(body: str, style: Literal["normal", "muted", "strong"] = "normal") -> None:
    st.html(f'<p class="gpal-text gpal-{style}" dir="auto">{escape(body)}</p>')


def notice(body: str, tone: Tone = "info") -> None:
    role = "alert" if tone in ("warning", "error") else "status"
    st.html(f'<div class="gpal-notice {tone}" role="{role}">{escape(body)}</div>')


def warnings(bodies: Iterable[str]) -> None:
    for body in bodies:
        notice(body, "warning")


def entry(title: str, about: str) -> None:
    """Show an item of a list, with a line about it underneath."""
    with st.container(gap=None):
        text(title, "strong")
        text(about, "muted")


def toast(body: str) -> None:
    """Confirm a change at the foot of the window, wherever the page is scrolled to."""
    # The id makes it a new element, so that the same words twice are shown twice.
    st.html(f'<div class="gpal-toast" role="status" id="{uuid4()}" dir="auto">{escape(body)}</div>')


def figure(tile: Tile) -> None:
    st.html(_figure(tile))


def tiles(shown: Iterable[Tile]) -> None:
    st.html(f'<div class="gpal-tiles">{"".join(map(_figure, shown))}</div>')


def table(
    label: str,
    headers: Sequence[str],
    rows: Iterable[Sequence[ShownCell]],
    numbers: Collection[str] = (),
) -> None:
    """Show a few rows, if there are any. `numbers` names the columns aligned to the right."""

    def kind(header: str, cell: ShownCell) -> str:
        if header in numbers:
            return 'class="number"'
        # On a phone, the table scrolls sooner than give a phrase one word to a line.
        return 'dir="auto"' + ' class="phrase"' * (isinstance(cell, str) and cell.count(" ") > 2)

    def row(tag: str, cells: Sequence[ShownCell]) -> str:
        pairs = zip(headers, cells, strict=True)
        shown = (f"<{tag} {kind(header, cell)}>{_cell(cell)}</{tag}>" for header, cell in pairs)
        return f"<tr>{''.join(shown)}</tr>"

    if body := "".join(row("td", cells) for cells in rows):
        st.html(
            f'<div class="gpal-table"><table aria-label="{escape(label)}">'
            f"<thead>{row('th', headers)}</thead><tbody>{body}</tbody></table></div>"
        )


@contextmanager
def errors_shown() -> Iterator[None]:
    """End the block with the error's message, and let the page go on."""
    try:
        yield
    except GpalError as error:
        notice(str(error), "error")


def _cell(cell: ShownCell) -> str:
    if isinstance(cell, str):
        return escape(cell)
    if isinstance(cell, LinkCell):
        link = f'<a href="{escape(cell.address)}" target="_self">{escape(cell.text)}</a>'
        return link + _badges(cell.marks)
    cuts = [0, *chain.from_iterable(cell.spans), len(cell.text)]
    stretches = (escape(cell.text[start:end]) for start, end in pairwise(cuts))
    return "".join(f"<mark>{each}</mark>" if n % 2 else each for n, each in enumerate(stretches))


def _badges(marks: Iterable[str]) -> str:
    return "".join(f'<span class="gpal-mark">{escape(mark)}</span>' for mark in marks)


def _figure(tile: Tile) -> str:
    return (
        f'<dl class="gpal-figure"><dt>{escape(tile.label)}</dt>'
        f'<dd class="value">{escape(tile.value)}</dd>'
        f'<dd class="gpal-muted">{escape(tile.note)}</dd></dl>'
    )
