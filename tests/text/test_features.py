import math
from collections import Counter

import pytest
import wordfreq

from gpal.text.features import FEATURE_TITLES, Text, Vocabulary, dense_features
from gpal.text.lexicon import choose_language, zipf


def test_features_of_a_worked_example():
    sources, mts = [Text.of("Der Zqxv hat 2 Türen.")], [Text.of("The Zqxv has the 2 doors!")]
    row = dense_features(sources, mts, Vocabulary.fit(sources, "de"), Vocabulary.fit(mts, "en"))[0]
    expected = {
        "mt_log_tokens": math.log(8),
        "mt_word_length": 18 / 5,
        "mt_punctuation": 1 / 7,
        "mt_digits": 1 / 7,
        "mt_capitals": 2 / 7,
        "mt_repetition": 1 / 5,
        "mt_pool_frequency": 0,
        "mt_final_stop": 1,
        "mt_unknown_lower": 0,
        "brevity": 1 / 7,
        "mt_zipf_min": 0,
        "mt_unknown_words": 1 / 5,
        "source_unknown_words": 1 / 4,
        "token_ratio": math.log(8 / 7),
        "untranslated": 1 / 5,
        "punctuation_mismatch": 2 / 7,
    }
    features = dict(zip(FEATURE_TITLES, row, strict=True))
    assert {name: features[name] for name in expected} == pytest.approx(expected)


@pytest.mark.parametrize(("word", "language"), [("house", "en"), ("straße", "de"), ("كِتاب", "ar")])
def test_zipf_is_wordfreqs(word, language):
    assert zipf(word, language) == pytest.approx(wordfreq.zipf_frequency(word, language), abs=0.01)


@pytest.mark.parametrize(
    ("tag", "text", "language"),
    [
        ("en-GB", "", "en"),
        ("PT_br", "", "pt"),
        ("no", "", "nb"),
        (None, "Il est dans la maison avec les enfants et leur chien", "fr"),
        ("German", "Das ist nicht der Zug, auf den wir warten", "de"),
        (None, "これは私の本です", "ja"),
        ("th", "สวัสดีครับ", None),
        (None, "", None),
    ],
)
def test_language_is_read_from_its_tag_or_guessed(tag, text, language):
    assert choose_language(tag, Counter(Text.of(text).words)) == language
