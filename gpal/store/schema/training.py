"""The tables that the trainer writes."""

from sqlalchemy import (
    BigInteger,
    ForeignKey,
    Index,
)
from sqlalchemy.orm import Mapped, mapped_column, relationship

from gpal.store.schema.base import (
    Json,
    PickedBy,
    Row,
    child_of,
    now,
)
from gpal.store.schema.projects import Segment


class FeatureSet(Row):
    """Frozen feature statistics, shared by the models fitted while the pool stayed the same."""

    __tablename__ = "feature_sets"

    id: Mapped[int] = mapped_column(primary_key=True)
    project_id: Mapped[int] = child_of("projects")
    #: Its size, languages and choice of model at the time.
    pool: Mapped[str]
    statistics: Mapped[Json] = mapped_column(deferred=True)


class Model(Row):
    """One setting of the hyperparameters. The newest is in force."""

    __tablename__ = "models"

    id: Mapped[int] = mapped_column(primary_key=True)
    project_id: Mapped[int] = child_of("projects")
    feature_set_id: Mapped[int] = child_of("feature_sets")
    spec: Mapped[Json]
    #: How many training labels the fit saw, the id of the last, and a digest of them all.
    fitted_on: Mapped[int]
    last_label_id: Mapped[int]
    labels_digest: Mapped[str]
    created_at: Mapped[float] = now()


class Pick(Row):
    """A segment that the trainer chose, with all that the choice depended on."""

    __tablename__ = "picks"
    __table_args__ = (Index(None, "project_id", "queued", "id"),)

    id: Mapped[int] = mapped_column(primary_key=True)
    project_id: Mapped[int] = child_of("projects", index=False)
    segment_id: Mapped[int] = child_of("segments")
    model_id: Mapped[int] = child_of("models")
    picked_by: Mapped[PickedBy]
    strategy: Mapped[str]
    #: Of the latent function.
    variance: Mapped[float | None]
    #: Of a random pick with unequal probabilities: its chance, and the weight that its label gets.
    probability: Mapped[float | None]
    weight: Mapped[float | None]
    #: It was conditioned on the training labels up to this id, and on these segments.
    last_label_id: Mapped[int]
    pending: Mapped[list[int]] = mapped_column(deferred=True)
    queued: Mapped[bool] = mapped_column(default=True)

    segment: Mapped[Segment] = relationship()


class Training(Row):
    """What the trainer last reported about a project."""

    __tablename__ = "training"

    project_id: Mapped[int] = mapped_column(
        ForeignKey("projects.id", ondelete="CASCADE"), primary_key=True
    )
    #: The project's revision that all this reflects; -1 while some of it lags.
    revision: Mapped[int] = mapped_column(BigInteger, default=0)
    trained_on: Mapped[int] = mapped_column(default=0)
    fitted_on: Mapped[int] = mapped_column(default=0)
    refitting: Mapped[bool] = mapped_column(default=False)
    error: Mapped[str | None]
    curves: Mapped[Json | None]
    #: The time that the unfinished segments will take, and what the model knows of each person.
    remaining: Mapped[Json | None]
    #: Of a rating project: each target's curves, and its averages.
    scores: Mapped[Json | None]
    averages: Mapped[Json | None]
    team: Mapped[Json | None] = mapped_column(deferred=True)
    #: What more labels would add.
    payoff: Mapped[Json | None]
