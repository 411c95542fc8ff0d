"""Every route and every page, for every role."""

from collections import defaultdict

import httpx
import pytest
from playwright.sync_api import expect

from gpal.web.api.app import PREFIX, api
from gpal.web.routes import ROUTES
from gpal.web.screens import SCREENS
from tests.browser.test_page_access import expect_welcome, revoke
from tests.projects import make_project

ROLES = "anonymous", "revoked", "outsider", "translator", "reviewer", "manager"
IN = None  # let in: the route may still find fault with the request
ANYONE = IN, IN, IN, IN, IN, IN
SIGNED_IN = 401, 401, IN, IN, IN, IN
TEAM = 401, 401, 403, IN, IN, IN
HOLDER = 401, 401, 403, IN, 403, 403
MANAGERS = 401, 401, 403, 403, 403, IN
ACCESS = {
    "GET /signin": ANYONE,
    "GET /signout": ANYONE,
    "GET /watch/editor": MANAGERS,  # asked with no project
    "GET /watch/page": ANYONE,
    "GET /assets/plotly.min.js": ANYONE,
    "GET /assets/gpal": ANYONE,
    "GET /api/{rest:path}": ANYONE,
    "GET /api/v1/health": ANYONE,
    "GET /api/v1/openapi.json": ANYONE,
    "GET /api/v1/projects/{project}/desk": TEAM,
    "POST /api/v1/projects/{project}/claims": TEAM,
    "GET /api/v1/projects/{project}/segments/{segment}/versions": TEAM,
    "POST /api/v1/projects/{project}/feedback/read": TEAM,
    "POST /api/v1/claims/{claim}/edits": HOLDER,
    "POST /api/v1/claims/{claim}/renew": HOLDER,
    "POST /api/v1/claims/{claim}/release": HOLDER,
    "POST /api/v1/claims/{claim}/skip": HOLDER,
    "POST /api/v1/projects/{project}/segments/{segment}/warnings": TEAM,
    "GET /api/v1/projects/{project}/segments/{segment}/terms": TEAM,
    "PUT /api/v1/projects/{project}/segments/{segment}/dismissals/{key}": TEAM,
    "DELETE /api/v1/projects/{project}/segments/{segment}/dismissals/{key}": TEAM,
    "GET /api/v1/projects/{project}/warnings": MANAGERS,
    "GET /api/v1/projects/{project}/checks": MANAGERS,
    "PUT /api/v1/projects/{project}/checks": MANAGERS,
    "GET /api/v1/projects/{project}/glossary": MANAGERS,
    "POST /api/v1/projects/{project}/glossary": MANAGERS,
    "DELETE /api/v1/projects/{project}/glossary": MANAGERS,
    "POST /api/v1/projects/{project}/glossary/terms": MANAGERS,
    "DELETE /api/v1/projects/{project}/glossary/terms/{term}": MANAGERS,
    "GET /api/v1/projects/{project}/segments": TEAM,
    "GET /api/v1/projects/{project}/segments/filters": TEAM,
    "POST /api/v1/projects/{project}/replacements/preview": TEAM,
    "POST /api/v1/projects/{project}/replacements": TEAM,
    "POST /api/v1/projects/{project}/replacements/{replacement}/undo": TEAM,
    "GET /api/v1/claims/{claim}/repeats": HOLDER,
    "GET /api/v1/claims/{claim}/matches": HOLDER,
    "POST /api/v1/claims/{claim}/questions": HOLDER,
    "GET /api/v1/projects/{project}/concordance": TEAM,
    "GET /api/v1/projects/{project}/segments/{segment}/questions": TEAM,
    "GET /api/v1/projects/{project}/answers": TEAM,
    "POST /api/v1/projects/{project}/questions/{question}/read": TEAM,
    "GET /api/v1/projects/{project}/questions": MANAGERS,
    "POST /api/v1/projects/{project}/questions/{question}/answer": MANAGERS,
    "PUT /api/v1/projects/{project}/instructions": MANAGERS,
    "PUT /api/v1/projects/{project}/targets": MANAGERS,
    "GET /api/v1/projects/{project}/memories": MANAGERS,
    "POST /api/v1/projects/{project}/memories": MANAGERS,
    "DELETE /api/v1/projects/{project}/memories": MANAGERS,
    "GET /api/v1/timesheet": SIGNED_IN,
    "GET /api/v1/projects": MANAGERS,
    "POST /api/v1/projects": MANAGERS,
    "POST /api/v1/projects/{project}/files": MANAGERS,
    "GET /api/v1/projects/{project}/files": MANAGERS,
    "DELETE /api/v1/projects/{project}/files": MANAGERS,
    "GET /api/v1/projects/{project}/status": MANAGERS,
    "GET /api/v1/projects/{project}/curves": MANAGERS,
    "PUT /api/v1/projects/{project}/picking": MANAGERS,
    "GET /api/v1/projects/{project}/conditions": MANAGERS,
    "PUT /api/v1/projects/{project}/conditions": MANAGERS,
    "POST /api/v1/projects/{project}/quote": MANAGERS,
    "POST /api/v1/projects/{project}/compare": MANAGERS,
    "POST /api/v1/projects/{project}/translate": MANAGERS,
    "POST /api/v1/projects/{project}/predict": MANAGERS,
    "POST /api/v1/projects/{project}/sent-quotes": MANAGERS,
    "DELETE /api/v1/projects/{project}/sent-quotes/{sent}": MANAGERS,
    "GET /api/v1/overview": MANAGERS,
    "GET /api/v1/projects/{project}/export": MANAGERS,
}
#: By the end of the path. A translator's route checks its body before it checks the project.
BODIES = {
    "/edits": {"id": "1", "post_edit": "", "seconds": 1},
    "/feedback/read": {"segments": []},
    "/replacements/preview": {"find": "a"},
    "/replacements": {"id": "1", "changes": [{"segment": 1, "previous": "a", "post_edit": "b"}]},
    "/{segment}/warnings": {"text": "a"},
    "/{claim}/questions": {"id": "1", "text": "a"},
}
#: What each role is shown: at these addresses, and at any other.
PAGES = {
    "edit": ("welcome", "welcome", "refusal", "editor", "review", "editor"),
    "": ("welcome", "welcome", "refusal", "editor", "review", "dashboard"),
    "timesheet": ("welcome", "welcome", "refusal", "own hours", "own hours", "itself"),
    None: ("welcome", "welcome", "welcome", "welcome", "welcome", "itself"),
}


