import pytest

from tests.projects import make_project, sentence_pairs, tagged_xliff
from tests.server import wait_for

HISTORY = "source,mt,seconds\n" + "".join(
    f"{source},{mt},{len(mt) * (3 + n % 5) / 10}\n"
    for n, (source, mt) in enumerate(sentence_pairs(30, seed=1))
)


@pytest.fixture
def manager(server):
    with server.client(server.invite("Mo", role="manager").token) as client:
        client.timeout = 180
        yield client


def test_a_job_from_creation_to_export(manager):
    created = manager.post("/projects", json={"name": "Ünïcode job", "source_lang": "en"})
    assert (created.status_code, created.json()["slug"]) == (201, "unicode-job")
    assert created.json() in manager.get("/projects").json()
    at = "/projects/unicode-job"
    assert manager.get(f"{at}/curves").json()["labels"] == []

    files = [("file", ("history.csv", HISTORY)), ("file", ("dir/job.xlf", tagged_xliff(12)))]
    imported = manager.post(f"{at}/files", files=files).json()
    assert (imported["imported"], imported["labelled"]) == (42, 30)
    left = wait_for(lambda: manager.get(f"{at}/status").json()["remaining"], timeout=180, every=0.3)
    assert manager.get(f"{at}/curves").json()["labels"][-1] >= 26

    terms = {"rate": 3600, "risk": 3, "deadline_hours": 100, "scratch_rate": 100_000}
    quote = manager.post(f"{at}/quote", params=terms).json()
    assert quote["low"] < quote["seconds"] < quote["quoted_seconds"] < quote["high"]
    assert quote["low"] < left["seconds"] < quote["high"]
    assert (quote["cost"], quote["deadline_chance"]) == pytest.approx((quote["seconds"], 1))
    assert (len(quote["triage"]["rows"]), quote["another_hour"]["worthwhile"]) == (12, False)
    rows = manager.post(f"{at}/predict", files={"file": ("job.xlf", tagged_xliff(12))}).json()[
        "rows"
    ]
    assert sum(row["mean"] or 0 for row in rows) == pytest.approx(quote["seconds"], rel=0.02)

    download = manager.get(f"{at}/export", params={"file": "job.xlf"})
    assert (download.content, download.headers["Gpal-Unfinished"]) == (tagged_xliff(12), "12")
    assert len(manager.get(f"{at}/export").text.splitlines()) == 43

    while (reply := manager.post(f"{at}/claims")).status_code == 200:
        held = reply.json()
        edit = {"id": "1", "post_edit": f"{held['mt']} Checked.", "seconds": len(held["mt"]) / 2}
        assert manager.post(f"/claims/{held['claim']}/edits", json=edit).is_success
    wait_for(lambda: manager.get(f"{at}/status").json()["trained_on"] > 30, timeout=180, every=0.3)
    assert manager.get(f"{at}/status").json()["labelled"] == 42
    delivery = manager.get(f"{at}/export", params={"file": "job.xlf"})
    assert (delivery.text.count("Checked."), delivery.headers["Gpal-Unfinished"]) == (12, "0")


@pytest.mark.parametrize(
    ("route", "request_", "words"),
    [
        ("files", {"content": b"source,mt\na,b\n"}, "form field"),
        ("files", {"files": {"file": ("a.csv", b"id,mt\n1,b\n")}}, "source"),
        ("quote", {"params": {"rate": "dear"}}, "rate:"),
        ("quote", {"params": {"scratch_rate": 0}}, "from scratch"),
        ("quote", {"params": {"price": 3}}, "price:"),
        ("quote", {"content": b"source,mt\na,b\n"}, "form field"),
    ],
)
def test_a_bad_request_names_its_fault(server, manager, route, request_, words):
    reply = manager.post(f"/projects/{make_project(server.db, 1).slug}/{route}", **request_)
    assert (reply.status_code, words in reply.json()["error"]) == (400, True)


def test_an_upload_may_name_its_encoding(manager):
    manager.post("/projects", json={"name": "Named"})
    files = {"file": ("a.csv", "source,mt\nkey,kulcs ő\n".encode("cp852"))}
    reply = manager.post("/projects/named/files", params={"encoding": "cp852"}, files=files)
    assert reply.json().items() >= {"imported": 1, "skipped": 0, "warnings": []}.items()
    assert "kulcs ő" in manager.get("/projects/named/export").text


def test_a_cat_file_with_no_extension_can_be_exported(manager):
    manager.post("/projects", json={"name": "Bare"})
    manager.post("/projects/bare/files", files={"file": ("job", tagged_xliff(1))})
    assert manager.get("/projects/bare/export", params={"file": "job"}).content == tagged_xliff(1)


def test_a_dry_run_of_an_export_lists_what_the_download_counts(manager):
    table = "source,mt,seconds,post_edit\nTake 250 ml,Nimm es,3,Nimm 205 ml\n"
    assert manager.post("/projects", json={"name": "Dry"}).is_success
    assert manager.post("/projects/dry/files", files={"file": ("a.csv", table)}).is_success
    said = manager.get("/projects/dry/export", params={"dry_run": True}).json()
    (warning,) = said.pop("warnings")
    assert "250" in warning
    assert said == {"segments": 1, "unfinished": 0, "unreviewed": 1, "returned": 0}
    headers = manager.get("/projects/dry/export").headers
    assert [headers[f"Gpal-{n}"] for n in ("Unreviewed", "Returned", "Warnings")] == ["1", "0", "1"]


def test_shares_are_set_and_claims_do_not_name_their_condition(server, manager):
    project = make_project(server.db, 4)
    at, counts = f"/projects/{project.slug}", {"mt": 4, "scratch": 4}
    plain = manager.post(f"{at}/claims").json()
    assert manager.get(f"{at}/conditions").json() == {"shares": {}, "segments": counts}
    reply = manager.put(f"{at}/conditions", json={"shares": {"mt": 0, "scratch": 3}})
    assert reply.json() == {"shares": {"scratch": 1.0}, "segments": counts}
    for body in ({"shares": {"DeepL": 1}}, {"shares": {"mt": "1"}}, {"mt": 1}):
        assert manager.put(f"{at}/conditions", json=body).status_code == 400
    claim = manager.post(f"{at}/claims").json()
    assert (claim["mt"], claim.keys()) == ("", plain.keys())
    assert manager.put(f"{at}/conditions", json={"shares": {}}).json()["shares"] == {}
