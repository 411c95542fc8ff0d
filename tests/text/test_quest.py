"""All sample text is model-written."""

import json
import math
from collections import defaultdict
from dataclasses import asdict

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal

from gpal.errors import InputError
from gpal.text.packing import hash_of, unpack
from gpal.text.quest import QUEST_TITLES, QuestStatistics, corpus_statistics
from gpal.text.quest.corpus import read_corpus
from gpal.text.quest.features import words_of
from gpal.text.quest.language_model import LanguageModel
from gpal.text.quest.translations import Links, model_one

NOUNS = {"dog": "Hund", "cat": "Kater", "bird": "Vogel", "fish": "Fisch", "man": "Mann"}
VERBS = {"sees": "sieht", "hears": "hört", "finds": "findet"}
PAIRS = [
    (f"the {a} {verb} a {b} .", f"der {NOUNS[a]} {VERBS[verb]} einen {NOUNS[b]} .")
    for a in NOUNS
    for verb in VERBS
    for b in NOUNS
]


def features(statistics, source, mt):
    keys = (key.removeprefix("quest_") for key in QUEST_TITLES)
    return dict(zip(keys, statistics.features([source], [mt])[0], strict=True))


def test_words_are_split_as_by_moses():
    text = "L'eau: ⟦1⟧e-mail⟦/1⟧ 3.5, 北京。"
    assert words_of(text) == ["l", "eau", ":", "e-mail", "3.5", ",", "北", "京", "。"]


def test_features_of_a_worked_example():
    # The words occur 1, 1, 2, 3 and 4 times, and a sentence ends 4 times: the quartiles are
    # 1.25 and 3.75. Four of the eight different pairs occur once, and the upper quartile is 2.25.
    statistics = QuestStatistics.fit((s, "x") for s in ("a b c dd", "a b c e", "a b", "a"))
    found = features(statistics, "A b, dd new!", 'Ja, ja "ja".')
    expected = {
        "src_tokens": 6,
        "mt_tokens": 7,
        "src_token_length": 9 / 6,
        "mt_occurrences": 7 / 4,
        "src_unigram_q1": 1 / 6,
        "src_unigram_q4": 1 / 6,
        "src_bigram_q1": 0,
        "src_bigram_q4": 1 / 5,
        "src_trigram_q4": 0,
        "src_seen": 3 / 6,
        "src_punct": 2,
        "mt_punct": 2,
    }
    assert {key: found[key] for key in expected} == pytest.approx(expected)
    assert features(statistics, "c dd c", "")["src_bigram_q1"] == 1 / 2


def test_the_language_model_prefers_fluent_text_and_is_a_distribution(monkeypatch):
    statistics = QuestStatistics.fit(PAIRS[1:])
    fluent = features(statistics, *PAIRS[0])
    jumbled = features(statistics, *(" ".join(text.split()[::-1]) for text in PAIRS[0]))
    assert fluent["src_lm"] > jumbled["src_lm"] + 3
    assert fluent["mt_lm"] > jumbled["mt_lm"] + 3

    # With one word, and the end, the sentences are that word any number of times.
    monkeypatch.setattr("gpal.text.quest.language_model._VOCABULARY", 2)
    model = LanguageModel.fit([["a"], ["a"] * 2, ["a"] * 5])
    monkeypatch.setitem(model.__dict__, "_sentences", set())  # as new sentences
    assert sum(10 ** model.counts(["a"] * n).log_probability for n in range(60)) == pytest.approx(1)


def test_model_one_is_the_textbooks_however_the_pairs_are_split():
    pairs = [(source.split(), mt.split()) for source, mt in PAIRS[::4]] + [(["a", "a"], ["x"] * 2)]
    expected = defaultdict(lambda: 1.0)
    for _ in range(5):
        counts, totals = defaultdict(float), defaultdict(float)
        for source, target in pairs:
            for t in target:
                for s in ["", *source]:
                    share = expected[s, t] / sum(expected[each, t] for each in ["", *source])
                    counts[s, t] += share
                    totals[s] += share
        expected = {(s, t): count / totals[s] for (s, t), count in counts.items()}
    sources, targets, probabilities = model_one([Links.of(pairs[:7]), Links.of(pairs[7:])])
    found = dict(
        zip(zip(sources.tolist(), targets.tolist(), strict=True), probabilities, strict=True)
    )
    assert found == pytest.approx(
        {(hash_of([s]), hash_of([t])): p for (s, t), p in expected.items()}
    )
    assert found[hash_of(["dog"]), hash_of(["Hund"])] > 0.5


def test_an_ambiguous_word_has_more_translations():
    senses = [("bank", "Bank"), ("bank", "Ufer")] * 20 + [("dog", "Hund")] * 40
    statistics = QuestStatistics.fit((f"{s} {n}", f"{t} {n}") for n, (s, t) in enumerate(senses))
    for word, number in ("bank", 2), ("dog", 1), ("unseen", 0):
        assert features(statistics, word, "")["src_translations_02"] == number


