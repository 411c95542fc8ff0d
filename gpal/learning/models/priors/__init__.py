"""What is known of post-editing times before a project has labels. See docs/research/model.md.

A prior holds numbers and translators' names, and no text. Importing this loads no numerics.
"""

import json
from collections.abc import Iterable
from dataclasses import asdict, field, replace
from functools import cache
from hashlib import blake2b
from importlib.resources import files
from typing import Annotated, Literal

from pydantic import Field, TypeAdapter, ValidationError
from pydantic.dataclasses import dataclass

from gpal.errors import InputError
from gpal.normal_forms import canonical

_Real = Annotated[float, Field(allow_inf_nan=False)]
_LogRate = Annotated[float, Field(ge=-15, le=15)]
_LEAST_LETTERS = 25  # of a sentence that two pools would not share by chance
_LEAST_SHARED = 3


@dataclass(frozen=True)
class Slope:
    """What one standard deviation of a feature adds to the log rate."""

    weight: _LogRate
    #: The feature's usual mean and standard deviation in a pool. A small pool leans on them.
    centre: _Real
    spread: Annotated[_Real, Field(ge=0)]


@dataclass(frozen=True)
class Prior:
    #: What it was learned from, in words: "5 public studies".
    name: str
    labels: int
    #: The log of the seconds that a word takes, and its standard deviation for a new project.
    level: _LogRate
    spread: Annotated[float, Field(gt=0, le=5)]
    slopes: dict[str, Slope] = field(hash=False)
    #: By name, what a translator adds to the log rate.
    paces: dict[str, _LogRate] = field(default_factory=dict, hash=False)
    #: The `fingerprints` of a sample of its sources.
    seen: tuple[int, ...] = ()
    #: The slugs of the projects that it was learned from. A file does not name them.
    projects: tuple[str, ...] = ()
    synthetic: bool = False
    version: Literal[1] = 1

    def has_seen(self, sources: Iterable[str]) -> bool:
        """Whether it was learned from some of these sentences, so that their scores flatter it."""
        return len(fingerprints(sources).intersection(self.seen)) >= _LEAST_SHARED

    def to_file(self) -> bytes:
        fields = asdict(replace(self, projects=()))
        lines = (f" {json.dumps(key)}: {json.dumps(value)}" for key, value in fields.items())
        return ("{\n" + ",\n".join(lines) + "\n}\n").encode()


def read_prior(name: str, data: bytes) -> Prior:
    """Return the prior in a file, which is then called by the file's name."""
    try:
        return replace(TypeAdapter(Prior).validate_json(data), name=name, projects=())
    except ValidationError as error:
        first = error.errors()[0]
        place = ".".join(map(str, first["loc"])) or "the file"
        raise InputError(
            f"{name} is not a prior as `gpal prior` writes them ({place}: {first['msg']})."
        ) from error


@cache
def built_in(name: str) -> Prior:
    return TypeAdapter(Prior).validate_json((files(__name__) / f"{name}.json").read_bytes())


def fingerprints(sources: Iterable[str]) -> set[int]:
    """Return a 32-bit hash of the letters of each long source: tokenising changes none."""
    letters = ("".join(filter(str.isalpha, canonical(source).casefold())) for source in sources)
    return {
        int.from_bytes(blake2b(each.encode(), digest_size=4).digest())
        for each in letters
        if len(each) >= _LEAST_LETTERS
    }
