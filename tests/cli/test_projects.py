import csv
import socket
from importlib.resources import files
from pathlib import Path

import pytest

from gpal.service import people
from tests.projects import make_project, post_edit

SAMPLE = files("gpal.service.files") / "sample" / "sample.tsv"


@pytest.fixture
def job(gpal):
    Path("job.csv").write_text("Source text;Target;seconds\nuno;one;2,5\ndos;two;\ntres;;\n")
    return gpal("import job.csv --project Job --source-lang es --target-lang en --json")


def test_import_status_and_export(gpal, job):
    assert job.items() >= {"imported": 3, "labelled": 1, "skipped": 0}.items()
    scores = dict.fromkeys(("nlpd", "mae", "r"))
    counts = {"segments": 3, "labelled": 1, "trained_on": 1}
    status = gpal("status --project job --json")
    assert status.pop("delivery").items() >= {"segments": 3, "only_timed": 1, "reviewed": 0}.items()
    assert status.pop("tracking").items() >= {"segments": 3, "finished": 1, "quote": None}.items()
    assert status == counts | scores | {"targets": {}, "payoff": None}
    assert "1 of 3 segments done" in gpal("status --project job")
    assert "2 of 3 segments unfinished" in gpal("export --project Job --out o.TSV --labelled")
    (row,) = csv.DictReader(Path("o.TSV").read_text().splitlines(), delimiter="\t")
    assert (row["source"], row["seconds"], row["picked_by"]) == ("uno", "2.5", "import")


def test_aligned_files_and_corrected_columns(gpal):
    Path("s.txt").write_text("uno\ndos\n")
    Path("m.txt").write_text("one\ntwo\n")
    Path("t.csv").write_text("source,EngineA\nuno,one\n")
    assert gpal("import s.txt --mt m.txt --project A --json")["imported"] == 2
    assert gpal("import t.csv --column mt=EngineA --project B --json")["imported"] == 1


def test_invite(gpal, db, job):
    result = gpal("invite Ana --project Job --base-url http://office-pc:8501 --json")
    assert result["link"] == f"http://office-pc:8501/signin?token={result['token']}"
    assert not people.identify(db, [result["token"]]).is_manager
    manager = gpal("invite Mo --project Job --role manager --json")
    assert people.identify(db, [manager["token"]]).is_manager


def test_replay_ends_with_scores_and_is_marked(gpal):
    result = gpal("replay --project Demo --limit 20 --json", SAMPLE)
    assert (result["labelled"], result["trained_on"], result["mae"] > 0) == (20, 15, True)
    assert "Demo [simulated] [synthetic times]" in gpal("status --project demo")


@pytest.mark.parametrize(
    ("command", "words"),
    [
        ("import missing.csv --project X", "Cannot read missing.csv"),
        ("import job.csv --project X --column mt", "FIELD=HEADER"),
        ("status --project Other --json", "The projects are: job"),
        ("status --project caf\udce9", "There is no project"),
        ("invite Ana", "which project"),
        ("export --project Job --out o.pdf", ".xlsx"),
        ("export --project Job --out nowhere/o.csv", "Cannot write"),
        ("replay job.csv --project Job", "already a project"),
    ],
)
def test_bad_input_gives_one_message(gpal, job, command, words):
    assert words in gpal(command, fails=True)
    assert not list(Path().glob("*o.*"))


def test_a_taken_port_is_explained(gpal):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        message = gpal("serve --no-browser --port", taken.getsockname()[1], fails=True)
    assert "Choose another --port" in message


def test_a_backup_is_restored_into_postgresql(gpal, db, postgres_server):
    project, url = make_project(db, name="Kept"), postgres_server.new_database()
    post_edit(db, project)
    assert gpal("backup kept.sqlite --json") == {"file": "kept.sqlite"}
    assert gpal("restore kept.sqlite --json --db", url) == {"projects": 1, "replaced": None}
    assert gpal("status --project Kept --json --db", url)["labelled"] == 1
    assert "There is no database at" in gpal("backup x.sqlite --db typo.sqlite", fails=True)


def test_configure_sets_and_ends_a_comparison(gpal, job):
    shares = gpal("configure --project job --share mt=80% --share scratch=20 --json")["shares"]
    assert shares == {"mt": 0.8, "scratch": 0.2}
    wrong = "configure --project job --strategy random --share"
    assert "Choose from: mt, scratch" in gpal(wrong, "DeepL=1", fails=True)
    for pair in ("scratch", "50", "mt=half"):
        assert "CONDITION=N" in gpal(wrong, pair, fails=True)
    shown = gpal("configure --project job")
    assert "Shares: mt 80%, scratch 20%" in shown and "Strategy: uncertainty" in shown
    assert "shares" not in gpal("configure --project job --share none --json")
