"""The files that commands write. None takes the place of an input, a database or another output.

A command declares each as `Annotated[Output, output(...)]`, and `check_outputs` runs before it.
"""

import os
import shutil
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from typer import Option

from gpal.errors import InputError
from gpal.service import Database, Project, database_of
from gpal.service.files.inputs import is_input


class Output:
    """A file to write, whose name must end in one of the `extensions`, if there are any."""

    def __init__(self, typed: str, extensions: Sequence[str] = ()) -> None:
        self._typed, self._extensions = Path(typed), extensions
        self.suffix = self._typed.suffix
        #: With its links followed.
        self.path = Path(os.path.realpath(typed))

    def __str__(self) -> str:
        return str(self._typed)

    def write(self, data: bytes) -> None:
        """Write the file atomically: it is whole or as it was. It keeps its permissions."""
        with self._beside() as partial:
            with partial.open("wb") as file:
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
            with suppress(FileNotFoundError):
                shutil.copymode(self.path, partial)
            partial.replace(self.path)

    def check(self, db: str | None) -> None:
        """Raise if the file cannot be written, or belongs to a database."""
        with self._beside():
            if database := database_of(self.path, db):
                raise self._refusal(f"that would destroy the database {database}")
            with suppress(FileNotFoundError):
                self.path.stat()  # raises for a loop of links, or too long a name
                if not (self.path.is_file() and os.access(self.path, os.W_OK)):
                    raise self._refusal("it is a folder, a device or a read-only file")
        if self._extensions and self.suffix.lower() not in self._extensions:
            raise self._refusal(f"its name must end in {', '.join(self._extensions)}")

    def check_against(self, inputs: Iterable[object]) -> None:
        """Raise if it exists as one of these files, by any name, or in one of these folders."""
        places = [self.path, *self.path.parents] if os.path.exists(self.path) else []
        for name in _names(inputs):
            if any(_same(place, name) for place in places):
                raise self._refusal(f"that would overwrite the input {name}")

    def check_not_imported(self, db: Database, project: Project) -> None:
        """Raise if it is a file that the project was given, such as the client's original."""
        if is_input(db, project, self.path):
            raise self._refusal(f"that would overwrite a file imported into “{project.name}”")

    @contextmanager
    def _beside(self) -> Iterator[Path]:
        """Yield a temporary path on the same disk, and put the system's errors in plain words."""
        try:
            with TemporaryDirectory(dir=self.path.parent, prefix=".gpal-") as folder:
                yield Path(folder, "partial")
        except OSError as error:
            raise self._refusal(str(error.strerror)) from error

    def _refusal(self, cause: str) -> InputError:
        return InputError(f"Cannot write {self}: {cause}.")


def output(metavar: str, help: str, extensions: Sequence[str] = ()) -> Any:
    """Return an option whose value is an `Output`."""
    return Option(metavar=metavar, help=help, parser=lambda typed: Output(typed, extensions))


def check_outputs(outputs: Sequence[Output], inputs: Sequence[object], db: str | None) -> None:
    """Raise unless each output can be written, to a file of its own, with nothing destroyed."""
    for place, each in enumerate(outputs):
        each.check_against(inputs)
        each.check(db)
        for other in outputs[:place]:
            if each.path == other.path or _same(each.path, other.path):
                raise InputError(f"Cannot write both {other} and {each}: they are one file.")


def _names(inputs: Iterable[object]) -> Iterator[str]:
    """Yield each input's name. A text with a comma may also be two names, as a corpus is."""
    for name in map(str, filter(None, inputs)):
        yield name
        for at in (at for at, character in enumerate(name) if character == ","):
            yield from (name[:at], name[at + 1 :].lstrip())


def _same(path: Path, other: Path | str) -> bool:
    return os.path.exists(path) and os.path.exists(other) and path.samefile(other)
