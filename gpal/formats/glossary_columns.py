"""Which columns of a glossary's table hold its terms, and which say something about them."""

import re
from collections.abc import Sequence

from gpal.errors import InputError
from gpal.formats.tables.language_names import language_of, without_remark
from gpal.formats.tables.table import first_few
from gpal.formats.terms import KEEPING, TRANSLATABLE
from gpal.languages import agree, primary
from gpal.normal_forms import folded

_HEADERS = {
    "source": "source, src, term, source term, source text, source language, original",
    "target": "target, tgt, translation, target term, target text, target language",
    "preferred": "preferred, preferred term, approved term, approved translation",
    "forbidden": "forbidden, is forbidden, forbidden term, forbidden terms, "
    "forbidden translation, forbidden translations, do not use, avoid, banned, deprecated",
    "status": "status, term status, usage status",
    "usage": "usage",
    "note": "note, notes, comment, comments, definition, description, context, remark, remarks",
    "concept": "cid, concept id",
}
_FIELDS = {name: field for field, names in _HEADERS.items() for name in names.split(", ")}
_NUMBERING = {"id", "no", "nr"}

#: The positions of each field's columns.
Columns = dict[str, list[int]]


def find_columns(
    name: str, headers: Sequence[str], source_lang: str | None, target_lang: str | None
) -> list[Columns] | None:
    """Return the fields of each column of translations, or None if these are no such headers."""
    columns: Columns = {}
    languages: dict[str, list[int]] = {}
    for at, header in enumerate(headers):
        plain = folded(re.sub(r" \(\d+\)$", "", header.strip()[:80]))  # a copy holds synonyms
        stem, remark = without_remark(plain)
        field = _FIELDS.get(re.sub(r"[\s_-]+", " ", stem))
        if stem == "term" and (language := language_of(remark)):
            languages.setdefault(language, []).append(at)
        elif field:
            columns.setdefault(field, []).append(at)
        elif KEEPING.fullmatch(stem) or TRANSLATABLE.fullmatch(stem.replace("_", " ")):
            columns.setdefault("kept" if KEEPING.fullmatch(stem) else "translated", []).append(at)
        elif language := language_of(re.sub(r"^term | term\b", "", plain)):
            languages.setdefault(language, []).append(at)
    if usage := columns.pop("usage", None):  # beside a status, it is an example
        columns.setdefault("note" if "status" in columns else "status", []).extend(usage)
    asked = {primary(each or "") for each in (source_lang, target_lang)}
    named = len(languages.keys() - (_NUMBERING - asked)) + ("source" in columns)
    if "preferred" in columns and "target" not in columns and named < 2:
        columns["target"] = columns.pop("preferred")
    sides = {"source": source_lang, "target": target_lang}
    sides = {side: language for side, language in sides.items() if side not in columns}
    if len(languages) > len(sides):  # then these are numbers, unless they were asked for
        languages = {code: ats for code, ats in languages.items() if code not in _NUMBERING - asked}
    if len(languages) < len(sides):
        return None
    starts = sorted(at for ats in languages.values() for at in ats)
    columns |= _choose(name, languages, sides)
    return [_about(target, columns, starts) for target in columns["target"]]


def _choose(name: str, languages: dict[str, list[int]], sides: dict[str, str | None]) -> Columns:
    """Return each side's columns, given the language that it wants."""
    chosen: Columns = {}
    listed = first_few(list(languages))
    # A side that names its language chooses first. Another takes what is left, in order.
    for side, wanted in sorted(sides.items(), key=lambda each: each[1] is None):
        fitting = [wanted] if wanted in languages else [c for c in languages if agree(c, wanted)]
        if not fitting:
            raise InputError(f"{name} has no column in “{wanted}”. Its languages are {listed}.")
        if len(fitting) > (1 if wanted else len(sides) - len(chosen)):
            raise InputError(
                f"{name} holds these languages: {listed}. "
                "Set the project's languages, or head two columns “source” and “target”."
            )
        chosen[side] = languages.pop(fitting[0] or "")
    return chosen


def _about(target: int, columns: Columns, languages: list[int]) -> Columns:
    """Return the columns that apply to one column of translations.

    A field that stands between the `languages`' columns, as in Phrase's files, belongs each time to
    the one on its left. A field that stands only before or after them belongs to the row.
    """
    own = columns | {"target": [target]}
    for field in ("forbidden", "status", "preferred", "note"):
        ats = columns.get(field, [])
        if target in languages and any(languages[0] < at < languages[-1] for at in ats):
            owners = {target, *columns["source"]} if field == "note" else {target}
            left = {
                at: max((each for each in languages if each < at), default=target) for at in ats
            }
            own[field] = [at for at in ats if left[at] in owners]
    return own
