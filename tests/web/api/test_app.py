"""Where the API's contract differs from FastAPI's defaults."""

import asyncio
import json
import socket
from contextlib import nullcontext
from types import SimpleNamespace

import anyio.to_thread
import httpx
import pytest
from openapi_spec_validator import validate
from opentelemetry import trace
from starlette.routing import Router

from gpal.service import jobs, people, projects
from gpal.web import runtime
from gpal.web.api import bodies
from gpal.web.routes import ROUTES
from tests.projects import make_project

EDIT = {"id": "e1", "post_edit": "Done.", "seconds": 4.5}
TABLE = {"file": ("a.csv", b"source,mt\nOne,Eins\n")}
OPERATIONS = {
    "health": "get /health",
    "desk": "get /projects/{project}/desk",
    "claim": "post /projects/{project}/claims",
    "submit": "post /claims/{claim}/edits",
    "renew": "post /claims/{claim}/renew",
    "release": "post /claims/{claim}/release",
    "skip": "post /claims/{claim}/skip",
    "read_feedback": "post /projects/{project}/feedback/read",
    "list_versions": "get /projects/{project}/segments/{segment}/versions",
    "check_text": "post /projects/{project}/segments/{segment}/warnings",
    "dismiss": "put /projects/{project}/segments/{segment}/dismissals/{key}",
    "restore_warning": "delete /projects/{project}/segments/{segment}/dismissals/{key}",
    "segment_terms": "get /projects/{project}/segments/{segment}/terms",
    "list_warnings": "get /projects/{project}/warnings",
    "list_checks": "get /projects/{project}/checks",
    "switch_checks": "put /projects/{project}/checks",
    "list_terms": "get /projects/{project}/glossary",
    "import_glossary": "post /projects/{project}/glossary",
    "clear_glossary": "delete /projects/{project}/glossary",
    "add_term": "post /projects/{project}/glossary/terms",
    "remove_term": "delete /projects/{project}/glossary/terms/{term}",
    "list_segments": "get /projects/{project}/segments",
    "list_filters": "get /projects/{project}/segments/filters",
    "preview_replacement": "post /projects/{project}/replacements/preview",
    "preview_repeats": "get /claims/{claim}/repeats",
    "replace": "post /projects/{project}/replacements",
    "undo_replacement": "post /projects/{project}/replacements/{replacement}/undo",
    "near_matches": "get /claims/{claim}/matches",
    "ask": "post /claims/{claim}/questions",
    "concordance": "get /projects/{project}/concordance",
    "segment_questions": "get /projects/{project}/segments/{segment}/questions",
    "unread_answers": "get /projects/{project}/answers",
    "read_answer": "post /projects/{project}/questions/{question}/read",
    "list_questions": "get /projects/{project}/questions",
    "answer": "post /projects/{project}/questions/{question}/answer",
    "set_instructions": "put /projects/{project}/instructions",
    "list_memories": "get /projects/{project}/memories",
    "import_memories": "post /projects/{project}/memories",
    "remove_memory": "delete /projects/{project}/memories",
    "list_projects": "get /projects",
    "create_project": "post /projects",
    "upload": "post /projects/{project}/files",
    "list_files": "get /projects/{project}/files",
    "remove_file": "delete /projects/{project}/files",
    "status": "get /projects/{project}/status",
    "curves": "get /projects/{project}/curves",
    "set_picking": "put /projects/{project}/picking",
    "list_conditions": "get /projects/{project}/conditions",
    "set_shares": "put /projects/{project}/conditions",
    "set_targets": "put /projects/{project}/targets",
    "translate": "post /projects/{project}/translate",
    "quote": "post /projects/{project}/quote",
    "compare": "post /projects/{project}/compare",
    "predict": "post /projects/{project}/predict",
    "mark_sent": "post /projects/{project}/sent-quotes",
    "withdraw_quote": "delete /projects/{project}/sent-quotes/{sent}",
    "timesheet": "get /timesheet",
    "get_overview": "get /overview",
    "export": "get /projects/{project}/export",
}


@pytest.fixture
def project(server):
    return make_project(server.db, 2)


