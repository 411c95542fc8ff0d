"""Whether a job is unlike the sentences that were labelled. It holds for any model."""

from collections.abc import Sequence

import numpy as np

from gpal.learning.sampling import capped_sample
from gpal.learning.sentences import Sentences
from gpal.text.texts import Texts

_SEGMENTS = 1000
_FAMILIAR = 0.75  # of the expected share of known words
_STANDARD_ERRORS = 3
_SPREAD = 0.15  # of the share of known words between sentences of one kind


def novelty(labelled: Sentences, job: Sentences, seed: int = 0) -> list[str]:
    """A warning for each way in which the job differs by more than chance."""
    if not (with_mt := [row for row, mt in enumerate(job.mt) if mt]):
        return []
    job = job.take(with_mt)
    job = job.take(capped_sample(len(job), _SEGMENTS, seed)).without_markup().canonical()
    labelled = labelled.without_markup().canonical()
    warnings = []
    for side, known, new in (("source", labelled.source, job.source), ("MT", labelled.mt, job.mt)):
        found, expected = known_shares(known, new)
        chance = _SPREAD * np.sqrt(1 / len(set(new)) + 1 / len(set(known)))
        if found < min(_FAMILIAR * expected, expected - _STANDARD_ERRORS * chance):
            warnings.append(
                f"Only {found:.0%} of the job's {side} words occur in the timed sentences; "
                f"{expected:.0%} would in text of their kind."
            )
    longest, shortest = labelled.tokens.max(), labelled.tokens.min()
    outside = (job.tokens > 1.5 * longest) | (job.tokens < shortest / 1.5)
    if 2 * job.tokens[outside].sum() > job.tokens.sum():
        warnings.append(
            "Most of the job is in segments much longer or shorter than the timed ones."
        )
    return warnings


def known_shares(known: Sequence[str], new: Sequence[str]) -> tuple[float, float]:
    """The share of the new words that are known, and of the known ones that another sentence has.

    The second is Good and Turing's estimate of the first, for text of the same kind.
    """
    old = Texts(list(set(known)))
    counts = old.counts(old.is_word, old.types)
    is_elsewhere = counts.sign().sum(axis=0) > 1
    expected = float(counts.sum(axis=0) @ is_elsewhere / max(counts.sum(), 1))
    seen = set(old.words())
    found = [word in seen for word in Texts(new).words()]
    return sum(found) / len(found) if found else expected, expected
