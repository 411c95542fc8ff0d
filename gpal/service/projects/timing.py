"""Which of a visit's seconds count as work, and which times are too odd to learn from."""

from gpal.formats import MtRecord
from gpal.service.projects.bands import MT, NO_MT
from gpal.store.schema import Flag, Label, Mt, Project, Segment, Timed, Verdict
from gpal.text.tokens import count_tokens

#: Seconds to read one token: 200 a minute.
READING_RATE = 0.3
LONG_SECONDS = 300.0
LONG_RATE = 30.0

FLAG_REASONS: dict[Flag, str] = {
    "zero": "no time was recorded",
    "no-tokens": "the MT has no words",
    "too-long": "over five minutes, and over 30 s a word or punctuation mark",
}


def counted_seconds(edit: Timed, segment: Segment, project: Project, mt: Mt | None) -> float:
    """Return an edit's working time. A gap counts in full, or past the limit as reading time."""
    seconds = edit.active
    for gap in edit.gaps:
        length: float = gap["idle"] + (gap["away"] if project.count_away else 0.0)
        if gap["idle"] + gap["away"] >= project.idle_limit:
            reading = READING_RATE * (count_tokens(segment.source) + (mt.tokens if mt else 0))
            length = min(length, reading, project.idle_limit)
        seconds += length
    return seconds


def tokens_of(mt: Mt | MtRecord | None, source: str) -> int:
    """Return the tokens that divide a time: those of the MT or, with none, of the source."""
    if mt is None:
        return count_tokens(source)
    return count_tokens(mt.text) if mt.tokens is None else mt.tokens


def flag_for(seconds: float, tokens: int) -> Flag | None:
    if tokens == 0:
        return "no-tokens"
    if seconds == 0:
        return "zero"
    if seconds > LONG_SECONDS and seconds > LONG_RATE * tokens:
        return "too-long"
    return None


def time_of(label: Label, project: Project) -> tuple[float, Flag | None]:
    """Return the seconds and the flag that a label's edits give it. No rating is flagged."""
    each = (counted_seconds(edit, label.segment, project, label.mt) for edit in label.edits)
    seconds = round(sum(each), 6)
    if label.ratings:
        return seconds, None
    return seconds, flag_for(seconds, tokens_of(label.mt, label.segment.source))


def review_seconds(review: Timed, segment: Segment, project: Project) -> float:
    return round(counted_seconds(review, segment, project, segment.mt), 6)


def recount(label: Label, project: Project) -> None:
    """Derive a label's time and flag from its edits."""
    label.seconds, label.flag = time_of(label, project)
    label.revision = project.revision


def is_plausible(flag: Flag | None, verdict: Verdict | None) -> bool:
    """Return whether a time is neither flagged nor excluded. A long one may have been restored."""
    return verdict != "excluded" and (flag is None or (flag, verdict) == ("too-long", "restored"))


def is_usable(label: Label) -> bool:
    """Return whether a label may train or score the project's model.

    A rating has no flag and is in the band MT, so only a manager's verdict leaves it out.
    """
    return label.band == MT and is_plausible(label.flag, label.verdict)


def is_observation(label: Label) -> bool:
    """Return whether a label measures post-editing or translating, and not a repeat or a match."""
    return label.band in (MT, NO_MT) and is_plausible(label.flag, label.verdict)