@pytest.fixture
def manager(server):
    with server.client(server.invite("Mo", role="manager").token) as client:
        yield client


@pytest.fixture
def in_process(db, monkeypatch):
    """Sends a manager's request to the routes in this process, where a test can patch them."""
    monkeypatch.setenv("GPAL_DB", db.url)
    runtime.database.cache_clear()
    token = people.invite(db, "Mo", None, "manager", "http://127.0.0.1").token

    async def post(path, **request):
        transport = httpx.ASGITransport(Router(ROUTES), raise_app_exceptions=False)
        async with httpx.AsyncClient(transport=transport, base_url="http://127.0.0.1") as client:
            headers = {"Authorization": f"Bearer {token}"}
            return await client.post(f"/api/v1{path}", headers=headers, **request)

    yield lambda path, **request: asyncio.run(post(path, **request))
    runtime.database().close()
    runtime.database.cache_clear()


@pytest.mark.parametrize("kind", ["application/x-www-form-urlencoded", "application/json", None])
def test_json_is_read_under_any_content_type_and_may_be_empty(project, manager, kind):
    manager.headers.update({"Content-Type": kind} if kind else {})
    first, second = (
        manager.post(f"/projects/{project.slug}/claims", content=empty).json()["claim"]
        for empty in (b"", b" \n")
    )
    assert manager.post(f"/claims/{first}/edits", content=json.dumps(EDIT)).json() == {}
    assert manager.post(f"/claims/{second}/skip").json() == {}
    assert manager.post(f"/claims/{first}/edits").status_code == 400


@pytest.mark.parametrize(
    ("route", "content", "message"),
    [
        ("/projects", b"{", "The request's body: Invalid JSON: EOF while parsing an object"),
        ("/projects", b"[]", "The request's body: Input should be"),
        ("/projects", b"null", "The request's body: "),
        ("/projects", b"{}", "name: Field required."),
        ("/projects/none/quote?risk=high", b"", "The weight of running over: write a number"),
        ("/projects/none/files", b"text", "Send each file"),
        ("/claims/none/edits", b"\xff", "The request's body: Invalid JSON"),
        ("/claims/none/edits", json.dumps(EDIT | {"gaps": [{"idle": -1}]}), "gaps.0.idle: "),
    ],
)
def test_sign_in_is_checked_first_then_the_input_then_the_path(
    server, project, manager, route, content, message
):
    request = {"content": content, "headers": {"Content-Type": "application/json"}}
    with server.client() as nobody, server.client(server.invite("Ana", project).token) as ana:
        refused = nobody.post(route, **request)
        assert (refused.status_code, refused.headers["WWW-Authenticate"]) == (401, "Bearer")
        assert ana.post(route, **request).status_code == (400 if "claims" in route else 403)
    reply = manager.post(route, **request)
    assert (reply.status_code, list(reply.json())) == (400, ["error"])
    assert reply.json()["error"].startswith(message)


@pytest.mark.parametrize("route", ["files", "quote", "predict"])
def test_a_stranger_is_refused_before_the_upload_is_sent(server, project, route):
    head = (
        f"POST /api/v1/projects/{project.slug}/{route} HTTP/1.1\r\nHost: 127.0.0.1\r\n"
        "Content-Type: multipart/form-data; boundary=b\r\nContent-Length: 900000000\r\n\r\n"
    )
    with socket.create_connection(("127.0.0.1", server.port), timeout=30) as connection:
        connection.sendall(head.encode())
        assert connection.recv(100).startswith(b"HTTP/1.1 401")


@pytest.mark.parametrize("route", ["GET /claims/c/renew", "PUT /projects", "GET /projects/"])
def test_a_wrong_method_or_a_trailing_slash_is_no_route(manager, route):
    method, path = route.split()
    reply = manager.request(method, path)
    assert reply.status_code == 404
    assert reply.json() == {"error": f"There is no route {method} /api/v1{path}."}


def test_there_is_no_docs_page_and_no_other_version(server):
    for path in ("v1", "v1/docs", "v1/redoc", "v2/health"):
        reply = httpx.get(f"{server.url}/api/{path}")
        assert (reply.status_code, list(reply.json())) == (404, ["error"])


