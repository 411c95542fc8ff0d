"""A project that anyone can try: model-written text, and synthetic times for a replay."""

from dataclasses import replace
from importlib.resources import files

from gpal import formats
from gpal.service import importing, jobs, projects, replay
from gpal.store.database import Database
from gpal.store.schema import Json, Project

NAME = "Sample (model-written)"
LANGUAGES = ("es", "en")
#: Seconds between two replayed sentences: slow enough to watch the curves grow.
REPLAY_PAUSE = 0.3


def sample_file() -> formats.ParsedFile:
    file = formats.read_file("sample.tsv", (files(__name__) / "sample.tsv").read_bytes())
    return replace(file, source_lang=LANGUAGES[0], target_lang=LANGUAGES[1])


def create_sample(db: Database) -> Project:
    """A new project with nothing done yet."""
    with db.read() as tx:
        name = projects.unused_name(tx, NAME)
    return importing.import_file(db, name, replay.without_times(sample_file()), new=True).project


def start_sample_replay(db: Database) -> Project:
    """A new simulated project, which a job of the kind `replay` fills."""
    with db.read() as tx:
        name = projects.unused_name(tx, "Sample replay (synthetic times)")
    project = replay.create_simulation(db, name, sample_file())
    jobs.start(db, "replay", {"project": project.slug}, project_id=project.id, gentle=True)
    return project


def run_replay(job: jobs.Running) -> Json:
    project = projects.get_project(job.db, job.params["project"])
    played = replay.play(job.db, project, sample_file(), pause=REPLAY_PAUSE, progress=job.progress)
    return {"played": played}
