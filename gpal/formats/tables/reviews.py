"""The texts and reviews in gpal's own export, where `post_edit` is the text to deliver."""

from collections.abc import Mapping, Sequence

from gpal.formats.records import REVIEW_STATES, ReviewRecord
from gpal.formats.tables.rows import Rows

#: The columns that are read here, from an export alone.
COLUMNS = (
    *("translator_post_edit", "edit_distance"),
    *("review", "reviewer", "review_seconds", "review_comment"),
)


def own_texts_and_reviews(
    rows: Rows, headers: Mapping[str, str], seconds: Sequence[float | None]
) -> tuple[list[str | None], list[ReviewRecord | None]]:
    """Return each row's text by its translator, and its review. `seconds` are the reviews'.

    An empty cell is no text, unless the row has an edit distance: then it was confirmed as empty.
    """
    delivered = rows.written(headers.get("post_edit"))
    distances = rows.texts(headers.get("edit_distance"))
    has_column = "post_edit" in headers
    texts = [
        text if text.strip() or (has_column and distance) else None
        for text, distance in zip(delivered, distances, strict=True)
    ]
    reviews: list[ReviewRecord | None] = [None] * len(texts)
    states = [state.lower() for state in rows.texts(headers.get("review"))]
    if not (has_column and any(states)):
        return texts, reviews
    own = rows.written(headers.get("translator_post_edit", headers["post_edit"]))
    reviewers, comments = (rows.texts(headers.get(name)) for name in ("reviewer", "review_comment"))
    for at, state in enumerate(states):
        if state in REVIEW_STATES:
            text = None if state == "returned" else delivered[at]
            reviews[at] = ReviewRecord(state, text, reviewers[at], seconds[at] or 0.0, comments[at])
            texts[at] = delivered[at] if text is None else own[at]
    return texts, reviews