def test_head_works_wherever_get_does(manager):
    assert [manager.head(path).status_code for path in ("/health", "/projects")] == [200, 200]


def test_no_reply_may_be_cached(project, manager):
    for path in ("status", "desk", "export", "export?labelled=maybe", "nothing"):
        reply = manager.get(f"/projects/{project.slug}/{path}")
        assert reply.headers["Cache-Control"] == "no-store"


@pytest.mark.parametrize("kind", ["application/json", "multipart/form-data; boundary=b"])
@pytest.mark.parametrize("chunked", [False, True])
def test_a_json_body_may_have_a_megabyte(project, manager, kind, chunked):
    def send(size):
        content = b"{}".ljust(size)
        return manager.post(
            f"/projects/{project.slug}/claims",
            content=iter([content[:600_000], content[600_000:]]) if chunked else content,
            headers={"Content-Type": kind},
        )

    assert send(1_000_000).status_code == 200
    reply = send(1_000_001)
    assert reply.status_code == 413
    assert reply.json() == {"error": "The request is over the limit of 1,000,000 bytes."}


def test_files_have_a_larger_limit_of_their_own(in_process, monkeypatch):
    monkeypatch.setattr(bodies, "MAX_UPLOAD", 3_000_000)
    for size, status in ((2_000_000, 404), (3_000_000, 413)):
        reply = in_process("/projects/none/files", files={"file": ("a.csv", b"x" * size)})
        assert (reply.status_code, list(reply.json())) == (status, ["error"])


def test_a_job_that_crashes_inside_gpal_answers_500(db, in_process, monkeypatch):
    def crash(db, _, job_id, stdout):
        jobs.run(jobs.Running(db, int(job_id)), lambda _: 1 / 0)
        return nullcontext(SimpleNamespace(communicate=lambda timeout: (b"", None)))

    monkeypatch.setattr(jobs, "spawn", crash)
    reply = in_process(f"/projects/{make_project(db, 1).slug}/files", files=TABLE)
    assert (reply.status_code, "ZeroDivisionError" in reply.json()["error"]) == (500, True)


def test_a_route_that_crashes_answers_500_in_the_same_form(in_process, monkeypatch):
    monkeypatch.setattr(projects, "create", lambda *_: 1 / 0)
    reply = in_process("/projects", json={"name": "Any"})
    assert (reply.status_code, "gpal itself" in reply.json()["error"]) == (500, True)


def test_a_claim_and_an_edit_each_make_one_trip_to_a_thread(db, in_process, monkeypatch):
    trips, run_sync = [], anyio.to_thread.run_sync
    monkeypatch.setattr(
        anyio.to_thread, "run_sync", lambda *a, **k: trips.append(a) or run_sync(*a, **k)
    )
    claim = in_process(f"/projects/{make_project(db, 1).slug}/claims").json()["claim"]
    assert in_process(f"/claims/{claim}/edits", json=EDIT).is_success
    assert len(trips) == 2


def test_nothing_is_reported_to_opentelemetry(in_process, monkeypatch):
    asked = []

    class Provider(trace.TracerProvider):
        def get_tracer(self, name, *_, **__):
            asked.append(name)
            return trace.NoOpTracer()

    monkeypatch.setattr(trace, "get_tracer_provider", Provider)
    assert in_process("/projects", json={"name": "Private"}).status_code == 201
    assert asked == []


def test_the_description_is_valid_openapi_and_has_every_route(server):
    with server.client() as client:
        description = client.get("/openapi.json").json()
    validate(description)
    assert description["servers"] == [{"url": "/api/v1"}]
    found = {}
    for path, methods in description["paths"].items():
        for method, operation in methods.items():
            found[operation["operationId"]] = f"{method} {path}"
            assert "422" not in operation["responses"]
            assert operation.get("security") == (None if path == "/health" else [{"token": []}])
    assert found == OPERATIONS
    edit = description["paths"]["/claims/{claim}/edits"]["post"]["requestBody"]["content"]
    assert edit["application/json"]["schema"]["$ref"].endswith("/Visit")
