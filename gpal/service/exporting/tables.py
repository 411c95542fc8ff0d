"""A client's table with the job's translations in its target column."""

import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import PurePath

from gpal import formats
from gpal.formats import Deliverable, Record, Written
from gpal.formats.records import TableLayout
from gpal.formats.tables.table import Few, LanguagePair, excerpt
from gpal.store.schema import File


def delivered_name(file: File) -> str | None:
    """Return the name to deliver a file under, or None if its bytes were not kept.

    A table's last version may be of another type than the first, which gave it its name.
    """
    if file.bilingual:
        return re.sub(r"(?i)\.pot$", ".po", file.name)  # a translated template is a catalogue
    if not (extension := (file.layout or {}).get("extension")):
        return None
    path = PurePath(file.name)
    return file.name if path.suffix.lower() == extension else path.stem + extension


def not_kept(name: str) -> str:
    return (
        f"{name} cannot be given back in the client's layout: gpal has the rows, but no file. "
        "Earlier releases kept no tables, and JSON Lines, aligned texts and gpal's own exports are "
        "not kept. Import the client's CSV, TSV or XLSX again as its new version: no work is lost."
    )


def write_table_back(
    sheets: Mapping[File, Sequence[Deliverable]], content: bytes, languages: LanguagePair
) -> Written:
    """Return a table, or a workbook of several, with the translations of each."""
    warnings = []
    for file, job in sheets.items():
        written = _filled_in(file, content, job, languages)
        content = written.data
        warnings += written.warnings
    return Written(content, warnings)


def _filled_in(
    file: File, content: bytes, job: Sequence[Deliverable], languages: LanguagePair
) -> Written:
    """Return the table with the translations. Its rows are paired as a new version's are."""
    from gpal.service.importing import joining, matching  # loads NumPy

    def keys(records: Iterable[Record]) -> matching.MatchKeys:
        return matching.keys_of(each._replace(mts=()) for each in records)  # an MT may be new

    name, layout = delivered_name(file) or file.name, TableLayout(**(file.layout or {}))
    table = formats.read_table(name, content, layout.encoding, None, layout.sheet, languages)
    parsed = formats.parse_table(table, layout.columns)
    (joined,) = joining.join([parsed])
    stored = keys(each.record for each in job)
    found = matching.pair_up(stored, keys(joined.segments), has_ids=parsed.has_ids)
    texts, left = {}, {at for at, each in enumerate(job) if each.is_usable}
    for record, at in zip(parsed.records, found[joined.rows[name]].tolist(), strict=True):
        if at != matching.NONE and job[at].is_usable:
            texts[record.place] = job[at].text or ""
            left.discard(at)
    written, lost = formats.fill_in(table, layout.columns, texts), Few()
    for at in sorted(left):
        lost.add(excerpt(job[at].record.id))
    missing = [f"{name} {each}" for each in lost.warning("has no row for these segments: {}.")]
    return Written(written.data, written.warnings + missing)
