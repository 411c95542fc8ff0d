import subprocess
import sys

import numpy as np
import pytest
from numpy.testing import assert_allclose

from gpal.errors import InputError
from gpal.text import alignment
from gpal.text.alignment import ALIGNMENT_TITLES, alignment_features, matching, unmatched_words
from gpal.text.alignment.features import compare
from gpal.text.alignment.matching import EncodedWords, Pieces
from gpal.text.tokens import token_spans
from tests import texts
from tests.projects import WORDS, sentence_pairs


@pytest.fixture(scope="module")
def aligner(tmp_path_factory):
    return texts.aligner_folder(tmp_path_factory.mktemp("alignment"))


def by_initial(text):
    """Pieces whose vectors are equal where their first letters are, and otherwise orthogonal."""
    spans = token_spans(text)
    return Pieces(np.array(spans), np.eye(128, dtype="f")[[ord(text[at]) for at, _ in spans]])


def features_of(source, mt):
    found = compare(source, mt, by_initial(source), by_initial(mt))
    return dict(zip(ALIGNMENT_TITLES, found.features, strict=True))


def test_features_are_those_worked_by_hand():
    found = features_of("apple by cloud door", "ananas cumulus bei")
    expected = {
        "source_match": 12 / 16,
        "source_worst_match": 0,
        "source_weak_match": 0.3,
        "source_long_mismatch": 1 / 4,
        "source_short_match": 1,
        "source_paired": 3 / 4,
        "mt_match": 1,
        "mt_paired": 1,
        "mt_flow": 0,
        "sentence_match": 3 / np.sqrt(12),
        "translated_match": 3 / 4,
        "focus_change": 1 / np.sqrt(3) - 1 / 2,
        "reordering": 2 * np.log(2) / 3,
        "jumps": (np.log(2) + np.log(3)) / 2,
    }
    assert {name: found[name] for name in expected} == pytest.approx(expected)


def test_matching_in_blocks_changes_nothing(monkeypatch):
    pair = "a b c d e f g", "g f a b x d"
    whole = features_of(*pair)
    monkeypatch.setattr(matching, "_BLOCK", 3)
    assert features_of(*pair) == whole


def test_pieces_of_one_word_are_joined_and_so_are_characters_of_one_piece():
    pieces = Pieces(np.array([[0, 2], [2, 5], [6, 9], [9, 10]]), np.eye(4, dtype="f"))
    words = EncodedWords.of("cloud ですね犬 ☃", pieces)
    assert words.texts == ["cloud", "ですね", "犬"]
    assert_allclose(words.vectors, [[0.5**0.5, 0.5**0.5, 0, 0], [0, 0, 1, 0], [0, 0, 0, 1]])


@pytest.mark.slow
def test_a_pair_does_not_depend_on_its_batch(aligner, tmp_path, monkeypatch):
    pairs = [*sentence_pairs(40), ("red " * 90, "zzz"), ("", "red")]
    together = alignment_features(aligner, *zip(*pairs, strict=True))
    monkeypatch.setenv("GPAL_CACHE", str(tmp_path))
    alone = [alignment_features(aligner, [source], [mt])[0] for source, mt in pairs]
    assert_allclose(together, alone, atol=1e-5)


@pytest.mark.slow
def test_int8_is_close_to_the_middle_layer_in_floats(aligner):
    from transformers import AutoModel, AutoTokenizer

    from gpal.text.alignment.encoder import PieceEncoder

    text = "red boat on the river."
    inputs = AutoTokenizer.from_pretrained(aligner)(text, return_tensors="pt")
    exact = AutoModel.from_pretrained(aligner)(**inputs, output_hidden_states=True).hidden_states
    (found,) = PieceEncoder(aligner).encode([text])
    errors = [np.abs(found.vectors - layer[0, 1:-1].detach().numpy()).max() for layer in exact]
    assert np.argmin(errors) == 2
    assert errors[2] < 0.01


