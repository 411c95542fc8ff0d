"""A project that anyone can try: model-written text, and synthetic times for a replay."""

from dataclasses import replace
from importlib.resources import files

from gpal import formats
from gpal.service import importing, projects
from gpal.store.database import Database
from gpal.store.schema import Project

NAME = "Sample (model-written)"
LANGUAGES = ("es", "en")


def sample_file() -> formats.ParsedFile:
    data = files("gpal.service.files").joinpath("sample/sample.tsv").read_bytes()
    file = formats.read_file("sample.tsv", data)
    return replace(file, source_lang=LANGUAGES[0], target_lang=LANGUAGES[1])


def create_sample(db: Database) -> Project:
    """A new project with nothing done yet."""
    with db.read() as tx:
        name = projects.unused_name(tx, NAME)
    return importing.import_file(db, name, sample_file().without_times(), new=True).project
