"""The tables, by feature."""

from gpal.store.schema.base import (
    ClaimKind,
    ClaimState,
    Flag,
    JobState,
    Json,
    Outcome,
    PickedBy,
    ReviewState,
    Role,
    Row,
    SegmentState,
    Start,
    Timing,
    Verdict,
    default_weight,
    is_id,
)
from gpal.store.schema.editing import Claim, Edit, Label, Replacement, Review, Timed
from gpal.store.schema.jobs import Job, JobPart, Piece
from gpal.store.schema.projects import (
    File,
    HiddenProject,
    Link,
    Mt,
    Person,
    Project,
    Segment,
    Setting,
)
from gpal.store.schema.quotes import Forecast, SentQuote
from gpal.store.schema.references import Dismissal, Memory, MemoryEntry, Question, Term
from gpal.store.schema.training import FeatureSet, Model, Pick, Training

#: The newest migration in `db/versions`.
SCHEMA_VERSION = "0018"

__all__ = [
    "SCHEMA_VERSION",
    "Claim",
    "ClaimKind",
    "ClaimState",
    "Dismissal",
    "Edit",
    "FeatureSet",
    "File",
    "Flag",
    "Forecast",
    "HiddenProject",
    "Job",
    "JobPart",
    "JobState",
    "Json",
    "Label",
    "Link",
    "Memory",
    "MemoryEntry",
    "Model",
    "Mt",
    "Outcome",
    "Person",
    "Pick",
    "PickedBy",
    "Piece",
    "Project",
    "Question",
    "Replacement",
    "Review",
    "ReviewState",
    "Role",
    "Row",
    "Segment",
    "SegmentState",
    "SentQuote",
    "Setting",
    "Start",
    "Term",
    "Timed",
    "Timing",
    "Training",
    "Verdict",
    "default_weight",
    "is_id",
]
