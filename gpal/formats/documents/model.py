"""What a format of documents provides: paragraphs of runs, and a way to write them back."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from itertools import takewhile
from typing import NamedTuple

from gpal.formats.tables.table import LanguagePair


class Style(NamedTuple):
    """Formatting, or an element round text such as a link. Equal styles are one style."""

    #: What the translator is told that its tag stands for.
    label: str
    opening: str = ""
    closing: str = ""
    #: Tells apart two elements that are written alike.
    place: int = 0
    #: Of a look: it is bold, a link or the like, so it gets the tag even if it covers most words.
    stands_out: bool = False


class InlineKind(Enum):
    #: Part of its sentence, even at either end: a variable, a field, text to leave as it is.
    WORD = auto()
    #: A tag only in the midst of a sentence: a footnote's mark, a picture.
    MARK = auto()
    #: A line break. It is like a mark, but a translation may drop it. Two end the sentence.
    BREAK = auto()
    #: Ends the sentence: a tab, a page break.
    WALL = auto()
    #: Unseen, so never a tag. These move to the start and to the end of a translation.
    RANGE_START = auto()
    RANGE_END = auto()


class Inline(NamedTuple):
    """Something among the text that is not to be translated."""

    kind: InlineKind
    label: str
    markup: str = ""
    #: It keeps its order among the sentence's others that do, as the ends of a bookmark must.
    is_ordered: bool = False
    #: Its offset, in a format that has to find it again.
    place: int = 0


PLAIN = Style("plain")


class Run(NamedTuple):
    """Text of one formatting, or one inline. An inline with no markup is written as its text."""

    text: str
    #: The elements round it, the outermost first.
    spans: tuple[Style, ...] = ()
    #: Formatting that replaces and does not nest, as Word's does. A sentence's main one is no tag.
    look: Style = PLAIN
    inline: Inline | None = None
    is_translated: bool = False


@dataclass(slots=True, eq=False)
class Paragraph:
    #: Unique in its file, and the same at each reading. Its sentences' ids are "key.1", "key.2"…
    key: str
    runs: Sequence[Run]
    note: str | None = None
    #: It is one segment, whose id is the key: a subtitle, a program's string.
    is_whole: bool = False
    #: The translation that the file already has for a whole one, which becomes its MT.
    draft: Sequence[Run] = ()
    max_length: int | None = None
    #: The file has its finished translation, so it is work only if that is asked for.
    is_settled: bool = False
    #: The key of an earlier paragraph with the same text, whose segments serve this one too.
    copy_of: str | None = None


class Document(ABC):
    """One file, opened to be read or written. A bad one raises `InputError`."""

    def __init__(
        self, name: str, data: bytes, languages: LanguagePair, encoding: str | None = None
    ) -> None:
        self.name, self.languages, self.encoding = name, languages, encoding
        #: What is stored, and opened again with no `encoding` to be written.
        self.original = data
        #: These may be filled in as the paragraphs are read.
        self.warnings: list[str] = []
        self.stated_languages: LanguagePair = (None, None)
        self.skipped = 0

    @classmethod
    def accepts(cls, name: str, data: bytes) -> bool:
        """Whether a file with the format's extension is a document, and not a table."""
        return True

    def warn(self, about_it: str) -> None:
        """Add a warning that begins with the file's name, unless it is there already."""
        if (warning := f"{self.name} {about_it}.") not in self.warnings:
            self.warnings.append(warning)

    @abstractmethod
    def paragraphs(self) -> Iterable[Paragraph]:
        """Return the text in reading order. It is called once, and before `write`."""

    @abstractmethod
    def write(self, translated: Mapping[str, Sequence[Run]]) -> bytes:
        """Return the file in the target language, with these runs for the paragraphs, by key."""


def markup_of(runs: Iterable[Run], write: Callable[[Run], str]) -> str:
    """Return the runs as `write` gives each, with their spans opened and closed round them."""
    parts: list[str] = []
    inside: tuple[Style, ...] = ()
    for run in runs:
        if run.spans != inside:
            parts += _between(inside, run.spans)
            inside = run.spans
        parts.append(write(run))
    if inside:
        parts += _between(inside, ())
    return "".join(parts)


def shared_spans(*spans: tuple[Style, ...]) -> tuple[Style, ...]:
    """Return the outer elements that all have in common."""
    levels = zip(*spans, strict=False)
    return tuple(level[0] for level in takewhile(lambda level: len(set(level)) == 1, levels))


def _between(before: tuple[Style, ...], after: tuple[Style, ...]) -> Iterator[str]:
    depth = len(shared_spans(before, after))
    yield from (span.closing for span in reversed(before[depth:]))
    yield from (span.opening for span in after[depth:])
