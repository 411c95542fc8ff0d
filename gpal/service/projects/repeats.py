"""Finding the repeats among a project's stored times, after an import or a merge of people."""

from itertools import groupby

from gpal.service.projects.bands import REPEATS, Encounter, repeats_among
from gpal.store import bands, segments
from gpal.store.database import Transaction
from gpal.store.schema import Label, Project


def mark_repeats(tx: Transaction, project: Project) -> None:
    """Move each time whose person had already done its source to the band of repeats."""
    if project.targets:  # a rating is a label, however often its person has seen the text
        return
    changes = []
    for _, rows in groupby(bands.times_of_twins(tx, project.id), lambda row: row.source_hash):
        same = list(rows)
        later = (same[place] for place in repeats_among(Encounter(*row[2:]) for row in same))
        changes += [row.id for row in later if row.band != REPEATS]
    moved = [{"row_id": id_, "band": REPEATS, "revision": project.revision} for id_ in changes]
    segments.update_many(tx, Label, moved)
