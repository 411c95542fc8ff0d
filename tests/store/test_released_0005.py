"""What the release of schema 0005 stored must open whole, through the commands and routes.

Only what people entered or were promised is compared. Counts of the job, scores and forecasts are
worked out from that, by rules that may improve.
"""

import pickle
import sqlite3
from contextlib import closing
from datetime import date

import pytest
from sqlalchemy import text

from gpal.service import Database, lab, projects
from gpal.service.comparisons import COMPARISON
from gpal.service.estimating.quotes import QUOTE
from gpal.service.pricing.pricing import make_offer
from gpal.service.pricing.saved import saved_terms
from gpal.service.pricing.terms import terms_of
from tests.projects import exported
from tests.released.commands import run_json
from tests.released.stored import as_json, assert_same, use_regressor, with_one_verdict
from tests.server import Server
from tests.store.released import FOLDER, copy_to_postgres, recorded, write_released
from tests.store.released.reading import get, read_database

THEN = recorded("0005")
TOKENS, PUMPS = THEN["tokens"], "/projects/pumps"
PROJECT = "name source_lang target_lang simulated archived checks glossary memories"
SENT_QUOTE = "id name sent_at hours price currency allowance editing_seconds predicted"


@pytest.fixture(params=["sqlite", pytest.param("postgres", marks=pytest.mark.slow)])
def location(request, tmp_path):
    """A database at schema 0005, which is upgraded where it lies."""
    path = str(write_released("0005", tmp_path / "released.sqlite"))
    if request.param == "sqlite":
        return path
    copy_to_postgres(path, url := request.getfixturevalue("postgres_server").new_database())
    return url


@pytest.fixture
def released(location, tmp_path):
    with closing(Database(location)) as db, Server(tmp_path, db, "--no-trainer") as server:
        yield server


def only(keys, found):
    return {key: found[key] for key in keys.split()}


def rows_by_key(rows):
    """Outside the job, `chosen` says what `delivered` said."""
    marked = (row | {"delivered": row.get("chosen") or row["delivered"]} for row in rows)
    return {f"{row['file']} {row['id']} {row['translator']}": row for row in marked}


def stored_in(project):
    tracking = project["status"]["tracking"] or {}
    return only(f"{PROJECT} instructions versions", project) | {
        "rows": rows_by_key(project["rows"]),
        "files": [only("name imported_at engines", file) for file in project["files"]],
        # Past work has left the numbering.
        "questions": [each | {"number": None} for each in project["questions"]["questions"]],
        "shares": project["conditions"]["shares"],
        "strategy": project["configure"]["strategy"],
        "dismissed": [only("id check", each) for each in project["dismissed"]["warnings"]],
        "concordance": [only("source target", each) for each in project["concordance"]["results"]],
        "review_seconds": project["status"]["delivery"]["review_seconds"],
        "sent quote": tracking.get("quote") and only(SENT_QUOTE, tracking["quote"]),
    }


def stored_on(desk):
    if isinstance(desk, int):
        return desk
    return only("translator role instructions idle_limit skipped feedback", desk)


def test_everything_reads_as_it_did(released, tmp_path):
    now = read_database(released, TOKENS, tmp_path)
    assert now["projects"].keys() == THEN["projects"].keys()
    for slug, then in THEN["projects"].items():
        assert_same(stored_in(then), stored_in(now["projects"][slug]), slug)
        timed = [row for row in now["projects"][slug]["rows"] if row["seconds"] is not None]
        assert len(timed) == sum(row["seconds"] is not None for row in then["rows"])
    assert "700 words an hour" in now["projects"]["pumps"]["configure"]["model"]
    assert_same(THEN["timesheet"], now["timesheet"], "timesheet")
    for name, desks in THEN["desks"].items():
        for slug, desk in desks.items():
            assert_same(stored_on(desk), stored_on(now["desks"][name][slug]), f"{name} in {slug}")
    with released.client(TOKENS["Max"]) as manager:
        assert manager.get(f"{PUMPS}/export?file=panel.xlf").text == THEN["delivered"]


def test_a_backup_is_restored(db, tmp_path):
    path = write_released("0005", tmp_path / "released.sqlite")
    assert run_json("restore", str(path), "--db", db.url)["projects"] == 3
    for slug, then in THEN["projects"].items():
        rows = exported(db, projects.get_project(db, slug))
        assert_same(rows_by_key(then["rows"]), rows_by_key(rows), slug)


