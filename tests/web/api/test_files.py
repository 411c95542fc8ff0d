import pytest

from gpal.formats import read_file
from gpal.service.importing import import_file
from tests.formats.cat.samples import unit, xliff
from tests.projects import exported, make_project, post_edit


def test_a_dry_run_a_history_and_a_removal(server):
    project = make_project(server.db, [("a", "A"), ("b", "B")], file="job.csv")
    post_edit(server.db, project)
    at, update = f"/projects/{project.slug}/files", ("job.csv", "source,mt,seconds\nb,B,\nc,C,4\n")
    with server.client(server.invite("Mo", role="manager").token) as manager:
        manager.timeout = 180
        asked = {"dry_run": True, "history": True}
        seen = manager.post(at, params=asked, files={"file": update}).json()
        assert (seen["imported"], seen["skipped"], seen["changes"][0]["new"]) == (1, 1, 1)
        (listed,) = manager.get(at).json()
        assert (listed["name"], listed["segments"], listed["finished"]) == ("job.csv", 2, 1)
        assert manager.delete(at, params={"name": "other.csv"}).status_code == 404
        refused = manager.delete(at, params={"name": "job.csv"})
        assert (refused.status_code, "1 by Ana" in refused.text) == (409, True)
        removed = manager.delete(at, params={"name": "job.csv", "confirm": True})
        assert (removed.json()["segments"], manager.get(at).json()) == (2, [])


@pytest.mark.slow
def test_another_engines_file_with_chosen_columns(server):
    project = make_project(server.db, [("a", "A"), ("b", "B")], file="job.csv")
    asked = {"condition": "DeepL", "column": ["source=English", "mt=German"]}
    file = "deepl.csv", "English,German\nb,Bee\nz,Zed\n"
    with server.client(server.invite("Mo", role="manager").token) as manager:
        manager.timeout = 180
        done = manager.post(f"/projects/{project.slug}/files", params=asked, files={"file": file})
    assert [done.json()[key] for key in ("imported", "unmatched", "mts")] == [0, 1, {"DeepL": 1}]
    assert [row["mt_DeepL"] for row in exported(server.db, project)] == [None, "Bee"]


def test_a_dry_run_counts_approved_segments_only_if_they_are_included(server):
    project = make_project(server.db, [("a", "A")])
    file = "a.xlf", xliff(unit("B", "b", state=' state="final"') + unit("C", "", "2"))
    with server.client(server.invite("Mo", role="manager").token) as manager:
        manager.timeout = 180
        for included, expected in ((False, (1, 1)), (True, (2, 0))):
            asked = {"dry_run": True, "include_approved": included}
            seen = manager.post(
                f"/projects/{project.slug}/files", params=asked, files={"file": file}
            ).json()
            assert (seen["imported"], seen["skipped"]) == expected


@pytest.mark.slow
def test_an_update_that_removes_most_needs_confirming(server):
    project = make_project(server.db, [("a", "A"), ("b", "B"), ("c", "C")], file="job.csv")
    at, file = f"/projects/{project.slug}/files", {"file": ("v2.csv", "source,mt\na,A\nd,\n")}
    with server.client(server.invite("Mo", role="manager").token) as manager:
        manager.timeout = 180
        refused = manager.post(at, params={"version_of": "job.csv"}, files=file)
        assert (refused.status_code, "add confirm=true" in refused.text) == (409, True)
        done = manager.post(
            at, params={"version_of": "job.csv", "confirm": True}, files=file
        ).json()
    assert (done["without_mt"], done["changes"][0]["removed"], "project" in done) == (1, 2, False)
    assert [row["source"] for row in exported(server.db, project)] == ["a", "d"]


def test_a_table_is_downloaded_in_its_own_layout(server):
    file = read_file("shop.csv", b"source;target;n\nTea;;1\n")
    project = import_file(server.db, "Shop table", file).project
    post_edit(server.db, project, post_edit="Tee")
    with server.client(server.invite("Mo", role="manager").token) as manager:
        for asked in (
            {"original": True},
            {"original": True, "format": "csv"},
            {"file": "shop.csv"},
        ):
            answer = manager.get(f"/projects/{project.slug}/export", params=asked)
            assert answer.content == b"source;target;n\nTea;Tee;1\n"
            assert answer.headers["Content-Disposition"].endswith(".csv")
