"""Which of a project's segments hold a phrase. Neither database folds case in every script."""

from typing import Literal, get_args

from gpal.service.indexing import ProjectIndex
from gpal.store.database import Transaction
from gpal.store.editing import document as stored
from gpal.text.searching import searchable

Field = Literal["source", "mt", "post_edit"]

_BYTES_A_SEGMENT = 200


class SearchIndex(ProjectIndex):
    """One project's texts, as a search compares them."""

    def __init__(self) -> None:
        #: By id, in reading order: each segment's position, and its fields, one to a line.
        self.positions: dict[int, int] = {}
        self._texts: dict[int, bytes] = {}
        #: The segments that have a text to deliver.
        self.finished: set[int] = set()

    def __sizeof__(self) -> int:
        return sum(map(len, self._texts.values())) + _BYTES_A_SEGMENT * len(self._texts)

    def search(self, query: str, field: Field | None = None) -> list[int]:
        """Return the segments that hold a `searchable` query, in reading order."""
        wanted, texts = query.encode(), self._texts
        found = [id_ for id_, text in texts.items() if wanted in text]
        if field is None:
            return found
        line = get_args(Field).index(field)
        return [id_ for id_ in found if wanted in texts[id_].split(b"\n", 2)[line]]

    def _read(self, tx: Transaction, project_id: int, changed: set[int] | None) -> None:
        if changed is None:
            self.positions, self._texts, self.finished = {}, {}, set()
        ids = changed and changed & self._texts.keys()
        for id_, position, source, target, latest, mt in stored.texts(tx, project_id, ids):
            versions = dict.fromkeys((target or "", latest or ""))
            self._texts[id_] = "\n".join(map(searchable, (source, mt, *versions))).encode()
            self.positions[id_] = position
            if target is not None:
                self.finished.add(id_)
