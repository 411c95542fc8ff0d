"""The terms of a glossary file: TBX, OmegaT's, or a table with a column for each language."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import chain, islice
from pathlib import PurePath

from gpal.errors import InputError
from gpal.formats import limits
from gpal.formats.cat.markup import root_name
from gpal.formats.cat.tbx import ROOTS, read_tbx
from gpal.formats.decoding import decode
from gpal.formats.files import read_table
from gpal.formats.glossary_columns import Columns, find_columns
from gpal.formats.tables.quotation_marks import split_rows
from gpal.formats.tables.table import Few, LanguagePair, Table, first_few
from gpal.formats.terms import FORBIDDING, KEEPING, NO, YES, ParsedGlossary
from gpal.glossary import GlossaryEntry

EXTENSIONS = (".csv", ".tsv", ".tab", ".txt", ".utf8", ".xlsx", ".jsonl", ".tbx", ".xml")
FILE_SIZE = limits.Limit(50, "MB in a glossary", "Export only the project's two languages.")
TERMS = limits.Limit(100_000, "terms in a glossary", "Keep only this client's terms.")

_OMEGAT = (".txt", ".utf8", ".tab", ".tsv")
_IN_ORDER: Columns = {"source": [0], "target": [1], "note": [2]}
_NO_HEADER = "No header was recognised, so each row is a term and its translation."
#: A header is looked for in this many rows, since the table reader knows only a job's headers.
_HEAD = 10

#: A row's cells by their field.
Fields = dict[str, list[str]]


def read_glossary(
    name: str,
    data: bytes,
    source_lang: str | None = None,
    target_lang: str | None = None,
    encoding: str | None = None,
) -> ParsedGlossary:
    """Return a file's terms. The languages choose among its columns, or a termbase's sections."""
    FILE_SIZE.check(len(data) / limits.MEGABYTE, name)
    extension, pair = PurePath(name).suffix.lower(), (source_lang, target_lang)
    if extension in (".tbx", ".xml") or root_name(data) in ROOTS:
        parsed = read_tbx(name, data, *pair)
    elif extension in _OMEGAT and (omegat := _read_omegat(name, data, encoding, pair)):
        parsed = omegat
    elif extension == ".utf8":
        raise InputError(f"{name} is not a list of terms, each with a tab and its translation.")
    elif extension in EXTENSIONS:
        parsed = _read_table(read_table(name, data, encoding), pair)
    else:
        raise InputError(f"{name} is not a type of glossary: {', '.join(EXTENSIONS)}.")
    TERMS.check(len(parsed.terms), name)
    return parsed


def _read_omegat(
    name: str, data: bytes, encoding: str | None, pair: LanguagePair
) -> ParsedGlossary | None:
    """Read lines of a term, a tab, a translation and perhaps a tab and a note. # starts a comment.

    Return None for any other file, such as a table with a header.
    """
    if b"\t" not in data or data.startswith(b"PK\x03\x04"):
        return None
    decoded = decode(name, data, encoding)
    grid = split_rows(name, decoded.open, "\t", has_marks=b'"' in data)
    head = [cells for _, cells in grid.head]
    entries = [cells for cells in head if not cells[0].startswith("#")]
    tabbed = [cells for cells in entries if len(cells) > 1]
    if len(tabbed) * 2 <= len(entries) or any("".join(cells[3:]).strip() for cells in tabbed):
        return None
    for cells in head[:_HEAD]:
        # Further down, languages that do not fit are terms: "it", "es".
        with suppress(*([] if cells is tabbed[0] else [InputError])):
            if find_columns(name, cells, *pair):
                return None
    rows = ((f"line {n}", cells) for n, cells in grid.rows() if not cells[0].startswith("#"))
    return _read_rows(name, rows, [_IN_ORDER], [*decoded.warnings, _NO_HEADER])


def _read_table(table: Table, pair: LanguagePair) -> ParsedGlossary:
    TERMS.check(len(table.rows) - _HEAD, table.name)
    rows = chain([("the first row", table.headers)], zip(table.places, table.rows, strict=True))
    for start, cells in enumerate([table.headers, *table.rows[:_HEAD]], 1):
        if columns := find_columns(table.name, cells, *pair):
            return _read_rows(table.name, islice(rows, start, None), columns, table.warnings)
    # The table reader may have taken a term for a job's header, and left out the rows above.
    if len(table.headers) != 2 or any("left out" in note for note in table.notes):
        raise InputError(
            f"{table.name}: no columns of terms were found among {first_few(table.headers)}. "
            "Head them “source” and “target”, or with their languages."
        )
    body = islice(rows, int(table.headers[0] == "Column 1"), None)
    return _read_rows(table.name, body, [_IN_ORDER], [*table.warnings, _NO_HEADER])


def _read_rows(
    name: str, rows: Iterable[tuple[str, Sequence[str]]], columns: list[Columns], notes: list[str]
) -> ParsedGlossary:
    """Return the rows' terms. Rows with one concept's id hold synonyms."""
    concepts: dict[str, tuple[str, list[Fields]]] = {}
    for place, cells in rows:
        row = [{field: _texts(cells, ats) for field, ats in each.items()} for each in columns]
        concept = "".join(row[0].get("concept", ())) or place
        concepts.setdefault(concept, (place, []))[1].extend(row)
        TERMS.check(len(concepts), name)
    terms: list[GlossaryEntry] = []
    incomplete = Few()
    for place, translations in concepts.values():
        before = len(terms)
        translations.sort(key=lambda each: not _any(YES, each, "preferred"))
        sources = dict.fromkeys(text for each in translations for text in each["source"])
        for source in sources or [""]:
            terms += dict.fromkeys(term for each in translations for term in _terms(source, each))
            TERMS.check(len(terms), name)
        if len(terms) == before:
            incomplete.add(place)
    if not terms:
        raise InputError(f"{name} has no term with a translation.")
    left_out = incomplete.warning("Left out for lack of a term or a translation: {}.")
    return ParsedGlossary(terms, notes + left_out)


def _terms(source: str, row: Fields) -> Iterator[GlossaryEntry]:
    """Yield a row's terms. A `forbidden` or `preferred` cell says yes or no, or else has words."""
    is_flagged = _any(YES, row, "forbidden") or _any(FORBIDDING, row, "forbidden")
    forbidden = is_flagged or any(map(FORBIDDING.search, row.get("status", ())))
    note = " ".join(row.get("note", ())) or None
    targets = [*_words(row, "preferred"), *(t for t in row["target"] if not KEEPING.fullmatch(t))]
    is_kept = _any(YES, row, "kept") or _any(NO, row, "translated")
    if source and (is_kept or any(_any(KEEPING, row, field) for field in row if field != "source")):
        yield GlossaryEntry(source, source, False, note)
    if source or forbidden:
        yield from (GlossaryEntry(source, target, forbidden, note) for target in targets)
    for cell in _words(row, "forbidden"):
        if not FORBIDDING.fullmatch(cell) and cell.lower() not in ("allowed", "ok"):
            wrong = filter(None, map(str.strip, re.split("[;|]", cell)))
            yield from (GlossaryEntry(source, target, True) for target in wrong)


def _texts(cells: Sequence[str], ats: list[int]) -> list[str]:
    return [text for at in ats if at < len(cells) and (text := " ".join(cells[at].split()))]


def _any(pattern: re.Pattern[str], row: Fields, field: str) -> bool:
    return any(map(pattern.fullmatch, row.get(field, ())))


def _words(row: Fields, field: str) -> list[str]:
    return [
        cell for cell in row.get(field, ()) if not YES.fullmatch(cell) and not NO.fullmatch(cell)
    ]
