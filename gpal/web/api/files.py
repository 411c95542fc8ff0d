"""The routes that import, remove and export files. An import waits for the job that it starts."""

from pathlib import PurePath
from typing import Annotated
from urllib.parse import quote as escaped

from fastapi import Query, Response
from fastapi.responses import JSONResponse
from pydantic import BaseModel, Field

from gpal.errors import confirmed_by
from gpal.service import Project, exporting, importing, projects
from gpal.service.exporting import delivery
from gpal.service.files.request import chosen_columns
from gpal.service.importing.job import IMPORT, ImportRequest
from gpal.service.importing.removal import ImportedFile, Removal
from gpal.service.importing.results import ImportSummary
from gpal.targets import Target
from gpal.web.api.access import Slug, long_request, managers_router
from gpal.web.api.bodies import Files, takes_files
from gpal.web.runtime import database

router = managers_router()
_BYTES = "application/octet-stream"
Encoding = Annotated[str | None, Query(description="Of text files. Detected by default.")]
Language = Annotated[str | None, Query(description="In place of the one that a file states.")]
DryRun = Annotated[bool, Query(description="Say what would change, and change nothing.")]


class ExportOptions(BaseModel, extra="forbid"):
    format: str | None = Field(
        default=None,
        description="An extension: tsv (the default), csv, xlsx, jsonl, tmx, xlf, zip.",
    )
    file: str | None = Field(default=None, description="The imported file to write into.")
    original: bool = Field(default=False, description="Fill in the client's own table.")
    labelled: bool = Field(default=False, description="Leave unfinished segments out of a table.")
    dry_run: bool = Field(default=False, description="Give the counts and warnings, as JSON.")


@router.post("/projects/{project}/files", openapi_extra=takes_files(required=True))
def upload(
    slug: Slug,
    files: Files,
    encoding: Encoding = None,
    sheet: Annotated[str | None, Query(description="Of a workbook. Found by default.")] = None,
    source_lang: Language = None,
    target_lang: Language = None,
    history: Annotated[bool, Query(description="Take only the rows with a time.")] = False,
    condition: Annotated[
        str | None, Query(description="The engine of this MT. The project's segments gain it.")
    ] = None,
    column: Annotated[
        list[str] | None, Query(description="FIELD=HEADER, such as mt:deepl=DeepL. Repeatable.")
    ] = None,
    include_approved: Annotated[
        bool, Query(description="Also take the segments that a CAT file has approved.")
    ] = False,
    version_of: Annotated[str | None, Query(description="The file that this updates.")] = None,
    confirm: Annotated[bool, Query(description="Let an update remove most of a file.")] = False,
    text: Annotated[
        list[str] | None, Query(description="For a rating project: a column of texts, or two.")
    ] = None,
    target: Annotated[
        list[str] | None,
        Query(description="NAME=1..5, NAME=1:poor..5:good or NAME=yes,no. Repeatable."),
    ] = None,
    dry_run: DryRun = False,
) -> ImportSummary:
    """Import documents, tables or CAT files: all of them, or none."""
    db = database()
    with long_request(), confirmed_by("confirm=true"):
        request = ImportRequest(
            project=projects.get_project(db, slug).slug,
            files=files,
            encoding=encoding,
            sheet=sheet,
            columns=chosen_columns(column or (), "column"),
            include_approved=include_approved,
            history=history,
            engine=condition,
            version_of=version_of,
            text_columns=text or [],
            targets=list(map(Target.parse, target or ())),
            confirmed=confirm,
            dry_run=dry_run,
        )
        return IMPORT.wait(db, IMPORT.start(db, request.or_languages(source_lang, target_lang)))


@router.get("/projects/{project}/files")
def list_files(slug: Slug) -> list[ImportedFile]:
    """List the imported files, oldest first."""
    return importing.list_imports(database(), projects.get_project(database(), slug))


@router.delete("/projects/{project}/files")
def remove_file(
    slug: Slug,
    name: Annotated[str, Query(description="The imported file's name.")],
    confirm: Annotated[bool, Query(description="Delete people's work on it too.")] = False,
    dry_run: DryRun = False,
) -> Removal:
    """Remove an imported file. If people have worked on it, that takes `confirm`."""
    db = database()
    project = projects.get_project(db, slug)
    if dry_run:
        return importing.preview_removal(db, project, name)
    with long_request(), confirmed_by("confirm=true"):
        return importing.remove(db, project, name, confirmed=confirm)


@router.get(
    "/projects/{project}/export",
    response_class=Response,
    responses={200: {"content": {_BYTES: {}, "application/json": {}}}},
)
def export(slug: Slug, options: Annotated[ExportOptions, Query()]) -> Response:
    """Download. The headers Gpal-Unfinished, -Unreviewed, -Returned and -Warnings are counts."""
    project = projects.get_project(database(), slug)
    name = _export_name(project, options)
    with long_request():
        result = exporting.export(
            database(),
            project,
            PurePath(name).suffix,
            labelled=options.labelled,
            file=options.file,
            original=options.original,
        )
    if options.dry_run:
        return JSONResponse({key: value for key, value in vars(result).items() if key != "data"})
    headers = {
        "Content-Disposition": f"attachment; filename*=UTF-8''{escaped(name, safe='')}",
        "X-Content-Type-Options": "nosniff",
        "Gpal-Unfinished": str(result.unfinished),
        "Gpal-Unreviewed": str(result.unreviewed),
        "Gpal-Returned": str(result.returned),
        "Gpal-Warnings": str(len(result.warnings)),
    }
    return Response(result.data, headers=headers, media_type=_BYTES)


def _export_name(project: Project, options: ExportOptions) -> str:
    """Return the download's name, whose extension is its format."""
    if options.format or not (options.file or options.original):
        return f"{project.slug}.{(options.format or 'tsv').lstrip('.')}"
    names = delivery.originals(database(), project)
    if options.file:
        return names.get(options.file, options.file)
    return next(iter(names.values())) if len(names) == 1 else project.slug + delivery.ALL_ORIGINALS
