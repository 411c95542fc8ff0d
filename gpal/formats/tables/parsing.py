"""A table and a choice of columns, to records. Two passes, so that no whole column is held."""

from array import array
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import PurePath
from typing import Any

from gpal.conditions import SCRATCH
from gpal.errors import InputError
from gpal.formats import limits
from gpal.formats.packed import Packed
from gpal.formats.records import LabelRecord, Origin, ParsedFile, Record, TableLayout
from gpal.formats.tables import mts, reviews
from gpal.formats.tables.choice import checked_columns, column_warnings, feature_headers
from gpal.formats.tables.clashes import Clashes
from gpal.formats.tables.conditions import ConditionReader
from gpal.formats.tables.headers import DERIVED, is_export
from gpal.formats.tables.lengths import check_lengths
from gpal.formats.tables.rows import NumberReader, Rows, field_readers, named
from gpal.formats.tables.table import Few, Table
from gpal.formats.tables.values import NumberColumn, have_points, is_synthetic
from gpal.names import name_key
from gpal.normal_forms import single_spaced
from gpal.trees import check_tree

_TRUE = ("true", "yes", "1")
_OF_EXPORTS = (
    *("file", "segment", "delivered", "flag", "verdict"),
    *("left_file", "history", "chosen", "band"),
)
#: Seconds that hardly a sentence takes.
_LONG_TIME = 1800


def parse_table(
    table: Table, columns: Mapping[str, str] | None = None, fold: str | None = None
) -> ParsedFile:
    """Return the table's records.

    `columns` gives each field's header, in place of the guess. Fields left out are not read.
    `fold` is the header of the cross-validation folds, if it is not "fold".
    """
    if fold and not named(table, fold):
        raise InputError(f"{table.name} has no column “{fold}” to take the folds from.")
    columns = checked_columns(table, columns)
    parser = _Parser(table, columns, fold or "fold")
    parser.survey()
    builder, clashes = Packed[Record](), Clashes(has_ids=parser.has_ids)
    skipped = array("i")
    for rows in parser.blocks():
        skipped.extend(rows.skipped)
        for record in parser.records(rows):
            builder.append(record)
            clashes.add(record)
    records, clashing = clashes.settle(builder.build(), parser.headers.get("order"))
    if not records:
        raise InputError(f"{table.name} has no row with a source.")
    extension = PurePath(table.name).suffix.lower() if table.data else None
    return ParsedFile(
        table.name,
        records,
        len(skipped),
        [*table.warnings, *clashing, *parser.warnings()],
        skipped_rows=skipped,
        has_ids=parser.has_ids,
        layout=TableLayout(table.sheet, table.headers, dict(columns), table.encoding, extension),
        table_data=table.data,
    )


def _verdict(flag: str, excluded: bool, stated: str, started_from: str | None) -> str | None:
    """Return "excluded", "restored" or "unjudged" for a flagged time, and None for any other.

    `excluded` decides, as people edit it. The `verdict` cell tells apart what it cannot: it is true
    for a post-editing time that is merely flagged, and false for such a repeat.
    """
    if not flag:
        return None
    is_learned_from = started_from in (None, "mt")
    if excluded:
        return "excluded" if stated.lower() == "excluded" or not is_learned_from else "unjudged"
    return "restored" if stated.lower() == "restored" or is_learned_from else "unjudged"


