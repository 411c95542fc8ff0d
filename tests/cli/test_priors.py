import csv
import json
from dataclasses import replace

import pytest

from gpal.cli import lab
from gpal.cli.terminal import with_options
from gpal.learning.models.priors import built_in, fingerprints
from gpal.service import projects
from gpal.service.projects import lifecycle
from tests.projects import WORDS, make_project, sentence_pairs, timed_records

ENGLISH = "--source-lang en --target-lang en"
LANGUAGES = {"source_lang": "en", "target_lang": "en"}


@pytest.fixture(autouse=True)
def history(db, tmp_path):
    """Two past projects in which Slow Sam takes three times as long as Ana, and a new one."""
    for seed, (name, sam) in enumerate([("Acme", "Slow Sam"), ("Globex", "slow sam")]):
        make_project(db, timed_records(40, {"Ana": 1, sam: 3}, seed), name, **LANGUAGES)
    job = list(sentence_pairs(20, seed=9))
    make_project(db, job, "New", **LANGUAGES)
    timed = [(r.source, r.mt, r.labels[0].seconds) for r in timed_records(40, {"Ana": 1}, 0)]
    for name, rows in {"job": job, "times": timed}.items():
        with (tmp_path / f"{name}.csv").open("w", newline="") as file:
            csv.writer(file).writerows([("source", "mt", "seconds")[: len(rows[0])], *rows])


@pytest.fixture
def warnings(monkeypatch):
    said = []
    monkeypatch.setattr(lab, "warn", said.extend)
    return said


def model_of(db):
    return projects.model_of(projects.get_project(db, "New"))


def test_a_quote_with_no_labels_is_wide_until_the_usual_pace_is_known(gpal, tmp_path):
    blind = gpal(f"quote job.csv {ENGLISH} --db absent.sqlite --json")
    paced = gpal(f"quote job.csv {ENGLISH} --words-per-hour 600 --json")
    assert list(blind) == ["seconds", "low", "high", "words", "repeated_words"]
    assert paced["high"] / paced["low"] < blind["high"] / blind["low"]
    words = sum(len(source.split()) for source, _ in sentence_pairs(20, seed=9))
    assert paced["seconds"] == pytest.approx(3600 * words / 600, rel=0.1)
    assert not (tmp_path / "absent.sqlite").exists()


@pytest.mark.parametrize("command", ["quote job.csv", "predict job.csv --out out.csv"])
def test_the_second_line_says_what_it_rests_on(gpal, command):
    assert gpal(f"{command} {ENGLISH}").splitlines()[1].startswith("It rests on a prior from ")


def test_a_prior_file_gives_the_quote_of_its_projects_and_does_not_name_them(gpal, tmp_path):
    written = gpal("prior --learn-from Acme Globex acme --out p.json --json")
    assert written == {"projects": 2, "labels": 80, "translators": 2}
    prior = json.loads((tmp_path / "p.json").read_text())
    assert prior.pop("slopes").keys() <= built_in("default").slopes.keys()
    secrets = ["acme", "globex", "job.tsv", *WORDS, *(word[::-1] for word in WORDS)]
    text = json.dumps(prior).lower().replace("slow sam", "")
    assert [secret for secret in secrets if secret in text] == []
    by_file = gpal(f"quote job.csv {ENGLISH} --prior p.json --json")
    assert by_file == gpal(f"quote job.csv {ENGLISH} --learn-from Globex --learn-from Acme --json")
    assert by_file != gpal(f"quote job.csv {ENGLISH} --json")


def test_a_slow_persons_pace_carries_over_however_the_name_is_spelt(gpal):
    gpal("prior --learn-from Acme Globex --out p.json")
    ana, sam, shouted = (
        gpal(f"quote job.csv {ENGLISH} --prior p.json --json --translator", name)["seconds"]
        for name in ("Ana", "Slow Sam", " SLOW  SAM")
    )
    assert 2 < sam / ana < 3.5
    assert shouted == pytest.approx(sam, rel=0.01)


