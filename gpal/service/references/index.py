"""An index of translations, for near matches and for the concordance. It knows no database."""

import sys
from collections import defaultdict
from collections.abc import Container, Iterable, Iterator
from itertools import chain

from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from gpal.normal_forms import digest, folded
from gpal.text.markup import plain_text
from gpal.text.searching import searchable
from gpal.text.tokens import words_of

#: The lowest match that is worth showing, in percent.
LOWEST = 70
#: A cutoff is this much lower, so that no rounding loses a match. `_percent` decides.
_SLACK = 1e-4
_SCORER = Levenshtein.normalized_similarity
#: Stands for every word that the index lacks. It sorts as the rarest.
_UNKNOWN = chr(sys.maxunicode)
#: What an entry's objects and places in the tables take, apart from its text.
_ENTRY_BYTES = 480


class MatchIndex:
    """Sources and their targets, each under a key.

    A match is one less the edit distance in words over the length of the longer source. Case,
    punctuation and markup do not count, but only an identical source reaches 100%.

    Each word is coded as one character, so that rapidfuzz compares strings. Prefix filtering
    (Chaudhuri, Ganti and Kaushik, 2006) spares nearly all comparisons and loses no match: with
    the words in any fixed order, two sources that have 70% of them in common share one in the
    first 30%, plus one, of each. The order here is newest word first, which puts rare words early
    and lets the index grow without being sorted again.
    """

    def __init__(self) -> None:
        #: About how much memory it takes.
        self.bytes = 0
        self._codes: dict[str, str] = {}
        #: By code, the coded sources that have it in their prefix.
        self._postings: defaultdict[str, list[str]] = defaultdict(list)
        #: By coded source, the keys of its entries.
        self._keys: dict[str, list[int]] = {}
        self._digests: dict[int, int] = {}
        #: The searchable source and target, a line each. An entry with no target has none.
        self._texts: dict[int, str] = {}

    def put(self, key: int, source: str, target: str) -> None:
        """Add an entry, or change its target."""
        text = f"{searchable(source)}\n{searchable(target)}"
        if key not in self._digests:
            self._add_source(key, source)
            self._digests[key] = digest(source)
            self.bytes += _ENTRY_BYTES + sys.getsizeof(text)
        if target.strip():
            self._texts[key] = text
        else:
            self._texts.pop(key, None)

    def near(self, source: str, hidden: Container[int] = ()) -> Iterator[tuple[int, int]]:
        """Yield the percentage and key of each match, best first and then newest first.

        `hidden` holds the digests of sources to leave out.
        """
        coded = self._coded(source)
        postings = (self._postings.get(code, ()) for code in _prefix(coded))
        candidates = list(dict.fromkeys(chain.from_iterable(postings)))
        cutoff, own = LOWEST / 100 - _SLACK, digest(source)
        found = process.extract(coded, candidates, scorer=_SCORER, score_cutoff=cutoff, limit=None)
        for other, similarity, _ in found:
            if (percent := _percent(similarity)) < LOWEST:
                return
            keys = list(self._shown(reversed(self._keys[other]), hidden))
            if other == coded:
                yield from ((100, key) for key in keys if self._digests[key] == own)
            yield from ((percent, key) for key in keys if self._digests[key] != own)

    def best(self, source: str) -> int | None:
        """Return the percentage that `near` yields first, with far fewer comparisons.

        A source that is first met under the n-th word of the prefix lacks the words before it.
        That bounds its match, so the search ends as soon as the bound is reached.
        """
        coded, own = self._coded(source), digest(source)
        if same := [self._digests[key] for key in self._shown(self._keys.get(coded, ()), ())]:
            return 100 if own in same else 99
        best, ordered = LOWEST - 1, sorted(coded, reverse=True)
        for code in _prefix(coded):
            bound = _percent(1 - ordered.index(code) / len(coded))
            for chunk in _chunks(self._postings.get(code, [])):
                if best >= bound:
                    return best if best >= LOWEST else None
                cutoff = (best + 1) / 100 - _SLACK
                found = process.extract(
                    coded, chunk, scorer=_SCORER, score_cutoff=cutoff, limit=None
                )
                usable = (score for other, score, _ in found if self._has_target(other))
                best = max(best, _percent(next(usable, 0.0)))
        return best if best >= LOWEST else None

    def containing(self, sought: str, hidden: Container[int] = ()) -> Iterator[tuple[str, int]]:
        """Yield the text and key of each entry that holds a `searchable` phrase, newest first."""
        keys = (key for key, text in reversed(self._texts.items()) if sought in text)
        return ((self._texts[key], key) for key in self._shown(keys, hidden))

    def text(self, key: int) -> tuple[int, str]:
        """Return what tells an entry from those that read differently."""
        return self._digests[key], self._texts[key]

    def _coded(self, source: str) -> str:
        return "".join([self._codes.get(word, _UNKNOWN) for word in _words(source)])

    def _has_target(self, coded: str) -> bool:
        return any(key in self._texts for key in self._keys[coded])

    def _shown(self, keys: Iterable[int], hidden: Container[int]) -> Iterator[int]:
        return (key for key in keys if key in self._texts and self._digests[key] not in hidden)

    def _add_source(self, key: int, source: str) -> None:
        codes, words = self._codes, _words(source)
        for word in words:
            if word not in codes:  # past a million words, new ones share the codes of old ones
                codes[word] = chr(len(codes) % sys.maxunicode)
        coded = "".join(map(codes.__getitem__, words))
        if coded in self._keys:
            self._keys[coded].append(key)
            return
        self._keys[coded] = [key]
        for code in _prefix(coded):
            self._postings[code].append(coded)


def _words(source: str) -> list[str]:
    """Return the words that are compared. A source with none, such as "* * *", is one word."""
    return words_of(folded(plain_text(source))) or [searchable(source)]


def _prefix(coded: str) -> list[str]:
    length = len(coded) * (100 - LOWEST) // 100 + 1
    return list(dict.fromkeys(sorted(coded, reverse=True)[:length]))


def _chunks(sources: list[str]) -> Iterator[list[str]]:
    """Yield ever longer slices, so that a search that ends early has compared few."""
    start = 0
    while start < len(sources):
        end = 4 * start + 32
        yield sources[start:end]
        start = end


def _percent(similarity: float) -> int:
    """Return the percentage for two sources that are not identical, rounded down."""
    return min(int(100 * similarity + 1e-9), 99)
