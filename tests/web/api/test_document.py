import pytest

from gpal.service.projects import lifecycle
from tests.projects import make_project


@pytest.fixture
def job(server):
    project = make_project(server.db, [("Street", "Straße"), ("Street", "Straße"), ("Way", "Weg")])
    with server.client(server.invite("Ana", project).token) as ana:
        yield project, ana, f"/projects/{project.slug}"


def test_a_translator_finds_takes_and_replaces(server, job):
    project, ana, path = job
    assert ana.get(f"{path}/segments?q=&document=&state=&field=").json()["total"] == 3
    found = ana.get(f"{path}/segments", params={"q": "STRASSE"}).json()
    assert [row["matches"] for row in found["segments"]] == [{"mt": [[0, 6]]}] * 2
    for row, text in zip(found["segments"], ("Die Straße", "Eine Straße"), strict=True):
        claim = ana.post(f"{path}/claims", json={"segment": row["segment"]}).json()["claim"]
        ana.post(f"/claims/{claim}/edits", json={"id": "1", "post_edit": text, "seconds": 3})
    repeats = ana.get(f"/claims/{claim}/repeats").json()
    for request in ("a/b", 1):
        reply = ana.post(f"{path}/replacements", json={"id": request} | repeats).json()
        assert reply == {"changed": 1, "undelivered": 0}
        if request == "a/b":
            (back,) = ana.post(f"{path}/replacements/a%2Fb/undo").json()["restored"]
            assert (back["number"], back["post_edit"]) == (1, "Die Straße")
    unknown = [ana.post(f"{path}/replacements/{id_}/undo").status_code for id_ in ("2", "%00")]
    assert unknown == [404, 400]
    done = ana.get(f"{path}/segments?state=translated&state=reviewed").json()["segments"]
    assert [row["post_edit"] for row in done] == ["Eine Straße"] * 2

    wanted = {"find": "strasse", "replacement": "Gasse"}
    preview = ana.post(f"{path}/replacements/preview", json=wanted).json()
    lifecycle.set_archived(server.db, project, True)
    assert ana.post(f"{path}/replacements", json={"id": 2} | preview).status_code == 409
    assert {row["opens"] for row in ana.get(f"{path}/segments").json()["segments"]} == {None}


@pytest.mark.parametrize(
    "query", ["limit=0", "offset=-1", "state=odd", "warning=odd", "person=%00"]
)
def test_a_bad_filter_is_named(job, query):
    _, ana, path = job
    reply = ana.get(f"{path}/segments?{query}")
    assert reply.status_code == 400 and reply.json()["error"].startswith(query.split("=")[0])
