import csv
from pathlib import Path

import numpy as np
import pytest

from tests import texts
from tests.projects import sentence_pairs

HEADERS = ["id", "Line", "tree", "wet", "dry", "kind"]
OF_A_FIT = "hyperparameters", "log_marginal_likelihood"


def write(name, rows, **dialect):
    with Path(name).open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, **dialect).writerows(rows)


def read(name):
    return list(csv.DictReader(Path(name).read_text("utf-8-sig").splitlines()))


@pytest.fixture
def rows(gpal):
    """Two targets that mirror each other, and a class, all told by the word "boat"."""
    rng, made = np.random.default_rng(0), []
    for number, (_, line) in enumerate(sentence_pairs(90)):
        wet = 40 * ("boat" in line)
        noisy = max(0, round(wet + rng.normal(0, 4), 1)), round(100 - wet + rng.normal(0, 4), 1)
        made.append([number, line, texts.tree_for(line), *noisy, "sea" if wet else "land"])
    write("all.csv", [HEADERS, *made])
    return made


def test_several_targets_are_scored_and_their_correlation_learnt(gpal, rows):
    command = "evaluate all.csv --text line --target wet dry --model string --folds 3 --jobs 1"
    result = gpal(f"{command} --json")
    assert list(result) == ["nlpd", "mae", "r", "coverage80", "targets", "correlations", *OF_A_FIT]
    assert result["r"] == pytest.approx(np.mean([t["r"] for t in result["targets"].values()]))
    assert result["r"] > 0.7 and result["correlations"][0][1] < -0.8
    assert gpal(f"{command} --rank 0 --json")["correlations"] == [[1, 0], [0, 1]]

    commas = [[str(cell).replace(".", ",") for cell in row[3:5]] + row[1:2] for row in rows]
    write("all.csv", [["Scores"], [], ["WET", "Dry", "LINE"], *commas], delimiter=";")
    assert gpal(f"{command} --json")["mae"] == pytest.approx(result["mae"])


def test_class_names_are_scored_by_accuracy_from_text_or_trees(gpal, rows):
    for options in ("--text line", "--text tree --model ptk", "--text line --text tree"):
        result = gpal(f"evaluate all.csv {options} --target kind --folds 2 --jobs 1 --json")
        assert list(result) == ["accuracy", *OF_A_FIT] and result["accuracy"] > 0.75


def test_predict_fills_every_row_in_order(gpal, rows):
    write("new.csv", [["line", "note"], ["boat red boat", "=1"], ["", "empty"], ["red lamp", ""]])
    command = "predict new.csv --train all.csv --text line --model string --out out.csv --target"
    assert gpal(f"{command} wet --json") == {"rows": 3, "predicted": 2}
    wet, empty, dry = read("out.csv")
    assert list(wet) == ["line", "note", "median", "mean", "q10", "q90"]
    assert float(wet["median"]) > 30 and (empty["note"], empty["median"]) == ("empty", "")
    assert float(dry["q10"]) == 0 < float(dry["mean"]) < 15  # the scale ends at zero

    write("new.csv", [["line"], ["boat, red boat"], ["red lamp"]])
    gpal(f"{command} kind")
    assert [row["class"] for row in read("out.csv")] == ["sea", "land"]


@pytest.mark.parametrize(("target", "score"), [("wet dry", "r"), ("kind", "accuracy")])
def test_simulate_draws_curves_with_no_hours(gpal, rows, target, score):
    plan = "--strategy random uncertainty --initial 8 --budget 41 --batch 3 --repeats 3 --jobs 1"
    command = f"simulate --text line --target {target} all.csv --model string {plan} --out c.csv"
    best = gpal(f"{command} --json")["results"][0]
    assert best[score] > 0.7 and best["hours"] is None and "hours" not in best["verdict"]
    curves = read("c.csv")
    assert [int(row["labels"]) for row in curves] == [*range(8, 42, 3)] * 6
    assert len({(row["repeat"], row[score]) for row in curves if row["labels"] == "8"}) == 3


def test_the_verdict_judges_the_chosen_score(gpal, rows):
    plan = "--model constant --initial 4 --budget 6 --repeats 1 --jobs 1"
    command = f"simulate all.csv --text line {plan} --target"
    found = gpal(f"{command} wet --json")
    assert found["score"] == "r"
    assert [each["strategy"] for each in found["results"]] == ["variance-reduction", "random"]
    assert gpal(f"{command} wet --score MAE --json")["score"] == "mae"
    assert gpal(f"{command} kind --json")["results"][0]["strategy"] == "margin"
    assert "Choose from: accuracy" in gpal(f"{command} kind --score r", fails=True)
    assert "two classes" in gpal(f"{command} wet --strategy margin", fails=True)
    assert "needs editing times" in gpal(f"{command} wet --strategy per-second", fails=True)


