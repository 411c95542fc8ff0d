"""A translator who speeds up, from a table or a project to a quote. The times are synthetic."""

import csv
import random
from pathlib import Path

import pytest

from gpal.formats import write_table
from gpal.service.editing import claims
from tests.projects import make_project, sentence_pairs, submit

LABELS = 40


def seconds(mt, place):
    return 6 * len(mt.split()) * place**-0.3 * random.Random(place).lognormvariate(0, 0.15)


def write(name, headers, rows):
    Path(name).write_bytes(write_table(".csv", headers.split(), rows))


def test_a_translator_who_speeds_up_is_quoted_less_by_project_and_by_table(gpal, db):
    project = make_project(db, LABELS, "Pilot")
    for place in range(1, LABELS + 1):
        held = claims.claim_next(db, project, "Ana")
        submit(db, held, seconds(held.mt, place))
    write("job.csv", "source mt", sentence_pairs(60, seed=1))
    gpal("export --project Pilot --out times.csv")
    times = Path("times.csv").read_text(encoding="utf-8")
    Path("unordered.csv").write_text(times.replace(",order,", ",step,"), encoding="utf-8")
    gpal("import unordered.csv --project Unordered")

    def quote(source):
        return gpal(f"quote job.csv {source} --json")["seconds"]

    ordered, unordered = quote("--project Pilot"), quote("--project Unordered")
    assert ordered < 0.85 * unordered
    assert quote("--train times.csv") == pytest.approx(ordered, rel=1e-6)
    assert quote("--train unordered.csv") == pytest.approx(unordered, rel=1e-6)


def test_a_jobs_own_order_counts_in_a_prediction_and_not_in_a_quote(gpal):
    pairs = enumerate(sentence_pairs(LABELS), start=1)
    rows = [(*pair, seconds(pair[1], place), place) for place, pair in pairs]
    write("times.csv", "source mt seconds order", rows)
    pair = rows[0][:2]
    write("job.csv", "source mt order", [(*pair, 1), ("Untranslated.", "", 2), (*pair, 30)])
    write("plain.csv", "source mt", [pair, ("Untranslated.", ""), pair])
    gpal("predict job.csv --train times.csv --out out.csv")
    with Path("out.csv").open(encoding="utf-8-sig") as file:
        early, _, late = (row["median"] for row in csv.DictReader(file))
    assert float(late) < 0.6 * float(early)
    own, plain = (gpal(f"quote {n}.csv --train times.csv --json") for n in ("job", "plain"))
    assert own["seconds"] == plain["seconds"]