def test_translations_are_learned_from_a_sample_of_a_large_corpus(monkeypatch):
    monkeypatch.setattr("gpal.text.quest.translations._MAX_LINKS", 500)
    statistics = QuestStatistics.fit((f"dog word{n}", f"Hund Wort{n}") for n in range(200))
    assert features(statistics, "dog", "")["src_translations_02"] == 1
    assert len(unpack(statistics.translations.packed, 8)[0]) == 1 + 100


def test_a_sentence_scores_alike_inside_and_outside_the_corpus():
    own = "the zebra sees a zebra , a dog .", "das Zebra sieht ein Zebra , einen Hund ."
    outside = features(QuestStatistics.fit(PAIRS), *own)
    inside = features(QuestStatistics.fit([own, *PAIRS, own]), *own)
    # The quartiles' bounds are the whole corpus's.
    keys = [key for key in inside if "gram_q" not in key]
    assert [inside[key] for key in keys] == [outside[key] for key in keys]
    assert inside["src_seen"] == 6 / 9


def test_a_row_depends_neither_on_its_batch_nor_on_json():
    statistics = QuestStatistics.fit(PAIRS)
    restored = QuestStatistics.from_json(json.loads(json.dumps(asdict(statistics))))
    together = statistics.features(*zip(*PAIRS, strict=True))
    assert_array_equal([restored.features([s], [mt])[0] for s, mt in PAIRS], together)
    assert statistics.features([], []).shape == (0, 17)


@pytest.mark.parametrize(
    "pair", [("", ""), ("a", ""), ("", "b"), ("字" * 5000, "a " * 3000)], ids=len
)
def test_any_pool_gives_finite_features(pair):
    found = QuestStatistics.fit([pair]).features(*zip(pair, PAIRS[0], strict=True))
    assert np.isfinite(found).all()


def test_a_large_corpus_keeps_its_commonest_words(monkeypatch):
    monkeypatch.setattr("gpal.text.packing.MAX_ENTRIES", 50)
    corpus = [*PAIRS, *((f"word{n}", f"Wort{n}") for n in range(500))]
    statistics = QuestStatistics.fit(corpus)
    assert features(statistics, "dog word1", "")["src_seen"] == 1 / 2
    assert len(statistics.source.tables[0]) < 200
    assert len(statistics.translations.packed) < 300
    assert math.isfinite(features(statistics, *corpus[-1])["src_lm"])


def test_the_features_that_need_no_corpus_agree_with_quests_own(shared_data):
    text = pd.read_csv(shared_data / "post-editing/en-es.tsv", sep="\t")
    columns = QuestStatistics.fit([]).features(text.source, text.mt).T
    found = dict(zip(QUEST_TITLES, columns, strict=True))
    for names, least in (
        ("src_tokens mt_tokens", 0.99),
        ("src_token_length mt_occurrences", 0.95),
        ("src_punct mt_punct", 0.9),
    ):
        for name in names.split():
            assert np.corrcoef(found[f"quest_{name}"], text[f"feat_{name}"])[0, 1] > least


def written(folder, *contents):
    for number, content in enumerate(contents):
        (folder / f"{number}.txt").write_bytes(content)
    return [str(folder / f"{number}.txt") for number in range(len(contents))]


@pytest.mark.parametrize(
    "contents",
    [
        ['"a\u2028b\tä\n\nc\t\nd\te'.encode()],
        ['"a\u2028b\tä\r\nd\te\r\n'.encode("utf-16")],
        ['"a\u2028b\nc\nd\n'.encode("utf-8-sig"), "ä\n\ne".encode()],
    ],
)
def test_a_corpus_is_one_table_or_two_texts(tmp_path, contents):
    assert read_corpus(written(tmp_path, *contents)) == [('"a\u2028b', "ä"), ("d", "e")]


@pytest.mark.parametrize(
    ("contents", "message"),
    [
        ([b"a\tb\nc\n"], "0.txt, line 2: expected a source, a tab"),
        ([b"1\ta\tb\n"], "0.txt, line 1: expected a source, a tab"),
        ([b"a\nb\n", b"c\n"], "0.txt ends at line 2 but 1.txt at line 1"),
        ([b"a\nb\n", b"c\n\xe4\n"], "1.txt, line 2: .* UTF-8"),
        ([b""], "no source with a translation"),
        ([b"a\tb\n" * 100_001], "100,001 sentence pairs, and the limit is 100,000"),
        ([b"a" * 600_000, b"b" * 600_000], "over 1 MB"),
    ],
    ids=range(7),
)
def test_a_bad_corpus_is_refused(tmp_path, monkeypatch, contents, message):
    monkeypatch.setattr("gpal.text.quest.corpus.MAX_MEGABYTES", 1)
    with pytest.raises(InputError, match=message):
        corpus_statistics(written(tmp_path, *contents))


def test_a_corpus_is_read_once_until_it_changes(tmp_path):
    files, told = written(tmp_path, b"a b\tc\n"), []
    first = corpus_statistics(files)
    assert corpus_statistics(files, lambda *report: told.append(report)) == first
    assert not told
    written(tmp_path, b"a b d\tc\n")
    assert corpus_statistics(files) == QuestStatistics.fit([("a b d", "c")]) != first
