"""The one way in for files: commands, routes and pages all describe theirs with a `FileRequest`."""

from collections.abc import Iterable
from typing import Self

from pydantic import Field

from gpal import formats, languages
from gpal.errors import InputError
from gpal.formats.records import TableLayout
from gpal.formats.tables.choice import corrected_guess
from gpal.formats.tables.headers import is_export
from gpal.formats.tables.lengths import Choose
from gpal.formats.tables.ratings import rating_fields
from gpal.service.jobs import JobRequest, Upload
from gpal.targets import RatingTask


class FileRequest(JobRequest, frozen=True):
    """Files, and how to read them."""

    #: The files are one table, line by line: source, MT, and then times and features if any.
    aligned: bool = False
    #: The unit of an aligned file of times.
    milliseconds: bool = False
    #: Corrections to the guessed columns: a field's header; None or empty if no column holds it.
    columns: dict[str, str | None] | None = None
    #: The header of the column that gives each row's fold.
    fold: str | None = None
    #: Of text files, in place of the detected one. A workbook or a CAT file states its own.
    encoding: str | None = None
    #: The title of a workbook's sheet, in place of the one that looks most like a job.
    sheet: str | None = None
    #: Standard tags. They choose among a CAT file's pairs, or a table's columns of languages.
    source_lang: str | None = None
    target_lang: str | None = None
    #: The segments that a CAT file marks as final or approved are work too.
    include_approved: bool = False
    #: The files are tables of texts to rate on these targets.
    task: RatingTask | None = None
    #: By a file's name, how its last version was read. `columns` and `sheet` override that.
    layouts: dict[str, TableLayout] = Field(default={}, exclude=True)
    #: The names of the files whose last version was read with `include_approved`.
    with_approved: list[str] = Field(default=[], exclude=True)

    def or_languages(self, source_lang: str | None, target_lang: str | None) -> Self:
        """Return the request with these languages, as typed, where it names none."""
        source = self.source_lang or languages.checked(source_lang)
        target = self.target_lang or languages.checked(target_lang)
        return self.model_copy(update={"source_lang": source, "target_lang": target})

    def table(self) -> formats.Table:
        """Return the cells of the first file, or of the aligned ones."""
        if not self.aligned:
            return self.read_table(self.files[0])
        source, mt, *more = self.files
        times, features = [*more, None, None][:2]
        return formats.aligned_table(
            *source,
            *mt,
            times=times,
            features=features,
            milliseconds=self.milliseconds,
            encoding=self.encoding,
        )

    def read_table(self, file: Upload, choose: Choose | None = None) -> formats.Table:
        """Return the cells of one of the files, which are not aligned."""
        sheet, layout = self.sheet, self.layouts.get(file.name)
        if not sheet and layout and layout.sheet in formats.list_sheets(*file):
            sheet = layout.sheet
        pair = self.source_lang, self.target_lang
        expected = self.task.text_columns if self.task else ()
        return formats.read_table(*file, self.encoding, choose, sheet, pair, expected)

    def read(self) -> list[formats.ParsedFile]:
        """Return each file's records. Aligned files make one."""
        return [self.parse(self.table())] if self.aligned else list(map(self.read_file, self.files))

    def parse(self, table: formats.Table) -> formats.ParsedFile:
        """Return a table's records, under the chosen columns and the guesses for the rest."""
        if self.task:
            return formats.parse_ratings(table, self.task, self.rating_columns(table))
        is_guessed = not (self.columns or table.name in self.layouts)
        return formats.parse_table(table, None if is_guessed else self.chosen(table), self.fold)

    def read_file(self, file: Upload) -> formats.ParsedFile:
        """Return the records of one of the files, which are not aligned."""
        if self.task:
            return self.parse(self.read_table(file))
        if self.columns or self.fold or file.name in self.layouts:
            return self.parse(self.read_table(file, self.chosen))
        return formats.read_file(
            *file,
            source_lang=self.source_lang,
            target_lang=self.target_lang,
            encoding=self.encoding,
            sheet=self.sheet,
            include_approved=self.include_approved or file.name in self.with_approved,
        )

    def chosen(self, table: formats.Table) -> dict[str, str]:
        """Return each field's header: as given or else as last time, and guessed for the rest."""
        layout = self.layouts.get(table.name)
        if self.columns or not layout or is_export(table.headers):
            return corrected_guess(table, self.columns or {})
        old, guessed = layout.headers, formats.guess_columns(table)
        unread = [field for field, header in guessed.items() if header in old]
        if set(table.headers) <= set(old):  # else a new column may hold the MT
            unread.append("mt")
        kept = {f: header for f, header in layout.columns.items() if header in table.headers}
        return corrected_guess(table, kept | {f: None for f in unread if f not in layout.columns})

    def rating_columns(self, table: formats.Table) -> dict[str, str | None]:
        """Return the given columns, or else the last version's. What was left out stays so."""
        layout = self.layouts.get(table.name)
        if self.columns or not (layout and self.task):
            return self.columns or {}
        guessed = rating_fields(table, self.task.names, {})
        return {
            field: header
            for field, header in layout.columns.items()
            if header in table.headers or (not header and guessed.get(field) in layout.headers)
        }


def chosen_columns(pairs: Iterable[str], option: str) -> dict[str, str | None]:
    """Return `FileRequest.columns`, from pairs written as FIELD=HEADER under this option."""
    chosen: dict[str, str | None] = {}
    for pair in pairs:
        field, equals, header = pair.partition("=")
        if not equals:
            raise InputError(f"Write {option} as FIELD=HEADER, such as mt=DeepL, not “{pair}”.")
        chosen[field.strip()] = header
    return chosen
