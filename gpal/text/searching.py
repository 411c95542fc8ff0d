"""Finding a phrase in a text: loosely for a search, and exactly for a replacement."""

from bisect import bisect_left, bisect_right
from functools import cache, lru_cache
from itertools import accumulate
from unicodedata import normalize

import regex

from gpal.normal_forms import folded
from gpal.tags import PLACEHOLDER, strip_tags
from gpal.text.capitals import cased_like
from gpal.text.markup import find_markup, substituted

TextRange = tuple[int, int]

_PIECE = regex.compile(rf"{PLACEHOLDER.pattern}|\X")
#: A letter with its accents, or a Korean or Thai cluster. An Indic vowel sign stands alone.
_CHARACTER = regex.compile(
    r"(?s)(?=[\p{Hangul}\p{Line_Break=SA}])\X|.[\P{ccc=0}\p{Variation_Selector}ﾞﾟ]*"
)
#: A character that goes on a word. In scripts that have no spaces, a word may end at any letter.
_IN_WORD = regex.compile(r"(?V1)[\w--[\p{Han}\p{Hiragana}\p{Katakana}\p{Line_Break=SA}ー]]")
#: The marks of Arabic and Hebrew that a word may be written with or without.
_POINT = regex.compile(r"[\u064b-\u0652\u0670\u0591-\u05bd\u05bf\u05c1\u05c2\u05c7]")
_IGNORED = regex.compile(rf"{_POINT.pattern}|\p{{Default_Ignorable_Code_Point}}")
#: An Arabic word's last vowel shows its place in the sentence, so the new word takes it.
_CASE_ENDING = regex.compile(r"[\u064b-\u0650\u0652](?=\p{M}*$)")
_ARABIC_LETTER = regex.compile(r"(?V1)[\p{Arabic}&&\p{L}]")
_RAISED_OR_CIRCLED = regex.compile(r"[\p{dt=Super}\p{dt=Sub}\p{dt=Circle}\p{dt=Fraction}]")
#: The most matches that are marked in one text.
_MOST_SPANS = 100


def searchable(text: str) -> str:
    """Return the text as a search compares it: folded, with no tags and with single spaces."""
    return " ".join(folded(strip_tags(text)).split())


def spans(text: str, query: str) -> list[TextRange]:
    """Return where a `searchable` query is in the text as written, in code points."""
    if not query or query not in searchable(text):
        return []
    characters: list[str] = []
    origins: list[TextRange] = []
    for piece in _PIECE.finditer(text):
        for character in _folded_piece(piece[0]):
            if character != " " or characters[-1:] != [" "]:
                characters.append(character)
                origins.append(piece.span())
    plain, found = "".join(characters), list[TextRange]()
    at = plain.find(query)
    while at >= 0 and len(found) < _MOST_SPANS:
        found.append((origins[at][0], origins[at + len(query) - 1][1]))
        at = plain.find(query, at + len(query))
    return found


@lru_cache(maxsize=10_000)
def _folded_piece(piece: str) -> str:
    return "".join(" " if each.isspace() else each for each in folded(strip_tags(piece)))


class Phrase:
    """A text to replace. It matches whole characters, and no part of a piece of markup.

    As in a search, Unicode form, width, invisible characters and the kind of space do not matter,
    and nor do the vowel points of Arabic and Hebrew, unless the phrase has them. But it is
    stricter than a search, which would take the ² of m² for a 2.
    """

    def __init__(
        self, text: str, *, match_case: bool, whole_word: bool, language: str | None = None
    ) -> None:
        self._text, self._match_case, self._language = text, match_case, language
        self._is_address = bool(regex.search(r"\w[./@]\w", text))
        self._whole_ends = [whole_word and bool(_IN_WORD.match(text[at])) for at in (0, -1)]
        # A phrase of marks or spaces alone, such as a no-break space, means just those.
        self._exact = set(_POINT.findall(text) if any(map(str.isalnum, text)) else text)
        self._fold = cache(self._folded)
        words = "".join(map(self._fold, _CHARACTER.findall(text))) or text
        pattern = " +".join(map(regex.escape, regex.split(r"(?<=\S) (?=\S)", words)))
        self._pattern = regex.compile(f"{pattern}{_POINT.pattern}*")

    def replace(self, text: str, replacement: str) -> str:
        """Replace each occurrence. Unless case is matched, the new text takes its capitals."""
        parts, at = list[str](), 0
        for start, end in self._find(text):
            new = replacement
            if not self._match_case:
                new = cased_like(text, (start, end), self._text, new, self._language)
            if not _POINT.match(self._text[-1]) and _ARABIC_LETTER.match(new[-1:]):
                new += "".join(_CASE_ENDING.findall(text[start:end]))
            parts += text[at:start], new
            at = end
        return "".join(parts) + text[at:]

    def is_interrupted(self, text: str) -> bool:
        """Return whether a tag or a line break is inside the phrase, where it is not replaced."""
        tags = [
            each
            for each in find_markup(text, self._language)
            if each.kind in ("code", "tag", "entity")
        ]
        plain = substituted(text, tags, lambda tag: tag.plain).replace("\n", " ")
        return plain != text and len(self._find(plain)) > len(self._find(text))

    def _find(self, text: str) -> list[TextRange]:
        """Search the folded text, and keep the matches that start and end between its pieces."""
        pieces, read = self._pieces(text)
        forms = list(map(self._fold, pieces))
        folded_text, found = "".join(forms), list[TextRange]()
        edges = list(accumulate(map(len, forms), initial=0))
        origins = list(accumulate(map(len, pieces), initial=0))
        for match in self._pattern.finditer(folded_text, overlapped=True):
            first, last = bisect_right(edges, match.start()) - 1, bisect_left(edges, match.end())
            overlaps = found and origins[first] < found[-1][1]
            if overlaps or (edges[first], edges[last]) != match.span():
                continue
            outwards = range(first - 1, -1, -1), range(last, len(read))
            beside = (next((read[i] for i in to if read[i] and forms[i]), "") for to in outwards)
            sides = zip(self._whole_ends, beside, strict=True)
            if not any(whole and _IN_WORD.match(side) for whole, side in sides):
                found.append((origins[first], origins[last]))
        return found

    def _pieces(self, text: str) -> tuple[list[str], list[str]]:
        """Split a text into characters and pieces of markup: as written, and as they are read."""
        written: list[str] = []
        read: list[str] = []
        at = 0
        for each in find_markup(text, self._language):
            if each.kind == "code" or not self._is_address:
                characters = _CHARACTER.findall(text, at, each.start)
                written += *characters, each.written
                read += *characters, each.plain
                at = each.end
        characters = _CHARACTER.findall(text, at)
        return written + characters, read + characters

    def _folded(self, piece: str) -> str:
        kept = "".join(each for each in piece if each in self._exact or not _IGNORED.match(each))
        if not self._match_case:  # in Turkish, the capital of ı is I and that of i is İ
            kept = kept.replace("I", "ı" if "ı" in self._text else "i").replace("İ", "i").casefold()
        is_exact = piece in self._exact or _RAISED_OR_CIRCLED.match(piece)
        return normalize("NFD" if is_exact else "NFKD", kept)
