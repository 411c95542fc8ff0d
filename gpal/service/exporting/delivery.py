"""A project's post-edits as a bilingual file: written into the original, or into a new one."""

from collections.abc import Container, Sequence
from dataclasses import astuple, dataclass
from hashlib import sha256
from io import BytesIO
from itertools import chain
from pathlib import PurePath
from zipfile import ZIP_DEFLATED, ZipFile

from gpal import formats
from gpal.errors import InputError
from gpal.formats import Deliverable, MtRecord, Record, Written
from gpal.formats.cat.segments import TargetState
from gpal.formats.tables.table import excerpt, first_few
from gpal.service.checks import project_warnings
from gpal.service.editing import versions
from gpal.service.exporting.tables import delivered_name, not_kept, write_table_back
from gpal.service.projects.tasks import check_post_editing
from gpal.store import job, segments
from gpal.store.database import Database, Transaction
from gpal.store.files import exports, pieces
from gpal.store.job import JobCounts
from gpal.store.schema import File, Label, Project, Segment

ALL_ORIGINALS = ".zip"

_REVIEWS = {"approved": TargetState.APPROVED, "returned": TargetState.REJECTED}


@dataclass(frozen=True)
class Export:
    """A file, with the counts of the job's segments in it and what to check before delivery."""

    data: bytes
    segments: int
    unfinished: int
    unreviewed: int
    returned: int
    warnings: list[str]

    @classmethod
    def of(cls, data: bytes, parts: Sequence[JobCounts], warnings: list[str]) -> "Export":
        total = JobCounts(*map(sum, zip(*map(astuple, parts), strict=True)))
        return cls(
            data, total.segments, total.unfinished, total.translated, total.returned, warnings
        )


def originals(db: Database, project: Project) -> dict[str, str]:
    """Return the imported files that post-edits can go back into, each with its name then."""
    with db.read() as tx:
        files = segments.files(tx, project.id)
    return {file.name: name for file in files if (name := delivered_name(file))}


def tables_not_kept(db: Database, project: Project) -> list[str]:
    """Return the names of the job's tables that gpal has only the rows of."""
    with db.read() as tx:
        files, counts = segments.files(tx, project.id), job.counts_by_file(tx, project.id)
    return [file.name for file in files if not delivered_name(file) and counts[file.id].segments]


def all_warnings(db: Database, project: Project) -> list[str]:
    with db.read() as tx:
        return check_warnings(tx, project)


def check_warnings(
    tx: Transaction, project: Project, file_ids: Container[int] | None = None
) -> list[str]:
    """Return a line for each segment, of these files or of all, with undismissed warnings."""
    return [
        f"Segment {excerpt(text.key)}: {' '.join(warning.message for warning in warnings)}"
        for text, warnings in project_warnings(tx, project.id)
        if warnings and (file_ids is None or text.file_id in file_ids)
    ]


def deliver(
    db: Database,
    project: Project,
    extension: str,
    name: str | None = None,
    *,
    new: bool = False,
    original: bool = False,
) -> Export:
    """Return the job as a bilingual file.

    `name` chooses an original; otherwise the extension must leave no doubt about which.
    With `new`, no original is used, even if the project has one of that type.
    With `original`, one must be, and tables count among them.
    """
    check_post_editing(project, "An export that is not a table (.tsv, .csv, .xlsx or .jsonl)")
    with db.read() as tx:
        files = segments.files(tx, project.id)
        sheets = _with_other_sheets(tx, files)
        if original and name is None:
            files = [file for file in files if sheets[file][0] is file]
        chosen = [] if new else _choose(files, extension, name, original)
        sent = [each for file in chosen for each in sheets[file]]
        parts: dict[int, list[Deliverable]] = {file.id: [] for file in sent or files}
        unedited = 0
        for segment, labels in exports.by_segment(tx, project.id):
            if segment.in_job and segment.file_id in parts:
                parts[segment.file_id].append(_deliverable(segment, labels))
                unedited += bool(not labels and segment.mt and segment.mt.engine)
        contents = {file: pieces.original(tx, file) for file in chosen}
        counts = [*map(job.counts_by_file(tx, project.id).__getitem__, parts)]
        warnings = check_warnings(tx, project, parts)
    languages = project.source_lang, project.target_lang
    written = [
        formats.write_back(file.name, content, parts[file.id], *languages)
        if file.bilingual
        else write_table_back({f: parts[f.id] for f in sheets[file]}, content, languages)
        for file, content in contents.items()
    ] or [formats.write_bilingual(extension, chain(*parts.values()), *languages)]
    if original and extension == ALL_ORIGINALS and name is None:
        warnings += [not_kept(file.name) for file in files if file not in chosen]
    if chosen and unedited:
        warnings.append(
            f"MT that nobody has post-edited is not written into the file: {unedited:,} of the "
            "unfinished segments have one, and stay as they came."
        )
    if timed := sum(each.timed for each in counts):
        warnings.append(f"Segments that were imported with a time but no text: {timed:,}.")
    warnings += [warning for each in written for warning in each.warnings]
    data = _zipped(chosen, written) if extension == ALL_ORIGINALS else written[0].data
    return Export.of(data, counts, warnings)


