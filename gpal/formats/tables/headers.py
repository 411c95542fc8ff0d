"""What a header says by itself: its field, its unit, or its feature."""

import re
import unicodedata
from collections.abc import Iterable

from gpal.formats.tables.engine_headers import is_explicit

# Each field's other headers: first the clear ones, then those that count only failing these.
_ALIASES = {
    "source": (
        "src, source text, source segment, source sentence, src text, source string",
        "original, original text, text, sentence",
    ),
    "mt": (
        "machine translation, machine translated, mt output, mt text, mt segment, mt sentence, "
        "raw mt, target mt, mt target, mt translation, hypothesis, hyp, pre translation, nmt",
        "target, tgt, trg, target text, target segment, target sentence, tgt text, translation, "
        "translated text",
    ),
    "id": (
        "segment id, seg id, sentence id, sent id, unit id, string id, segment number, segment no",
        "key, no, nr, number, index, idx",
    ),
    "document": ("doc, doc id, document id, document name, doc name", "file, file name"),
    "seconds": (
        "editing time, edit time, post editing time, post edit time, pe time, time spent, "
        "time taken, time to edit, tte",
        "time, duration, elapsed, elapsed time",
    ),
    "post_edit": (
        "pe, post edited, post edited text, post edit text, post edited mt, post editing, "
        "post edition, post edited translation, target pe, pe text",
        "edited, edited text, edited translation, final translation, corrected",
    ),
    "translator": (
        "post editor, editor, linguist, annotator, translator name, translator id",
        "user, user name, user id",
    ),
    # Not "work order" or "order number", which are a client's purchase order.
    "order": ("order of work, editing order, edit order, post editing order, pe order", ""),
    "mt_tokens": ("mt token count, target tokens, tgt tokens", "mt words, target words"),
    "source_tree": ("src tree, source parse", ""),
    "mt_tree": ("mt parse", "target tree, tgt tree"),
    "note": (
        "notes, comment, comments, instruction, instructions, note to translator, "
        "notes to translator, note for translator, notes for translator, translator note, "
        "translator notes, developer note, developer notes, developer comment, "
        "developer comments, dev note, dev comment, client note, client comment",
        "context, description, remark, remarks",
    ),
    "max_length": (
        "max len, maximum length, max chars, max char, max characters, maximum characters, "
        "char limit, character limit, length limit, max char length, max character length",
        "limit",
    ),
    "match": (
        "tm match, match rate, match percent, match percentage, match value, match score, "
        "match quality, tm match rate, tm score, fuzzy match, fuzzy score",
        "fuzzy",
    ),
    "condition": (
        "engine, mt engine, mt system, engine name, system name, mt provider, translation engine, "
        "machine translation engine, machine translation system",
        "system, system id",
    ),
}
FIELDS = tuple(_ALIASES)
#: The texts of a segment. A job may have no MT.
SIDES = ("source", "mt")

#: Seconds in each unit that a header or a cell may name.
TIME_UNITS = {
    **dict.fromkeys(("ms", "msec", "msecs", "millis", "millisecond", "milliseconds"), 0.001),
    **dict.fromkeys(("s", "sec", "secs", "second", "seconds"), 1.0),
    **dict.fromkeys(("min", "mins", "minute", "minutes"), 60.0),
    **dict.fromkeys(("h", "hr", "hrs", "hour", "hours"), 3600.0),
}

# A lower rank wins.
_EXACT, CLEAR, _LOOSE = 0, 2, 4
RANKED = {
    re.sub("[ _]", "", name): (field, rank)
    for field, aliases in _ALIASES.items()
    for rank, names in zip((_EXACT, CLEAR, _LOOSE), (field, *aliases), strict=True)
    for name in names.split(",")
    if name
}
LONGEST_HEADER = 80
# Columns of gpal's export that no client's table has. People delete some, so two are enough.
_EXPORT_ONLY = {"picked_by", "edit_rate", "raw_seconds", "idle_seconds", "visit_log", "mt_tokens"}
#: The export's columns that a project works out for itself, so that nothing is lost with them.
DERIVED = {
    *("edit_distance", "edit_rate", "visits", "raw_seconds", "active_seconds", "idle_seconds"),
    *("away_seconds", "keystrokes", "finished_at", "visit_log", "probability"),
}
_NOT_CHARACTERS = {"px", "pixel", "pixels", "byte", "bytes", "word", "words", "line", "lines"}


def is_export(headers: Iterable[str]) -> bool:
    """Whether these are the headers of gpal's own export."""
    return len(_EXPORT_ONLY.intersection(header.lower() for header in headers)) >= 2


def feature_name(header: str) -> str | None:
    """Return `feat_length` for "Feat Length", or None if the column is not a feature."""
    match = re.fullmatch(r"feat[\s_-]+(.+)", header, re.IGNORECASE)
    return "feat_" + re.sub(r"[\s-]+", "_", match[1].lower()) if match else None


def time_unit(header: str) -> float:
    """Return the seconds in one unit of a time column."""
    if ":" in header:  # a format, as in "Time (h:mm:ss)"
        return 1.0
    return next(
        (TIME_UNITS[word] for word in reversed(words_of(header)) if word in TIME_UNITS), 1.0
    )


def has_unknown_unit(header: str) -> bool:
    """Return whether a time column's header has a remark that is more than a unit or a format."""
    remark = re.search(r"[(\[](.*)[)\]]", without_copy(header))
    if not remark or ":" in remark[1]:
        return False
    words = [word for word in words_of(remark[1]) if word not in ("in", "total")]
    return len(words) > 1 or not TIME_UNITS.keys() >= set(words)


def words_of(header: str) -> list[str]:
    spaced = re.sub("(?<=[a-z])(?=[A-Z])", " ", unicodedata.normalize("NFKC", header))
    return re.findall(r"[^\W_]+", spaced.casefold())


def without_copy(header: str) -> str:
    """Return "mt" for "mt (2)", which is as good a candidate as the first "mt"."""
    return re.sub(r" \(\d+\)$", "", header)


def field_match(header: str) -> tuple[str, int] | None:
    """Return the field that a header names, and its rank."""
    if len(header) > LONGEST_HEADER or is_explicit(header):
        return None
    header = without_copy(header)
    words = words_of(header)
    if match := RANKED.get("".join(words)):
        return match
    if words and words[-1] in TIME_UNITS:
        stem = "".join(words[:-1]).removesuffix("in")
        if len(words) == 1:
            return ("seconds", _LOOSE) if len(words[0]) > 1 else None
        if stem == "pe" or RANKED.get(stem, ("",))[0] == "seconds":
            return "seconds", CLEAR
    if match := RANKED.get("".join(words_of(re.sub(r"[(\[].*[)\]]", "", header)))):
        if match[0] == "max_length" and _NOT_CHARACTERS.intersection(words):
            return None
        return match[0], match[1] + 1  # with a remark, as in "Source (en-GB)"
    return None
