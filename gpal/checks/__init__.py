"""The checks of a translation: pure functions of its texts, its languages and a glossary."""

import re
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from itertools import islice

from gpal.checks import preserved, slips
from gpal.checks.numbers import check_numbers
from gpal.checks.terms import Glossary
from gpal.checks.translation import Findings, Translation
from gpal.checks.variables import check_variables
from gpal.normal_forms import digest

#: The most warnings that one check gives for one segment.
MAX_FINDINGS = 20


@dataclass(frozen=True, slots=True)
class CheckWarning:
    """What a check found in one segment."""

    check: str
    #: The same for as long as the fault is, whatever else changes in the text.
    key: str
    message: str
    dismissed: bool = False


@dataclass(frozen=True)
class Check:
    title: str
    #: Takes a `Translation` and, if it `reads_glossary`, a `Glossary`.
    run: Callable[..., Findings]
    reads_glossary: bool = False


CHECKS = {
    "empty": Check("Empty translation", slips.check_empty),
    "tags": Check("Tags", preserved.check_tags),
    "variables": Check("Variables", check_variables),
    "numbers": Check("Numbers", check_numbers),
    "urls": Check("Web and e-mail addresses", preserved.check_addresses),
    "length": Check("Length limit", preserved.check_length),
    "glossary": Check("Glossary", lambda text, terms: terms.check(text), reads_glossary=True),
    "untranslated": Check("Same as the source", slips.check_untranslated, reads_glossary=True),
    "doubled-spaces": Check("Doubled spaces", slips.check_doubled_spaces),
    "doubled-words": Check("Doubled words", slips.check_doubled_words),
    "end-spaces": Check("Spaces at the ends", slips.check_end_spaces),
    "consistency": Check("One source, two translations", slips.check_consistency),
}


def switched_on(switches: Mapping[str, bool]) -> tuple[str, ...]:
    """Return the names of the checks that run: all that are not switched off."""
    return tuple(name for name in CHECKS if switches.get(name, True))


def is_key(text: str) -> bool:
    """Whether a text has the form of a warning's key."""
    name, _, subject = text.partition(":")
    return name in CHECKS and bool(re.fullmatch("[0-9a-f]{12}", subject))


def warnings_of(
    translation: Translation, names: Collection[str], glossary: Glossary
) -> list[CheckWarning]:
    """Run the named checks. A blank text is only said to be empty, and to lack its tags."""
    if not translation.target.strip():
        names = [name for name in names if name in ("empty", "tags")]
    warnings = []
    for name in names:
        check = CHECKS[name]
        found = check.run(translation, glossary) if check.reads_glossary else check.run(translation)
        for subject, message in dict(islice(found, MAX_FINDINGS)).items():
            warnings.append(CheckWarning(name, f"{name}:{digest(subject) % 2**48:012x}", message))
    return warnings
