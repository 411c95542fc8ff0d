"""Language tags (BCP 47), as people type them and as files declare them."""

from collections.abc import Iterable
from functools import lru_cache
from itertools import combinations

from babel import Locale
from langcodes import Language
from langcodes.tag_parser import LanguageTagError

from gpal.errors import InputError

_ENGLISH = Locale("en")
#: What clients ask for, beyond the languages that have a code of two letters.
_VARIANTS = (
    *("de-AT", "de-CH", "en-AU", "en-GB", "en-US", "es-419", "es-ES", "es-MX", "fr-BE", "fr-CA"),
    *("fr-CH", "fr-FR", "nl-BE", "pt-BR", "pt-PT", "sr-Cyrl", "sr-Latn", "zh-Hans", "zh-Hant"),
    *("ckb", "fil", "yue"),
)


@lru_cache(256)
def standard(tag: str | None) -> str | None:
    """Return the tag in its usual spelling, `zh-Hant-TW`, or None if it is blank.

    A malformed tag is only put in lower case: it is no reason to refuse a file.
    """
    tag = (tag or "").strip()
    parsed = _parsed(tag)
    return parsed.to_tag() if parsed else tag.lower().replace("_", "-") or None


def checked(tag: str | None) -> str | None:
    """Return the standard form of a tag that a user gave. Raises if it names no language."""
    if (tag := (tag or "").strip()) and len(primary(tag)) not in (2, 3):
        raise InputError(f"“{tag}” is not a language code. Use one such as en, de or pt-BR.")
    return standard(tag)


def name(tag: str) -> str:
    """Return the English name, `Portuguese (Brazil)`, or the tag if no name says all it does."""
    parsed = _parsed(tag)
    if not parsed or parsed.variants or parsed.extlangs or parsed.extensions or parsed.private:
        return tag
    codes = parsed.language, parsed.script, parsed.territory
    known = _ENGLISH.languages, _ENGLISH.scripts, _ENGLISH.territories
    parts = [names.get(code, "") for names, code in zip(known, codes, strict=True) if code]
    if not (parsed.language and all(parts)):
        return tag
    return f"{parts[0]} ({', '.join(parts[1:])})" if parts[1:] else parts[0]


def common() -> list[str]:
    """Return the tags that a list of languages offers, in the order of their names."""
    codes = [code for code in map(str, _ENGLISH.languages) if len(code) == 2]
    return sorted([*codes, *_VARIANTS], key=name)


def primary(tag: str) -> str:
    """Return the language without its script or region, or "" if the tag is malformed."""
    parsed = _parsed(tag.strip())
    return (parsed.language or "und") if parsed else ""


@lru_cache(maxsize=1024)
def agree(one: str | None, other: str | None) -> bool:
    """Whether two standard tags can mean the same: `pt` and `pt-BR`, but not `pt-BR` and `pt-PT`.

    A region implies its usual script, so `zh-TW` agrees with `zh-Hant` and not with `zh-Hans`.
    An unknown language agrees with any.
    """
    if not one or not other:
        return True
    first, second = _parsed(one), _parsed(other)
    if not first or not second:
        return f"{one}-".startswith(f"{other}-") or f"{other}-".startswith(f"{one}-")
    return all(a == b for a, b in zip(_parts(first), _parts(second), strict=True) if a and b)


def all_agree(tags: Iterable[str | None]) -> bool:
    return all(agree(*pair) for pair in combinations(set(tags), 2))


def narrower(one: str | None, other: str | None) -> str | None:
    """Return the tag that says all that two agreeing tags say."""
    first, second = (_parsed(tag) if tag else None for tag in (one, other))
    return second.update(first).to_tag() if first and second else one or other


def is_right_to_left(tag: str | None) -> bool:
    return _script(tag) in ("Arab", "Hebr", "Thaa", "Syrc", "Nkoo", "Adlm", "Rohg")


def is_east_asian(tag: str | None) -> bool:
    return _script(tag) in ("Hans", "Hant", "Jpan", "Kore")


@lru_cache(256)
def _script(tag: str | None) -> str | None:
    parsed = _parsed(tag) if tag else None
    return parsed.maximize().script if parsed else None


def _parts(tag: Language) -> tuple[object, ...]:
    script = tag.script or (tag.territory and tag.maximize().script)
    return tag.language or "und", script, tag.territory, tag.variants, tag.extlangs, tag.private


def _parsed(tag: str) -> Language | None:
    try:
        return Language.get(tag, normalize=False)  # `iw` stays `iw`, as the client's tools expect
    except LanguageTagError:
        return None
