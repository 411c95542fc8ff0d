"""Plays a table's times or ratings through the real claims and edits, into a simulated project."""

import time
from dataclasses import replace
from typing import Any

from pydantic import BaseModel

from gpal.errors import InputError
from gpal.formats import ParsedFile, Record
from gpal.formats.cat.segments import UniqueIds
from gpal.normal_forms import canonical
from gpal.progress import Progress, silent
from gpal.service import importing, jobs, projects
from gpal.service.editing import claims, edits
from gpal.service.editing.visits import MAX_SECONDS, Visit
from gpal.service.files.labels import labels_of
from gpal.service.importing.joining import join
from gpal.service.lab.sample import rating_sample_file, sample_file
from gpal.service.projects.seeding import draw
from gpal.service.trainer.stand_in import StandIn
from gpal.service.wording import count
from gpal.store import segments
from gpal.store.database import Database
from gpal.store.editing import claims as stored
from gpal.store.schema import Project, Segment, Training

TRANSLATOR, RATER = "Simulated translator", "Simulated rater"
#: How long to wait for another process's trainer before going on without it, in seconds.
PATIENCE = 60.0
#: Seconds between two of the sample's sentences: slow enough to watch the curves grow.
REPLAY_PAUSE = 0.3


class ReplayRequest(jobs.JobRequest, frozen=True):
    project: str  # its slug


class ReplayResult(BaseModel, frozen=True):
    played: int  # sentences


REPLAY = jobs.JobKind("replay", ReplayRequest, ReplayResult, gentle=True)


def create_simulation(
    db: Database,
    name: str,
    file: ParsedFile,
    *,
    seed: int = 0,
    source_lang: str | None = None,
    target_lang: str | None = None,
) -> Project:
    """Return a new project of the file's labelled segments, with none of their labels."""
    rows = list(_labelled_segments(file).values())
    if file.task and not rows:
        names = ", ".join(f"“{target.name}”" for target in file.task.targets)
        raise InputError(f"{file.name} has no ratings to replay. A row needs values under {names}.")
    if not rows:
        raise InputError(f"{file.name} has no times to replay. It needs a column “seconds”.")
    if endless := next((r for r in rows if any(x.seconds > MAX_SECONDS for x in r.labels)), None):
        raise InputError(f"{file.name}, {endless.place}: a time of over a year cannot be replayed.")
    pair: dict[str, Any] = {"source_lang": source_lang, "target_lang": target_lang}
    pool = replace(file, records=rows, has_ids=True).without_times()
    return importing.import_file(db, name, pool, new=True, replay_seed=seed, **pair).project


def _labelled_segments(file: ParsedFile) -> dict[str, Record]:
    """Return the segments that can be played, with their labels, each by an id of its own."""
    if not file.task:
        return _timed_segments(file)
    unique, found = UniqueIds(), []
    for segment in (segment for each in join([file]) for segment in each.segments):
        # As from a person, a rating needs a value for every target.
        whole = (x for x in segment.labels if len(x.ratings or ()) == len(file.task.targets))
        if labels := tuple(whole):
            found.append(segment._replace(id=unique(segment.id), labels=labels, origin=None))
    return {segment.id: segment for segment in found}


def _timed_segments(file: ParsedFile) -> dict[str, Record]:
    """Return a segment for each MT that was timed, with its labels, by an id of its own."""
    found: dict[tuple[str, str, str], Record] = {}
    unique = UniqueIds()
    for row, label in labels_of(file):
        if label.mt:
            key = row.id, canonical(row.source), canonical(label.mt.text)
            own = found.get(key) or row._replace(
                id=unique(row.id), mts=(label.mt._replace(engine=None),), labels=(), origin=None
            )
            found[key] = own._replace(labels=(*own.labels, label))
    return {segment.id: segment for segment in found.values()}


def play(
    db: Database,
    project: Project,
    file: ParsedFile,
    *,
    limit: int | None = None,
    pause: float = 0.0,
    progress: Progress = silent,
) -> int:
    """Play the file, and return how many sentences. Of a segment's several labels, one is drawn.

    A replay outruns any person, so it lets the trainer keep pace. If there is none, it trains
    in step itself, and then the same seed gives the same result.
    """
    times = _labelled_segments(file)
    total = len(times) if limit is None else min(limit, len(times))
    stand_in = StandIn(db, project.id)

    def catch_up(final: bool) -> None:
        deadline = time.monotonic() + PATIENCE
        while not stand_in.step(final) and not _trainer_is_ready(db, project, final):
            if time.monotonic() > deadline:
                return
            time.sleep(0.02)

    for played in range(total):
        progress(played / total, f"Played {played:,} of {count(total, 'sentence')}")
        catch_up(False)
        work = claims.hand_out(db, project, RATER if file.task else TRANSLATOR)
        if isinstance(work, str):
            return played
        with db.read() as tx:
            segment = tx.get_one(Segment, work.segment)
        choices = times[segment.key].labels
        record = choices[draw(project.seed, "replay", segment.position) % len(choices)]
        text = work.mt if record.post_edit is None else record.post_edit
        given: dict[str, Any] = {"ratings": record.ratings} if file.task else {"post_edit": text}
        visit = Visit(id="replay", seconds=record.seconds, **given)
        edits.submit(db, work.claim, visit, "synthetic" if record.synthetic else "replayed")
        time.sleep(pause)
    catch_up(True)
    return total


def _trainer_is_ready(db: Database, project: Project, final: bool) -> bool:
    with db.read() as tx:
        training = tx.get(Training, project.id)
        if training is None:
            return False
        if final:
            current = training.revision == tx.get_one(Project, project.id).revision
            return current and not training.refitting
        left = segments.count_up_to(tx, project.id, ("free",), 1, evaluation=False)
        return not (left and claims.uses_queue(project)) or bool(stored.queue(tx, project.id))


def start_sample_replay(db: Database, *, rating: bool = False) -> Project:
    """Return a new simulated project, which a `REPLAY` job fills from its task's sample."""
    name = "Model-written reviews (model-labelled)" if rating else "Sample replay (synthetic times)"
    with db.read() as tx:
        name = projects.unused_name(tx, name)
    project = create_simulation(db, name, rating_sample_file() if rating else sample_file())
    REPLAY.start(db, ReplayRequest(project=project.slug), project.id)
    return project


def run_replay(job: jobs.Running) -> ReplayResult:
    project = projects.get_project(job.db, job.request(REPLAY).project)
    file = rating_sample_file() if project.targets else sample_file()
    played = play(job.db, project, file, pause=REPLAY_PAUSE, progress=job.progress)
    return ReplayResult(played=played)
