"""Projects that anyone can try: model-written text, with made-up times or ratings to replay."""

from dataclasses import replace
from importlib.resources import files

from gpal import formats
from gpal.service import importing, projects
from gpal.store.database import Database
from gpal.store.schema import Project
from gpal.targets import RatingTask, Target

NAME = "Sample (model-written)"
LANGUAGES = ("es", "en")
RATING_NAME = "Reviews to rate (model-written)"
_TASK = RatingTask(
    ("review",),
    (
        Target("satisfaction", 1.0, 5.0, low_label="very unhappy", high_label="delighted"),
        Target("topic", classes=("restaurant", "hotel", "gadget", "film", "transport")),
    ),
)
_INSTRUCTIONS = (
    "These reviews are model-written.\n\n"
    "Say how satisfied the writer is, and then what the review is about. A mixed or lukewarm "
    "review is a 3."
)


def sample_file() -> formats.ParsedFile:
    file = formats.read_file("sample.tsv", _read("sample.tsv"))
    return replace(file, source_lang=LANGUAGES[0], target_lang=LANGUAGES[1])


def rating_sample_file() -> formats.ParsedFile:
    table = formats.read_table("model-written-reviews.tsv", _read("ratings.tsv"))
    return replace(formats.parse_ratings(table, _TASK), source_lang="en")


def create_sample(db: Database) -> Project:
    """A new project with nothing done yet."""
    with db.read() as tx:
        name = projects.unused_name(tx, NAME)
    return importing.import_file(db, name, sample_file().without_times(), new=True).project


def create_rating_sample(db: Database) -> Project:
    """Return a new rating project with nothing rated yet."""
    with db.read() as tx:
        name = projects.unused_name(tx, RATING_NAME)
    file = rating_sample_file().without_times()
    return importing.import_file(db, name, file, new=True, instructions=_INSTRUCTIONS).project


def _read(name: str) -> bytes:
    return files("gpal.service.files").joinpath("sample", name).read_bytes()
