"""How a segment's MTs combine with those that a file gives it."""

from collections.abc import Mapping, Sequence
from typing import Any

from gpal.formats import MtRecord, Record
from gpal.normal_forms import canonical
from gpal.service.projects.timing import tokens_of
from gpal.store import segments
from gpal.store.database import Transaction
from gpal.store.files import imports
from gpal.store.schema import Json, Mt, Segment
from gpal.tags import PLACEHOLDER


def same_text(one: MtRecord, other: MtRecord) -> bool:
    return one.text == other.text or canonical(one.text) == canonical(other.text)


def merged(
    own: Sequence[MtRecord],
    given: Sequence[MtRecord],
    *,
    replaces: bool = False,
    names: bool = True,
) -> tuple[MtRecord, ...]:
    """Return a segment's MTs, one for each engine, once it has been given these.

    An MT that names no engine is that of an engine with the same text, if there is one. With
    `names`, it takes that engine's name. With `replaces`, a given MT takes the place of its
    engine's or, if it names none, of the first.
    """
    mts = list(own)
    for mt in given:
        alike = [at for at, each in enumerate(mts) if same_text(each, mt)]
        places = [at for at, each in enumerate(mts) if each.engine == mt.engine]
        unnamed = [at for at in alike if mts[at].engine is None]
        if mt.engine is None and not places:
            if not alike:
                mts[: int(replaces)] = [mt]
        elif not places and unnamed and names:
            mts[unnamed[0]] = mts[unnamed[0]]._replace(engine=mt.engine)
        elif not places:
            mts.append(mt)
        elif replaces:
            mts[places[0]] = mt
    return tuple(mts)


def fits(mt: MtRecord, record: Record, tags: Mapping[str, str]) -> bool:
    """Whether a record's MT can go to a segment with these tags: each stands for the same code."""
    used = PLACEHOLDER.findall(mt.text) if tags or record.tags else ()
    return all(tag in tags and record.tags.get(tag, tags[tag]) == tags[tag] for tag in used)


def current(stored: Sequence[Any]) -> list[MtRecord]:
    """Return a segment's stored MTs, without those that were replaced."""
    return [MtRecord._make(row[:4]) for row in stored if row.rank is not None]


class MtChanges:
    """Changes to stored segments' MTs. One that someone was given is kept, as a replaced one."""

    def __init__(self) -> None:
        #: The engine of each MT that a segment gains.
        self.gained: list[str | None] = []
        #: The ids of the segments whose MTs change.
        self.changed: list[int] = []
        self._sizes: list[Json] = []
        self._kept: list[Json] = []
        self._new: list[Json] = []

    def give(self, segment: Any, stored: Sequence[Any], mts: Sequence[MtRecord]) -> None:
        """Make these the MTs of a segment that has the `stored` ones."""
        before, after = [r[:2] for r in stored if r.rank is not None], [mt[:2] for mt in mts]
        if before == after:
            return
        self.gained += [mt.engine for mt in mts if mt[:2] not in before]
        rows, sizes = {row[:2]: row for row in stored}, []
        for rank, mt in enumerate(mts):
            unnamed = mt.text, None
            row = rows.pop(mt[:2], None) or (unnamed not in after and rows.pop(unnamed, None))
            sizes.append(row.tokens if row else tokens_of(mt, segment.source))
            if row:
                self._kept.append({"row_id": row.id, "rank": rank, "engine": mt.engine})
            else:
                place = {"segment_id": segment.id, "rank": rank, "tokens": sizes[-1]}
                self._new.append(mt._asdict() | place)
        self.changed.append(segment.id)
        if (tokens := sizes[0] if sizes else tokens_of(None, segment.source)) != segment.tokens:
            self._sizes.append({"row_id": segment.id, "tokens": tokens})

    def store(self, tx: Transaction) -> None:
        if self.changed:
            imports.unrank_mts(tx, self.changed, [row["row_id"] for row in self._kept])
            segments.update_many(tx, Mt, self._kept)
            segments.insert_many(tx, Mt, self._new)
            segments.update_many(tx, Segment, self._sizes)
