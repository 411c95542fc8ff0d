"""What a quote is asked for."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, Self

from pydantic import Field

from gpal.conditions import SCRATCH, condition_name
from gpal.errors import InputError
from gpal.learning.estimating import MAX_TEAM
from gpal.learning.models.choice import ModelChoice
from gpal.service.estimating.stated_shares import StatedShares
from gpal.service.files.request import FileRequest
from gpal.service.projects import clean_name, model_of
from gpal.store.schema import Json, Project


class QuoteRequest(FileRequest, frozen=True):
    """A quote for the files or, with none, for the project's unfinished segments."""

    #: The slug of the project that a saved quote belongs to. With none, it rests on the prior.
    project: str | None = None
    #: With no `files`, the names of the project's own that are quoted. By default, all.
    project_files: Sequence[str] = ()
    #: The project's when the quote was asked for. A change of files or MT, or a merge, raises it.
    pool_version: int | None = None
    #: Who will share the work equally. By default, those who gave the labels, as they shared them.
    team: Sequence[str] = ()
    #: The team's usual pace, in place of the project's.
    words_per_hour: float | None = None
    #: The engine, or scratch, that the whole job is done in. By default, the job's own MT.
    condition: str | None = None
    #: Segments with no MT are quoted as if they had one. By default, they are from scratch.
    as_post_editing: bool = False
    #: By default, those of the project's terms.
    stated_shares: StatedShares | None = None
    #: False for predictions, which take every row that has an MT as new MT.
    banded: bool = True
    #: Its `PricingTerms`, which do not act on the times, and can be changed afterwards.
    terms: Json = Field(default={})

    @classmethod
    def of(
        cls,
        files: FileRequest,
        team: Sequence[str] | None,
        project: str | None = None,
        words_per_hour: float | None = None,
        **more: Any,
    ) -> Self:
        names = list(dict.fromkeys(clean_name(name, "translator") for name in team or ()))
        if len(names) > MAX_TEAM:
            raise InputError(
                f"A quote can be for at most {MAX_TEAM} translators, not {len(names):,}."
            )
        if more.get("as_post_editing") and condition_name(more.get("condition") or "") == SCRATCH:
            raise InputError("A quote is either as post-editing or from scratch. Choose one.")
        return cls(
            **dict(files), team=names, project=project, words_per_hour=words_per_hour, **more
        )

    def model(self, project: Project | None) -> ModelChoice:
        """Return the model for a saved quote: its project's, or else the default."""
        model = (
            model_of(project)
            if project
            else ModelChoice(source_lang=self.source_lang, target_lang=self.target_lang)
        )
        if self.words_per_hour is None:
            return model
        return replace(model, words_per_hour=self.words_per_hour)
