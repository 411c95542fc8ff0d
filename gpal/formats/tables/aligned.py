"""Text files in which line n of each is about the same segment, as shared tasks publish them."""

from collections.abc import Iterator
from itertools import islice, zip_longest

from gpal.errors import InputError
from gpal.formats import limits
from gpal.formats.decoding import Decoded, decode
from gpal.formats.packed import packed
from gpal.formats.tables.table import Places, Table


def aligned_table(
    source_name: str,
    source_data: bytes,
    mt_name: str,
    mt_data: bytes,
    *,
    times: tuple[str, bytes] | None = None,
    features: tuple[str, bytes] | None = None,
    milliseconds: bool = False,
    encoding: str | None = None,
) -> Table:
    """Return a table named after the source file, with a row for each line, blank ones included.

    A line of `times` holds one time, and a line of `features` numbers apart by white space.
    """
    given = [(source_name, source_data), (mt_name, mt_data), *filter(None, (times, features))]
    texts = [(name, decode(name, data, encoding)) for name, data in given]
    counts = [_count_lines(*each, of_segments=at < 2) for at, each in enumerate(texts)]
    notes = [f"{name}: {decoded.encoding}." for name, decoded in texts]
    warnings = [warning for _, decoded in texts for warning in decoded.warnings]
    lines, filled = counts[0]
    for (name, _), (own_lines, own_filled) in zip(given[1:], counts[1:], strict=True):
        if max(filled, own_filled) > min(lines, own_lines):
            raise InputError(
                f"{source_name} ends at line {lines:,} but {name} at line {own_lines:,}. "
                "Each line of one must match the same line of the other."
            )
    count = max(last for _, last in counts)
    origins = {"source": source_name, "mt": mt_name}
    if times:
        origins["milliseconds" if milliseconds else "seconds"] = times[0]
    width = 0
    if features:
        width = _count_features(*texts[-1], count)
        names = (f"feat_{column:0{len(str(width))}}" for column in range(1, width + 1))
        origins |= dict.fromkeys(names, features[0])
    rows = packed(_rows([decoded for _, decoded in texts], count, width))
    places = Places("line", range(1, count + 1))
    return Table(source_name, list(origins), rows, places, notes, warnings, origins=origins)


def _count_lines(name: str, decoded: Decoded, *, of_segments: bool) -> tuple[int, int]:
    """Return the number of lines, and that of the last one that is not blank."""
    limits.ROWS.check(decoded.count_lines(), name)
    number = last = 0
    longest = limits.SEGMENT_LENGTH.most
    for number, line in enumerate(decoded.bare_lines(), 1):
        if length := len(line.strip()):
            last = number
        if length > longest and of_segments:
            limits.SEGMENT_LENGTH.check(length, f"{name}, line {number}")
    if not last:
        raise InputError(f"{name} is empty.")
    limits.ROWS.check(number, name)
    return number, last


def _count_features(name: str, decoded: Decoded, lines: int) -> int:
    width = 0
    for number, line in enumerate(decoded.bare_lines(), 1):
        count = len(line.split(maxsplit=limits.COLUMNS.most))
        if not width:
            width = count
            limits.COLUMNS.check(width, name)
            limits.CELLS.check(width * lines, name)
        elif count and count != width:
            raise InputError(
                f"{name}, line {number}: the features number {count}, but {width} on line 1."
            )
    return width


def _rows(files: list[Decoded], count: int, features: int) -> Iterator[list[str]]:
    """Yield the rows. If there are `features`, the last file's lines are spread over columns."""
    for lines in islice(zip_longest(*(file.bare_lines() for file in files), fillvalue=""), count):
        yield [*lines[:-1], *(lines[-1].split() or [""] * features)] if features else list(lines)
