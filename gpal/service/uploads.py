"""Importing from the browser: a preview at once, and then a job."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from gpal import formats
from gpal.service import importing, jobs, projects
from gpal.service.jobs import Upload
from gpal.store.database import Database
from gpal.store.schema import Json

PREVIEW_ROWS = 5000


def table_of(files: Sequence[Upload], *, milliseconds: bool = False) -> formats.Table:
    """One table, or files aligned line by line: source, MT, and then times and features if any."""
    if len(files) == 1:
        return formats.read_table(*files[0])
    source, mt, *more = files
    times, features = [*more, None, None][:2]
    return formats.aligned_table(
        *source, *mt, times=times, features=features, milliseconds=milliseconds
    )


def preview(table: formats.Table, columns: Mapping[str, str]) -> formats.ParsedFile:
    """The first `PREVIEW_ROWS` rows, as an import would read them."""
    head = replace(table, rows=table.rows[:PREVIEW_ROWS], places=table.places[:PREVIEW_ROWS])
    return formats.parse_table(head, columns)


def start_import(
    db: Database,
    project_name: str,
    files: Sequence[Upload],
    columns: Mapping[str, str] | None = None,
    *,
    source_lang: str | None = None,
    target_lang: str | None = None,
    new: bool = False,
) -> int:
    """The job's result has `project` (the slug), `imported`, `labelled`, `skipped`, `warnings`."""
    options = {
        "project_name": projects.clean_name(project_name, "project"),
        "source_lang": projects.language(source_lang),
        "target_lang": projects.language(target_lang),
        "new": new,
    }
    params = {"options": options, "columns": columns and dict(columns)}
    return jobs.start(db, "import", params, files, gentle=True)


def run_import(job: jobs.Running) -> Json:
    job.progress(0.05, "Reading the file")
    file = formats.parse_table(table_of(job.files), job.params["columns"])
    result = importing.import_file(
        job.db, file=file, progress=job.progress, **job.params["options"]
    )
    return vars(result) | {"project": result.project.slug}
