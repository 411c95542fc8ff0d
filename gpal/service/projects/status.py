"""How a project stands, as the manager sees it."""

import math
import time
from collections import Counter
from dataclasses import dataclass
from statistics import fmean
from typing import Any

from gpal.learning.models.catalogue import FIRST_FIT, MAX_TRAINING_LABELS
from gpal.service.projects.averages import PoolAverages
from gpal.service.projects.curves import Curves, RatingScores
from gpal.service.projects.payoff import Payoff
from gpal.service.projects.progress import DeliveryProgress, delivery_progress
from gpal.service.projects.target_status import TargetStatus
from gpal.service.projects.tasks import targets_of, task_words
from gpal.service.time_estimate import TimeEstimate
from gpal.store import job, labels, models, projects
from gpal.store.database import Database, Transaction
from gpal.store.editing import claims
from gpal.store.schema import PickedBy, Project, Training

#: Below this many evaluation labels, the scores are mostly noise.
ENOUGH_EVALUATION = 20
#: A trainer that has been silent for this many seconds is down.
TRAINER_SILENCE = 8.0
#: How long the trainer's last warning is shown.
WARNING_SECONDS = 24 * 3600.0
_NEXT_PICKS = 10


@dataclass(frozen=True)
class TranslatorStatus:
    name: str
    labels: int
    seconds: float
    last_edit_at: float | None
    #: Open claims. Someone who holds any has the editor open, or had it minutes ago.
    holding: int


@dataclass(frozen=True)
class NextPick:
    key: str
    source: str
    picked_by: PickedBy
    #: The standard deviation of the latent function; None for a random pick.
    uncertainty: float | None


@dataclass(frozen=True)
class ProjectStatus:
    #: The job's segments, and those of them that are finished.
    segments: int
    labelled: int
    delivery: DeliveryProgress
    #: All the project's times, with those of past work and of rows that have left their file.
    times: int
    #: The segments that are reserved for post-editing, and the time that it has taken so far.
    held: int
    seconds: float
    flagged: int
    excluded: int
    #: Some of the times were made up.
    synthetic: bool
    translators: list[TranslatorStatus]
    next_picks: list[NextPick]
    trained_on: int
    trainer_running: bool
    #: Why the last fit or update failed.
    error: str | None
    #: What the trainer has lately recovered from, such as a model that it could not read.
    warning: str | None
    #: The model's state, in plain words.
    summary: str
    #: How far the trainer is with slow features, such as an encoder's, while it computes them.
    progress: str | None
    curves: Curves | None
    #: The time that the unfinished segments will take.
    remaining: TimeEstimate | None
    #: What more labels would add, while there are some to be had.
    payoff: Payoff | None
    #: Of a rating project, which has no `curves` and no `remaining` of its own.
    targets: list[TargetStatus]
    rating_scores: RatingScores
    #: How many conditions and documents it has.
    group_counts: dict[str, int]

    def score(self, metric: str, of: str = "model") -> float | None:
        """Return the last score of the `model` or the `baseline`: of scales, their mean."""
        curves = [self.curves, *(target.curves for target in self.targets)]
        known = [score for each in curves if each and (score := each.last(metric, of)) is not None]
        return fmean(known) if known else None

    def targets_json(self) -> dict[str, Any]:
        return {each.target.name: each.to_json() for each in self.targets}


