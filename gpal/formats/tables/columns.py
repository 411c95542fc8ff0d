"""Which column holds what, judged by the headers and, where they leave doubt, by the cells."""

import re
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import replace
from functools import lru_cache

from gpal.conditions import condition_key
from gpal.formats.tables.engine_headers import engine_columns, engine_of, field_of, is_explicit
from gpal.formats.tables.headers import (
    CLEAR,
    FIELDS,
    LONGEST_HEADER,
    RANKED,
    feature_name,
    field_match,
    is_export,
    without_copy,
    words_of,
)
from gpal.formats.tables.language_names import is_tag, language_of, without_remark
from gpal.formats.tables.table import Table
from gpal.languages import agree

# Their headers are as likely in a title above the table, or as a segment's text.
_EVERYDAY = {"order", "note", "max_length", "match", "condition"}
# Croatian, Malay and Minangkabau.
_UNITS_OR_LANGUAGES = {"hr", "ms", "min"}
_QUANTITY = re.compile(r"[-+−]?[.,]?\d[\d.,:'’\s]*([a-z]{1,12}\.?[\d.,\s]*){0,3}")
_CODE = re.compile(r"\S*(\d|_|\w[.:/]\w)\S*")
#: A doubtful header is judged by the cells in this many rows.
_JUDGED = 200


def guess_columns(table: Table) -> dict[str, str]:
    """Return the header of each field. A field that two headers fit equally is left out.

    Each engine's column is a field too, such as "mt:deepl". The first is also `mt` if no other is.
    """
    found, engines = table_candidates(table), _engines(table)
    mts = found.get("mt", [])
    if mts and mts == list(engines.values()) and len(mts) == 1:
        engines = {}  # a lone "MT (raw)" is just a remark
    elif engines and set(mts) <= set(engines.values()):
        found["mt"] = list(engines.values())[:1]
    columns = {field: best[0] for field, best in found.items() if len(best) == 1}
    return columns | {field_of(name): header for name, header in engines.items()}


@lru_cache
def engine_header(engine: str) -> str:
    """Return a header that is read as the engine's column."""
    plain = f"mt_{engine}"
    return plain if _engine(plain) == engine else field_of(f" {engine}")


def _engines(table: Table) -> dict[str, str]:
    """Return the header of each engine that has a column, where the cells are translations."""
    found: dict[str, tuple[str, str]] = {}
    for header in table.headers:
        if not (name := _engine(header)):
            continue
        is_sure = is_explicit(header) or is_export(table.headers)
        if is_sure or _are_texts(_cells(table, header), or_codes=True):
            found.setdefault(condition_key(name), (name, header))
    return dict(found.values())


def _engine(header: str) -> str | None:
    """Return the engine that a header names, unless it is a field's or names a language."""
    if not (name := engine_of(header)) or is_explicit(header):
        return name
    is_field = "".join(words_of(header)) in RANKED
    return None if is_field or language_headers([name]) else name


def table_candidates(table: Table) -> dict[str, list[str]]:
    """Return the headers that fit each field best. The cells decide whether `hr` is a language."""
    table = replace(table, rows=table.rows[:_JUDGED])
    multilingual = bool(language_headers(table.headers))

    def match(header: str) -> tuple[str, int] | None:
        if not (found := field_match(header)):
            return None
        column, words = table.headers.index(header), words_of(without_copy(header))
        cells = _cells(table, header)
        if (
            found[0] == "seconds"
            and words[-1] in _UNITS_OR_LANGUAGES
            and words[:-1] in ([], ["pe"])
        ):
            if words == ["min"] and "max" in map(str.lower, table.headers):
                return None
            worded = [cell for cell in cells if len(cell) > 4 or cell[0].isdigit()]  # not "n/a"
            if not _mostly(_QUANTITY.fullmatch, worded) or (multilingual and not worded):
                return ("post_edit", CLEAR + 1) if words[:-1] else None
        if words in (["no"], ["nr"]) or (words == ["id"] and multilingual):
            # In the first column, single words are keys: "greeting".
            is_key = _CODE.fullmatch if column else lambda cell: " " not in cell
            return found if _mostly(is_key, cells) else None
        return found

    found = _best(table.headers, match)
    has_mt = "mt" in found or bool(_engines(table))
    if "source" in found and has_mt:
        return found
    free = [header for header in table.headers if not match(header) and not _engine(header)]
    found = _best(free, _match_beside_language) | found
    languages = _languages(table, [header for header in free if not _match_beside_language(header)])
    source_lang, target_lang = table.languages
    targets = _in_language(languages, target_lang) if target_lang else []
    if "source" not in found:
        others = [header for header in languages if header not in targets]
        found["source"] = _in_language(languages, source_lang) if source_lang else others[:1]
    if "mt" not in found and not has_mt:
        # Beside “source”, a column in the source's own language is no translation.
        own = [*found["source"], *(_in_language(languages, source_lang) if source_lang else ())]
        found["mt"] = [h for h in (targets if target_lang else languages) if h not in own]
    return {field: headers for field, headers in found.items() if headers}


def _languages(table: Table, headers: list[str]) -> dict[str, str]:
    """Return the tag of each of these columns that is headed by a language and holds texts."""
    tags = {
        header: tag
        for header in headers
        if (tag := _language(header)) and _are_texts(_cells(table, header))
    }
    # Two letters count if they were asked for, or if there are only such headers, and several.
    doubtful = [header for header in tags if len(header) == 2 and header.isascii()]
    if len(doubtful) == len(tags) > 1:
        return tags
    asked = list(filter(None, table.languages))
    return {h: t for h, t in tags.items() if h not in doubtful or any(agree(t, a) for a in asked)}


