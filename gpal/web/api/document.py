"""The routes that read the whole document, and change many of its segments at once."""

from typing import Annotated

from fastapi import Path, Query

from gpal.service.document import changes, listing, replacing
from gpal.service.editing.visits import NO_NUL
from gpal.web.api.access import Slug, Translator, translators_router
from gpal.web.api.bodies import JsonBody
from gpal.web.runtime import database

router = translators_router()


@router.get("/projects/{project}/segments")
def list_segments(
    caller: Translator, slug: Slug, search: Annotated[listing.Search, Query()]
) -> listing.DocumentPage:
    """A page of the segments in reading order, searched and filtered."""
    return listing.list_segments(database(), *caller.workplace(slug), search)


@router.get("/projects/{project}/segments/filters")
def list_filters(caller: Translator, slug: Slug) -> listing.Filters:
    """The documents, people and warnings that segments can be filtered by."""
    return listing.filters(database(), caller.workplace(slug).project)


@router.post("/projects/{project}/replacements/preview")
def preview_replacement(
    caller: Translator, slug: Slug, body: JsonBody[replacing.ReplaceRequest]
) -> replacing.ChangePreview:
    """What replacing a phrase would change. It stores nothing."""
    return replacing.preview(database(), *caller.workplace(slug), body)


@router.get("/claims/{claim}/repeats")
def preview_repeats(
    caller: Translator, claim: str, after: listing.Count = 0
) -> replacing.ChangePreview:
    """The changes that would give a finished claim's text to its repeats."""
    return replacing.preview_repeats(database(), caller.own(claim), after)


@router.post("/projects/{project}/replacements")
def replace(
    caller: Translator, slug: Slug, body: JsonBody[changes.ChangeRequest]
) -> changes.Replaced:
    """Store previewed changes, all or none. The same id again changes nothing."""
    return changes.apply(database(), *caller.workplace(slug), body)


@router.post("/projects/{project}/replacements/{replacement:path}/undo")
def undo_replacement(
    caller: Translator, slug: Slug, replacement: Annotated[str, Path(pattern=NO_NUL)]
) -> changes.Undone:
    """Undo the caller's replacement of that id, in the segments that have not changed since."""
    return changes.undo(database(), *caller.workplace(slug), replacement)