class _Parser:
    """Makes records of blocks of rows, once `survey` has seen how each column is written."""

    def __init__(self, table: Table, columns: Mapping[str, str], fold: str) -> None:
        self._table, self._columns = table, columns
        names = ["timing", "excluded", "picked_by", "started_from"]
        # Anywhere but in gpal's own export these are the client's: the weight of a parcel, say.
        names += ["weight"] if named(table, "picked_by") else []
        if is_export(table.headers):
            names += [*_OF_EXPORTS, *reviews.COLUMNS, *mts.EXPORT_COLUMNS]
        found = {name: named(table, name) for name in names} | {"fold": named(table, fold)}
        #: By field, the header of every column that is read, but for the features.
        self.headers = {field: header for field, header in found.items() if header} | dict(columns)
        self._required = [columns["source"]]
        features = feature_headers(table, columns)
        self._numbers = field_readers(table, self.headers)
        self._features = {
            name: NumberReader(table, header, NumberColumn.number)
            for name, header in features.items()
        }
        self._conditions = ConditionReader(columns.get("condition"), columns.get("mt"))
        unread = set(table.headers) - {*self.headers.values(), *features.values()}
        self._not_read = unread - DERIVED if is_export(table.headers) else unread
        self._not_read_but_filled: set[str] = set()
        self.has_ids = False
        self._ids_have_points = True
        self._ids_taken: set[str] = set()
        self._spellings: dict[str, str] = {}
        self._untimed, self._long_notes, self._without_mt = Few(), Few(), Few()
        self._times = self._long_times = 0

    def blocks(self) -> Iterator[Rows]:
        return Rows.blocks(self._table, self._required)

    def survey(self) -> None:
        """Check the limits, and note what only a whole column shows."""
        count = with_id = 0
        for rows in self.blocks():
            count += len(rows.kept)
            check_lengths(rows, self._table, self.headers)
            for reader in (self._numbers | self._features).values():
                reader.observe(rows)
            self._conditions.observe(rows)
            ids = list(filter(None, self._texts(rows, "id")))
            with_id += len(ids)
            self._ids_have_points &= have_points(ids)
            self._not_read_but_filled.update(
                [h for h in self._not_read - self._not_read_but_filled if any(rows.texts(h))]
            )
        self.has_ids = with_id > 0
        if 0 < with_id < count:
            given = (each for rows in self.blocks() for each in self._given_ids(rows))
            self._ids_taken = {each for each in given if each.rpartition("row-")[2].isdecimal()}

    def records(self, rows: Rows) -> Iterator[Record]:
        self._check_trees(rows)
        conditions = self._conditions.values(rows)
        numbers: dict[str, list[Any]] = defaultdict(lambda: [None] * len(rows.kept))
        numbers |= {field: reader.values(rows) for field, reader in self._numbers.items()}
        features: list[dict[str, float]] = [{} for _ in rows.kept]
        for name, reader in self._features.items():
            for row, value in zip(features, reader.values(rows), strict=True):
                if value is not None:
                    row[name] = value
        found = list(mts.read_mts(rows, self.headers, conditions, numbers))
        return map(
            Record,
            self._ids(rows),
            rows.written(self.headers["source"]),
            [row.mts for row in found],
            self._labels(rows, numbers, conditions, found),
            self._optional(rows, "document"),
            self._notes(rows),
            numbers["max_length"],
            numbers["match"],
            [{}] * len(found),
            features,
            self._optional(rows, "source_tree"),
            self._optional(rows, "fold"),
            rows.places,
            self._origins(rows),
            self._translators(rows),
            numbers["order"],
        )

    def _labels(
        self,
        rows: Rows,
        numbers: Mapping[str, Sequence[Any]],
        conditions: Sequence[str | None],
        found: Sequence[mts.RowMts],
    ) -> Iterator[tuple[LabelRecord, ...]]:
        """Yield each row's label, if it has one."""
        texts, reviewed = reviews.own_texts_and_reviews(
            rows, self.headers, numbers["review_seconds"]
        )
        translators, flags = self._translators(rows), self._texts(rows, "flag")
        excluded, delivered = self._are_true(rows, "excluded"), self._are_true(rows, "delivered")
        chosen, bands = self._are_true(rows, "chosen"), self._optional(rows, "band")
        timings, starts, picks = (
            [text.lower() or None for text in self._texts(rows, field)]
            for field in ("timing", "started_from", "picked_by")
        )
        verdicts = list(map(_verdict, flags, excluded, self._texts(rows, "verdict"), starts))
        for at, seconds in enumerate(numbers["seconds"]):
            if seconds is None:
                if texts[at] is not None:
                    self._untimed.add(rows.places[at])
                yield ()
            elif found[at].edited is None and conditions[at] not in (None, SCRATCH):
                self._without_mt.add(rows.places[at])  # perhaps a misspelling of scratch
                yield ()
            else:
                self._times += seconds > 0
                self._long_times += seconds > _LONG_TIME
                label = LabelRecord(
                    seconds,
                    found[at].edited,
                    texts[at],
                    translators[at],
                    numbers["order"][at],
                    synthetic=is_synthetic(timings[at]),
                    started_from=starts[at],
                    excluded=excluded[at],
                    restored=verdicts[at] == "restored",
                    unjudged=verdicts[at] == "unjudged",
                    picked_by=picks[at],
                    weight=numbers["weight"][at],
                    delivered=delivered[at] or chosen[at],
                    review=reviewed[at],
                    compared=conditions[at] is not None,
                    band=bands[at],
                )
                yield (label,)

    def _origins(self, rows: Rows) -> list[Origin | None]:
        cells = zip(
            self._texts(rows, "file"),
            self._texts(rows, "segment"),
            self._are_true(rows, "left_file"),
            self._are_true(rows, "history"),
            strict=True,
        )
        return [Origin(*row) if row[0] else None for row in cells]

    def warnings(self) -> list[str]:
        longest = limits.SEGMENT_LENGTH.most
        return [
            *(warning for reader in self._numbers.values() for warning in reader.warnings()),
            *self._without_mt.warning(
                "A row with no MT by the engine that it names is not a label: {}."
            ),
            *self._conditions.warnings(),
            *self._long_notes.warning(f"A note of over {longest:,} characters was cut: {{}}."),
            *self._untimed.warning("A post-edit with no time is not a label: {}."),
            *self._unit_warning(),
            *column_warnings(self._table, self._columns, self._not_read_but_filled),
        ]

    def _unit_warning(self) -> list[str]:
        if 2 * self._long_times <= self._times:
            return []
        return [
            f"Most times under “{self.headers['seconds']}” are over {_LONG_TIME // 60} minutes. If "
            "they are milliseconds, head the column “time (ms)”. If they are no editing times, "
            "such as times of day, leave the column out: a row with a time counts as finished."
        ]

    def _texts(self, rows: Rows, field: str) -> list[str]:
        return rows.texts(self.headers.get(field))

    def _optional(self, rows: Rows, field: str) -> list[str | None]:
        return [text or None for text in self._texts(rows, field)]

    def _are_true(self, rows: Rows, field: str) -> list[bool]:
        return [text.lower() in _TRUE for text in self._texts(rows, field)]

    def _check_trees(self, rows: Rows) -> None:
        for header in filter(None, map(self.headers.get, ("source_tree", "mt_tree"))):
            for tree, place in zip(rows.texts(header), rows.places, strict=True):
                check_tree(tree, f"{self._table.name}, {place}, column “{header}”")

    def _given_ids(self, rows: Rows) -> list[str]:
        ids = self._texts(rows, "id")
        return [each.removesuffix(".0") for each in ids] if self._ids_have_points else ids

    def _ids(self, rows: Rows) -> list[str]:
        ids = []
        for each, position in zip(self._given_ids(rows), rows.kept, strict=True):
            if not each:
                each = str(position + 1)
                while each in self._ids_taken:
                    each = f"row-{each}"
            ids.append(each)
        return ids

    def _translators(self, rows: Rows) -> list[str | None]:
        """Return each row's translator, spelt as in the first row that names that person."""
        names = self._texts(rows, "translator")
        spelt = {
            name: self._spellings.setdefault(key, single_spaced(name))
            for name in dict.fromkeys(names)
            if (key := name_key(name))
        }
        return list(map(spelt.get, names))

    def _notes(self, rows: Rows) -> list[str | None]:
        notes, longest = self._texts(rows, "note"), limits.SEGMENT_LENGTH.most
        for note, place in zip(notes, rows.places, strict=True):
            if len(note) > longest:
                self._long_notes.add(place)
        return [note[:longest] or None for note in notes]
