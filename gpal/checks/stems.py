"""The words of a text, and whether two words are forms of one.

No rule short of a dictionary tells that exactly, so there are two, which err in opposite ways.
`is_form` is strict, for what is warned of when found. `may_hold` is lenient, for what is warned
of when missing.
"""

import unicodedata
from collections.abc import Callable
from functools import lru_cache

import regex
from Stemmer import Stemmer

from gpal.languages import primary
from gpal.normal_forms import folded
from gpal.text.markup import Markup, find_markup, substituted
from gpal.text.tokens import token_spans

HYPHENS = "-‐‑"

_JOINER = "\N{WORD JOINER}"
_AFTER_WORD = regex.compile(rf"(?<!{_JOINER}){_JOINER}++(?![\p{{L}}\p{{N}}])")
_ACCESS_KEY = regex.compile(r"[&_~](?=\p{L})")
# Korean joins its particles to the word, so it is compared by syllable, as Chinese is by character.
_SYLLABLE = regex.compile(r"(?=\p{Hangul})\X|\P{Hangul}+")
_HANGUL = regex.compile(r"\p{Hangul}")
_ENDING = regex.compile(r"(?<=...)(?:[aeiouyáéíóúýąęěůаеиіїоуыьэюя]{1,2}|e?s)$")
_ACCENT = regex.compile(r"[\u0300-\u036f\u0591-\u05c7\u064b-\u065f]")
_VOWEL = "[aeiouyаеиіоуыэюя]"
_LAST_VOWELS = regex.compile(rf"(?r){_VOWEL}+")
_LAST_CONSONANT = regex.compile(rf".({_VOWEL}+s?)?$")
# A shorter stem would be found inside unrelated words.
_SHORTEST_PART = 4

# Snowball also joins words that only share a root: "orden" and "ordenador", "Druck" and "Drucker".
# For languages where it does, these are the regular inflections, as "term>form" without accents.
_INFLECTIONS = {
    language: regex.compile(pattern)
    for languages, pattern in {
        "en": r"(.+)(e|y|e?s|ies)?>\1(e|y|e?s|ies|.?ed|.?ing)?",
        "de nl": r"(.+)(e?n|e)?>\1(e?[nst]?|e[ms]|ern|e?st|e?ten?|.en)|(.+e)[mnrs]?>\3[mnrs]?",
        "es pt ca": r"(.+)(e?s)?>\1(e?s)?|(.+)[aei]r>\4(.|[aei]([mnsu]|mos|[dt][oa]?s?|ndo))",
        "fr": r"(.+)e?[sx]?>\1e?[sx]?|(.+)al>\2aux"
        r"|(.+)(er|ir|re)>\3(e[esz]?|ees|ent|i[est]?|issez)",
        "it": r"(.+)[aeio]?>\1h?[aeio]?|(.+)[aei]re>\2(.|[aeiu](t[aeio]|ndo))",
    }.items()
    for language in languages.split()
}
#: Languages whose stems keep their last consonants. Finnish has "kaupunki" and "kaupungin".
_STEADY = frozenset(["en", "de", "nl", "es", "pt", "ca", "fr", "it", "da", "sv", "no", "nb", "nn"])
#: Languages that inflect the start of a word: "cath" and "gath", "kitabu" and "vitabu".
_CHANGING_START = frozenset(["br", "cy", "ga", "gd", "id", "ms", "fil", "tl", "sw", "xh", "zu"])
_PARTICLE = regex.compile(
    r"^(ab|an|auf|aus|bei|durch|ein|fest|her(unter|aus)?|hin(zu)?|hoch|los|mit|nach|um|vor|weg"
    r"|weiter|zu(rück|sammen)?|aan|af|door|in|om|op|toe|uit)(?=...+[elr]n$)"
)
_ABJAD = regex.compile(r"[\p{Arabic}\p{Hebrew}]")
#: Leaves the consonants that Arabic and Hebrew keep in every form of a word.
_CONSONANTS = str.maketrans("ךםןףץ", "כמנפצ", "اويىةءויה")
_UNSPACED = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}\p{Line_Break=SA}]")
_VERB_ENDING = regex.compile(r"(?<=.)(を?する|[うくぐすつぬぶむるいな]|[하되]다)$")


@lru_cache(maxsize=8)  # each term of a segment asks in turn
def word_spans(text: str) -> list[tuple[int, int]]:
    """Return where each token starts and ends. Markup and hyphens are no tokens."""
    spans = [span for span in token_spans(_blanked(text)) if text[span[0]] not in HYPHENS]
    if text.isascii() or not _HANGUL.search(text):
        return spans
    return [part.span() for span in spans for part in _SYLLABLE.finditer(text, *span)]


@lru_cache(maxsize=8)
def _blanked(text: str) -> str:
    """Return a text of the same length, with markup and access keys made spaces or invisible."""
    blanked = _ACCESS_KEY.sub(_JOINER, substituted(text, find_markup(text), _blank))
    return str(_AFTER_WORD.sub(lambda joiners: " " * len(joiners[0]), blanked))


