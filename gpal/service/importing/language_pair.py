"""A project has one pair of languages, and one variant of each."""

from collections.abc import Sequence
from contextlib import suppress

from gpal import languages
from gpal.errors import InputError
from gpal.formats import ParsedFile
from gpal.formats.tables.table import LanguagePair


def joined(
    current: LanguagePair, given: LanguagePair, files: Sequence[ParsedFile]
) -> tuple[LanguagePair, list[str]]:
    """Return the project's languages once it has the files, and warnings. Raise if they clash."""
    (source, target), warnings = current, list[str]()
    for file in files:
        source = _join("source", source, given[0], file.source_lang, file.name, warnings)
        target = _join("target", target, given[1], file.target_lang, file.name, warnings)
    return (source, target), warnings


def _join(
    side: str,
    current: str | None,
    given: str | None,
    declared: str | None,
    name: str,
    warnings: list[str],
) -> str | None:
    given, stated = languages.checked(given), None
    with suppress(InputError):  # a private code in a file is no reason to refuse it
        stated = languages.checked(declared)
    if not languages.agree(given, stated):
        warnings.append(f"{name} has the {side} language {stated}, and is taken as {given}.")
        stated = None
    wanted = languages.narrower(given, stated)
    if not current or not wanted or languages.agree(current, wanted):
        return languages.narrower(current, wanted)
    clash = f"The project's {side} language is {current}, not {wanted}"
    if languages.primary(current) != languages.primary(wanted):
        raise InputError(f"{clash}. A project has one language pair: import {name} into another.")
    raise InputError(
        f"{clash}, as {name} is. Import it into another project or, to mix the two on purpose, "
        f"give {current} as its {side} language."
    )
