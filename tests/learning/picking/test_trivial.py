"""The sample text is model-written."""

import numpy as np
import pytest

from gpal.learning.picking.trivial import is_trivial, picked_last
from gpal.learning.sentences import Sentences

TRIVIAL = [
    "",
    "II.",
    "Chapter 12",
    ". . . . . . . .",
    "Terms of use ........................ 14",
    "a) 12.5 b) 13.75 c) 1,400",
    "目录",
    "第三章……………………12",
    "١٢٣ ـ ٤٥٦",
]
ORDINARY = [
    "Close the lid.",
    "Sales rose by 12.5% in 2019.",
    "请关上盖子。",
    "ปิดฝาให้สนิท",
    "कृपया ढक्कन बंद करें।",
    "أغلق الغطاء بإحكام.",
]


@pytest.mark.parametrize(("texts", "expected"), [(TRIVIAL, True), (ORDINARY, False), ([], True)])
def test_headings_dots_and_figures_are_trivial_in_any_script(texts, expected):
    found = is_trivial(Sentences(texts, texts, np.ones(len(texts), dtype=int)))
    assert found.dtype == bool and found.tolist() == [expected] * len(texts)


@pytest.mark.parametrize(
    ("strategy", "tokens", "expected"),
    [
        ("uncertainty", [11, 12, 30], [True, False, False]),
        ("uncertainty", [4, 5, 30], [False, False, False]),
        ("per-second", [11, 12, 30], [False, False, False]),
    ],
)
def test_under_uncertainty_short_segments_wait_unless_most_are_short(strategy, tokens, expected):
    texts = ORDINARY[:3]
    assert picked_last(Sentences(texts, texts, np.array(tokens)), strategy).tolist() == expected
