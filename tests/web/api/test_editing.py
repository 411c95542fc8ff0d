import httpx
import pytest

from gpal.service import people
from tests.projects import exported, make_project
from tests.server import Server

EDIT = {"id": "e1", "post_edit": "Done.", "seconds": 4.5}


@pytest.fixture
def project(server):
    return make_project(server.db, 2)


@pytest.fixture
def ana(server, project):
    with server.client(server.invite("Ana", project).token) as client:
        yield client


def claim(client, project, **options):
    return client.post(f"/projects/{project.slug}/claims", **options)


def test_the_loop_from_claim_to_finished(server, project, ana):
    first = claim(ana, project, json={"id": "c1"}).json()
    assert set(first) == {
        *("claim", "segment", "source", "mt", "document", "before", "after", "tags", "number"),
        *("note", "max_length", "suggestion", "kind", "post_edit", "translator", "review", "draft"),
        *("version", "unread", "texts", "ratings", "translations_before", "translations_after"),
    }
    assert claim(ana, project, json={"id": "c1"}).json() == first
    assert ana.post(f"/claims/{first['claim']}/renew").is_success
    assert all(ana.post(f"/claims/{first['claim']}/edits", json=EDIT).is_success for _ in range(2))
    assert [row["seconds"] for row in exported(server.db, project, labelled=True)] == [4.5]

    second = claim(ana, project).json()
    assert claim(ana, project).headers["Gpal-Reason"] == "reserved"
    assert ana.post(f"/claims/{second['claim']}/release").is_success
    assert ana.post(f"/claims/{second['claim']}/renew").status_code == 409
    third = claim(ana, project).json()
    assert ana.post(f"/claims/{third['claim']}/skip", json={"reason": "Unclear"}).is_success
    nothing = claim(ana, project)
    assert (nothing.status_code, nothing.headers["Gpal-Reason"]) == (204, "skipped")


@pytest.mark.parametrize("route", ["desk", "claims", "edits", "renew", "release", "skip"])
def test_strangers_are_kept_out_of_every_route(server, project, ana, route):
    held = claim(ana, project).json()["claim"]
    revoked = server.invite("Ana", project).token
    people.revoke(server.db, people.list_links(server.db, project)[-1].id)
    outsider = server.invite("Ana", make_project(server.db, 1)).token
    expected = {None: 401, "made-up": 401, revoked: 401, outsider: 403}
    path = f"/projects/{project.slug}/{route}"
    if route not in ("desk", "claims"):
        path = f"/claims/{held}/{route}"
        expected[server.invite("Ben", project).token] = 403
    for token, status in expected.items():
        with server.client(token) as client:
            reply = client.get(path) if route == "desk" else client.post(path, json=EDIT)
        assert reply.status_code == status
    assert exported(server.db, project, labelled=True) == []


def test_a_translator_cannot_tell_which_projects_exist(ana):
    assert ana.get("/projects/no-such-thing/desk").status_code == 403


@pytest.mark.parametrize(
    ("content", "status", "words"),
    [
        (b"{", 400, "Invalid JSON"),
        (b'{"id": "e", "post_edit": "x"}', 400, "seconds: Field required"),
        (b'{"id": "e", "post_edit": "x", "seconds": NaN}', 400, "seconds"),
        (b'{"id": "e", "post_edit": "\\ud800", "seconds": 1}', 400, "Invalid JSON"),
        (b" " * 1_000_001, 413, "limit"),
    ],
    ids=["broken", "incomplete", "nan", "surrogate", "huge"],
)
def test_a_bad_edit_names_its_fault(project, ana, content, status, words):
    reply = ana.post(f"/claims/{claim(ana, project).json()['claim']}/edits", content=content)
    assert (reply.status_code, words in reply.json()["error"]) == (status, True)


def test_a_link_becomes_a_guarded_cookie(server, project):
    invitation = server.invite("Ana", project)
    with httpx.Client(base_url=f"{server.url}/api/v1") as browser:
        reply = browser.get(invitation.link)
        assert reply.headers["location"] == f"/edit?project={project.slug}"
        assert {"httponly", "samesite=lax"} <= set(reply.headers["set-cookie"].lower().split("; "))
        assert claim(browser, project, headers={"Origin": "http://127.0.0.1:1"}).status_code == 403
        assert claim(browser, project, headers={"Gpal-Person": "another"}).status_code == 401
        assert claim(browser, project, headers={"Origin": server.url}).status_code == 200
        browser.get(f"{server.url}/signout")
        assert claim(browser, project).status_code == 401
    assert invitation.token not in server.log.read_text()


def test_health_needs_no_sign_in_and_unknown_routes_are_404(server):
    with server.client() as client:
        assert client.get("/health").status_code == 200
        assert client.get("/nothing").status_code == 404


def test_behind_a_tls_proxy_the_cookie_is_secure_and_no_link_is_logged(tmp_path, db):
    with Server(tmp_path, db, "--no-link", "--no-trainer") as server:
        link = server.invite("Max", role="manager").link
        reply = httpx.get(link, headers={"X-Forwarded-Proto": "https"})
    assert "secure" in reply.headers["set-cookie"].lower().split("; ")
    assert "gpal is running at" in server.log.read_text() and "token" not in server.log.read_text()
