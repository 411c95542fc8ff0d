"""A table of texts to rate, with any ratings that it has already, to records."""

from array import array
from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace
from functools import partial
from typing import Any

from gpal.errors import InputError
from gpal.formats.packed import Packed
from gpal.formats.records import LabelRecord, MtRecord, Origin, ParsedFile, Record, TableLayout
from gpal.formats.tables.choice import feature_headers
from gpal.formats.tables.headers import field_match, words_of
from gpal.formats.tables.lengths import check_lengths
from gpal.formats.tables.rows import NumberReader, Rows, field_readers, named, required
from gpal.formats.tables.table import Few, Number, Table, excerpt, first_few
from gpal.formats.tables.values import NumberColumn, have_points, is_missing, is_synthetic
from gpal.targets import RatingTask, Target

#: What a table may say of a text and its rating, beside the texts and the targets.
RATING_FIELDS = ("id", "document", "condition", "note", "rater", "seconds")
#: Read only in gpal's own export. Anywhere else, a column of such a name is the user's own.
_OF_EXPORTS = ("picked_by", "weight", "order", "timing", "excluded", "file", "left_file")
_RATERS = {"rater", "raterid", "ratername", "annotatorid", "labeller", "labeler", "judge", "coder"}


def own_header(name: str, taken: Collection[str]) -> str:
    """Return the header of one of gpal's columns, which gives way to a text or target so named."""
    while name.lower() in map(str.lower, taken):
        name = f"gpal_{name}"
    return name


def parse_ratings(
    table: Table, task: RatingTask, columns: Mapping[str, str | None] | None = None
) -> ParsedFile:
    """Return the table's records. A column named after a target holds its ratings.

    `columns` corrects the guessed header of each of the `RATING_FIELDS`.
    """
    parser = _RatingParser(table, task, columns or {})
    for rows in parser.blocks():
        parser.survey(rows)
    records, skipped = Packed[Record](), array("i")
    for rows in parser.blocks():
        skipped.extend(rows.skipped)
        for record in parser.records(rows):
            records.append(record)
    under = " and ".join(map(excerpt, parser.texts))
    if not records:
        raise InputError(f"{table.name} has no row with text under {under}.")
    empty = first_few([table.places[at] for at in skipped[:5]], len(skipped))
    warnings = [f"Rows that lack a text under {under} are left out: {empty}."] * bool(skipped)
    chosen = {field: parser.headers.get(field, "") for field in RATING_FIELDS}
    return ParsedFile(
        table.name,
        records.build(),
        len(skipped),
        [*table.warnings, *warnings, *parser.warnings()],
        skipped_rows=skipped,
        has_ids=parser.has_ids,
        layout=TableLayout(table.sheet, table.headers, chosen),
        task=replace(task, text_columns=tuple(parser.texts)),
    )


class _RatingParser:
    """Makes records of blocks of rows, once it has surveyed how each column is written."""

    def __init__(self, table: Table, task: RatingTask, given: Mapping[str, str | None]) -> None:
        self._table = table
        self.texts = [required(table, name) for name in task.text_columns]
        targets = {each: header for each in task.targets if (header := named(table, each.name))}
        self._absent = [each.name for each in task.targets if each not in targets]
        self.headers = rating_fields(table, task.names, given)
        used = {header: header for header in (*self.texts, *targets.values())}
        if twice := [header for header in self.headers.values() if header in used]:
            raise InputError(f"The column “{twice[0]}” is a text or a target, and nothing else.")
        features = feature_headers(table, used)
        self._numbers = field_readers(table, self.headers)
        self._features = {
            name: NumberReader(table, header, NumberColumn.number)
            for name, header in features.items()
        }
        self._ratings = {
            target.name: NumberReader(table, header, partial(_value, target))
            for target, header in targets.items()
        }
        read = {*used, *self.headers.values(), *features.values()}
        self._unread = [] if "picked_by" in self.headers else sorted(set(table.headers) - read)
        self._partial = Few()
        self.has_ids, self._ids_have_points = False, True

    def blocks(self) -> Iterator[Rows]:
        return Rows.blocks(self._table, self.texts)

    def survey(self, rows: Rows) -> None:
        check_lengths(rows, self._table, dict(zip(("source", "mt"), self.texts, strict=False)))
        check_lengths(rows, self._table, {"source": self.headers.get("note", "")})
        for readers in (self._numbers, self._features, self._ratings):
            for reader in readers.values():
                reader.observe(rows)
        ids = list(filter(None, rows.texts(self.headers.get("id"))))
        self.has_ids |= bool(ids)
        self._ids_have_points &= have_points(ids)

    def records(self, rows: Rows) -> Iterator[Record]:
        words = {field: rows.texts(header) for field, header in self.headers.items()}
        if self.has_ids and self._ids_have_points:
            words["id"] = [each.removesuffix(".0") for each in words["id"]]
        numbers, features, ratings = (
            {name: reader.values(rows) for name, reader in readers.items()}
            for readers in (self._numbers, self._features, self._ratings)
        )
        for at, (source, *second) in enumerate(zip(*map(rows.written, self.texts), strict=True)):
            cells = {field: column[at] for field, column in words.items() if column[at]}
            mts = tuple(map(MtRecord, second))
            values, origin = _filled(ratings, at), None
            if 0 < len(values) < len(self._ratings) + len(self._absent):
                self._partial.add(rows.places[at])
            if "file" in cells:
                origin = Origin(cells["file"], left_file=_is_true(cells, "left_file"))
            yield Record(
                cells.get("id", str(rows.kept[at] + 1)),
                source,
                mts,
                (_label(values, mts, cells, _filled(numbers, at)),) if values else (),
                cells.get("document"),
                cells.get("note"),
                features=_filled(features, at),
                place=rows.places[at],
                origin=origin,
                translator=cells.get("rater"),
                condition=cells.get("condition"),
            )

    def warnings(self) -> list[str]:
        unread = first_few(list(map(excerpt, self._unread)))
        return [
            *(warning for reader in self._numbers.values() for warning in reader.warnings()),
            *self._partial.warning(
                "Rows with values for only some targets keep them, and still need rating: {}."
            ),
            *([f"Columns that were not read: {unread}."] if unread else []),
        ]


