"""Word vectors, a sentence encoder and a parser, small enough to make on the spot."""

from string import ascii_lowercase, digits

import numpy as np

from gpal.service.estimating import datasets
from tests.projects import WORDS, make_record, sentence_pairs

VOCABULARY = [*WORDS, *(word[::-1] for word in WORDS)]
VECTORS = np.random.default_rng(0).normal(size=(len(VOCABULARY), 8)).round(4)


def vectors_file(folder):
    path = folder / "glove.txt"
    rows = zip(VOCABULARY, VECTORS.tolist(), strict=True)
    path.write_text("".join(f"{word} {' '.join(map(str, row))}\n" for word, row in rows))
    return str(path)


def encoder_folder(folder):
    """A sentence's vector is the mean of its words'."""
    from sentence_transformers import SentenceTransformer
    from sentence_transformers.sentence_transformer.modules import StaticEmbedding
    from tokenizers import Tokenizer, models, pre_tokenizers

    numbers = {word: number for number, word in enumerate(["?", *VOCABULARY])}
    tokeniser = Tokenizer(models.WordLevel(numbers, unk_token="?"))
    tokeniser.pre_tokenizer = pre_tokenizers.Whitespace()
    weights = np.vstack([np.full(8, 0.01), VECTORS]).astype(np.float32)
    SentenceTransformer(modules=[StaticEmbedding(tokeniser, weights)]).save(str(folder / "encoder"))
    return str(folder / "encoder")


def aligner_folder(folder, window=32):
    """A small BERT with random weights, in which a word matches itself and its reversal.

    Other words are spelled out, a letter to a piece.
    """
    import torch
    from transformers import BertConfig, BertModel, BertTokenizer

    letters = [*ascii_lowercase, *digits]
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", ".", *letters, *VOCABULARY]
    pieces += [f"##{letter}" for letter in letters]
    numbers = {piece: number for number, piece in enumerate(dict.fromkeys(pieces))}
    torch.manual_seed(0)
    model = BertModel(
        BertConfig(
            vocab_size=len(numbers),
            hidden_size=64,
            num_hidden_layers=4,
            num_attention_heads=2,
            intermediate_size=64,
            max_position_embeddings=window,
        )
    )
    table = model.embeddings.word_embeddings.weight.data.normal_(0, 0.1)
    for word in WORDS:
        table[numbers[word[::-1]]] = table[numbers[word]]
    model.save_pretrained(folder / "aligner")
    BertTokenizer(vocab=numbers, model_max_length=window).save_pretrained(folder / "aligner")
    return str(folder / "aligner")


def parser_folder(folder):
    """A real spaCy parser, taught one sentence."""
    import spacy
    from spacy.training import Example

    spacy.util.fix_random_seed(0)
    pipeline = spacy.blank("en")
    pipeline.add_pipe("tagger")
    pipeline.add_pipe("parser", config={"min_action_freq": 1})
    truth = {"tags": ["JJ", "NNS", "VBP"], "heads": [1, 2, 2], "deps": ["amod", "nsubj", "ROOT"]}
    examples = [Example.from_dict(pipeline.make_doc("Big dogs bark"), truth)]
    optimiser = pipeline.initialize(lambda: examples)
    for _ in range(25):
        pipeline.update(examples, sgd=optimiser)
    pipeline.to_disk(folder / "parser")
    return str(folder / "parser")


def tree_for(text):
    """A compositional tree in which each word depends on the one before."""
    tree, words = "", text.split()
    for head, word in reversed(list(zip(["*", *words], words, strict=False))):
        tree = f"(COMP##dep<{head}::n,{word}::n>(POS##N(LEX##{word}::n)){tree})"
    return tree


def records(count, timed=True):
    """Synthetic times: a sentence with a boat in it takes four times as long."""
    rng = np.random.default_rng(0)
    return [
        make_record(
            str(number),
            source,
            mt,
            seconds=(len(mt.split()) + 1) * (1 + 3 * ("boat" in mt)) * rng.lognormal(0, 0.2)
            if timed
            else None,
            source_tree=tree_for(source),
            mt_tree=tree_for(mt),
        )
        for number, (source, mt) in enumerate(sentence_pairs(count))
    ]


def sentences_and_rates(count):
    made = records(count)
    tokens = np.array([len(record.mt.split()) + 1 for record in made])
    return datasets.sentences_from(
        made, [r.mts[0]._replace(tokens=n) for r, n in zip(made, tokens, strict=True)]
    ), np.array([r.labels[0].seconds for r in made]) / tokens
