"""Which of an import's segments join the evaluation sample."""

from heapq import nsmallest

from gpal.normal_forms import canonical
from gpal.service.projects.seeding import draw
from gpal.store import segments
from gpal.store.database import Transaction
from gpal.store.files import imports

EVALUATION_SHARE = 0.1
MAX_EVALUATION = 300


def additions(tx: Transaction, project_id: int, seed: int, after: int) -> list[int]:
    """Return the segments, of those after this id, that top the evaluation sample up.

    The repeats of a source are all on one side, and no source changes sides.
    """
    size, reserved = segments.sample_sizes(tx, project_id)
    sources = imports.evaluation_sources(tx, project_id)
    room = min(int(EVALUATION_SHARE * size), MAX_EVALUATION) - reserved
    room -= len(imports.with_sources(tx, project_id, sources, after))
    new = imports.new_sources(tx, project_id, after) if room > 0 else ()
    drawn = (
        (draw(seed, "evaluation", canonical(text)), source, repeats)
        for source, text, repeats in new
        if repeats <= room
    )
    for _, source, repeats in nsmallest(10 * MAX_EVALUATION, drawn):
        if repeats <= room:
            sources.add(source)
            room -= repeats
    return imports.with_sources(tx, project_id, sources, after)