def test_work_goes_on_where_it_stopped(released, tmp_path):
    options = "--project", "pumps", "--db", released.db.url

    def post(who, path, **body):
        with released.client(TOKENS[who]) as client:
            reply = client.post(path, json=body)
        assert reply.status_code == 200, reply.text
        return reply.json()

    def submit(who, claim, post_edit):
        edit = {"id": post_edit, "post_edit": post_edit, "previous": claim["post_edit"]}
        post(who, f"/claims/{claim['claim']}/edits", seconds=14.0, **edit)

    submit("Ana", THEN["claims"]["Ana"], "Säubern Sie das Laufrad mit warmem Wasser.")
    submit("Rita", THEN["claims"]["Rita"], "Ziehen Sie die 4 Schrauben mit 12 Nm fest.")
    submit("Cy", THEN["claims"]["Cy"], "Prüfen Sie den Tank wöchentlich.")
    sent_back = THEN["desks"]["Ana"]["pumps"]["feedback"][0]["segment"]
    submit("Ana", post("Ana", f"{PUMPS}/claims", segment=sent_back), "Entleeren Sie das Gehäuse.")
    skipped = post("Bo", f"{PUMPS}/claims", skipped=True)
    assert skipped["draft"]["post_edit"] == "Rufen Sie den Kundendienst"
    submit("Bo", skipped, "Rufen Sie bei einem Leck den Kundendienst an.")
    assert post("Ana", f"{PUMPS}/claims")["kind"] == "edit"

    now = read_database(released, TOKENS, tmp_path)["projects"]
    rows = rows_by_key(now["pumps"]["rows"] + now["engines"]["rows"])
    expected = {
        "manual.tsv m16 Ana": {"seconds": 14.0, "review": None},
        "manual.tsv m7 Bo": {"post_edit": "Ziehen Sie die 4 Schrauben mit 12 Nm fest."},
        "manual.tsv m3 Ana": {"post_edit": "Entleeren Sie das Gehäuse.", "visits": 2},
        "manual.tsv m18 Bo": {"post_edit": "Rufen Sie bei einem Leck den Kundendienst an."},
        "trial.tsv t7 Cy": {"condition": "beta", "mt": THEN["claims"]["Cy"]["mt"]},
    }
    assert_same(expected, rows)
    status = run_json("status", *options)
    assert status["delivery"]["sent_back"] == 0
    assert status["nlpd"] is not None
    assert run_json("quote", *options)["price"] > 0  # on the terms that the project kept

    saved = THEN["saved quote"]
    post("Max", f"{PUMPS}/sent-quotes", quote=saved["id"])
    with released.client(TOKENS["Max"]) as manager:
        sent = get(manager, f"{PUMPS}/status")["tracking"]["quote"]
    assert_same(only("hours price currency predicted", saved["once sent"]["quote"]), sent)


def test_a_quote_on_the_old_defaults_keeps_its_price_and_a_new_one_has_the_expected_hours(tmp_path):
    path = tmp_path / "old.db"
    old = (FOLDER / "0005.sql").read_text()
    old = old.replace(
        '"word_price": null, "overrun_weight": 3.0', '"word_price": 0.085, "overrun_weight": 1.0'
    )
    with closing(sqlite3.connect(path)) as raw:
        raw.executescript(old)
    with closing(Database(f"sqlite:///{path}")) as db:
        quote, terms = QUOTE.get(db, 1).result, saved_terms(db, 1)
        later = terms_of(projects.get_project(db, "pumps"))
    offer = make_offer(quote, terms, date.today())
    assert (float(offer.price), offer.overrun_chance) == (10.37, 0.5)  # 122 words at 0.085
    assert quote.files and all(name.endswith((".xlf", ".tsv", ".xliff")) for name in quote.files)
    assert (later.overrun_weight, later.repeats_percent) == (None, 100)


def test_saved_jobs_and_forecasts_are_kept(location):
    """No route gives these."""
    kinds = {kind.name: kind for kind in (QUOTE, COMPARISON, lab.SIMULATION)}
    assert {job["kind"] for job in THEN["jobs"].values()} == kinds.keys()
    with closing(Database(location)) as db:
        for number, then in THEN["jobs"].items():
            result = kinds[then["kind"]].get(db, int(number)).result
            now = with_one_verdict(result.model_dump(mode="json"))
            assert_same(then["result"], now, then["kind"])
        (simulation,) = lab.SIMULATION.saved(db)
        assert lab.saved_curves(db, simulation.id).decode() == THEN["curves"]
        with db.read() as tx:
            assert tx.scalar(text("SELECT count(*) FROM forecasts")) == 7


def test_a_pickled_regressor_predicts_what_it_did():
    model = pickle.loads((FOLDER / "0005-regressor.pickle").read_bytes())
    assert_same(THEN["regressor"], as_json(use_regressor(model)))
