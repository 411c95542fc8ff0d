import pytest

from gpal.errors import InputError
from gpal.formats import aligned_table, parse_table, read_table

TEXT = ("src", b"uno\ndos\n", "mt", b"one\ntwo\n")


def test_times_and_features_join_the_text():
    extra = {"times": ("time", b"1500\r\n250\r\n"), "features": ("feats", b"1\t2.5\n3  -4e1\t\n")}
    records = parse_table(aligned_table(*TEXT, **extra, milliseconds=True)).records
    assert [(r.mt, r.labels[0].seconds, r.features) for r in records] == [
        ("one", 1.5, {"feat_1": 1, "feat_2": 2.5}),
        ("two", 0.25, {"feat_1": 3, "feat_2": -40}),
    ]


@pytest.mark.parametrize(
    ("extra", "words"),
    [
        ({"times": ("time", b"1\n")}, "src ends at line 2 but time at line 1"),
        ({"features": ("feats", b"1 2\n3\n")}, "feats, line 2: the features number 1, but 2"),
        ({"times": ("time", b"1\nslow\n")}, "time, line 2: “slow” under “seconds”"),
    ],
)
def test_a_file_that_does_not_fit_is_named(extra, words):
    with pytest.raises(InputError, match=words):
        parse_table(aligned_table(*TEXT, **extra))


def test_folds_come_from_any_column():
    table = read_table("t.csv", b"source,mt,Fold,part\na,b,1,x\n")
    assert [parse_table(table, fold=f).records[0].fold for f in (None, "PART")] == ["1", "x"]
    with pytest.raises(InputError, match="no column “split”"):
        parse_table(table, fold="split")