def _blank(markup: Markup) -> str:
    if markup.kind == "entity" or not markup.plain:
        return markup.plain.rjust(len(markup.written), _JOINER)
    return " " * len(markup.written)


@lru_cache(maxsize=8)
def words(text: str) -> tuple[str, ...]:
    """Return the folded tokens, without their access keys: "P&rinter" is "printer"."""
    if text.isascii() and text.replace(" ", "").isalnum():
        return tuple(text.lower().split())
    plain = _blanked(text).replace("’", "'")
    return tuple(folded(plain[start:end]) for start, end in word_spans(text))


@lru_cache(maxsize=64)
def stemmer(language: str | None) -> Callable[[str], str]:
    """Return a language's Snowball stemmer or, if it has none, one that drops a common ending."""
    code = primary(language or "")
    try:
        stem: Callable[[str], str] = Stemmer({"nb": "no", "nn": "no"}.get(code, code), 0).stemWord
    except KeyError:
        return lambda word: str(_ENDING.sub("", word))
    if code == "de":  # Snowball leaves the plural of "Handy" and "Auto"
        return lambda word: stem(word[:-1] if word[3:].endswith(("ys", "os")) else word)
    return stem


def is_form(word: str, term: str, language: str | None) -> bool:
    """Whether a word that has a term's stem is a regular inflection of it."""
    pattern = None if word == term else _INFLECTIONS.get(primary(language or ""))
    return not pattern or bool(pattern.fullmatch(_unaccented(f"{term}>{word}")))


def may_hold(text: str, term: str, language: str | None) -> bool:
    """Whether a text may have a term: inflected, in a compound, or with its words apart."""
    wanted = words(term)
    if _UNSPACED.search(term):
        return _may_hold_characters("".join(words(text)), "".join(wanted))
    code, stem = primary(language or ""), stemmer(language)
    joined, stems = _forms(text, language)
    if all(len(word) == 1 for word in wanted):  # "C++"
        return _unaccented(" ".join(wanted)) in joined

    def has(word: str) -> bool:
        root = _unaccented(stem(word))
        if _skeletons(root) & stems or _unaccented(word) in joined:
            return True
        if _ABJAD.match(word):
            return root.translate(_CONSONANTS) in joined.translate(_CONSONANTS)
        if code in _CHANGING_START:
            return root[1 + (len(root) > 4) :] in joined
        if code not in _STEADY:
            root = _steady_start(root, code)
        elif code in ("de", "nl") and (verb := _PARTICLE.sub("", word)) != word:
            return has(verb)  # "Schalten Sie es aus"
        if len(root) >= _SHORTEST_PART:
            return root in joined
        return code not in _STEADY and f" {root}" in joined

    return all(map(has, wanted))


@lru_cache(maxsize=8)
def _forms(text: str, language: str | None) -> tuple[str, set[str]]:
    """Return a text's unaccented words, both parted and joined at hyphens, and their stems."""
    found, stem = words(text), stemmer(language)
    unhyphenated = words(text.translate(dict.fromkeys(map(ord, HYPHENS))))
    stems = {each for word in found for each in _skeletons(stem(word))}
    return _unaccented(" ".join(["", *found, *unhyphenated])), stems


def _may_hold_characters(text: str, term: str) -> bool:
    """Whether a term's characters stand together, but for a Japanese or Korean verb's ending."""
    root = _VERB_ENDING.sub("", term)
    if len(root) == 1 and root != term:  # 開く is in 開きます, and not in 公開
        return bool(regex.search(rf"{regex.escape(root)}[\p{{Hiragana}}\p{{Hangul}}]", text))
    if root[1:].endswith("다"):  # the last vowel merges with the ending: 바꾸다, 바꿔요
        return _unaccented(root[:-2]) + _unaccented(root[-2])[0] in _unaccented(text)
    return root in text


def _steady_start(stem: str, code: str) -> str:
    """Return a stem up to its last consonant, which inflection may change: "kaupun", "ham"."""
    start = str(_LAST_CONSONANT.sub("", stem))
    if code in ("fi", "et") and len(start) <= 3 and _LAST_VOWELS.match(start[-1:]):
        return start[:-1] or start  # the vowel before it changes too: "aika" and "ajan"
    return start if len(start) > 1 else stem[:2]


@lru_cache(maxsize=4096)
def _skeletons(stem: str) -> set[str]:
    """Return a stem with and without its last vowel, which may change: "cerr" and "cierr"."""
    plain = _unaccented(stem)
    shorter = _LAST_VOWELS.sub("", plain, count=1)
    return {plain, shorter} if len(shorter) >= 3 else {plain}


def _unaccented(text: str) -> str:
    return text if text.isascii() else str(_ACCENT.sub("", unicodedata.normalize("NFD", text)))
