"""JSON Lines: an object a line."""

import io
import json
import math
from array import array
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import Any

from gpal.errors import InputError
from gpal.formats import limits
from gpal.formats.decoding import Decoded, storable
from gpal.formats.packed import packed
from gpal.formats.tables.grid import fit, unique_headers
from gpal.formats.tables.table import Cell, Number, Places, Table, cell_text

_ADVICE = 'Each line must be one object, such as {"source": "…", "mt": "…"}.'


def read_jsonl(name: str, decoded: Decoded) -> Table:
    count = sum(1 for _ in islice(_filled_lines(decoded), limits.ROWS.most + 1))
    limits.ROWS.check(count, name)
    keys: dict[str, None] = {}
    numbers = array("I")

    def rows() -> Iterator[list[str]]:
        for number, line in _filled_lines(decoded):
            found = _object(name, number, line)
            if not found.keys() <= keys.keys():
                keys.update(dict.fromkeys(found))
                limits.COLUMNS.check(len(keys), name)
                limits.CELLS.check(len(keys) * count, name)
            numbers.append(number)
            cells = map(found.get, keys)
            yield [cell if isinstance(cell, str) else _text(cell) for cell in cells]

    parsed = packed(rows())
    if not keys:
        raise InputError(f"{name} is empty.")
    return Table(
        name,
        unique_headers(map(storable, keys)),
        packed(fit(cells, len(keys)) for cells in parsed),
        Places("line", numbers),
        [f"{decoded.encoding}, JSON Lines."],
        decoded.warnings,
    )


def write_jsonl(headers: Sequence[str], rows: Iterable[Sequence[Cell]]) -> bytes:
    out, encode = io.BytesIO(), json.JSONEncoder(ensure_ascii=False).encode
    for row in rows:
        out.write(f"{encode(dict(zip(headers, map(_writable, row), strict=True)))}\n".encode())
    return out.getvalue()


def _filled_lines(decoded: Decoded) -> Iterator[tuple[int, str]]:
    # Files joined end to end keep their byte-order marks.
    lines = (line.lstrip("\ufeff") for line in decoded.bare_lines())
    return ((number, line) for number, line in enumerate(lines, 1) if line and not line.isspace())


def _keeping_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """Return the object. A repeated key becomes "mt (2)", as a repeated header does."""
    found = dict(pairs)
    if len(found) == len(pairs):
        return found
    keys, values = zip(*pairs, strict=True)
    return dict(zip(unique_headers(keys), values, strict=True))


_DECODER = json.JSONDecoder(strict=False, object_pairs_hook=_keeping_repeats)


def _object(name: str, number: int, line: str) -> dict[str, Any]:
    # Before parsing: a whole file as one array would take gigabytes to parse.
    if not line.lstrip().startswith("{"):
        raise InputError(f"{name}, line {number}: not a JSON object. {_ADVICE}")
    try:
        found: dict[str, Any] = _DECODER.decode(line)
    except json.JSONDecodeError as error:
        problem = f"not valid JSON at character {error.colno}. {_ADVICE}"
    except (ValueError, RecursionError):
        problem = "a number is too long or the nesting too deep."
    else:
        return found
    raise InputError(f"{name}, line {number}: {problem}")


def _text(value: Any) -> str:
    if isinstance(value, float) and math.isfinite(value):
        return Number(str(value), value)
    if isinstance(value, list | dict):
        return json.dumps(value, ensure_ascii=False)
    return cell_text(value)


def _writable(cell: Cell) -> Cell:
    if isinstance(cell, float) and not math.isfinite(cell):
        return str(cell)  # JSON has no NaN or infinity
    return storable(cell) if isinstance(cell, str) else cell