def project_status(db: Database, project: Project) -> ProjectStatus:
    with db.read() as tx:
        counts = job.counts(tx, project.id)
        training = tx.get(Training, project.id) or Training(trained_on=0, fitted_on=0)
        flagged, excluded = labels.left_out(tx, project.id)
        totals = labels.totals(tx, project.id)
        running = trainer_running(tx)
        progress = _progress(tx, project.id) if running and training.refitting else None
        holding = Counter(claims.holders(tx, project.id, time.time(), review=False))
        translators = []
        for person in projects.translators(tx, project.id):
            done, seconds, last = totals.get(person.id, (0, 0.0, None))
            translators.append(
                TranslatorStatus(person.name, done, seconds, last, holding[person.id])
            )
        scores = RatingScores(**training.scores or {})
        averages = PoolAverages(**training.averages or {})
        return ProjectStatus(
            segments=counts.segments,
            labelled=counts.finished,
            delivery=delivery_progress(tx, project.id, counts),
            times=sum(count for count, *_ in totals.values()),
            held=holding.total(),
            seconds=sum(seconds for _, seconds, _ in totals.values()),
            flagged=flagged,
            excluded=excluded,
            synthetic="synthetic" in labels.timings(tx, project.id),
            translators=translators,
            next_picks=[
                NextPick(
                    pick.segment.key,
                    pick.segment.source,
                    pick.picked_by,
                    None if pick.variance is None else math.sqrt(pick.variance),
                )
                for pick in claims.queue(tx, project.id, _NEXT_PICKS)
            ],
            trained_on=training.trained_on,
            trainer_running=running,
            error=training.error,
            warning=models.warning(tx, project.id, time.time() - WARNING_SECONDS),
            summary=_summary(project, training, running, preparing=progress is not None),
            progress=progress,
            curves=Curves(**training.curves) if training.curves else None,
            remaining=TimeEstimate(**training.remaining) if training.remaining else None,
            payoff=Payoff(**training.payoff) if training.payoff else None,
            targets=[
                TargetStatus(each, scores.curves.get(each.name), averages.targets.get(each.name))
                for each in targets_of(project)
            ],
            rating_scores=scores,
            group_counts=averages.group_counts,
        )


def needs_training(db: Database, project: Project) -> bool:
    """Return whether the project's scores may be out of date, with no trainer there to see to it.

    A project with no labels has no scores, unless they are left from labels that it once had.
    """
    with db.read() as tx:
        if project.id not in models.projects_behind(tx):
            return False
        training = tx.get(Training, project.id)
        reported = training and any(
            (training.trained_on, training.curves, training.averages, training.error)
        )
        if not (reported or labels.totals(tx, project.id)):
            return False
    with db.exclusive("trainer") as is_ours:
        return is_ours()


def trainer_running(tx: Transaction) -> bool:
    alive_at: float = projects.setting(tx, "trainer").get("alive_at", 0.0)
    return abs(time.time() - alive_at) < TRAINER_SILENCE


def save_progress(db: Database, project_id: int, doing: str | None) -> None:
    """Store `ProjectStatus.progress`. None clears it."""
    with db.read() as tx:
        if _progress(tx, project_id) == doing:
            return
    with db.write() as tx:
        projects.set_setting(tx, f"progress {project_id}", {"doing": doing})


def _progress(tx: Transaction, project_id: int) -> str | None:
    return projects.setting(tx, f"progress {project_id}").get("doing")


def _summary(project: Project, training: Training, running: bool, *, preparing: bool) -> str:
    words = task_words(project)
    people, texts, values = f"{words.person.capitalize()}s", f"{words.text}s", f"{words.label}s"
    if not running:
        return (
            f"The trainer is not running, so the model learns nothing new. {people} can carry on: "
            f"they get random {texts} once its picks run out, and it catches up later."
        )
    if preparing:
        picks = "come from the model as it was" if training.fitted_on else "are drawn at random"
        return f"The model is reading the {texts}. Meanwhile, they {picks}."
    if not training.fitted_on:
        return (
            f"The model has {training.trained_on} of the {FIRST_FIT} {values} that it needs to "
            f"start. The first {texts} are drawn at random."
        )
    full = ", the most that it can hold" if training.trained_on >= MAX_TRAINING_LABELS else ""
    summary = (
        f"The model has learned from {training.trained_on:,} {values}{full}. "
        f"Its settings were last tuned on {training.fitted_on:,} of them"
    )
    return summary + (", and are being tuned again now." if training.refitting else ".")