def test_the_table_has_every_route():
    described = api.openapi()["paths"]
    routes = {f"{verb.upper()} {PREFIX}{path}" for path in described for verb in described[path]}
    routes |= {f"GET {route.path}" for route in ROUTES if route.path != PREFIX}
    assert routes | {f"GET {PREFIX}{api.openapi_url}"} == ACCESS.keys()


def signed_in_as(role, server, project, context):
    """Sign the context in, and return its token."""
    token = None
    if role != "anonymous":
        own = make_project(server.db) if role == "outsider" else project
        if role in ("manager", "revoked"):
            invitation = server.invite("Max", role="manager")
        elif role == "reviewer":
            invitation = server.invite("Rita", own, role)
        else:
            invitation = server.invite("Ana", own)
        context.request.get(invitation.link)
        token = invitation.token
        if role == "revoked":
            revoke(server.db, invitation.token)
    return token


@pytest.mark.parametrize("role", ROLES)
def test_who_reaches_which_page(server, new_context, role):
    project, column, context = make_project(server.db), ROLES.index(role), new_context()
    signed_in_as(role, server, project, context)
    page = context.new_page()
    for screen in SCREENS:
        page.goto(f"{server.url}/{screen.path}?project={project.slug}")
        shown = PAGES.get(screen.path, PAGES[None])[column]
        if shown == "welcome":
            expect_welcome(page)
        elif shown == "refusal":
            expect(page.get_by_text("your link does not open it")).to_be_visible()
        elif shown == "editor":
            expect(page.get_by_label("Post-edit", exact=True).last).to_be_visible()
        elif shown == "own hours":
            expect(page.get_by_role("heading", name="My hours")).to_be_visible()
        elif shown == "review":
            expect(page.get_by_test_id("curtain")).to_contain_text("Nothing to review")
            expect(page.locator(".st-key-pages")).to_have_count(0)
        elif shown == "dashboard":
            expect(page).to_have_title("Dashboard · gpal")
        else:
            expect(page).to_have_title(f"{screen.title} · gpal")
        if shown in ("welcome", "refusal"):
            assert project.name not in page.content(), screen.path


@pytest.mark.parametrize("role", ROLES)
def test_who_reaches_which_route(server, new_context, role):
    project, column, context = make_project(server.db), ROLES.index(role), new_context()
    with server.client(server.invite("Ana", project).token) as ana:
        claim = ana.post(f"/projects/{project.slug}/claims").json()["claim"]
    token = signed_in_as(role, server, project, context)
    cookies = {cookie["name"]: cookie["value"] for cookie in context.cookies()}
    for headers, jar in (({"Authorization": f"Bearer {token}"}, {}), ({}, cookies)):
        found = {}
        with httpx.Client(base_url=server.url, headers=headers, timeout=60) as client:
            for key in ACCESS:
                method, path = key.replace("{rest:path}", "x").split()
                url = path.format_map(defaultdict(lambda: 1, project=project.slug, claim=claim))
                body = next((body for end, body in BODIES.items() if path.endswith(end)), None)
                client.cookies = jar
                status = client.request(method, url, json=body).status_code
                found[key] = status if status in (401, 403) or status >= 500 else IN
        assert found == {key: statuses[column] for key, statuses in ACCESS.items()}
