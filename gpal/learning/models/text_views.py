"""From sentences to the strings, trees and vectors that the kernels on text read."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self, cast

import numpy as np

from gpal.errors import InputError
from gpal.gp.arrays import Floats
from gpal.gp.compositions import unit
from gpal.gp.structures import Sense, Structure, WordVectors
from gpal.learning.models.catalogue import (
    DENSE_VIEWS,
    PAIR,
    SOFT_VIEWS,
    TREE_VIEWS,
    USUAL_ENCODER,
    View,
    column_of,
)
from gpal.learning.models.choice import ModelChoice
from gpal.learning.sentences import Sentences
from gpal.progress import Progress, silent
from gpal.tags import strip_tags
from gpal.text import dependencies, senses, word_vectors
from gpal.text.embeddings import embed
from gpal.trees import Tree, parse_tree

SIMILARITY = "similarity"
UNTIED_SYMBOLS = 3  # as in Beck, §5.4
_SIMILARITY_SPREAD = 0.05  # the least that is assumed
_CENTRE_WORDS = 2000


@dataclass(frozen=True)
class TextViews:
    """Turns each side's text into the views that a model reads. Fitted once, and then frozen."""

    views: list[View]
    sides: list[str]
    encoder: str
    vectors: str | None  # a file; otherwise words are embedded by the encoder too
    parsers: dict[str, str]  # for each side whose trees are not given
    tree_form: str | None
    symbols: dict[str, list[str]]  # the commonest on each side, above the parts of speech
    centre: list[float]  # of the word vectors: what all words share says nothing of two
    similarity: list[float]  # its mean and deviation, if there are two sides

    @classmethod
    def fit(
        cls,
        choice: ModelChoice,
        sample: Sentences,
        languages: Sequence[str | None],
        progress: Progress = silent,
    ) -> Self:
        sides = ["source", "mt"] if any(sample.mt) else ["source"]
        if len(sides) == 1 and any(name.startswith(PAIR) for name in choice.text_kernels):
            raise InputError(f"The model {choice.name} compares two texts, and there is only one.")
        parsers = {
            side: _parser(choice, side, language)
            for side, language in zip(sides, languages, strict=False)
            if choice.views & TREE_VIEWS and (choice.parser or side not in sample.trees)
        }
        how = choice.encoder or USUAL_ENCODER, choice.vectors, parsers, choice.tree_form
        views = cls(sorted(choice.views), sides, *how, {}, [], [])
        trees = views._trees(sample, progress)
        for side in sides:
            phrased = trees.get((side, "phrase tree"))
            if phrased and not any("COMP##" in label for tree in phrased for label in tree.labels):
                raise InputError(
                    f"The model {choice.name} needs trees with COMP nodes, and the {side}'s have "
                    "none. Give compositional trees, or name a parser to make them."
                )
        symbols = {side: _commonest(trees.get((side, "syntax"), [])) for side in sides}
        vectors = views._word_vectors(_words(trees)[:_CENTRE_WORDS], progress)
        if choice.views & SOFT_VIEWS and not vectors:
            raise InputError(f"{choice.vectors or 'The encoder'} has none of the text's words.")
        centre = np.mean(list(vectors.values()), axis=0).tolist() if vectors else []
        similarity = []
        if "embedding" in choice.views and len(sides) == 2:
            cosines = _cosines(views._embeddings(sample, progress))
            similarity = [float(cosines.mean()), max(float(cosines.std()), _SIMILARITY_SPREAD)]
        return replace(views, symbols=symbols, centre=centre, similarity=similarity)

    def check(self, sentences: Sentences, name: str) -> None:
        """Refuses sentences that come with none of the trees that the model has learnt from."""
        for side in self.sides if TREE_VIEWS.intersection(self.views) else ():
            if side not in self.parsers and side not in sentences.trees:
                raise InputError(f"The model reads the {side}'s trees, and {name} has none.")

    def columns(self, sentences: Sentences, progress: Progress = silent) -> dict[str, Any]:
        trees = self._trees(sentences, progress)
        vectors = self._word_vectors(_words(trees), progress)
        columns: dict[str, Any] = {}
        for (side, view), found in trees.items():
            if view in DENSE_VIEWS:
                columns[column_of(side, view)] = _averages(found, vectors, len(self.centre))
            else:
                made = (_structure(tree, view, vectors) for tree in found)
                columns[column_of(side, view)] = np.fromiter(made, object, len(found))
        if "embedding" in self.views:
            embeddings = self._embeddings(sentences, progress)
            columns |= embeddings
            if self.similarity:
                mean, spread = self.similarity
                columns[SIMILARITY] = ((_cosines(embeddings) - mean) / spread).clip(-4, 4)[:, None]
        return columns

    def _trees(
        self, sentences: Sentences, progress: Progress
    ) -> dict[tuple[str, View], list[Tree]]:
        """Return the trees of each side and view but embeddings. A string is a row of leaves."""
        found: dict[tuple[str, View], list[Tree]] = {}
        for side in self.sides:
            texts: Sequence[str] = getattr(sentences, side)
            for view in self.views:
                if view in TREE_VIEWS and side in self.parsers:
                    form = self.tree_form or ("grct" if view == "syntax" else "lct")
                    parsed = dependencies.parse(self.parsers[side], _plain(texts), progress)
                    found[side, view] = [
                        dependencies.tree_of(words, form, compositional=view == "phrase tree")
                        for words in parsed
                    ]
                elif view in TREE_VIEWS:
                    given = sentences.trees.get(side, [None] * len(texts))
                    found[side, view] = list(map(_given_tree, given, texts))
                elif view != "embedding":
                    split = senses.character_string if view == "letters" else senses.word_string
                    found[side, view] = list(map(split, texts))
        return found

    def _embeddings(self, sentences: Sentences, progress: Progress) -> dict[str, Floats]:
        return {
            column_of(side, "embedding"): embed(
                self.encoder, _plain(getattr(sentences, side)), progress
            ).astype(float)
            for side in self.sides
        }

    def _word_vectors(self, words: list[str], progress: Progress) -> dict[str, WordVectors]:
        if not words:
            return {}
        if self.vectors:
            found = word_vectors.look_up(self.vectors, words, progress)
        else:
            found = dict(zip(words, embed(self.encoder, words, progress), strict=True))
        if not found:
            return {}
        rows = unit(np.array(list(found.values())))
        if self.centre and len(self.centre) != rows.shape[1]:
            raise InputError(f"The vectors of {self.vectors or self.encoder} changed in width.")
        centred = unit(rows - np.array(self.centre or 0, dtype=np.float32))
        return dict(zip(found, centred, strict=True))


