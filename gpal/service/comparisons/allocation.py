"""Giving each claim a condition: randomised blocks, stratified by person and length of source.

A block cuts [0, 1) into equal parts, shuffles them, and takes one point from each at a common
random offset. A point falls to a condition by the cumulative shares. So every claim has exactly
the shares as its chances, whatever its segment, and each block holds the shares to within one
claim. With shares such as 1:1 or 4:1 these are the permuted blocks of clinical trials. Only a
person's count of draws is needed, so new shares apply at once, with no catching up.
"""

from bisect import bisect_right
from collections.abc import Collection, Mapping
from itertools import accumulate

from gpal.conditions import SCRATCH
from gpal.service.comparisons.blinding import Blinding
from gpal.service.projects.conditions import conditions_of
from gpal.service.projects.seeding import draw
from gpal.store.database import Transaction
from gpal.store.editing import conditions as stored
from gpal.store.editing import versions
from gpal.store.schema import Person, Project, Segment

#: Sources under this many characters are one class of length. Each later class is twice as wide.
_SHORT = 32
_LARGEST_BLOCK = 20


def allocate(tx: Transaction, project: Project, person: Person, segment: Segment) -> str | None:
    """Return the condition of a new claim to post-edit, or None for the segment's own MT.

    A person keeps the condition under which they first had a source, so nobody can draw again.
    """
    possible = conditions_of(segment)
    # A repeat that opens with a suggestion measures nothing, so it takes no place in a block.
    if _opens_with_anothers_text(tx, project, person, segment):
        return None
    if before := stored.given_before(tx, person.id, segment):
        return before[0] if before[0] in possible else None
    if not (shares := _shares_among(project.conditions, possible)):
        return None
    lengths = length_class(segment.source)
    turn = stored.count_drawn(tx, person.id, lengths)
    return in_blocks(shares, turn, draw(project.seed, "condition", person.name, lengths.start))


def length_class(source: str) -> range:
    """Return the lengths, in characters, that are balanced together with this source's."""
    if len(source) < _SHORT:
        return range(_SHORT)
    bits = len(source).bit_length()
    return range(2 ** (bits - 1), 2**bits)


def in_blocks(shares: Mapping[str, float], turn: int, seed: int) -> str:
    """Return the condition of a stratum's `turn`, counted from 0."""
    names = sorted(shares)
    ends = list(accumulate(shares[name] for name in names))
    # Room for the rarest condition twice, so that one claim does not give the next away.
    size = round(min(2 * ends[-1] / min(shares.values()), _LARGEST_BLOCK))
    block, place = divmod(turn, size)
    parts = sorted(range(size), key=lambda part: draw(seed, block, part))
    point = (parts[place] + draw(seed, block) / 2**63) / size
    return names[bisect_right(ends[:-1], point * ends[-1])]


def _opens_with_anothers_text(
    tx: Transaction, project: Project, person: Person, segment: Segment
) -> bool:
    if segment.state == "done" or not versions.suggestion(tx, segment):
        return False
    blinding = Blinding.of_id(tx, project, person.id, "translator", segment)
    return not (blinding.hides_text(segment.source_hash) or stored.has_done(tx, person.id, segment))


def _shares_among(shares: Mapping[str, float], possible: Collection[str]) -> dict[str, float]:
    """Return the shares of a segment's conditions: none if it lacks all the engines compared."""
    own = {name: share for name, share in shares.items() if name in possible}
    return {} if list(own) == [SCRATCH] and len(shares) > 1 else own
