import json
import subprocess
import sys

import pytest

from gpal.service import jobs
from tests.projects import make_project
from tests.server import wait_for
from tests.service.pricing.tracking.examples import work


@pytest.mark.slow
def test_the_routes_and_the_command_show_one_sent_quote(server):
    project = make_project(server.db, 30, source_lang="en", target_lang="en")
    work(server.db, project, 2, 50)
    base = f"/projects/{project.slug}"
    with server.client(server.invite("Mo", role="manager").token) as manager:
        asked = {"rate": 40, "words_per_hour": 5000}
        offer = manager.post(f"{base}/quote", params=asked, timeout=180).json()
        first, again = (
            manager.post(f"{base}/sent-quotes", json={"quote": offer["id"]}).json() for _ in "12"
        )
        assert first == again
        assert [first["quote"][key] for key in ("hours", "price")] == [
            offer["hours"],
            offer["price"],
        ]
        assert first["forecast"] == {key: offer[key] for key in ("seconds", "low", "high")}
        jobs.delete_job(server.db, offer["id"])
        for quote, code in ((offer["id"], 404), (2**70, 400)):
            assert manager.post(f"{base}/sent-quotes", json={"quote": quote}).status_code == code

        work(server.db, project, 5, 280)

        def status():
            return manager.get(f"{base}/status").json()

        wait_for(lambda: status()["remaining"])
        shown = status()["tracking"]
        assert (shown["spent"]["seconds"], shown["quote"]["warnings"]) == (1400, ["overrun"])
        listed = {
            each["slug"]: each["jobs"] for each in manager.get("/overview").json()["projects"]
        }
        assert listed[project.slug] == [shown]
        command = "-m", "gpal", "status", "--project", project.slug, "--db", server.db.url, "--json"
        done = subprocess.run(
            [sys.executable, *command], capture_output=True, text=True, check=True
        )
        assert json.loads(done.stdout)["tracking"] == shown
        assert "overrun" in done.stderr

        route = f"{base}/sent-quotes/{shown['quote']['id']}"
        assert [manager.delete(route).status_code for _ in "12"] == [204, 404]
        assert status()["tracking"]["quote"] is None
