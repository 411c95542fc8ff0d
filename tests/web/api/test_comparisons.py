import pytest

from gpal.service.comparisons import COMPARISON
from tests.comparisons import table, trial
from tests.projects import make_project


@pytest.mark.slow
def test_the_reply_is_the_saved_comparison(server):
    project = make_project(server.db, 2)
    route, options = f"/projects/{project.slug}/compare", {"baseline": "scratch"}
    times = table(trial(90, {"scratch": 1, "DeepL": 0.5}, noise=0.1))
    files = {"file": ("trial.tsv", times.replace(b"seconds", b"Effort", 1))}
    with server.client(server.invite("Mo", role="manager").token) as manager:
        named = options | {"column": "seconds=Effort"}
        reply = manager.post(route, params=named, files=files, timeout=180).json()
        (job,) = COMPARISON.saved(server.db, project.id)
        untimed = manager.post(route, params=options, timeout=180)
    assert reply["conditions"][0]["ratio"] == pytest.approx(0.5, abs=0.04)
    assert reply == COMPARISON.get(server.db, job.id).result.model_dump()
    assert untimed.status_code == 400
    assert "has no times to compare" in untimed.text
