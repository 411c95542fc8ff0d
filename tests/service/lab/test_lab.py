import csv

import psutil
import pytest

from gpal.learning.models.choice import ModelChoice
from gpal.learning.simulation.plan import SimulationPlan
from gpal.service import jobs, lab
from gpal.service.editing import verdicts
from gpal.service.estimating import datasets
from gpal.service.lab import PoolRequest
from tests.projects import make_project, make_record, sentence_pairs
from tests.server import wait_for, wait_until_gone

QUICK = ModelChoice("thesis", features="text")


@pytest.fixture
def project(db):
    rows = enumerate(sentence_pairs(40))
    records = [make_record(str(n), *pair, seconds=5.0 + n % 7 if n else 9999.0) for n, pair in rows]
    return make_project(db, records, source_lang="en", target_lang="en")


def test_a_projects_pool_leaves_out_flagged_and_excluded_times(db, project):
    (label,) = verdicts.list_labels(db, project, containing="39")
    verdicts.exclude(db, project, label.id)
    assert datasets.from_project(db, project).ids == [str(n) for n in range(1, 39)]


def test_a_cancelled_simulation_stops_its_processes_and_keeps_its_curves(db, project):
    before = set(psutil.Process().children(recursive=True))
    plan = SimulationPlan((QUICK,), ("random",), initial=10, budget=30, repeats=1000)
    job_id = lab.start_simulation(db, PoolRequest.of_project(project), plan)
    wait_for(lambda: jobs.job_parts(db, job_id), timeout=120)
    started = set(psutil.Process().children(recursive=True)) - before
    jobs.cancel(db, job_id)
    wait_until_gone(started)

    job = lab.SIMULATION.get(db, job_id)
    rows = list(csv.DictReader(lab.saved_curves(db, job_id).decode("utf-8-sig").splitlines()))
    assert job.state == "cancelled"
    assert len(rows) == 21 * job.result.series[0].repeats
