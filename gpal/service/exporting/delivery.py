"""A project's post-edits as a bilingual file: written into the original, or into a new one."""

from collections.abc import Container, Sequence
from dataclasses import astuple, dataclass
from io import BytesIO
from itertools import chain
from pathlib import PurePath
from zipfile import ZIP_DEFLATED, ZipFile

from gpal import formats
from gpal.errors import InputError
from gpal.formats import Deliverable, MtRecord, Record, Written
from gpal.formats.cat.segments import TargetState
from gpal.formats.tables.table import excerpt
from gpal.service.checks import project_warnings
from gpal.service.editing import versions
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


def originals(db: Database, project: Project) -> list[str]:
    """Return the names of the imported files that post-edits can be written back into."""
    with db.read() as tx:
        return [file.name for file in segments.files(tx, project.id) if file.bilingual]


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
    db: Database, project: Project, extension: str, name: str | None = None, *, new: bool = False
) -> Export:
    """Return the job as a bilingual file.

    `name` chooses an original; otherwise the extension must leave no doubt about which.
    With `new`, no original is used, even if the project has one of that type.
    """
    with db.read() as tx:
        files = segments.files(tx, project.id)
        chosen = [] if new else _choose(files, extension, name)
        parts: dict[int, list[Deliverable]] = {file.id: [] for file in chosen or files}
        for segment, labels in exports.by_segment(tx, project.id):
            if segment.in_job and segment.file_id in parts:
                parts[segment.file_id].append(_deliverable(segment, labels))
        contents = {file: pieces.original(tx, file) for file in chosen}
        counts = [*map(job.counts_by_file(tx, project.id).__getitem__, parts)]
        warnings = check_warnings(tx, project, parts)
    languages = project.source_lang, project.target_lang
    written = [
        formats.write_back(file.name, content, parts[file.id], *languages)
        for file, content in contents.items()
    ] or [formats.write_bilingual(extension, chain(*parts.values()), *languages)]
    if timed := sum(each.timed for each in counts):
        warnings.append(f"Segments that were imported with a time but no text: {timed:,}.")
    warnings += [warning for each in written for warning in each.warnings]
    data = _zipped(chosen, written) if extension == ALL_ORIGINALS else written[0].data
    return Export.of(data, counts, warnings)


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
            archive.writestr(file.name, each.data)
    return packed.getvalue()


def _choose(files: Sequence[File], extension: str, name: str | None) -> list[File]:
    """Return the originals to write into. An empty list means a new file of the whole project."""
    bilingual = [file for file in files if file.bilingual]
    names = ", ".join(file.name for file in bilingual) or "none"
    if name is not None:
        bilingual = [file for file in bilingual if file.name == name]
        if not bilingual:
            raise InputError(f"The project has no CAT file “{name}”. It has: {names}.")
    if extension == ALL_ORIGINALS and bilingual:
        return bilingual
    alike = _of_type(bilingual, extension)
    # A memory holds the whole project, unless the project is itself one memory.
    if name is None and extension == ".tmx" and (len(files) > 1 or not alike):
        return []
    if len(alike) == 1:
        return alike
    if alike:
        raise InputError(f"Name the file to write ({names}), or export them all as .zip.")
    if name is None and extension in formats.NEW_BILINGUAL_EXTENSIONS:
        return []
    known = ", ".join((*formats.TABLE_EXTENSIONS, *formats.NEW_BILINGUAL_EXTENSIONS))
    raise InputError(
        f"Cannot export as “{extension}”. Choose {known}, or the extension of an imported CAT "
        f"file (the project has: {names})."
    )


def _of_type(files: Sequence[File], extension: str) -> list[File]:
    """Return the files with this extension or, failing that, any dialect of XLIFF for any other."""
    wanted = _standard(extension)
    types = {file: _standard(PurePath(file.name).suffix) for file in files}
    if same := [file for file in files if types[file] == wanted]:
        return same
    return [file for file in files if wanted.endswith("xliff") and types[file].endswith("xliff")]


def _standard(extension: str) -> str:
    return extension.lower().replace("xlf", "xliff")