def _parser(choice: ModelChoice, side: str, language: str | None) -> str:
    if choice.parser:
        return choice.parser.split(",")[0 if side == "source" else -1].strip()
    if not language:
        raise InputError(
            f"The model {choice.name} needs the {side}'s trees. Give them in a column "
            f"“{side}_tree”, or name the language or a parser, so that they can be made."
        )
    return dependencies.usual_parser(language)


def _plain(texts: Sequence[str]) -> list[str]:
    return [" ".join(strip_tags(text).split()) for text in texts]


def _given_tree(bracketed: str | None, text: str) -> Tree:
    """Parse a tree. A missing one becomes a tree like no other, of which the model stays unsure."""
    tree = parse_tree(bracketed or "")
    return tree if tree.labels else Tree((f"##{text}",) * 2, (0, 1))


def _commonest(trees: Sequence[Tree]) -> list[str]:
    counts = Counter(
        label
        for tree in trees
        for node, label in enumerate(tree.labels)
        if tree.arities[node] > 1 or (tree.arities[node] and tree.arities[node - 1])
    )
    return [label for label, _ in counts.most_common(UNTIED_SYMBOLS)]


def _words(trees: Mapping[tuple[str, View], Sequence[Tree]]) -> list[str]:
    """Return the words that need a vector, the commonest first."""
    counts = Counter(
        word
        for (_, view), found in trees.items()
        if view in SOFT_VIEWS
        for tree in found
        for meaning in senses.meanings(tree, phrases=view == "phrase tree")
        for word in meaning.words
    )
    return [word for word, _ in counts.most_common()]


def _structure(tree: Tree, view: View, vectors: Mapping[str, WordVectors]) -> Structure:
    """Return the tree as a kernel's input. A word with no vector matches only itself."""
    if view not in SOFT_VIEWS:
        return Structure.of(tree.labels, tree.arities)
    labels, known = list(tree.labels), list[Sense]([()] * len(tree.labels))
    for node, (kind, words) in enumerate(senses.meanings(tree, phrases=view == "phrase tree")):
        if words and all(word in vectors for word in words):
            labels[node], known[node] = f" {kind}", cast(Sense, words)  # no label has a space
    return Structure.of(labels, tree.arities, known, vectors)


def _averages(strings: Sequence[Tree], vectors: Mapping[str, WordVectors], width: int) -> Floats:
    rows = np.zeros((len(strings), width))
    for row, string in zip(rows, strings, strict=True):
        if known := [vectors[word] for word in string.labels if word in vectors]:
            row += np.mean(known, axis=0)
    return rows


def _cosines(embeddings: Mapping[str, Floats]) -> Floats:
    cosines: Floats = np.einsum("ij,ij->i", *embeddings.values())
    return cosines
