import csv
from html import escape
from importlib.resources import files
from pathlib import Path

import pytest

from gpal.service.lab import sample

SAMPLE = files("gpal.service.files") / "sample" / "sample.tsv"
QUICK = "--model thesis --features text --source-lang es --target-lang en --jobs 1"


@pytest.fixture
def pool(gpal):
    """The same 60 segments as a table and as a shared task's files."""
    records = sample.sample_file().records[:60]
    columns = {
        "source": [r.source for r in records],
        "mt": [r.mt for r in records],
        "milliseconds": [round(1000 * r.labels[0].seconds) for r in records],
        "feat_1": [len(r.mt) for r in records],
        "part": [n % 3 for n in range(60)],
    }
    for name, values in columns.items():
        Path(name).write_text("".join(f"{value}\n" for value in values), encoding="utf-8")
    with Path("pool.csv").open("w", encoding="utf-8", newline="") as table:
        csv.writer(table).writerows([columns, *zip(*columns.values(), strict=True)])
    return records


def test_a_table_and_a_shared_tasks_files_evaluate_alike(gpal, pool):
    options = "--model thesis --folds 3 --jobs 1 --json"
    table = gpal(f"evaluate pool.csv {options}")
    aligned = "source --mt mt --times milliseconds --milliseconds --feature-file feat_1"
    learned = ["hyperparameters", "log_marginal_likelihood"]
    assert list(table) == ["nlpd", "mae", "r", "coverage80", *learned]
    found = gpal(f"evaluate {aligned} {options}")
    assert found.pop("hyperparameters") == pytest.approx(table.pop("hyperparameters"))
    assert found == pytest.approx(table)
    assert "3 folds" in gpal("evaluate pool.csv --model constant --folds part --jobs 1")


def test_simulate_writes_running_totals_from_shared_first_labels(gpal, pool):
    plan = "--strategy random uncertainty --initial 12 --budget 54 --repeats 2 --seed 3"
    result = gpal(f"simulate pool.csv {QUICK} {plan} --out curves.csv --json")
    assert [(r["strategy"], r["labels"]) for r in result["results"]] == [
        ("uncertainty", 54),
        ("random", 54),
    ]
    rows = list(csv.DictReader(Path("curves.csv").read_text("utf-8-sig").splitlines()))
    assert list(rows[0]) == [
        "strategy",
        "repeat",
        "labels",
        "seconds",
        "nlpd",
        "mae",
        "r",
        "total_error",
    ]
    quoted = [row for row in rows if row["total_error"]]
    assert {"12", "54"} < {row["labels"] for row in quoted} and len(quoted) < len(rows) / 2
    last = [
        float(r["total_error"]) for r in quoted if (r["strategy"], r["labels"]) == ("random", "54")
    ]
    ours, random = result["results"]
    assert random["total_error"] == pytest.approx(sum(last) / 2) and random["flat_rate_error"] > 0
    assert "Too few repeats" in ours["total_verdict"] and random["total_verdict"] is None
    assert [int(row["labels"]) for row in rows] == [*range(12, 55)] * 4
    firsts = {(row["repeat"], row["seconds"], row["nlpd"]) for row in rows if row["labels"] == "12"}
    assert len(firsts) == 2
    assert float(rows[42]["seconds"]) < sum(record.labels[0].seconds for record in pool)


def test_synthetic_times_stay_marked(gpal):
    plan = "--strategy random --initial 10 --budget 12 --repeats 1 --out curves.csv"
    assert "240 synthetic times" in gpal(f"simulate {QUICK} {plan}", SAMPLE)
    assert Path("curves.csv").read_text("utf-8").splitlines()[1].split(",")[-2] == "synthetic"


def test_configure(gpal, pool):
    gpal("import pool.csv --project P")
    changed = gpal("configure --project P --strategy per-second --warp log --json")
    assert changed == {"strategy": "per-second", "model": "default (log warp)"}
    assert "no strategy" in gpal("configure --project P --model thesis --strategy best", fails=True)
    assert gpal("configure --project P --json") == changed


@pytest.mark.parametrize(
    ("command", "words"),
    [
        ("evaluate pool.csv --kernel cubic", "matern52"),
        ("evaluate pool.csv --folds split", "no column “split”"),
        ("evaluate pool.csv --folds 1", "number of folds"),
        ("evaluate source --mt mt", "no editing times"),
        ("evaluate source --mt mt --times milliseconds", "Are they milliseconds?"),
        ("evaluate source --times milliseconds", "--times needs --mt"),
        ("simulate pool.csv --strategy best", "no strategy"),
        ("simulate pool.csv --initial 30 --budget 20", "budget"),
        ("simulate pool.csv --out missing/curves.csv", "Cannot write"),
        ("simulate pool.csv --model svr --initial 10 --jobs 1", "cannot be simulated"),
    ],
)
def test_bad_input_gives_one_message(gpal, pool, command, words):
    assert words in gpal(command, fails=True)


def xliff_of_two_pairs(records):
    """Phrase's dialect, with times: 40 segments into English, and the rest into German."""
    units = [
        f'<trans-unit id="{n}" m:confirmed="1"><source>{escape(r.source)}</source>'
        f"<target>Edited</target><alt-trans><target>{escape(r.mt)}</target></alt-trans>"
        f"<m:editing-stats><m:editing-time>{round(1000 * r.labels[0].seconds)}</m:editing-time>"
        "</m:editing-stats></trans-unit>"
        for n, r in enumerate(records)
    ]
    pairs = "".join(
        f'<file original="{target}" source-language="es" target-language="{target}">'
        f"<body>{''.join(own)}</body></file>"
        for target, own in (("en", units[:40]), ("de", units[40:]))
    )
    return f'<xliff version="1.2" xmlns:m="http://www.memsource.com/mxlf/2.0">{pairs}</xliff>'


def test_the_languages_choose_a_pair_among_a_files_several(gpal, pool):
    Path("pairs.xlf").write_text(xliff_of_two_pairs(pool), encoding="utf-8")
    evaluate = "evaluate pairs.xlf --model constant --folds 2 --jobs 1 --source-lang es"
    assert "40 labels" in gpal(f"{evaluate} --target-lang en")
    assert "20 labels" in gpal(f"{evaluate} --target-lang de")
    simulate = "simulate pairs.xlf --model constant --initial 10 --budget 11 --repeats 1 --jobs 1"
    assert "20 labels." in gpal(f"{simulate} --source-lang es --target-lang de")


@pytest.mark.parametrize(
    "command",
    [
        "evaluate --folds 2",
        "evaluate --folds 2 --text mt --target feat_1",
        "simulate --initial 10 --budget 11 --repeats 1",
    ],
)
def test_the_encoding_can_be_named(gpal, pool, command):
    Path("wide.csv").write_bytes(Path("pool.csv").read_text("utf-8").encode("utf-16-le"))
    command += " --model constant --jobs 1 --json"
    assert gpal(f"{command} wide.csv --encoding utf-16-le") == gpal(f"{command} pool.csv")
    assert "no-such" in gpal(f"{command} wide.csv --encoding no-such", fails=True)
