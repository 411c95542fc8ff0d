"""A table's `condition` column. Clients have other uses for such a header, so it only warns."""

from gpal.conditions import LONGEST_NAME, SCRATCH, condition_key, condition_name
from gpal.formats import limits
from gpal.formats.tables.rows import Rows
from gpal.formats.tables.table import Few, excerpt
from gpal.formats.tables.values import is_missing

# Beside an MT, these may name a system: studies have people post-edit a human translation.
_SCRATCH_IF_NO_MT = {"none", "human", "humantranslation", "ht", "manual"}


class ConditionReader:
    """`observe` every block of rows, and then take their `values`."""

    def __init__(self, header: str | None, mt_header: str | None) -> None:
        self._header, self._mt_header = header, mt_header
        #: By key, each name as it was first written.
        self._names: dict[str, str] = {}
        self._too_long = Few()

    @property
    def is_used(self) -> bool:
        return self._header is not None and len(self._names) <= limits.CONDITIONS.most

    def observe(self, rows: Rows) -> None:
        if not self.is_used:
            return
        for position, cell in enumerate(rows.texts(self._header)):
            if len(cell) > LONGEST_NAME:
                self._too_long.add(rows.places[position])
        for cell in dict.fromkeys(rows.texts(self._header)):
            if key := _key(cell):
                self._names.setdefault(key, condition_name(cell))

    def values(self, rows: Rows) -> list[str | None]:
        if not self.is_used:
            return [None] * len(rows.kept)
        pairs = list(
            zip(rows.texts(self._header), map(bool, rows.texts(self._mt_header)), strict=True)
        )
        names = {pair: self._name(*pair) for pair in set(pairs)}
        return [names[pair] for pair in pairs]

    def warnings(self) -> list[str]:
        if self._header is None:
            return []
        if not self.is_used:
            return [
                f"{excerpt(self._header)} has over {limits.CONDITIONS.most} different values, so "
                "it does not name engines and was not used."
            ]
        return self._too_long.warning(
            f"A condition of over {LONGEST_NAME} characters was not used: {{}}."
        )

    def _name(self, cell: str, has_mt: bool) -> str | None:
        if not has_mt and condition_key(cell) in _SCRATCH_IF_NO_MT:
            return SCRATCH
        return self._names.get(_key(cell))


def _key(cell: str) -> str:
    """Return the key of a cell's condition, or "" if it names none."""
    return "" if len(cell) > LONGEST_NAME or is_missing(cell) else condition_key(cell)