def _with_other_sheets(tx: Transaction, files: Sequence[File]) -> dict[File, list[File]]:
    """Return each file among those that are sheets of the same workbook, which go back together."""
    found = {file: [file] for file in files}
    tables = [file for file in files if (file.layout or {}).get("sheet") and delivered_name(file)]
    workbooks: dict[bytes, list[File]] = {}
    for file in tables if len(tables) > 1 else ():
        same = workbooks.setdefault(sha256(pieces.original(tx, file)).digest(), [])
        if all((each.layout or {})["sheet"] != (file.layout or {})["sheet"] for each in same):
            same.append(file)
            found[file] = same
    return found


def _deliverable(segment: Segment, labels: Sequence[Label]) -> Deliverable:
    record = Record(
        segment.key,
        segment.source,
        (MtRecord(segment.mt.text),) if segment.mt else (),
        document=segment.document,
        note=segment.note,
        max_length=segment.max_length,
        match=segment.match,
        tags=segment.tags or {},
    )
    text = versions.target(segment, versions.delivered(labels))
    return Deliverable(record, text, _REVIEWS.get(segment.review or "", TargetState.TRANSLATED))


def _zipped(files: Sequence[File], written: Sequence[Written]) -> bytes:
    packed = BytesIO()
    with ZipFile(packed, "w", ZIP_DEFLATED) as archive:
        for file, each in zip(files, written, strict=True):
            archive.writestr(delivered_name(file) or file.name, each.data)
    return packed.getvalue()


def _choose(files: Sequence[File], extension: str, name: str | None, original: bool) -> list[File]:
    """Return the originals to write into. An empty list means a new file of the whole project."""
    is_asked_for = original or name is not None
    kept = [file for file in files if file.bilingual or (is_asked_for and delivered_name(file))]
    names = ", ".join(file.name for file in kept) or "none"
    if name is not None:
        files, kept = ([file for file in some if file.name == name] for some in (files, kept))
        if not files:
            raise InputError(f"The project has no file “{name}”. It has: {names}.")
    if extension == ALL_ORIGINALS and kept:
        return kept
    alike = _of_type(kept, extension)
    # A memory holds the whole project, unless the project is itself one memory.
    if not is_asked_for and extension == ".tmx" and (len(files) > 1 or not alike):
        return []
    if len(alike) == 1:
        return alike
    if alike:
        raise InputError(f"Name the file to write ({names}), or export them all as .zip.")
    if is_asked_for:
        raise InputError(_why_no_original(files, kept, extension))
    if extension in formats.NEW_BILINGUAL_EXTENSIONS:
        return []
    known = ", ".join((*formats.TABLE_EXTENSIONS, *formats.NEW_BILINGUAL_EXTENSIONS))
    raise InputError(
        f"Cannot export as “{extension}”. Choose {known}, or the extension of an imported "
        f"document or CAT file (the project has: {names})."
    )


def _why_no_original(files: Sequence[File], kept: Sequence[File], extension: str) -> str:
    if not files:
        return "The project has no files."
    if lost := _of_type([file for file in files if file not in kept], extension) if kept else files:
        return not_kept(lost[0].name)
    names = first_few([name for file in kept if (name := delivered_name(file))])
    return f"Cannot export as “{extension}”: a file goes back in its own format ({names})."


def _of_type(files: Sequence[File], extension: str) -> list[File]:
    """Return the files with this extension or, failing that, any dialect of XLIFF for any other."""
    wanted = _standard(extension)
    types = {file: _standard(PurePath(delivered_name(file) or file.name).suffix) for file in files}
    if same := [file for file in files if types[file] == wanted]:
        return same
    return [file for file in files if wanted.endswith("xliff") and types[file].endswith("xliff")]


def _standard(extension: str) -> str:
    lower = extension.lower().replace("xlf", "xliff")
    return {".htm": ".html", ".pot": ".po"}.get(lower, lower)
