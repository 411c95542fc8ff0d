"""Choosing one pair from the languages of a translation memory or a termbase."""

import re
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from itertools import permutations

from gpal.errors import InputError
from gpal.formats.cat.markup import XmlFile
from gpal.formats.cat.stream import Node
from gpal.formats.tables.table import excerpt, first_few
from gpal.languages import agree, all_agree, standard


def language_code(side: str, given: str | None) -> str:
    """Return the code to write into a file for the source or the target language."""
    code = standard(given)
    if code and re.fullmatch(r"[a-z]{2,3}(-[A-Za-z0-9]{1,8})*", code):
        return code
    known = f"{excerpt(given)} is not a language code" if given else "it is not known"
    raise InputError(
        f"TMX and XLIFF must name the {side} language, and {known}. Give one such as “en” or "
        "“pt-BR”."
    )


class Languages:
    """The languages that a file holds, and the one that it `declared` to be the source."""

    def __init__(self, document: XmlFile, found: Iterable[str], declared: str | None) -> None:
        self._document = document
        self._languages = list(dict.fromkeys(found))
        self._declared = declared

    def pairs(self, source: str | None, target: str | None) -> Iterator[tuple[str, str | None]]:
        """Yield every direction that it could have been read in, the likeliest first."""
        with suppress(InputError):
            yield self.choose(source, target)
        source = source or self._declared
        yield from sorted(
            permutations(self._languages, 2), key=lambda pair: not agree(pair[0], source)
        )

    def choose(self, source: str | None, target: str | None) -> tuple[str, str | None]:
        """Return the pair to read, filling in whichever language was not asked for."""
        name, listed = self._document.name, first_few(self._languages)
        if not self._languages:
            raise InputError(f"{name} has no segments.")
        only, *more = self._languages
        if not more and agree(only, source) and not agree(only, target):  # yet to be translated
            return only, target
        for wanted in (source, target):
            if not any(agree(wanted, code) for code in self._languages):
                raise InputError(f"{name} has nothing in “{wanted}”. Its languages are {listed}.")
        if not source:
            others = self._others(target)
            declared = self._declared
            if declared and any(agree(declared, code) for code in others):
                source = declared
            elif others and (len(self._languages) <= 2 or all_agree(others)):
                source = others[0]
        others = self._others(source)
        if source and source != target and (target or all_agree(others)):
            return source, target or max(others, key=len, default=None)
        raise InputError(
            f"{name} holds these languages: {listed}. "
            "Choose one as the source and another as the target."
        )

    def pick(self, unit: Node, held: Collection[str], wanted: str, but: str | None) -> str | None:
        """Return the wanted one of the languages that a unit holds, or its only variant."""
        if wanted in held and wanted != but:
            return wanted
        near = [code for code in held if agree(code, wanted) and code != but]
        if len(near) > 1:
            raise InputError(
                f"{self._document.where(unit)}: “{wanted}” could be {' or '.join(near)}. "
                "Choose one."
            )
        return near[0] if near else None

    def _others(self, language: str | None) -> list[str]:
        others = [code for code in self._languages if code != language]
        # A memory may adapt one variant of a language to another.
        return [code for code in others if not language or not agree(code, language)] or others
