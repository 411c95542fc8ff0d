"""Headers that name a language: `pt-BR`, `Deutsch`, `German (Germany)`."""

import re
from functools import cache

from babel import Locale

from gpal.languages import primary, standard
from gpal.normal_forms import folded

_TAG = re.compile(r"[a-z]{2}([-_][a-z\d]{2,4}){0,2}")
#: The languages in which names are known. Of two that share a name, the later wins.
_LOCALES = (
    *("ar", "bg", "ca", "cs", "da", "el", "et", "fi", "he", "hi", "hr", "hu", "id", "ja", "ko"),
    *("lt", "lv", "nb", "ro", "sk", "sl", "sr", "sv", "th", "tr", "uk", "vi", "zh", "ru", "pl"),
    *("nl", "pt", "it", "es", "fr", "de", "en"),
)


def language_of(header: str) -> str | None:
    """Return the standard tag of the language that a header names."""
    stem, remark = without_remark(folded(header))
    names = _names("languages")
    if not (code := names.get(f"{remark} {stem}") or names.get(stem)):  # "Chinese (Simplified)"
        return standard(stem) if is_tag(stem) and primary(stem) in names.values() else None
    if is_tag(remark) and primary(remark) == code and remark != code:
        return standard(remark)
    regions = _names("territories")
    region = regions.get(remark) or (remark if remark.upper() in regions.values() else None)
    return standard(f"{code}-{region}" if region and "-" not in code else code)


def is_tag(header: str) -> bool:
    """Whether it has the form of a tag, which `ID`, `OS` and `QA` have too."""
    return bool(_TAG.fullmatch(header.lower()))


def without_remark(header: str) -> tuple[str, str]:
    """Return a header up to any bracket, and what the brackets hold."""
    stem, _, remark = header.replace("[", "(").partition("(")
    return stem.strip(), remark.strip(" )]")


@cache
def _names(kind: str) -> dict[str, str]:
    """Return the codes of the main `languages`, or of the `territories`, by their names."""
    return {
        folded(name): code.replace("_", "-")
        for locale in _LOCALES
        for code, name in getattr(Locale(locale), kind).items()
        if len(code.partition("_")[0]) == 2 or code in ("419", "fil", "yue")
    } | ({"uk": "GB", "usa": "US"} if kind == "territories" else {})
