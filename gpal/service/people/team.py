"""Each person's work, and what the model has learned about them. Nothing is fitted here."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

from gpal.learning.evaluation.team import Speed, TeamSpeeds
from gpal.service.projects import timing
from gpal.store import labels, projects
from gpal.store.database import Database
from gpal.store.schema import Label, Project, Training
from gpal.text.tokens import count_words, edit_rate

#: With fewer times a person, or fewer segments done by several, similarities are mostly prior.
ENOUGH_LABELS = 50
ENOUGH_OVERLAP = 20


@dataclass(frozen=True)
class Member:
    name: str
    labels: int
    #: This and the two throughputs count only usable times: of post-editing, and not left out.
    hours: float
    segments_per_hour: float | None
    #: Source words, as a quote counts them.
    words_per_hour: float | None
    #: The mean over their post-edits of the export's `edit_rate`.
    edit_rate: float | None
    #: None until the model has learned from them and from someone else.
    speed: Speed | None


@dataclass(frozen=True)
class Similarity:
    """How far people find the same sentences slow, whatever their speed and their noise."""

    names: list[str]
    correlations: list[list[float]]
    #: Why they mean little so far, if they do.
    note: str | None


@dataclass(frozen=True)
class TeamReport:
    members: list[Member]
    similarity: Similarity | None
    #: Segments with usable times from several people.
    overlap: int
    #: Some of the times were made up.
    synthetic: bool


def team_report(db: Database, project: Project) -> TeamReport:
    with db.read() as tx:
        names = [person.name for person in projects.translators(tx, project.id)]
        found = labels.changed_since(tx, project.id, -1)
        training = tx.get(Training, project.id)
        learned = TeamSpeeds(**training.team) if training and training.team else None
    work: dict[str, list[Label]] = defaultdict(list)
    for label in found:
        if label.person:
            work[label.person.name].append(label)
    usable = [label for label in found if label.person and timing.is_usable(label)]
    overlap = sum(count > 1 for count in Counter(label.segment_id for label in usable).values())
    speeds = dict(zip(learned.names, learned.speeds, strict=True)) if learned else {}
    return TeamReport(
        [_member(name, work[name], speeds.get(name)) for name in names],
        _similarity(learned, overlap) if learned else None,
        overlap,
        any(label.timing == "synthetic" for label in found),
    )


def _member(name: str, work: Sequence[Label], speed: Speed | None) -> Member:
    usable = list(filter(timing.is_usable, work))
    hours = sum(label.seconds for label in usable) / 3600
    rates = [edit_rate(x.mt.text, x.post_edit) for x in work if x.mt and x.post_edit is not None]
    return Member(
        name,
        len(work),
        hours,
        len(usable) / hours if hours else None,
        sum(count_words(x.segment.source) for x in usable) / hours if hours else None,
        fmean(rates) if rates else None,
        speed,
    )


def _similarity(learned: TeamSpeeds, overlap: int) -> Similarity:
    reasons = []
    if few := sum(count < ENOUGH_LABELS for count in learned.labels):
        reasons.append(
            f"the model has fewer than {ENOUGH_LABELS} times for {few} of the "
            f"{len(learned.names)} people"
        )
    if overlap < ENOUGH_OVERLAP:
        reasons.append(f"fewer than {ENOUGH_OVERLAP} segments were done by more than one person")
    note = f"These figures mean little so far: {', and '.join(reasons)}." if reasons else None
    return Similarity(learned.names, learned.correlations, note)
