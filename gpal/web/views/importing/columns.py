"""Which of a table's columns holds what, and a preview of the result."""

from collections.abc import Sequence

from streamlit.delta_generator import DeltaGenerator

from gpal.errors import InputError
from gpal.formats import FIELDS, ParsedFile, Record, Table, guess_columns, parse_table
from gpal.formats.tables.columns import possible_mts
from gpal.formats.tables.engine_headers import PREFIX, engine_columns, field_of
from gpal.formats.tables.table import LanguagePair
from gpal.languages import primary
from gpal.service.files import uploads
from gpal.service.files.request import FileRequest
from gpal.service.importing import joining
from gpal.service.wording import count, shortened
from gpal.web.views import plain
from gpal.web.views.languages import pair_in_words

_LABELS = {
    "source": "Source",
    "mt": "Machine translation",
    "id": "Segment id",
    "document": "Document",
    "seconds": "Time taken",
    "post_edit": "Post-edited text",
    "translator": "Translator",
    "order": "Order of work",
    "mt_tokens": "Token count",
    "source_tree": "Source parse tree",
    "mt_tree": "MT parse tree",
    "note": "Note to the translator",
    "max_length": "Length limit",
    "match": "Memory match, %",
    "condition": "Engine or “scratch”",
}
#: No header starts with a space.
_NO_COLUMN = " –"
_ROWS_SHOWN = 5


def choose_columns(
    request: FileRequest,
    table: Table,
    key: str,
    asked: DeltaGenerator,
    folded: DeltaGenerator,
    needed: Sequence[str],
    *,
    ask_engines: bool,
) -> dict[str, str] | None:
    """Return each field's header, or None while the source or the MT is in doubt.

    Those two and the `needed` are `asked` for if they cannot be guessed. All else is `folded`.
    """
    try:
        guessed, is_sure = request.chosen(table), True
    except InputError:
        guessed, is_sure = guess_columns(table), False
    key = f"{key} {sorted(guessed.items())} {is_sure}"
    doubtful = [] if is_sure and "source" in guessed else ["source", "mt"]
    doubtful += [field for field in needed if field not in guessed]
    options, columns = [_NO_COLUMN, *table.headers], {}
    for place, fields in ((asked, doubtful), (folded, [f for f in FIELDS if f not in doubtful])):
        row = place.container(horizontal=True)
        for field in fields:
            # The guess is the box's own default. One set through the session would be lost if the
            # page ran again before the browser had drawn the box.
            first = options.index(guessed.get(field, _NO_COLUMN))
            header = row.selectbox(_LABELS[field], options, first, key=f"{field} {key}", width=190)
            if header != _NO_COLUMN:
                columns[field] = header
    names = {header: name for name, header in engine_columns(guessed).items()}
    headers = [
        header
        for header in names
        if ask_engines or header == columns.get("mt") or header not in columns.values()
    ]
    if ask_engines:
        headers = folded.multiselect(
            "Several engines: the column of each one's MT",
            table.headers,
            headers,
            placeholder="Only if you want to compare engines",
            key=f"engines {key}",
        )
    columns |= {field_of(names.get(header, header)): header for header in headers}
    columns = {"mt": headers[0]} | columns if headers else columns
    doubt = "" if "source" in columns else "Choose the column that holds the source."
    if not doubt and possible_mts(table, columns):
        label, is_bare = "There is no MT: translate from scratch", is_sure and "mt" not in guessed
        if not (asked if "mt" in doubtful else folded).checkbox(label, is_bare, key=f"no mt {key}"):
            doubt = f"{table.name} has no “mt” column. Choose it, or tick the box."
    if doubt:
        _show_rows(table.headers, list(table.rows[:_ROWS_SHOWN]))
        plain.notice(doubt, "warning")
    return None if doubt else columns