@pytest.mark.parametrize(
    ("labelled", "target", "strategy"),
    [
        (0, "wet", "variance-reduction"),
        (1, "kind", "variance-reduction"),
        (30, "kind", "margin"),
        (30, "wet kind", "variance-reduction"),
    ],
)
def test_pick_names_distinct_unlabelled_rows_best_first(gpal, rows, labelled, target, strategy):
    unlabelled = [[*row[:3], "", "", ""] for row in rows[labelled:]]
    copies = [[f"copy {row[0]}", *row[1:]] for row in unlabelled]
    write("some.csv", [HEADERS, *rows[:labelled], *unlabelled, ["blank", *[""] * 5], *copies])
    command = f"pick some.csv --text line --target {target} --out next.csv --json --count"
    assert gpal(f"{command} 12") == {"picked": 12, "labelled": labelled, "strategy": strategy}
    picked = read("next.csv")
    assert list(picked[0]) == HEADERS and not any(row["wet"] for row in picked)
    assert len({row["Line"] for row in picked} - {""}) == 12
    gpal(f"{command} 3")
    assert read("next.csv") == picked[:3]


def test_pick_says_when_it_cannot(gpal, rows):
    command = "pick all.csv --text line --target wet --out next.csv"
    assert "no row with a text and with every target empty" in gpal(command, fails=True)
    assert "between 1 and 1,000" in gpal(f"{command} --count 0", fails=True)
    assert not Path("next.csv").exists()
    rows[0][3] = ""
    write("all.csv", [HEADERS, *rows])
    assert gpal(f"{command} --count 5 --json")["picked"] == 1


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        ("--text line", "--text and --target go together"),
        ("--text nope --target wet", "has no column “nope”"),
        ("--text line --target wet kind", "“kind” holds class names, so it must be the only"),
        ("--text line --target line", "named twice"),
        ("--text line --target wet --warp log", "“wet” has 0"),
        ("--text line --target wet --model pair-string", "compares two texts"),
        ("--text line --target dry", "line 6: “12 or so” under “dry”"),
        ("--text tree --target wet", "line 4, column “tree”: the tree cannot be read"),
    ],
)
def test_bad_input_is_named(gpal, rows, options, reason):
    rows[4][4], rows[2][2] = "12 or so", "(S (N x)"
    write("all.csv", [HEADERS, *rows])
    assert reason in gpal(f"evaluate all.csv {options} --jobs 1", fails=True)


def test_tree_models_serve_times_too(gpal):
    rows = [
        (r.source, r.mt, r.labels[0].seconds, r.source_tree, r.mts[0].tree)
        for r in texts.records(40)
    ]
    headers = "source", "mt", "seconds", "source_tree", "mt_tree"
    write("pool.csv", [headers, *rows])
    write("bare.csv", [row[:2] for row in [headers, *rows]])
    assert gpal("quote pool.csv --train pool.csv --model default+ptk --json")["seconds"] == (
        pytest.approx(sum(row[2] for row in rows), rel=0.2)
    )
    refusal = gpal("predict bare.csv --train pool.csv --model sstk --out x.csv", fails=True)
    assert "reads the source's trees, and bare.csv has none" in refusal

    write("pool.csv", [headers, *rows[:2], (*rows[2][:4], "(S " * 500)])
    refusal = gpal("import pool.csv --project P", fails=True)
    assert "line 4, column “mt_tree”" in refusal and "200 levels deep" in refusal


def test_a_project_outlives_its_word_vectors(gpal, tmp_path):
    rows = [(r.source, r.mt, r.labels[0].seconds) for r in texts.records(40)]
    write("pool.csv", [("source", "mt", "seconds"), *rows])
    gpal("import pool.csv --project P")
    gpal(
        "configure --project P --model default+word-average --vectors", texts.vectors_file(tmp_path)
    )
    assert gpal("status --project P --json")["trained_on"] == 36

    Path("glove.txt").rename("moved.txt")
    gpal("configure --project P --strategy variance-reduction")
    assert gpal("status --project P --json")["labelled"] == 40
    changed = gpal("configure --project P --vectors moved.txt --json")["model"]
    assert changed.startswith("default+word-average") and changed.endswith("moved.txt)")
    moved = gpal("status --project P --json")
    gpal("configure --project P --model default")
    assert gpal("status --project P --json")["nlpd"] != moved["nlpd"]

    Path("moved.txt").unlink()
    gpal("configure --project P --warp log")
    assert gpal("status --project P --json")["nlpd"] not in (None, moved["nlpd"])


def test_the_python_estimator_gives_what_the_commands_do(gpal, tmp_path):
    from gpal import TextRegressor
    from tests.learning.test_text_estimators import TEXTS, Y

    rows = (f"{text}\t{value!r}" for text, value in zip(TEXTS, Y[:30, 0].tolist(), strict=False))
    (tmp_path / "own.tsv").write_text("\n".join(["text\ty", *rows]))
    model = TextRegressor("default+string").fit(TEXTS[:30], Y[:30, 0])
    options = "--text text --target y --model default+string"
    found = gpal(f"evaluate own.tsv {options} --folds 2 --jobs 1 --json")
    assert found["hyperparameters"] == model.hyperparameters_
    assert found["log_marginal_likelihood"] == model.log_marginal_likelihood_
    gpal(f"predict own.tsv --train own.tsv {options} --out own.csv")
    medians = [
        float(line.split(",")[2]) for line in (tmp_path / "own.csv").read_text().split("\n")[1:-1]
    ]
    assert medians == pytest.approx(model.predict(TEXTS[:30]), rel=1e-5)
