"""The route that fills in MT. It runs as a job, which the request waits for."""

from typing import Annotated, Any

from fastapi import Query
from pydantic import BaseModel, Field

from gpal.service.translating import (
    TRANSLATION,
    Provider,
    TranslationPreview,
    TranslationRequest,
    TranslationResult,
)
from gpal.service.translating.planning import TranslationPlan
from gpal.web.api.access import Managed, long_request, managers_router
from gpal.web.api.errors import failure
from gpal.web.runtime import database

router = managers_router()


class TranslateOptions(BaseModel, extra="forbid"):
    provider: Provider = Field(description="Its address and key are in the server's environment.")
    llm: str | None = Field(default=None, description="The model, for openai.")
    condition: str | None = Field(
        default=None, description="The engine's name. Segments with their file's MT gain it too."
    )
    missing_only: bool = Field(default=False, description="Add nothing beside another engine's MT.")
    dry_run: bool = Field(default=False, description="Say what would be sent, and where.")


@router.post("/projects/{project}/translate", response_model=TranslationResult | TranslationPreview)
def translate(project: Managed, options: Annotated[TranslateOptions, Query()]) -> Any:
    """Fill in MT from the memory's exact matches, then an engine. Call it again to carry on."""
    db = database()
    asked = TranslationRequest(project_id=project.id, **options.model_dump(exclude={"dry_run"}))
    with long_request():
        if options.dry_run:
            return TranslationPlan.of(db, asked).preview()
        result = TRANSLATION.wait(db, TRANSLATION.start(db, asked, project.id))
    return failure(502, result.stopped, **dict(result)) if result.stopped else result
