"""Two text files, in which line n of one translates line n of the other."""

from itertools import zip_longest

from gpal.errors import InputError
from gpal.formats import limits
from gpal.formats.decoding import check_size, decode, split_lines
from gpal.formats.table import Table


def aligned_table(source_name: str, source_data: bytes, mt_name: str, mt_data: bytes) -> Table:
    """A table named after the source file, with a row for each line, blank ones included."""
    files, notes, warnings = [], [], []
    for name, data in ((source_name, source_data), (mt_name, mt_data)):
        check_size(name, data)
        decoded = decode(name, data)
        if not decoded.text.strip():
            raise InputError(f"{name} is empty.")
        limits.ROWS.check(decoded.text.count("\n"), name)
        lines = split_lines(decoded.text)
        files.append(lines if lines[-1] else lines[:-1])
        limits.ROWS.check(len(files[-1]), name)
        notes.append(f"{name}: {decoded.encoding}.")
        warnings += [f"{name}: {warning}" for warning in decoded.warnings]

    sources, mts = files
    shared = min(len(sources), len(mts))
    if any(line.strip() for line in sources[shared:] + mts[shared:]):
        raise InputError(
            f"{source_name} has {len(sources):,} lines but {mt_name} has {len(mts):,}. "
            "Each line of one must match the same line of the other."
        )
    rows = [list(pair) for pair in zip_longest(sources, mts, fillvalue="")]
    while not "".join(rows[-1]).strip():
        rows.pop()
    places = [f"line {number}" for number in range(1, len(rows) + 1)]
    return Table(source_name, ["source", "mt"], rows, places, notes, warnings)
