"""The FastAPI application, without the defaults that differ from docs/reference/programs.md."""

from fastapi import FastAPI

from gpal.web.api import (
    checks,
    comparisons,
    document,
    editing,
    errors,
    files,
    projects,
    quotes,
    references,
    timesheets,
    tracking,
    translating,
)
from gpal.web.runtime import database

PREFIX = "/api/v1"

api = FastAPI(
    title="gpal",
    version="1",
    servers=[{"url": PREFIX}],
    responses={"default": {"model": errors.Error, "description": "What went wrong."}},
    generate_unique_id_function=lambda route: route.name,
    exception_handlers=errors.HANDLERS,
    redirect_slashes=False,
    docs_url=None,  # both pages load their scripts from the internet
    redoc_url=None,
    telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
)
for router in (
    *(each.router for each in (editing, document, timesheets, checks, references)),
    *(checks.managers, references.managers),
    *(each.router for each in (projects, files, quotes, comparisons, tracking, translating)),
):
    api.include_router(router)


@api.get("/health")
def health() -> dict[str, str]:
    """Whether the server is up and has its database."""
    database().check()
    return {"status": "ok"}