def show_preview(table: Table, columns: dict[str, str]) -> ParsedFile | None:
    """Show the first rows and return them, or None if the whole table is not worth reading."""
    start = uploads.first_rows(table)
    try:
        file = parse_table(start, columns)
    except InputError as error:
        _show_rows(table.headers, list(start.rows[:_ROWS_SHOWN]))
        plain.notice(str(error), "error")
        # A long table may have nothing but blanks in the rows that the preview reads.
        return ParsedFile(table.name, []) if len(table.rows) > len(start.rows) else None
    fields = [field for field in FIELDS if field in columns and not field.endswith("_tree")]
    engines = engine_columns(columns)
    # The MT is the second field. It is shown under its engine's name, if it has one.
    fields[1 if columns.get("mt") in engines.values() else 2 : 2] = map(field_of, engines)
    headers = _LABELS | {field_of(name): f"MT by {name}" for name in engines}
    shown = file.records[:_ROWS_SHOWN]
    rows = [[_cell(record, field) for field in fields] for record in shown]
    _show_rows([headers[field] for field in fields], rows)
    about = f"The first {len(rows)} of {count(len(table.rows), 'row')}."
    about = about if len(rows) < len(table.rows) else f"{count(len(rows), 'row')}."
    timed = [label for record in file.records for label in record.labels]
    counts = (
        (sum(not (each.mts or each.labels) for each in file.records), "row", "with no MT"),
        (sum(label.mt is None for label in timed), "time", "from scratch"),
        (len({name for each in file.records for name in each.features}), "feature", "of your own"),
    )
    if found := [f"{count(number, noun)} {kind}" for number, noun, kind in counts if number]:
        is_whole = len(start.rows) == len(table.rows)
        about += " It has" if is_whole else f" The first {len(start.rows):,} have"
        about += f" {', '.join(found)}."
    if any(label.synthetic for label in timed):
        about += " The file marks its times as synthetic."
    plain.text(about, "muted")
    plain.warnings(file.warnings)
    return file


def show_glances(glances: list[ParsedFile | InputError]) -> LanguagePair:
    """Show each file's counts and the first segments. Return the languages that all files name."""
    files = [glance for glance in glances if isinstance(glance, ParsedFile)]
    pairs = [(file.source_lang, file.target_lang) for file in files]
    if any(len({primary(tag) for tag in side if tag}) > 1 for side in zip(*pairs, strict=True)):
        advice = "and a project has one pair. Give each pair a project of its own."
        plain.notice(f"These files have different languages, {advice}", "error")
    if files:
        headers = ("File", "Languages", "Segments", "With no MT", "With times", "Left out")
        plain.table("Files", headers, list(map(_summary, files)), headers[2:])
    if first := [record for file in files for record in file.records[:_ROWS_SHOWN]][:_ROWS_SHOWN]:
        fields = ["source", "mt"][: 1 + any(record.mts for record in first)]
        _show_rows([_LABELS[f] for f in fields], [[getattr(r, f) for f in fields] for r in first])
    if not all(file.records for file in files):
        plain.text("Large files are checked as they are imported, and not here.", "muted")
    for glance in glances:
        if isinstance(glance, InputError):
            plain.notice(str(glance), "error")
        elif glance.warnings:
            plain.notice("\n".join(glance.warnings), "warning")
    source, target = ([pair[side] for pair in pairs] for side in (0, 1))
    return source[0] if pairs and all(source) else None, target[0] if pairs and all(
        target
    ) else None


def _summary(file: ParsedFile) -> list[str]:
    joined = joining.join([file]) if file.records else []
    timed = [is_timed for each in joined for is_timed in each.is_timed]
    bare = sum(not (s.mts or s.labels) for each in joined for s in each.segments)
    counts = len(timed), bare, sum(timed), file.skipped
    stated = file.source_lang, file.target_lang
    pair = pair_in_words(stated) if any(stated) else "Not stated"
    return [file.name, pair, *(f"{n:,}" if joined else "–" for n in counts)]


def _cell(record: Record, field: str) -> str:
    if field.startswith(PREFIX):
        return {mt.engine: mt.text for mt in record.mts}.get(field.removeprefix(PREFIX), "")
    parts = record, *record.labels
    value = next((getattr(part, field) for part in parts if hasattr(part, field)), None)
    if field in ("condition", "mt_tokens") and not value and record.mts:
        value = record.mts[0].engine if field == "condition" else record.mts[0].tokens
    if value is None:
        return ""
    return f"{value:g} s" if field == "seconds" else str(value)


def _show_rows(headers: list[str], rows: list[list[str]]) -> None:
    plain.table("Preview", headers, [[shortened(cell) for cell in row] for row in rows])
