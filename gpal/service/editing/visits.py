"""One visit to a segment, as an editor reports it."""

from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, Field, model_validator

from gpal.errors import InputError
from gpal.service.projects.tasks import targets_of
from gpal.store.schema import Project
from gpal.targets import checked_ratings

MAX_POST_EDIT = 40_000
#: A tab may lie open for weeks, and the edit made in it must still be accepted.
MAX_SECONDS = 366 * 86400
#: Browsers round their clocks, so a visit's gaps may overshoot it by this many seconds.
_ROUNDING = 0.1
NO_NUL = r"^[^\x00]*$"

RequestId = Annotated[str, Field(min_length=1, max_length=200, pattern=NO_NUL)]
PostEdit = Annotated[str, Field(max_length=MAX_POST_EDIT, pattern=NO_NUL, strict=True)]
Remark = Annotated[str, Field(max_length=2000, pattern=NO_NUL)]
_Seconds = Annotated[float, Field(ge=0, le=MAX_SECONDS, allow_inf_nan=False, strict=True)]


class Gap(BaseModel):
    """One stretch without input: seconds with the tab visible, and with it hidden."""

    idle: _Seconds = 0.0
    away: _Seconds = 0.0


class VisitDraft(BaseModel):
    """A text or ratings, and the time so far. `seconds` includes the `gaps`, and no pauses."""

    post_edit: PostEdit = ""
    #: In a rating project, in place of `post_edit`: a number or a class, by the target's name.
    ratings: dict[str, Any] | None = None
    seconds: _Seconds
    gaps: list[Gap] = Field(default=[], max_length=5000)
    keystrokes: int | None = Field(default=None, ge=0, lt=2**31)
    #: What a first visit began with. By default, the claim's suggestion or else the MT.
    started_from: Literal["mt", "repeat", "memory"] | None = None
    #: Of a review: a comment for the translator.
    comment: Remark = ""

    @model_validator(mode="after")
    def _gaps_fit(self) -> Self:
        if sum(gap.idle + gap.away for gap in self.gaps) > self.seconds + _ROUNDING:
            raise ValueError("the gaps add up to more than seconds")
        return self

    def checked(self, project: Project, *, partial: bool = False) -> Self:
        """Return it as the project stores it. Refuse the other task's work, or an impossible value.

        If `partial`, some targets may have no value yet.
        """
        has_text = "post_edit" in self.model_fields_set
        if not project.targets:
            if self.ratings is not None:
                raise InputError(f"“{project.name}” is for post-editing, and takes no ratings.")
            if not has_text:
                raise InputError("post_edit: Field required.")
            return self
        if has_text and (self.post_edit or self.ratings is None):
            raise InputError(f"“{project.name}” is for rating. Send ratings, not a post_edit.")
        ratings = checked_ratings(targets_of(project), self.ratings or {}, partial=partial)
        return self.model_copy(update={"ratings": ratings, "started_from": "mt"})

    def times(self) -> dict[str, Any]:
        """Return the time as the columns of an edit or a review."""
        idle, away = sum(gap.idle for gap in self.gaps), sum(gap.away for gap in self.gaps)
        return {
            "active": max(self.seconds - idle - away, 0.0),
            "idle": idle,
            "away": away,
            "gaps": [gap.model_dump() for gap in self.gaps],
            "keystrokes": self.keystrokes,
        }


class Visit(VisitDraft, coerce_numbers_to_str=True):
    """One edit or review as sent."""

    id: RequestId
    #: The `post_edit` or `ratings`, null included, and the `version` that its person saw. By
    #: default, those that its claim showed.
    previous: PostEdit | dict[str, Any] | None = None
    version: int | None = None
    #: Of a review: whether the translator must do the segment again.
    send_back: bool = False
