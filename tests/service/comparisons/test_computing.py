import pytest

from gpal import formats
from gpal.service.comparisons import COMPARISON, start_comparison, wording
from gpal.service.comparisons.computing import compare
from gpal.service.comparisons.observations import Observations
from gpal.service.comparisons.results import Ratio
from gpal.service.files.request import FileRequest
from gpal.service.files.times import Times
from gpal.service.jobs import Upload
from tests.comparisons import table, trial


def compared(rows, baseline="scratch"):
    return compare(
        Observations.of(Times.of_files([formats.read_file("t.tsv", table(rows))])), baseline
    )


@pytest.mark.parametrize(
    ("pair", "total", "geometric"), [("ar", 0.81, None), ("de", 0.80, 0.74), ("fr", 0.79, 0.72)]
)
def test_greens_studies(shared_data, pair, total, geometric):
    data = (shared_data / "studies" / f"green-en-{pair}.tsv").read_bytes()
    (found,) = compare(
        Observations.of(Times.of_files([formats.read_file("g.tsv", data)])), "scratch"
    ).conditions
    assert (found.with_flagged or found).ratio == pytest.approx(total, abs=0.01)
    assert found.low < total < found.high < 1
    assert len(found.by_person) == 16
    if geometric:  # Arabic's published figure counts its flagged times
        assert found.geometric.ratio == pytest.approx(geometric, abs=0.015)


def test_labels_follow_the_imports_rule():
    rows = trial(90, {"scratch": 1.0, "DeepL": 0.7})
    (plain,) = compared(rows).conditions
    halves = [row | {"seconds": row["seconds"] / 2} for row in rows]
    again = [row | {"translator": row["translator"].upper()} for row in halves]
    other = {"source": "A b c", "mt": "D e f", "translator": "Ana", "condition": "DeepL"}
    odd = [
        {"seconds": 9000, "source": rows[1]["source"]},
        {"seconds": 0},
        {"seconds": 5, "started_from": "repeat"},
        {"seconds": 5, "excluded": "true"},
        {"seconds": 5, "condition": ""},
    ]
    result = compared(
        [
            *halves,
            *again,
            *(other | {"id": f"x{n}", "source": f"A b {n}"} | x for n, x in enumerate(odd)),
        ]
    )
    (found,) = result.conditions
    assert (found.labels, result.labels) == (plain.labels, 90)
    assert (found.ratio, found.low) == pytest.approx((plain.ratio, plain.low))
    assert found.with_flagged.ratio > found.ratio
    assert found.verdict.endswith(f"hours is {wording.in_figures(found.with_flagged)}.")
    assert result.notes[-1].count(" 1 ") == len(odd)


def test_the_mt_has_no_part_in_the_result():
    rows = trial(90, {"scratch": 1.0, "DeepL": 0.7})
    wordy = [row | {"mt": row["mt"] and "word " * round(row["seconds"])} for row in rows]
    assert compared(wordy).conditions == compared(rows).conditions


def test_times_with_no_condition_beside_scratch_are_of_the_mt():
    (found,) = compared(trial(90, {"scratch": 1.0, "": 0.5})).conditions
    assert found.name == "mt"
    assert found.verdict.startswith("Post-editing saves ")


def test_an_open_question_says_how_many_hours_would_settle_it():
    rows = trial(30, {"Google": 1.0})
    twins = [row | {"id": -row["id"], "condition": "DeepL"} for row in rows]
    twins = [row | {"seconds": row["seconds"] * (0.7 + row["id"] % 2 * 0.7)} for row in twins]
    (found,) = compared([*rows, *twins], "google").conditions
    assert found.low < 1 < found.high
    assert found.more_hours > 0
    assert "would probably settle it" in found.verdict
    assert sum(group.labels for group in found.by_length) == found.labels


@pytest.mark.parametrize(
    ("name", "baseline", "figures", "expected"),
    [
        ("A", "scratch", (0.8, 0.73, 0.88), "Post-editing saves 20% of the hours (90%: 12–27)."),
        ("A", "B", (0.9, 0.8, 0.996), "A saves 10% of the hours against B (90%: 0.4–20)."),
        ("scratch", "B", (1.25, 1.1, 1.4), "scratch takes 25% more hours than B (90%: 10–40)."),
        ("A", "B", (0.96, 0.9, 1.03), "may be chance (90%: from 10% fewer to 3% more)."),
    ],
)
def test_the_verdict(name, baseline, figures, expected):
    ratio = Ratio(**dict(zip(("ratio", "low", "high"), figures, strict=True)))
    assert wording.verdict(ratio, name, baseline, alone=True, negligible=False).endswith(expected)


def test_a_table_that_is_given_twice_counts_once(db):
    rows = trial(90, {"scratch": 1.0, "DeepL": 0.7})
    files = FileRequest(files=[Upload(name, table(rows)) for name in ("t.tsv", "copy.tsv")])
    found = COMPARISON.wait(db, start_comparison(db, None, files, "scratch"))
    assert (found.labels, found.conditions[0].ratio) == (
        90,
        pytest.approx(compared(rows).conditions[0].ratio),
    )
    assert found.warnings == ["copy.tsv is the same file as t.tsv, and is left out."]
