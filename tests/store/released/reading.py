"""Reads a database through the commands and routes alone, as a user's program would."""

import json
import time

from tests.released.commands import run_json

#: Under /projects/{project}, for a manager.
ROUTES = "files", "conditions", "checks", "glossary", "memories", "questions", "status"


def read_database(server, tokens, folder):
    """Everything that a manager can read, and what each other link opens."""
    with server.client(tokens["Max"]) as manager:
        projects = get(manager, "/projects")
        found = {each["slug"]: each | _project(server, manager, each, folder) for each in projects}
        timesheet = get(manager, "/timesheet", period="month")
    desks = {name: _desks(server, token, found) for name, token in tokens.items()}
    return {"projects": found, "timesheet": timesheet, "desks": desks}


def get(client, path, **params):
    while (reply := client.get(path, params=params)).status_code == 503:  # an index is loading
        time.sleep(0.1)
    assert reply.status_code == 200, (path, reply.text)
    return reply.json()


def _project(server, manager, project, folder):
    base, options = f"/projects/{project['slug']}", ["--project", project["slug"]]
    options += ["--db", server.db.url]
    table = folder / f"{project['slug']}.jsonl"
    run_json("export", "--out", table, *options)
    rows = list(map(json.loads, table.read_text(encoding="utf-8").splitlines()))
    edited = sorted({row["segment"] for row in rows if row["post_edit"] and not row["left_file"]})
    return {route: get(manager, f"{base}/{route}") for route in ROUTES} | {
        "rows": rows,
        "versions": {str(n): get(manager, f"{base}/segments/{n}/versions") for n in edited},
        "dismissed": get(manager, f"{base}/warnings", dismissed=True),
        "concordance": get(manager, f"{base}/concordance", q="gasket"),
        "configure": run_json("configure", *options),
        "instructions": run_json("instructions", *options),
    }


def _desks(server, token, slugs):
    """Each project's desk, or the status with which the link is refused there."""
    with server.client(token) as client:
        replies = {slug: client.get(f"/projects/{slug}/desk") for slug in slugs}
    return {slug: r.json() if r.is_success else r.status_code for slug, r in replies.items()}
