"""Checks a choice of columns against a table, and says what the choice leaves out."""

from collections.abc import Collection, Mapping

from gpal.conditions import checked_engine, condition_key
from gpal.errors import InputError
from gpal.formats.decoding import storable
from gpal.formats.tables.columns import (
    guess_columns,
    is_like_translation,
    language_headers,
    possible_mts,
    table_candidates,
)
from gpal.formats.tables.engine_headers import PREFIX, engine_columns
from gpal.formats.tables.headers import FIELDS, feature_name, has_unknown_unit, time_unit
from gpal.formats.tables.table import Table, excerpt, first_few
from gpal.names import name_key

_MOST_NAMED = 30


def corrected_guess(table: Table, given: Mapping[str, str | None]) -> dict[str, str]:
    """Return the given columns, and the guess for the other fields. An empty header is no column.

    Raise if that leaves no MT though a column may hold one, unless `given` says there is none.
    """
    fields = set(map(name_key, given))
    # A column that is chosen as `mt` keeps its engine's name.
    taken = {header for field, header in given.items() if field != "mt"}
    free = {
        field: header
        for field, header in guess_columns(table).items()
        if name_key(field) not in fields
        and header not in (taken if field.startswith(PREFIX) else given.values())
    }
    chosen = {field: header for field, header in (free | dict(given)).items() if header}
    if first := next(iter(engine_columns(chosen).values()), None):
        return {"mt": first} | chosen
    is_open = chosen.get("source") in table.headers and "mt" not in given
    texts = possible_mts(table, chosen) if is_open else []
    if possible := [each for each in texts if is_like_translation(table, each, chosen["source"])]:
        _refuse_tie(table, "mt")
        raise InputError(
            f"{table.name} has no “mt” column, but {first_few(list(map(excerpt, possible)))} may "
            "hold the MT. Choose its column, or say that there is none."
        )
    return chosen


def checked_columns(table: Table, columns: Mapping[str, str] | None) -> Mapping[str, str]:
    """Return the columns, or the guess if there are none. Two rivals for the time stop a guess."""
    if columns is None:
        _refuse_tie(table, "seconds")
        columns = corrected_guess(table, {})
    _check_engines(table, columns)
    used: dict[str, str] = {}
    for field, header in columns.items():
        if field not in FIELDS and not field.startswith(PREFIX):
            raise InputError(
                f"“{field}” is not a field. The fields are {', '.join(FIELDS)}, and "
                f"{PREFIX}ENGINE for each engine's MT."
            )
        if header not in table.headers:
            raise InputError(f"{table.name} has no column “{header}”.")
        if field == "mt" and header in engine_columns(columns).values():
            continue  # which names its engine
        if used.setdefault(header, field) != field:
            raise InputError(f"The column “{header}” cannot be both {used[header]} and {field}.")
    if "source" not in columns:
        _refuse_tie(table, "source")
        raise InputError(
            f"{table.name} has no “source” column. Its columns are "
            f"{first_few([excerpt(each) for each in table.headers])}: choose one, "
            "or give the file a header row that names “source” and “mt”."
        )
    return columns


def _refuse_tie(table: Table, field: str) -> None:
    if len(rivals := table_candidates(table).get(field, [])) > 1:
        raise InputError(f"{table.name}: {_tie(field, rivals)}. Choose or rename one.")


def _check_engines(table: Table, columns: Mapping[str, str]) -> None:
    names = [checked_engine(f.removeprefix(PREFIX)) for f in columns if f.startswith(PREFIX)]
    if len(set(map(condition_key, names))) < len(names):
        raise InputError(f"An engine is given two columns: {first_few(names)}.")


def feature_headers(table: Table, columns: Mapping[str, str]) -> dict[str, str]:
    headers: dict[str, str] = {}
    for header in table.headers:
        name = feature_name(storable(header))
        if name and header not in columns.values() and headers.setdefault(name, header) != header:
            raise InputError(f"{table.name}: {_tie(name, [headers[name], header])}. Rename one.")
    return headers


def column_warnings(table: Table, columns: Mapping[str, str], unread: Collection[str]) -> list[str]:
    """Return warnings that name the `unread` columns, and any that may have been misread."""
    warnings, rest = [], [header for header in table.headers if header in unread]
    for field, headers in table_candidates(table).items():
        rivals = [header for header in headers if header not in columns.values()]
        if field not in columns and len(rivals) > 1 and any(each in unread for each in rivals):
            warnings.append(f"{_tie(field, rivals)}, so none was used.")
            rest = [header for header in rest if header not in rivals]
    if rest:
        names = ", ".join(map(excerpt, rest[:_MOST_NAMED]))
        more = f" and {len(rest) - _MOST_NAMED:,} more" if len(rest) > _MOST_NAMED else ""
        warnings.append(f"Columns that were not read: {names}{more}.")
    if possible_mts(table, columns):
        warnings.append(
            "No column was read as the MT, so the segments are translated from scratch."
        )
    if has_unknown_unit(time := columns.get("seconds", "")):
        unit = {0.001: "milliseconds", 1: "seconds", 60: "minutes", 3600: "hours"}[time_unit(time)]
        warnings.append(
            f"{excerpt(time)} was read as the {unit} that the whole segment took. "
            "If it holds something else, convert it first."
        )
    languages = language_headers(table.headers)
    if (
        columns.get("mt", "").lower() == "mt"
        and columns["source"] in languages
        and len(languages) > 1
    ):
        warnings.append(
            f"“{columns['mt']}” was read as the machine translation. "
            "Among these languages it may stand for Maltese: if so, check that it is the one meant."
        )
    return warnings


def _tie(field: str, headers: list[str]) -> str:
    what = "time (“seconds”)" if field == "seconds" else f"“{field}”"
    return f"{' and '.join(map(excerpt, headers))} could each be the {what} column"
