"""Reading a file as a translation memory in a project's languages."""

from collections.abc import Sequence
from dataclasses import replace

from gpal import formats, languages
from gpal.errors import InputError
from gpal.formats import ParsedFile, Table
from gpal.formats.cat import tmx
from gpal.formats.cat.markup import XmlFile, root_name
from gpal.formats.packed import packed
from gpal.formats.tables.columns import language_headers
from gpal.formats.tables.headers import is_export
from gpal.formats.tables.table import excerpt, first_few
from gpal.service.files.request import FileRequest
from gpal.service.jobs import Upload
from gpal.store.schema import Project

_SIDES = "source", "target"


def read_memory(project: Project, request: FileRequest, file: Upload) -> ParsedFile:
    """Return the file's translations as records, with each target as the `mt`.

    The request's languages choose a variant of the project's, which may be another on purpose.
    """
    own = project.source_lang, project.target_lang
    asked = request.or_languages(*own)
    wanted = [asked.source_lang, asked.target_lang]
    if not formats.is_bilingual(*file):
        parsed = _read_table(asked.read_table(file), request, wanted)
    else:
        if root_name(file.data) == "tmx":
            pairs = tmx.TmxFile(XmlFile(*file)).languages.pairs(None, None)
            held = list(dict.fromkeys(code for pair in pairs for code in pair if code))
            wanted = [_variant(file.name, held, *each) for each in zip(_SIDES, wanted, strict=True)]
        parsed = formats.read_file(
            *file, source_lang=wanted[0], target_lang=wanted[1], as_memory=True
        )
    found = parsed.source_lang, parsed.target_lang
    sides = zip(_SIDES, own, wanted, found, strict=True)
    warnings = [warning for side in sides if (warning := _compare(file.name, *side))]
    return replace(parsed, warnings=[*parsed.warnings, *warnings], original=None)


def _read_table(table: Table, request: FileRequest, wanted: list[str | None]) -> ParsedFile:
    """Read the source and the post-edit, or else the target, or else the languages' columns."""
    guessed = formats.guess_columns(table) | {f: h for f, h in (request.columns or {}).items() if h}
    target = guessed.get("target") or guessed.get("post_edit") or guessed.get("mt")
    tagged = {languages.standard(each) or "": each for each in language_headers(table.headers)}
    headers, found = [], []
    for side, header, language in zip(_SIDES, (guessed.get("source"), target), wanted, strict=True):
        tag = None if header else _variant(table.name, list(tagged), side, language)
        if not (header := header or tagged.get(tag or "")):
            raise InputError(
                f"{table.name} has no {side} column. Its columns are "
                f"{first_few(list(map(excerpt, table.headers)))}. Call two of them “source” and "
                "“target”, or give them the project's language codes."
            )
        headers.append(header)
        found.append(next((code for code in tagged if tagged[code] == header), None))
    if is_export(table.headers):
        table = _delivered_only(table, headers[1])
    columns = [table.headers.index(header) for header in headers if header in table.headers]
    if not any(all(row[at].strip() for at in columns) for row in table.rows):
        raise InputError(f"{table.name} has no row with both a source and a translation.")
    parsed = formats.parse_table(table, dict(zip(("source", "mt"), headers, strict=True)))
    warnings, records = list(table.warnings), packed(r for r in parsed.records if r.mts)
    if lacking := len(table.rows) - len(records):
        warnings.append(f"{table.name} has rows that lack a text, left out: {lacking:,}.")
    return replace(
        parsed, records=records, source_lang=found[0], target_lang=found[1], warnings=warnings
    )


def _delivered_only(table: Table, target: str) -> Table:
    """Return an export with no target in the rows that were sent back or are not to deliver."""

    def cells(row: Sequence[str]) -> list[str]:
        cell = dict(zip(table.headers, map(str.lower, row), strict=True))
        is_chosen = "true" in (cell.get("delivered", "true"), cell.get("chosen"))
        is_kept = is_chosen and cell.get("review") != "returned"
        pairs = zip(table.headers, row, strict=True)
        return [text if is_kept or header != target else "" for header, text in pairs]

    return replace(table, rows=packed(map(cells, table.rows)))


def _variant(name: str, held: list[str], side: str, wanted: str | None) -> str | None:
    """Return the one variant of the wanted language that a file holds. Raise if it has several."""
    fitting = [code for code in held if wanted and languages.agree(code, wanted)]
    if not languages.all_agree(fitting):
        raise InputError(
            f"{name} mixes {' and '.join(fitting)}. Make one of them the project's {side} "
            f"language, or import the memory with one as its {side} language."
        )
    return max(fitting, key=len, default=wanted)


def _compare(
    name: str, side: str, own: str | None, wanted: str | None, found: str | None
) -> str | None:
    """Raise if a file is in the wrong language, and return a warning if it may be."""
    if found is None or found == own:
        return None
    if own is None:
        return f"The project has no {side} language. {name} was read with {found} as its {side}."
    clash = f"The project's {side} language is {own}, and that of {name} is {found}."
    if languages.primary(own) != languages.primary(found):
        raise InputError(clash)
    if not languages.agree(wanted, found):
        raise InputError(f"{clash} To mix the two on purpose, give {found} as its {side} language.")
    return None if languages.narrower(own, found) == own and languages.agree(own, found) else clash