def _in_language(tags: dict[str, str], wanted: str) -> list[str]:
    exact = [header for header, tag in tags.items() if tag == wanted]
    return exact or [header for header, tag in tags.items() if agree(tag, wanted)]


def _language(header: str) -> str | None:
    plain = re.sub(r"(?i)^text[ _]|[ _]text$", "", without_copy(header))
    return language_of(plain) if len(header) <= LONGEST_HEADER else None


def _match_beside_language(header: str) -> tuple[str, int] | None:
    """Return the field of a header such as `Source EN`, `German MT` or `German (comments)`."""
    first, _, rest = header.replace("_", " ").partition(" ")
    for language, other in (without_remark(header), (first, rest), (rest, first)):
        found = other.lower() not in ("text", "id", "no") and field_match(other)
        is_word = language.lower() in ("is", "no", "my", "to")  # “No translation”
        if found and found[0] != "seconds" and not is_word and _language(language):
            return found
    return None


def possible_mts(table: Table, columns: Mapping[str, str]) -> list[str]:
    """Return the unread columns that hold texts, if no column is read as the MT."""
    if "mt" in columns:
        return []
    table = replace(table, rows=table.rows[:_JUDGED])
    unread = [h for h in table.headers if h not in columns.values() and not feature_name(h)]
    return [header for header in unread if (cells := _cells(table, header)) and _are_texts(cells)]


def is_like_translation(table: Table, header: str, source: str) -> bool:
    """Whether a column's cells are mostly about as long as their sources, and differ as they do."""
    at, source_at = table.headers.index(header), table.headers.index(source)
    pairs = {row[source_at]: row[at] for row in table.rows[:_JUDGED] if row[at].strip()}
    sizes = [[len(text.encode(errors="replace")) for text in pair] for pair in pairs.items()]
    is_varied = 3 * len(set(pairs.values())) > 2 * len(pairs)
    return is_varied and 2 * sum(max(two) <= 2 * min(two) + 4 for two in sizes) >= len(sizes)


def target_header(table: Table, columns: Mapping[str, str]) -> str | None:
    """Return the column that the translations belong in, or None if one has to be added.

    It is that of the post-edits, one such as “Target” beside the MT's, or else the only MT's.
    """

    def is_target(header: str) -> bool:
        if found := field_match(header):
            return found[0] == "mt" and found[1] > CLEAR + 1
        tag, wanted = _language(header), table.languages[1]
        is_wanted = tag and wanted and agree(tag, wanted)
        return bool(is_wanted) and _are_texts(_cells(table, header))

    mt = columns.get("mt") if len(engine_columns(columns)) < 2 else None
    free = (h for h in table.headers if h == mt or h not in columns.values())
    targets = sorted(filter(is_target, free), key=lambda header: header != mt)
    # A column that was chosen by hand, under a header that says nothing, is the client's target.
    if mt and not (field_match(mt) or _engine(mt) or _match_beside_language(mt)):
        targets = []
    return columns.get("post_edit") or next(iter(targets), mt)


def names_languages(cells: Iterable[str]) -> bool:
    """Whether a row's cells name two languages or more."""
    return len({_language(cell.strip()) for cell in cells if not field_match(cell)} - {None}) > 1


def _cells(table: Table, header: str) -> list[str]:
    """Return the starts of a column's first cells that are not empty."""
    column = table.headers.index(header)
    return [cell for row in table.rows[:_JUDGED] if (cell := row[column].strip()[:LONGEST_HEADER])]


def _are_texts(cells: list[str], *, or_codes: bool = False) -> bool:
    """Whether the cells are words, and not numbers, codes or a few categories. None at all are."""

    def is_text(cell: str) -> bool:
        is_code = cell.isascii() and _CODE.fullmatch(cell)
        return any(map(str.isalpha, cell)) and (or_codes or not is_code)

    is_varied = len(set(cells)) > 5 or len(cells) < 20 or _mostly(lambda c: " " in c, cells)
    return is_varied and _mostly(is_text, cells)


def telling_fields(cells: Iterable[str]) -> set[str]:
    """Return the fields that a row's cells name, of those that show it to be a header."""
    headers = list(map(str.strip, cells))
    fields = _best(headers, field_match).keys() - _EVERYDAY
    return fields | {"mt"} if "source" in fields and any(map(_engine, headers)) else fields


def language_headers(headers: Iterable[str]) -> list[str]:
    """Return the headers that are a language's tag and name no field: `en`, `pt-BR`."""
    short = [header for header in headers if is_tag(header) and not field_match(header)]
    if not short:
        return []
    from langcodes import tag_is_valid

    return list(filter(tag_is_valid, short))


def _best(
    headers: Iterable[str], match: Callable[[str], tuple[str, int] | None]
) -> dict[str, list[str]]:
    ranked: dict[str, dict[int, list[str]]] = {}
    for header in headers:
        if found := match(header):
            field, rank = found
            ranked.setdefault(field, {}).setdefault(rank, []).append(header)
    return {field: ranked[field][min(ranked[field])] for field in FIELDS if field in ranked}


def _mostly(test: Callable[[str], object], cells: Collection[str]) -> bool:
    return 2 * sum(bool(test(cell)) for cell in cells) >= len(cells)
