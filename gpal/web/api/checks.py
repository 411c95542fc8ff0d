"""The routes of the checks and the glossary."""

from typing import Annotated

from fastapi import Query
from pydantic import BaseModel, StrictBool

from gpal.checks import CheckWarning
from gpal.glossary import GlossaryEntry
from gpal.service.checks import reports, switches
from gpal.service.checks import segment as one
from gpal.service.editing.visits import PostEdit
from gpal.service.references import glossary
from gpal.service.references.glossary import GlossaryChange
from gpal.web.api.access import (
    Managed,
    Slug,
    Translator,
    long_request,
    managers_router,
    translators_router,
)
from gpal.web.api.bodies import Files, JsonBody, takes_files
from gpal.web.api.editing import Done
from gpal.web.api.files import Encoding
from gpal.web.runtime import database

router, managers = translators_router(), managers_router()
Offset = Annotated[int, Query(ge=0)]
PageSize = Annotated[int, Query(ge=1, le=1000)]


class TextToCheck(BaseModel, frozen=True):
    text: PostEdit


class SegmentWarnings(BaseModel):
    warnings: list[CheckWarning]


class MarkedTerms(BaseModel):
    terms: list[one.MarkedTerm]


class NewTerm(BaseModel, frozen=True, extra="forbid"):
    source: str = ""
    target: str
    forbidden: bool = False
    note: str = ""


class ListedTerm(NewTerm, frozen=True):
    id: int


class TermPage(BaseModel):
    terms: list[ListedTerm]
    total: int


class Switches(BaseModel, frozen=True, extra="forbid"):
    checks: dict[str, StrictBool]


@router.post("/projects/{project}/segments/{segment}/warnings")
def check_text(
    caller: Translator, slug: Slug, segment: int, body: JsonBody[TextToCheck]
) -> SegmentWarnings:
    """The warnings that a segment would have with this text. Nothing is stored."""
    project, name, role = caller.workplace(slug)
    found = one.check_text(database(), project, segment, body.text, name, role)
    return SegmentWarnings(warnings=found)


@router.put("/projects/{project}/segments/{segment}/dismissals/{key}")
def dismiss(caller: Translator, slug: Slug, segment: int, key: str) -> Done:
    """Dismiss a warning for this segment."""
    return _set_dismissed(caller, slug, segment, key, True)


@router.delete("/projects/{project}/segments/{segment}/dismissals/{key}")
def restore_warning(caller: Translator, slug: Slug, segment: int, key: str) -> Done:
    """Bring a dismissed warning back."""
    return _set_dismissed(caller, slug, segment, key, False)


@router.get("/projects/{project}/segments/{segment}/terms")
def segment_terms(caller: Translator, slug: Slug, segment: int) -> MarkedTerms:
    """The glossary's terms in a segment's source."""
    return MarkedTerms(terms=one.terms_in(database(), caller.workplace(slug).project, segment))


@managers.get("/projects/{project}/warnings")
def list_warnings(
    project: Managed,
    check: str | None = None,
    dismissed: bool = False,
    offset: Offset = 0,
    limit: PageSize = 100,
) -> reports.WarningList:
    """The warnings of the delivered texts, in reading order."""
    with long_request():
        return reports.check_project(
            database(), project, check=check, dismissed=dismissed, offset=offset, limit=limit
        )


@managers.get("/projects/{project}/checks")
def list_checks(project: Managed) -> Switches:
    """Whether each check is on."""
    return Switches(checks=switches.switches_of(project))


@managers.put("/projects/{project}/checks")
def switch_checks(project: Managed, body: JsonBody[Switches]) -> Switches:
    """Switch the named checks on or off. The others stay as they are."""
    return Switches(checks=switches.switch(database(), project, body.checks))


@managers.get("/projects/{project}/glossary")
def list_terms(
    project: Managed, q: str = "", offset: Offset = 0, limit: PageSize = 100
) -> TermPage:
    """The glossary's entries, or those that hold `q`."""
    terms = glossary.list_terms(database(), project, q)
    page = [ListedTerm(**term._asdict()) for term in terms[offset : offset + limit]]
    return TermPage(terms=page, total=len(terms))


@managers.post("/projects/{project}/glossary", openapi_extra=takes_files(required=True))
def import_glossary(
    project: Managed,
    files: Files,
    replace: Annotated[bool, Query(description="Remove the terms that the files lack.")] = False,
    encoding: Encoding = None,
) -> GlossaryChange:
    """Add the terms of tables or TBX files: all of them, or none."""
    with long_request():
        return glossary.import_glossary(
            database(), project, files, replace=replace, encoding=encoding
        )


@managers.delete("/projects/{project}/glossary")
def clear_glossary(project: Managed) -> GlossaryChange:
    """Remove every term."""
    return glossary.remove_terms(database(), project, None)


@managers.post("/projects/{project}/glossary/terms")
def add_term(project: Managed, body: JsonBody[NewTerm]) -> GlossaryChange:
    """Add an entry, or change the one with this source and target."""
    return glossary.add_term(database(), project, GlossaryEntry(**dict(body)))


@managers.delete("/projects/{project}/glossary/terms/{term}")
def remove_term(project: Managed, term: int) -> GlossaryChange:
    """Remove one entry."""
    return glossary.remove_terms(database(), project, [term])


def _set_dismissed(caller: Translator, slug: str, segment: int, key: str, dismissed: bool) -> Done:
    project, name, role = caller.workplace(slug)
    translator = name if role == "translator" else None
    one.set_dismissed(database(), project, segment, key, dismissed, translator)
    return Done()