@pytest.mark.slow
def test_one_huge_activation_does_not_coarsen_other_pieces():
    import torch

    from gpal.text.alignment.encoder import Int8Linear, has_int8

    if not has_int8():
        pytest.skip("int8 is used only on x86")
    torch.manual_seed(0)
    layer, inputs = torch.nn.Linear(64, 32), torch.randn(2, 5, 64)
    inputs[0, 0, 0], inputs[0, 1] = 1e4, 0
    with torch.inference_mode():
        assert_allclose(Int8Linear(layer)(inputs)[:, 1:], layer(inputs)[:, 1:], atol=0.05)


@pytest.mark.slow
@pytest.mark.parametrize("error", [AttributeError, RuntimeError])
def test_without_int8_operators_the_encoder_runs_in_float32(aligner, monkeypatch, error):
    import torch

    from gpal.text.alignment.encoder import Int8Linear, PieceEncoder

    def missing(*_):
        raise error

    (usual,) = PieceEncoder(str(aligner)).encode([" ".join(WORDS[:5])])
    monkeypatch.setattr(torch, "quantize_per_channel", missing)
    encoder = PieceEncoder(str(aligner))
    assert not any(isinstance(each, Int8Linear) for each in encoder._model.modules())
    assert_allclose(encoder.encode([" ".join(WORDS[:5])])[0].vectors, usual.vectors, atol=0.1)


@pytest.mark.slow
@pytest.mark.parametrize("words", [30, 31, 56, 57, 200])
def test_every_piece_beyond_the_window_is_encoded_once(aligner, words):
    text = " ".join(WORDS[number % 5] for number in range(words))
    _, found = alignment._load(aligner, "", None).encode(["red", text])
    assert [text[start:end] for start, end in found.spans] == text.split()
    assert len(found.vectors) == words


@pytest.mark.slow
def test_unmatched_words_are_found_among_tags_and_at_the_end_of_a_long_text(aligner):
    source = "⟦1⟧der⟦/1⟧⟦2/⟧re⟦3⟧vir⟦/3⟧ " + "taob " * 80 + "enots."
    mt = "red ⟦2/⟧ boat green"
    (found,) = unmatched_words(aligner, [source], [mt])
    assert [source[start:end] for start, end in found["source"]] == ["re⟦3⟧vir", "enots"]
    assert [mt[start:end] for start, end in found["mt"]] == ["green"]


@pytest.mark.slow
def test_an_empty_side_has_no_features(aligner):
    sources, mts = ["", "red", "⟦1/⟧", "red"], ["red", " \u200b", "⟦1/⟧", "der"]
    found = alignment_features(aligner, sources, mts)
    assert np.isnan(found[:3]).all()
    assert found[3, 0] > 0.9
    assert unmatched_words(aligner, sources, mts) == [{"source": [], "mt": []}] * 4
    assert alignment_features(aligner, [], []).shape == (0, len(ALIGNMENT_TITLES))


@pytest.mark.slow
def test_pairs_are_compared_once_with_progress_until_the_version_changes(aligner, monkeypatch):
    told, pairs = [], (["red boat", "stone", "red boat"], ["taob", "neerg", "taob"])
    found = alignment_features(aligner, *pairs, lambda _, doing: told.append(doing))
    assert told == ["Comparing sources with their MT: 0 of 2"]
    monkeypatch.setattr(alignment, "_load", lambda *_: 1 / 0)
    assert_allclose(alignment_features(aligner, *pairs), found)
    assert unmatched_words(aligner, *pairs)[1] == {"source": [(0, 5)], "mt": [(0, 5)]}
    monkeypatch.setattr(alignment, "_VERSION", -1)
    with pytest.raises(ZeroDivisionError):
        alignment_features(aligner, *pairs)


@pytest.mark.slow
def test_a_folder_that_is_no_encoder_is_named(tmp_path):
    with pytest.raises(InputError, match=r"The sentence encoder .* cannot be loaded"):
        alignment_features(str(tmp_path), ["red"], ["der"])


def test_importing_loads_no_torch():
    code = "import sys, gpal.text.alignment; sys.exit('torch' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)
