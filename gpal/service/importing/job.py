"""An import as a command, a route or a page asks for it, and the job that runs it."""

from pydantic import Field

from gpal.errors import InputError
from gpal.formats.records import TableLayout
from gpal.progress import Progress, silent
from gpal.service import importing, jobs, projects
from gpal.service.files import inputs
from gpal.service.files.request import FileRequest
from gpal.service.importing.planning import namesakes
from gpal.service.importing.results import ImportOptions, ImportSummary
from gpal.service.importing.task import asked_task
from gpal.service.projects.tasks import task_of
from gpal.store import segments
from gpal.store.database import Database
from gpal.store.schema import Project
from gpal.targets import Target


class ImportRequest(FileRequest, ImportOptions, frozen=True):
    #: Its name or slug.
    project: str
    #: Nothing is stored: the result says what would be.
    dry_run: bool = False
    #: For a rating project, in place of a whole `task`: what is left out here is the project's.
    text_columns: list[str] = Field(default=[])
    targets: list[Target] = Field(default=[])


class ImportResult(ImportSummary):
    #: Its slug or, after a dry run, the name that was asked for.
    project: str


IMPORT = jobs.JobKind("import", ImportRequest, ImportResult, gentle=True)


def run_import(job: jobs.Running) -> ImportResult:
    return import_request(job.db, job.request(IMPORT), job.progress)


def import_request(db: Database, asked: ImportRequest, progress: Progress = silent) -> ImportResult:
    """Read and import the files."""
    progress(0.05, "Reading")
    with db.read() as tx:
        project = None if asked.new else projects.find(tx, asked.project)
    task = asked.task or asked_task(project, asked.text_columns, asked.targets)
    if task and asked.aligned:
        raise InputError("Texts to rate come in one table, not in a file for each column.")
    asked = asked.model_copy(update={"task": task})
    files = with_defaults(db, project, asked.version_of, asked).read()
    options = {name: getattr(asked, name) for name in ImportOptions.model_fields}
    if asked.dry_run:
        seen = importing.preview(db, asked.project, *files, progress=progress, **options)
        return ImportResult(**dict(seen), project=asked.project)
    done = importing.import_file(db, asked.project, *files, progress=progress, **options)
    inputs.remember(db, done.project, asked.files)
    return ImportResult.model_validate(dict(done) | {"project": done.project.slug})


def with_defaults(
    db: Database, project: Project | None, version_of: str | None, request: FileRequest
) -> FileRequest:
    """Return the request with the project's languages and task, to be read as its files were."""
    if project is None:
        return request
    with db.read() as tx:
        stored = segments.files(tx, project.id, with_mt_files=True)
    layouts = {
        file.name: TableLayout(**each.layout)
        for file in request.files
        for each in reversed(namesakes(stored, version_of or file.name))
        if each.layout and not request.aligned
    }
    approved = [
        file.name
        for file in request.files
        if any(each.include_approved for each in namesakes(stored, version_of or file.name))
    ]
    known = {
        "layouts": layouts,
        "with_approved": approved,
        "task": request.task or task_of(project),
    }
    return request.or_languages(project.source_lang, project.target_lang).model_copy(update=known)
