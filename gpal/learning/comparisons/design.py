"""What a comparison adjusts for, and which labels' errors may go together.

The first columns of a design are the conditions', and each spread is in log time.
"""

import numpy as np

from gpal.gp.arrays import Floats, Ints
from gpal.learning.comparisons.regression import Block, Design, indicators
from gpal.learning.comparisons.times import ComparedTimes, crossed
from gpal.learning.sampling import capped_sample
from gpal.text.features import Vocabulary, side_features
from gpal.text.scaling import Scaling
from gpal.text.texts import Texts

_FREE = 30.0  # in effect no penalty, yet confounded columns can be solved
_DOCUMENT = 0.5
_SLOPE = 0.3  # of the log order, and of each change of slope in that or the log length
_SCORE = 1.0  # of a predicted log time
_FEATURE = 0.05  # for each standard deviation

_KNOTS = 0.2, 0.5, 0.8  # quantiles
_MAX_DOCUMENTS = 200
_LEAST_SENTENCES = 4  # of a document that has an effect of its own
_STRETCHES = 12
_VOCABULARY = 3000  # sentences


def design_of(times: ComparedTimes, features: Floats, score: Floats | None = None) -> Design:
    """Return the design. `features` and `score` have a row for each sentence."""
    sentences = times.sentence.codes
    length, order = np.log1p(times.words), _log_order(times)
    length, documents = length - length.mean(), _main_documents(times)
    blocks = [
        Block(indicators(times.condition.codes), _FREE),
        Block(indicators(times.person.codes), _FREE),
        Block(length[:, None], _FREE),
        Block(np.column_stack([_hinges(length), order, _hinges(order)]), _SLOPE),
        Block(indicators(documents), _DOCUMENT),
        Block(Scaling.fit(features).apply(features)[sentences], _FEATURE),
    ]
    if score is not None:
        blocks.append(Block((score - score.mean())[sentences, None], _SCORE))
    # A document with no effect of its own is one cluster, unless it is much of the data.
    is_cluster = (documents < 0) & (np.bincount(times.home)[times.home] * _STRETCHES < len(times))
    texts = crossed(times.home, np.where(is_cluster, 0, sentences + 1))
    return Design(blocks, sentences, texts, _stretches(times))


def source_features(times: ComparedTimes, language: str | None = None) -> Floats:
    """Return the text features of each sentence's source. An unknown language is guessed."""
    sources = times.sentence.names
    sample = Texts([sources[row] for row in capped_sample(len(sources), _VOCABULARY, seed=0)])
    return np.column_stack(side_features(Texts(sources), Vocabulary.fit(sample, language)))


def sentences_in_documents(times: ComparedTimes) -> Ints:
    """Return the number of different sentences in each document."""
    return np.bincount(times.home[times.sentence.first_rows])


def _hinges(column: Floats) -> Floats:
    """Return the columns that let a line in this one bend at each knot."""
    bent: Floats = (column[:, None] - np.quantile(column, _KNOTS)).clip(0)
    return bent


def _log_order(times: ComparedTimes) -> Floats:
    """Return the log order less its person's mean, and 0 where it is not known."""
    people, known = times.person.codes, np.isfinite(times.order)
    logs = np.log(np.where(known, times.order, 1.0))
    means = np.bincount(people, logs) / np.bincount(people, known).clip(1)
    return np.where(known, logs - means[people], 0.0)


def _main_documents(times: ComparedTimes) -> Ints:
    """Return a code for each label of the largest documents, and −1 for the others."""
    sizes = sentences_in_documents(times)
    largest = np.argsort(-sizes, kind="stable")[:_MAX_DOCUMENTS]
    largest = largest[sizes[largest] >= _LEAST_SENTENCES]
    codes = np.full(len(sizes), -1)
    codes[largest] = np.arange(len(largest))
    return codes[times.home]


def _stretches(times: ComparedTimes) -> Ints:
    """Return each label's stretch of work: all of its person's, or a part if they did much.

    A few people are too few clusters for a variance, so their work is cut in its order into about
    `_STRETCHES` parts in all. Work with no order is cut into documents, or failing that sentences.
    """
    people, size = times.person.codes, len(times)
    counts = times.person.counts
    parts = np.maximum(np.round(_STRETCHES * counts / size), 1).astype(np.intp)[people]
    ranks = np.empty(size, np.intp)
    ranks[np.lexsort((times.sentence.codes, times.order, people))] = np.arange(size)
    in_order = (ranks - (np.cumsum(counts) - counts)[people]) * parts // counts[people]
    visits = crossed(people, times.home)
    is_large = np.bincount(visits)[visits] * _STRETCHES > 2 * size
    unordered = _STRETCHES + crossed(visits, np.where(is_large, times.sentence.codes + 1, 0))
    return crossed(people, np.where(np.isfinite(times.order) | (parts == 1), in_order, unordered))
