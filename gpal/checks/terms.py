"""Finding a glossary's terms in a source, and their translations in a target."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import regex

from gpal.checks.stems import HYPHENS, is_form, may_hold, stemmer, word_spans, words
from gpal.checks.translation import Findings, Translation, quoted
from gpal.glossary import GlossaryEntry

Stems = tuple[str, ...]

_HYPHEN = regex.compile(f"[{HYPHENS}]")
#: A place inside a word that tokens do not show: in "plug-in", or in a run of katakana.
_INSIDE_WORD = regex.compile(
    rf"(?<=\w)[{HYPHENS}]\w|(?<=\w[{HYPHENS}])\w|(?<=[\p{{Katakana}}ーｰﾞﾟ])[\p{{Katakana}}ーｰ]"
)
_LONGEST_ACRONYM = 4


@dataclass(frozen=True)
class Mention:
    """A term in a text: its range in code points, and its entries."""

    start: int
    end: int
    entries: Sequence[GlossaryEntry]


@dataclass(frozen=True, slots=True)
class _IndexedTerm:
    """One side of an entry."""

    written: str
    words: Stems
    entry: GlossaryEntry

    def fits(self, written: str, found: Stems, language: str | None) -> bool:
        """Whether some words, which have the phrase's stems, are surely the phrase."""
        own, hyphens = self.written, _hyphens(written) - _hyphens(self.written)
        # "Plug in" is not "plug-in", and a spelling may be forbidden for its lack of a hyphen.
        if hyphens < 0 or (hyphens and self.entry.forbidden and own == self.entry.target):
            return False
        pairs = list(zip(found, self.words, strict=True))
        is_acronym = own.isupper() and len(own) <= _LONGEST_ACRONYM
        if is_acronym or (_is_kept(self.entry) and not own.islower()):  # "IT", "Windows"
            start = regex.sub("[&_~]", "", written)[:2]
            if start not in (own[:2], own[:2].upper()) and written[:2] != own[:2]:
                return False
            if not all(word.startswith(term) for word, term in pairs):
                return False
        return all(is_form(word, term, language) for word, term in pairs)


class _TermIndex:
    """Entries by the stems of one side. A search costs the same however many there are."""

    def __init__(self, language: str | None, phrases: Iterable[tuple[str, GlossaryEntry]]) -> None:
        self._language, self._stem = language, stemmer(language)
        self._phrases: dict[Stems, list[_IndexedTerm]] = defaultdict(list)
        self._lengths: dict[str, set[int]] = defaultdict(set)
        for phrase, entry in phrases:
            if exact := words(phrase):
                stems = tuple(map(self._stem, exact))
                self._phrases[stems].append(_IndexedTerm(phrase, exact, entry))
                self._lengths[stems[0]].add(len(stems))

    def find(self, text: str) -> Iterator[Mention]:
        """Yield the longest term at each place. Of terms with one stem, an exact match wins."""
        if not self._phrases:
            return
        spans, exact, at = word_spans(text), words(text), 0
        stems = tuple(map(self._stem, exact))
        while at < len(stems):
            step = 1
            for length in sorted(self._lengths.get(stems[at], ()), reverse=True):
                if at + length > len(stems) or stems[at : at + length] not in self._phrases:
                    continue
                start, end, found = spans[at][0], spans[at + length - 1][1], exact[at : at + length]
                if _INSIDE_WORD.match(text, start) or _INSIDE_WORD.match(text, end):
                    continue
                phrases = self._phrases[stems[at : at + length]]
                if fitting := [
                    p for p in phrases if p.fits(text[start:end], found, self._language)
                ]:
                    same = [phrase for phrase in fitting if phrase.words == found]
                    yield Mention(start, end, [phrase.entry for phrase in same or fitting])
                    step = length
                    break
            at += step


class Glossary:
    """A project's terms, indexed for its languages."""

    def __init__(
        self,
        entries: Sequence[GlossaryEntry] = (),
        source_lang: str | None = None,
        target_lang: str | None = None,
    ) -> None:
        self.size, self._target_lang = len(entries), target_lang
        self._sources = _TermIndex(source_lang, ((each.source, each) for each in entries))
        self._banned = _TermIndex(target_lang, ((e.target, e) for e in entries if not e.source))

    def mentions(self, source: str) -> list[Mention]:
        return list(self._sources.find(source))

    def without_kept(self, source: str) -> str:
        """Return a source without the terms that are not to be translated."""
        for mention in reversed(self.mentions(source)):
            if any(map(_is_kept, mention.entries)):
                source = f"{source[: mention.start]} {source[mention.end :]}"
        return source

    def check(self, translation: Translation) -> Findings:
        """Yield the terms whose translation is missing, and the forbidden ones that are used."""
        if not self.size:
            return
        source, target = translation.source, translation.target
        terms = {mention.entries[0].source: mention.entries for mention in self.mentions(source)}
        entries = [entry for each in terms.values() for entry in each]
        # With the approved terms in the index, one that contains a forbidden word hides it.
        used = list(_TermIndex(self._target_lang, ((e.target, e) for e in entries)).find(target))
        approved = [m for m in used if not all(entry.forbidden for entry in m.entries)]
        covered = {at for mention in approved for at in range(mention.start, mention.end)}
        for mention in (*used, *self._banned.find(target)):
            if not covered.issuperset(range(mention.start, mention.end)):
                term = mention.entries[0].target
                yield f"forbidden {term}", f"{quoted(term)} is a forbidden term."
        present = {entry.target for mention in approved for entry in mention.entries}
        for term, each in terms.items():
            wanted = list(dict.fromkeys(entry.target for entry in each if not entry.forbidden))
            if not wanted or not present.isdisjoint(wanted):
                continue
            if not any(self._may_hold(target, one, is_kept=one == term) for one in wanted):
                choices = " or ".join(map(quoted, wanted[:5]))
                yield (
                    f"missing {term}",
                    f"{quoted(term)} is not to be translated."
                    if wanted == [term]
                    else f"The glossary translates {quoted(term)} as {choices}.",
                )

    def _may_hold(self, text: str, term: str, *, is_kept: bool) -> bool:
        if is_kept and len(name := words(term)) > 1:  # a name's words stay together, in order
            return "".join(name) in "".join(words(text))
        return may_hold(text, term, self._target_lang)


def _is_kept(entry: GlossaryEntry) -> bool:
    return entry.source == entry.target and not entry.forbidden


def _hyphens(text: str) -> int:
    return len(_HYPHEN.findall(text))
