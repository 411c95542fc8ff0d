import random
from unicodedata import normalize

import pytest

from gpal.service.references.index import MatchIndex


def percent(known, source):
    index = MatchIndex()
    index.put(1, known, "x")
    return next((found for found, _ in index.near(source)), None)


@pytest.mark.parametrize(
    ("known", "source", "expected"),
    [
        ("Café fermé.", normalize("NFD", " Café fermé. "), 100),
        ("Open the lid.", "OPEN the lid!", 99),
        ("Open ⟦1⟧the⟦/1⟧ lid.", "Open the lid.", 99),
        ("Open  the lid.", "Open the lid.", 99),
        ("Press the red button twice.", "Press the blue button twice.", 80),
        ("Wait for 10 minutes.", "Wait for 15 minutes.", 75),
        ("a b c d e f g h i j", "a b c d e f g", 70),
        ("Open the lid.", "Close the lid.", None),
        ("请按红色按钮。", "请按蓝色按钮。", 83),
        ("กดปุ่มสีแดง", "กดปุ่มสีดำ", None),
        ("اضغط على الزر الأحمر مرتين", "اضغط على الزر الأزرق مرتين", 80),
        ('<p class="a b c d e">Lift it</p>', '<p class="a b c d e">Go home</p>', None),
        ('<p class="a b c d e">Lift the caf&eacute; lid</p>', "Lift the café lid", 99),
        ("Hello, {{ user.first_name }}!", "Hello, %s!", 99),
        ("Buy at https://a.example/b/c/d/e", "Ask for https://a.example/b/c/d/e", None),
        ("{one}", "{two}", None),
        ("* * *", "* * *", 100),
        ("* * *", "?", None),
    ],
)
def test_the_percentage_counts_words_and_is_100_only_if_identical(known, source, expected):
    assert percent(known, source) == percent(source, known) == expected


def distance(one, other):
    row = list(range(len(other) + 1))
    for i, word in enumerate(one, 1):
        last, row = row, [i]
        for j, rival in enumerate(other):
            row.append(min(last[j] + (word != rival), last[j + 1] + 1, row[j] + 1))
    return row[-1]


def test_the_filter_loses_no_match_that_brute_force_finds():
    rng, index, words = random.Random(0), MatchIndex(), [f"w{n}" for n in range(12)]
    stems = [rng.choices(words, k=rng.randint(1, 14)) for _ in range(12)]

    def varied(vocabulary):
        sentence = list(rng.choice(stems))
        for _ in range(rng.randint(0, 3)):
            at = rng.randrange(len(sentence) + 1)
            sentence[at : at + rng.randint(0, 1)] = rng.choices(vocabulary, k=rng.randint(0, 1))
        return sentence or ["w0"]

    known, matches = [varied(words) for _ in range(100)], 0
    for key, sentence in enumerate(known):
        index.put(key, " ".join(sentence), "x" if key % 5 else "")
    for source in (varied([*words, "new", "newer"]) for _ in range(60)):
        scores = [
            (100 * (longer - distance(source, other)) // longer, key)
            for key, other in enumerate(known)
            for longer in [max(len(source), len(other))]
            if key % 5
        ]
        found = list(index.near(" ".join(source)))
        assert sorted(found) == sorted(each for each in scores if each[0] >= 70)
        assert found == sorted(found, key=lambda each: -each[0])
        assert index.best(" ".join(source)) == (found[0][0] if found else None)
        matches += len(found)
    assert matches > 150


def test_the_best_match_is_found_late_among_sentences_of_one_template():
    index, template = MatchIndex(), "Order {} was sent to {} by post last week".format
    for key in range(500):
        index.put(key, template(key, "you"), "x")
    index.put(500, template(0, "them"), "x")
    sources = template("X", "you"), template("X", "them"), template("X", "us"), template(7, "YOU")
    assert [index.best(source) for source in sources] == [90, 90, 80, 99]
