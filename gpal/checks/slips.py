"""Slips: a text left empty or untranslated, doubled or lost spaces and words, mixed wordings."""

from collections import Counter
from collections.abc import Iterable

import regex

from gpal.checks.stems import word_spans
from gpal.checks.terms import Glossary
from gpal.checks.translation import Findings, Translation, quoted
from gpal.languages import primary
from gpal.normal_forms import canonical, digest, folded
from gpal.tags import strip_tags
from gpal.text.markup import prose

# Names, and short labels such as "OK", are often the same in both languages.
_ORDINARY_WORDS = 2
_TWO_SPACES = regex.compile(r"\S[ \u00a0]{2}")
_TWICE = regex.compile(r"(?<![\w'’-])(\p{L}[\p{L}\p{M}]*+)[ \u00a0]++(\1)(?![\w'’-])", regex.I)
_SENTENCE_START = regex.compile(r"(?<=(?:^|[.!?:\n])\W{0,9})")
#: Words that a language's grammar puts twice in a row.
_GRAMMATICAL = {
    language: set(words.split())
    for languages, words in {
        "cs sk": "je se to",
        "da nb nn no sv": "de den der det for om så var",
        "de": "das dem den der die ihr sie",
        "en": "had that",
        "es": "casi muy",
        "fr": "en faire nous vous",
        "hu": "az",
        "it": "appena così man pian piano poco quasi via",
        "nl": "dat die er haar het je ze zijn",
        "pl": "to",
        "pt": "como se",
        "ro": "mai o",
    }.items()
    for language in languages.split()
}
#: Languages that double any word, for a plural, an adverb or emphasis: धीरे धीरे, yavaş yavaş.
_REDUPLICATING = regex.compile(
    "af|am|ar|as|az|bn|ceb|el|fa|fil|gu|ha|haw|he|hi|ht|hy|id|ig|ja|jv|kk|km|kn|ko|ku|ky|lo|mi|ml|mr"
    "|ms|mt|my|ne|or|pa|ps|sd|si|so|sq|sw|ta|te|th|tl|tr|ur|uz|vi|yo|zh"
)


def check_empty(translation: Translation) -> Findings:
    if strip_tags(translation.source).strip() and not strip_tags(translation.target).strip():
        yield "", "The translation is empty."


def check_untranslated(translation: Translation, glossary: Glossary) -> Findings:
    source, language = translation.source, translation.source_lang
    if canonical(source) != canonical(translation.target):
        return
    if language and primary(language) == primary(translation.target_lang or ""):
        return
    initials, rest = _initials(source), _initials(glossary.without_kept(source))
    # A first word has a capital, name or not.
    ordinary = len(initials[:1]) + sum(not each.isupper() for each in initials[1:])
    if rest and ordinary >= _ORDINARY_WORDS:
        yield "", "The translation is the same as the source."


def _initials(text: str) -> list[str]:
    return [text[start] for start, _ in word_spans(text) if text[start].isalpha()]


def check_doubled_spaces(translation: Translation) -> Findings:
    if _TWO_SPACES.search(translation.target) and not _TWO_SPACES.search(translation.source):
        yield "", "There are two spaces in a row."


def check_doubled_words(translation: Translation) -> Findings:
    language = primary(translation.target_lang or "")
    if _REDUPLICATING.fullmatch(language):
        return
    doubled = list(_TWICE.finditer(prose(translation.target, translation.target_lang)))
    if doubled and not _TWICE.search(prose(translation.source, translation.source_lang)):
        for pair in doubled:
            # Inside a sentence, a capital makes another word: "das Essen essen".
            is_same = pair[1] == pair[2] or _SENTENCE_START.match(pair.string, pair.start())
            if is_same and folded(pair[1]) not in _GRAMMATICAL.get(language, ()):
                yield folded(pair[1]), f"{quoted(pair[1])} is written twice in a row."


def check_end_spaces(translation: Translation) -> Findings:
    """Warn if the source and the MT have a space at an end, and the target has none.

    Such a space often joins the text to another, and is easily deleted unseen. It is not put back:
    the translator may have had a reason, as after a full-width colon in Chinese.
    """
    texts = translation.source, translation.mt or translation.source, translation.target
    for name, end in (("start", slice(1)), ("end", slice(-1, None))):
        if [text[end].isspace() for text in texts] == [True, True, False]:
            yield name, f"The space at the {name} of the source is missing."


class Wordings:
    """The translations of one source, by how often each is used."""

    def __init__(self, texts: Iterable[str]) -> None:
        self._counts = Counter(filter(None, map(canonical, texts)))
        self._commonest = self._counts.most_common(2)

    def rival(self, text: str) -> str | None:
        """Return another wording that is at least as common: the usual one is not at fault."""
        own = canonical(text)
        rivals = (t for t, count in self._commonest if t != own and count >= self._counts[own])
        return next(rivals, None)


def check_consistency(translation: Translation) -> Findings:
    if translation.rival is not None:
        subject = str(digest(translation.target))
        yield subject, f"The same source is translated elsewhere as {quoted(translation.rival)}."
