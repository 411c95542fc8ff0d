"""Each row's MTs, and which of them its time is for."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from gpal.conditions import SCRATCH, condition_key, condition_name
from gpal.formats.records import MtRecord
from gpal.formats.tables.engine_headers import engine_columns
from gpal.formats.tables.rows import Rows

#: Read from gpal's own export alone, whose `mt` is the text that each label was edited from.
EXPORT_COLUMNS = ("main_mt", "main_condition", "main_tokens")


class RowMts(NamedTuple):
    mts: tuple[MtRecord, ...]
    #: The one that the row's condition names, or else the first. None from scratch.
    edited: MtRecord | None


def read_mts(
    rows: Rows,
    headers: Mapping[str, str],
    conditions: Sequence[str | None],
    numbers: Mapping[str, Sequence[int | None]],
) -> Iterator[RowMts]:
    """Yield the MTs of each row. `numbers` has the columns of token counts."""
    engines = {header: name for name, header in engine_columns(headers).items()}
    columns = dict.fromkeys(filter(None, [headers.get("mt"), *engines]))
    texts = [(engines.get(header), rows.written(header)) for header in columns]
    trees = rows.texts(headers.get("mt_tree"))
    mains = rows.written(headers.get("main_mt"))
    main_engines = rows.texts(headers.get("main_condition"))
    for at, condition in enumerate(conditions):
        given = [MtRecord(column[at], engine) for engine, column in texts if column[at].strip()]
        found = _row(given, condition, numbers["mt_tokens"][at], trees[at] or None)
        if "main_mt" in headers:
            engine = condition_name(main_engines[at]) or None
            main = MtRecord(mains[at], engine, numbers["main_tokens"][at])
            if found.edited and found.edited[:2] == main[:2]:
                main = found.edited
            others = [mt for mt in given if mt.engine]
            found = RowMts((main, *others) if main.text.strip() else (), found.edited)
        yield found


def _row(
    mts: list[MtRecord], condition: str | None, tokens: int | None, tree: str | None
) -> RowMts:
    """Return a row's MTs. Its count and its tree are of the edited one, or else of the first."""
    if not mts:
        return RowMts((), None)
    first, is_edited, at = mts[0], condition != SCRATCH, 0
    if condition and is_edited:
        key = condition_key(condition)
        named = [n for n, mt in enumerate(mts) if mt.engine and condition_key(mt.engine) == key]
        if first.engine is None and not (named and mts[named[0]].text != first.text):
            engine = mts.pop(named[0]).engine if named else condition
            mts[0] = MtRecord(first.text, engine)
        elif named:
            at = named[0]
        else:
            is_edited = False
    if tokens is not None or tree:
        mts[at] = mts[at]._replace(tokens=tokens, tree=tree)
    return RowMts(tuple(mts), mts[at] if is_edited else None)