def test_a_project_keeps_a_snapshot_through_deletions_and_changes_of_model(gpal, db):
    assert "snapshot of acme" in gpal("configure --project New --learn-from Acme")
    learned = model_of(db).prior
    gpal("configure --project New --learn-from Acme --words-per-hour 700")
    before = gpal("quote --project New --json")
    lifecycle.delete(db, projects.get_project(db, "Acme"), "Acme")
    for change in ("--warp log", "--model constant --prior none", "--model default"):
        gpal(f"configure --project New {change}")
    assert (model_of(db).prior, model_of(db).words_per_hour) == (learned, 700)
    assert gpal("quote --project New --json") == before

    assert gpal("configure --project New --prior none --json")["model"] == "default (no prior)"
    assert "needs at least 10" in gpal("quote --project New", fails=True)
    back = gpal("configure --project New --prior built-in --json")
    assert back["model"] == "default (700 words an hour)"
    assert gpal("configure --project New --words-per-hour none --json")["model"] == "default"


@pytest.mark.parametrize(
    "command",
    [
        "evaluate times.csv --folds 2",
        "simulate times.csv --strategy random --initial 10 --budget 11 --repeats 1",
    ],
)
def test_the_lab_warns_of_a_prior_that_has_seen_the_pool(gpal, warnings, command):
    command += f" {ENGLISH} --jobs 1 --warp log"
    gpal(f"{command} --learn-from Globex")
    assert warnings == []
    gpal(f"{command} --learn-from Acme")
    assert len(warnings) == 1 and "(Use --prior none.)" in with_options(warnings[0])


def test_other_targets_have_no_prior_to_warn_of(gpal, warnings, monkeypatch):
    seen = tuple(fingerprints(source for source, _ in sentence_pairs(40)))
    prior = replace(built_in("default"), seen=seen)
    monkeypatch.setattr("gpal.learning.models.choice.built_in", lambda name: prior)
    command = f"evaluate times.csv {ENGLISH} --folds 2 --jobs 1"
    gpal(f"{command} --text source --target seconds")
    gpal(f"{command} --warp log --prior none")
    assert warnings == []
    gpal(f"{command} --warp log")
    assert len(warnings) == 1


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("quote job.csv --learn-from New", "“New” has no usable times"),
        ("quote job.csv --learn-from Nobody", "There is no project “Nobody”"),
        ("quote job.csv --learn-from Acme --prior none", "cannot go with --prior none"),
        ("quote job.csv --words-per-hour 500 --prior none", "cannot go with --prior none"),
        ("quote job.csv --words-per-hour 0", "from 1 to 100,000"),
        ("quote job.csv --words-per-hour nan", "from 1 to 100,000"),
        ("quote job.csv --words-per-hour fast", "takes a number"),
        ("quote job.csv --project Acme --learn-from acme", "count them twice"),
        ("configure --project Acme --learn-from Globex --learn-from Acme", "count them twice"),
        ("evaluate times.csv --model thesis --learn-from Acme", "thesis has no prior"),
        ("simulate times.csv --model constant --words-per-hour 9", "constant has no prior"),
        ("evaluate times.csv --text mt --target seconds --learn-from Acme", "there is no prior"),
        ("prior --learn-from Acme --model thesis --out p.json", "thesis has no prior"),
        ("prior --learn-from Acme --out nowhere/p.json", "Cannot write"),
        ("quote job.csv --prior missing.json", "Cannot read missing.json"),
    ],
)
def test_refusals(gpal, command, message):
    assert message in gpal(command, fails=True)


@pytest.mark.parametrize(
    ("damage", "place"),
    [
        (lambda data: b"", "the file"),
        (lambda data: data[:200], "the file"),
        (lambda data: b"\xff\xfe" + data, "the file"),
        (lambda data: data.replace(b'"level"', b'"lever"'), "level"),
        (lambda data: data.replace(b'"version": 1', b'"version": 2'), "version"),
    ],
)
def test_a_damaged_prior_file_is_refused(gpal, tmp_path, damage, place):
    (tmp_path / "p.json").write_bytes(damage(built_in("default").to_file()))
    message = gpal("quote job.csv --prior p.json", fails=True)
    assert f"p.json is not a prior as `gpal prior` writes them ({place}: " in message


@pytest.mark.parametrize("command", ["evaluate times.csv --learn-from", "quote job.csv --project"])
def test_reading_creates_no_database(gpal, tmp_path, command):
    assert "There is no database" in gpal(f"{command} Acme --db absent.sqlite", fails=True)
    assert not (tmp_path / "absent.sqlite").exists()
