"""Matching the translators whom a job names to the model's people."""

from collections.abc import Iterable, Mapping

from gpal.names import name_key
from gpal.store import projects
from gpal.store.database import Database
from gpal.store.schema import Project


class Spellings:
    """Gives each person one name: the labels' own or, for a newcomer, the first that was seen."""

    def __init__(self, labelled: Iterable[str], former: Mapping[str, str]) -> None:
        self._exact = {name: name for name in labelled}
        self._by_key = {name_key(old): new for old, new in former.items()}
        self._by_key |= {name_key(name): name for name in reversed(self._exact)}

    def of(self, name: str) -> str:
        if name not in self._exact:
            self._exact[name] = self._by_key.setdefault(name_key(name), name)
        return self._exact[name]


def former_names(db: Database, project: Project) -> dict[str, str]:
    """Return the present name of each person who was merged into another."""
    with db.read() as tx:
        names = {person.id: person.name for person in projects.people(tx, project.id)}
        former = projects.former_names(tx, project.id)
    return {name: names[id_] for name, id_ in former.items() if id_ in names}
