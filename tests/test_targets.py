import math

import pytest

from gpal.errors import InputError
from gpal.targets import RatingTask, Target, checked_ratings


@pytest.mark.parametrize(
    ("text", "target"),
    [
        ("anger=0..100", Target("anger", 0, 100)),
        (" valence = -1.5 .. +1.5 ", Target("valence", -1.5, 1.5)),
        ("q=1: bad, awful..5:good", Target("q", 1, 5, low_label="bad, awful", high_label="good")),
        ("topic=sport, world news", Target("topic", classes=("sport", "world news"))),
        ("same=0,1", Target("same", classes=("0", "1"))),
        ("end=yes,no,wait...", Target("end", classes=("yes", "no", "wait..."))),
    ],
)
def test_a_target_is_read_and_stored(text, target):
    assert Target.parse(text) == target == Target.from_json(target.to_json())
    assert Target.parse(str(target)) == target


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("anger", "Write a scale as anger=1..5"),
        ("q=1-5", "Cannot read"),
        ("q=0,5..1,5", "Cannot read"),
        ("q=5..1", "from a lower to a higher"),
        ("q=0..inf", "from a lower to a higher"),
        ("q=nan..1", "from a lower to a higher"),
        ("=1..5", "needs a name"),
        ("t=a,,b", "needs a name"),
        ("t=Yes,yes", "“yes” comes twice"),
    ],
)
def test_a_bad_target_is_refused(text, words):
    with pytest.raises(InputError, match=words):
        Target.parse(text)


@pytest.mark.parametrize("value", [0.99, 5.01, math.nan, math.inf, True, "3", [3], 10**400])
def test_a_scale_takes_only_its_numbers(value):
    with pytest.raises(InputError, match="from 1 to 5"):
        Target("q", 1, 5).checked(value)


def test_a_class_is_stored_in_its_own_spelling():
    target = Target.parse("t=World news,1,true")
    assert [target.checked(each) for each in ("world  NEWS", 1)] == ["World news", "1"]
    assert target.find(True) is None


def test_only_a_draft_may_lack_a_value():
    targets = [Target("a", 0, 1), Target("b", 0, 1)]
    assert checked_ratings(targets, {"a": 0, "b": None}, partial=True) == {"a": 0.0}
    with pytest.raises(InputError, match="lacks a value for “b”"):
        checked_ratings(targets, {"a": 0})


@pytest.mark.parametrize(
    ("texts", "names", "words"),
    [("abc", "q", "one or two"), ("a", "A", "comes twice"), ("a", "bcdefghijklmn", "1 to 12")],
)
def test_a_task_has_its_limits(texts, names, words):
    with pytest.raises(InputError, match=words):
        RatingTask(tuple(texts), tuple(Target(name, 1, 5) for name in names))