def rating_fields(
    table: Table, taken: Collection[str], given: Mapping[str, str | None]
) -> dict[str, str]:
    """Return each field's header: as given, or gpal's own, or the likeliest not `taken`."""
    if unknown := [field for field in given if field not in RATING_FIELDS]:
        raise InputError(
            f"“{unknown[0]}” is not a field of a table to rate. The fields are "
            f"{', '.join(RATING_FIELDS)}."
        )
    own = {name: named(table, own_header(name, taken)) for name in (*RATING_FIELDS, *_OF_EXPORTS)}
    if not own["picked_by"]:
        own = {field: own[field] for field in RATING_FIELDS}
    chosen = {field: header and required(table, header) for field, header in given.items()}
    used = {name.lower() for name in (*taken, *own.values(), *chosen.values()) if name}
    guesses = sorted(
        (match[1], match[0], header)
        for header in table.headers
        if header.lower() not in used and (match := _guess(header))
    )
    found = {field: header for field, header in own.items() if header not in chosen.values()}
    for _, field, header in guesses:
        found[field] = found.get(field) or header
    return {field: header for field, header in (found | chosen).items() if header}


def _guess(header: str) -> tuple[str, int] | None:
    """Return the field that a header names, and its rank.

    A note or a time needs its own name: a “comment” may give a rating away, and a “time” may be
    the text's.
    """
    if "".join(words_of(header)) in _RATERS:
        return "rater", 0
    field, rank = field_match(header) or ("", 0)
    if field == "translator" and "annotator" in header.lower():
        return "rater", rank
    return (field, rank) if field in ("id", "document", "condition") else None


def _value(target: Target, column: NumberColumn, cell: str) -> float | str | None:
    """Return a cell's rating, or None if it has none. A class may be called “none” or “-”."""
    if not target.classes:
        value = None if (number := column.number(cell)) is None else target.find(number)
    else:
        # pandas writes 1.0 for 1 once a column of whole numbers has a gap.
        plain = f"{cell.value:g}" if isinstance(cell, Number) else cell.removesuffix(".0")
        value = target.find(cell) or target.find(plain)
    if value is None and not is_missing(cell):
        raise ValueError(f"is not {target.wanted}")
    return value


def _label(
    ratings: dict[str, Any],
    mts: tuple[MtRecord, ...],
    cells: Mapping[str, str],
    numbers: Mapping[str, Any],
) -> LabelRecord:
    return LabelRecord(
        numbers.get("seconds", 0.0),
        next(iter(mts), None),
        translator=cells.get("rater"),
        order=numbers.get("order"),
        synthetic=is_synthetic(cells.get("timing")),
        excluded=_is_true(cells, "excluded"),
        picked_by=cells.get("picked_by", "").lower() or None,
        weight=numbers.get("weight"),
        ratings=ratings,
    )


def _filled(columns: Mapping[str, list[Any]], at: int) -> dict[str, Any]:
    return {name: values[at] for name, values in columns.items() if values[at] is not None}


def _is_true(cells: Mapping[str, str], field: str) -> bool:
    return cells.get(field, "").lower() in ("true", "yes", "1")
