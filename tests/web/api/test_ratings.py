"""A rating project through the routes."""

import pytest

from gpal.service import projects
from tests.projects import make_rating_project, rate, submit_ratings
from tests.web.api.test_leaks import REQUESTS, filled, leaked, operations, walk

#: The routes that mean something in a rating project. Every other must say that it does not.
SHARED = {
    *("desk", "claim", "submit", "renew", "release", "skip", "read_feedback"),
    *("upload", "list_files", "remove_file", "export", "status", "curves", "set_targets"),
    *("ask", "answer", "segment_questions", "unread_answers", "read_answer", "list_questions"),
    *("set_instructions", "timesheet"),
}
TABLE = {"files": {"file": ("a.csv", "source,mt,seconds\nOne,Eins,3\n")}}
#: What the managers' routes need to get past the checks of their input.
VALID = {
    "switch_checks": {"json": {"checks": {}}},
    "import_glossary": TABLE,
    "add_term": {"json": {"source": "a", "target": "b"}},
    "import_memories": TABLE,
    "remove_memory": {"params": {"name": "a"}},
    "compare": {"params": {"baseline": "scratch"}},
    "set_shares": {"json": {"shares": {}}},
    "set_picking": {"json": {"auto_finish": True}},
    "translate": {"params": {"provider": "deepl"}},
}


@pytest.fixture
def manager(server):
    with server.client(server.invite("Mo", role="manager").token) as client:
        client.timeout = 180
        yield client


def test_a_rating_project_from_creation_to_export(server, manager):
    at = f"/projects/{manager.post('/projects', json={'name': 'Moods'}).json()['slug']}"
    task = {"text": "line", "target": ["joy=0:none..10:bliss", "topic=work,play"]}
    for table, options in [("line,joy\nOne,7\nTwo,\n", task), ("line\nOne\nTwo\nThree\n", {})]:
        reply = manager.post(f"{at}/files", files={"file": ("a.csv", table)}, params=options)
        assert reply.is_success, reply.text
    reworded = manager.put(f"{at}/targets", json={"targets": ["joy=0:flat..10:elated"]})
    assert reworded.json() == {"targets": ["joy=0:flat..10:elated", "topic=work,play"]}
    assert manager.put(f"{at}/targets", json={"targets": ["joy=0..5"]}).status_code == 400

    with server.client(server.invite("Ana", projects.get_project(server.db, "moods")).token) as ana:
        assert ana.get(f"{at}/desk").json()["targets"][0]["high_label"] == "elated"
        held = ana.post(f"{at}/claims").json()
        path, headers = f"/claims/{held['claim']}/edits", {"Content-Type": "application/json"}
        for joy, status in [("NaN", 400), ("true", 400), ("null", 400), ('"3"', 400), ("3", 200)]:
            body = f'{{"id": 1, "seconds": 2, "ratings": {{"topic": "play", "joy": {joy}}}}}'
            assert ana.post(path, content=body, headers=headers).status_code == status, joy
    table = "line,joy,rater\nOne,9,Ben\n"
    assert manager.post(f"{at}/files", files={"file": ("ben.csv", table)}).json()["labelled"] == 1
    (ben,) = manager.get(f"{at}/status").json()["agreement"]["joy"]["raters"]
    assert ben == {"rater": "Ben", "texts": 1, "distance": 2, "offset": 2}
    rows = [row.split("\t")[:4] for row in manager.get(f"{at}/export").text.splitlines()]
    assert rows[:2] == [["line", "joy", "topic", "rater"], ["One", "7", "", ""]]
    assert (len(rows), [*held["texts"], "3", "play", "Ana"] in rows) == (5, True)


def test_every_other_route_says_that_the_project_is_for_rating(server, manager):
    project = make_rating_project(server.db, 3)
    work = rate(server.db, project, {"quality": 1}, "Mo")
    values = {"project": project.slug, "claim": work.claim, "segment": work.segment, "key": "a:0"}
    values |= dict.fromkeys(("replacement", "term", "sent"), 1)
    requests = [
        ("claim", "post", "/projects/{project}/claims", {"json": {"review": True}}),
        ("desk", "get", "/projects/{project}/desk", {"params": {"review": True}}),
        ("export", "get", "/projects/{project}/export", {"params": {"format": "xlf"}}),
    ]
    for path, method, operation in operations(manager):
        name = operation["operationId"]
        if "{" in path and name not in {*SHARED, "mark_sent"}:  # which needs a quote of the project
            sent = filled(REQUESTS.get(name, [{}])[0], work.segment)
            default = {"params" if method == "get" else "json": sent} if sent else {}
            requests.append((name, method, path.removeprefix("/api/v1"), VALID.get(name, default)))
    replies = {
        name: manager.request(method, path.format(**values), **sent).text
        for name, method, path, sent in requests
    }
    assert {name: text for name, text in replies.items() if "is for rating" not in text} == {}


def test_no_route_tells_a_rater_what_others_chose(server):
    rows = [{"text": f"Text {n}", "condition": "zqsystem"} for n in range(3)]
    project = make_rating_project(server.db, rows, "quality=0..100000")
    projects.set_overlap(server.db, project, 1.0)
    done = [rate(server.db, project, {"quality": 76543.25}, "Ben") for _ in rows]
    submit_ratings(server.db, done[0], {"quality": 87654.25})
    values = {"segment": [each.segment for each in done], "question": [1]}
    with server.client(server.invite("Ana", project).token) as ana:
        taken = ana.post(f"/projects/{project.slug}/claims")
        replies = walk(ana, project, values, [taken.json()["claim"]]) | {"taken": [taken]}
    assert leaked(replies, {"76543.25", "87654.25", "zqsystem"}) == set()
