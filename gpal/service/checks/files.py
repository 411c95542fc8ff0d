"""The warnings of a file that is in no project."""

from collections.abc import Iterator
from dataclasses import replace

from gpal.formats import ParsedFile
from gpal.formats.glossaries import read_glossary
from gpal.normal_forms import digest
from gpal.service.checks.checker import Checker
from gpal.service.checks.reports import WarningList, listed
from gpal.service.importing import joining
from gpal.store.editing.checks import TargetText


def check_file(
    file: ParsedFile,
    source_lang: str | None,
    target_lang: str | None,
    glossary: tuple[str, bytes] | None = None,
    check: str | None = None,
) -> tuple[WarningList, list[str]]:
    """Check each segment's post-edit, or else its MT. Also return what reading the files said."""
    languages = source_lang or file.source_lang, target_lang or file.target_lang
    terms, notes = read_glossary(*glossary, *languages) if glossary else ([], [])
    texts = list(_texts(file))
    repeats = ((text.meaning, text.target) for text in texts)
    found = listed(Checker(languages, {}, terms).check(texts, repeats), check)
    unstored = [replace(each, segment=None) for each in found.warnings]
    return replace(found, warnings=unstored), [*file.warnings, *notes]


def _texts(file: ParsedFile) -> Iterator[TargetText]:
    """Yield the text that each segment would deliver once imported, or else its MT."""
    for at, record in enumerate(
        each for joined in joining.join([file]) for each in joined.segments
    ):
        target, mt = record.mt or None, record.mt
        if edited := [label for label in record.labels if label.post_edit is not None]:
            label = max(edited, key=lambda label: label.delivered)
            reviewed = label.review.text if label.review else None
            target = label.post_edit if reviewed is None else reviewed
            mt = label.mt.text if label.mt else ""
        if target is not None:
            own = record.source, digest(record.source), record.tags, record.max_length
            yield TargetText(at, at, record.id, 0, *own, record.note, target, mt)
