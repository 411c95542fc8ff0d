"""Every route, called with a colleague's token, gives away nothing that was marked as secret."""

import re
import uuid
from itertools import product

import pytest
from sqlalchemy import select, update

from gpal.service import projects
from gpal.service.editing import choosing, claims
from gpal.service.editing.visits import VisitDraft
from gpal.service.references import questions
from gpal.store.schema import Edit, Label, Question, Review, Segment
from tests.compared import compared_project, with_shares
from tests.projects import post_edit, submit

TIMED = "Press the red button twice."
#: Ben does the first three and skips the fifth. Ana does the sixth.
PAIRS = [
    ("Close the red button box.", "Kasten zu."),
    *[(TIMED, "Rot zqmt.")] * 3,
    ("Open the button box.", "Kasten auf zqmt."),
    ("Press the blue button twice.", "Blau."),
    ("Press the green button twice.", "Grün zqmt."),
]
MOMENT, SECONDS = 1234567890, 7654.25
PRIVATE = {str(MOMENT), str(SECONDS), "zqdraft", "zqreason", "Alpha", "Beta"}
REMARKS = {"zqcomment", "zqadvice"}
TRANSLATIONS = {"zqtext", "zqcorrected", "zqquestion", "zqanswer"}

SEARCHES = [{"q": q} for q in ("button", "knopf", "rot")]
VISIT = {"post_edit": "Knopf.", "seconds": 3}
#: The queries or bodies to try on each route that is not for managers alone.
REQUESTS = {
    "health": [{}],
    "desk": [{}, {"review": True}],
    "timesheet": [{}, {"period": "day"}, {"person": "Ben"}],
    "list_segments": [{}, *SEARCHES, {"warning": "any"}, {"person": "Ben"}, {"review": True}],
    "list_filters": [{}],
    "list_versions": [{}],
    "concordance": SEARCHES,
    "near_matches": [{}],
    "check_text": [{"text": "Anders."}],
    "segment_terms": [{}],
    "dismiss": [{}],
    "restore_warning": [{}],
    "segment_questions": [{}],
    "unread_answers": [{}],
    "read_answer": [{}],
    "read_feedback": [{"segments": []}],
    "ask": [{"id": "q", "text": "Why?"}],
    "renew": [{}],
    "preview_repeats": [{}],
    "preview_replacement": [{"find": "Knopf", "replacement": "Taste", "person": "Ben"}],
    "replace": [{"id": "r", "changes": [{"segment": None, "previous": "", "post_edit": "Neu."}]}],
    "undo_replacement": [{}],
    "claim": [{"segment": None}, {"skipped": True}],
    # Finishing a timed sentence rightly ends its secrecy, so these are tried on another.
    "submit": [{"id": "e", **VISIT}, {"id": "stale", **VISIT, "post_edit": "X", "previous": ""}],
    "skip": [{}],
    "release": [{}],
}
ENDING = "submit", "skip", "release"


def planted(db, overlap, shares):
    """Return a project with Ben's marked work, its segments' ids, and Ana's claims."""
    project = compared_project(db, PAIRS, {})
    projects.set_strategy(db, project, "document-order")
    with db.read() as tx:
        ordered = select(Segment.id).filter_by(project_id=project.id).order_by(Segment.position)
        ids = tx.scalars(ordered).all()

    def take(name, number, role="translator"):
        return choosing.claim(db, project, name, role, segment=ids[number - 1])

    project = with_shares(db, project, shares)
    held = [] if overlap else [take("Ana", 4)]
    first = post_edit(db, project, "Ben", SECONDS, post_edit="Knopf zu.")
    submit(
        db, take("Rui", 1, "reviewer"), post_edit="zqadvice", comment="zqcomment", send_back=True
    )
    submit(db, take("Ben", 1), post_edit="Knopfkasten zu.")
    submit(db, take("Rui", 1, "reviewer"), SECONDS, post_edit="Knopf zu!", comment="zqcomment")
    projects.set_overlap(db, project, overlap)
    for text in ("Knopf zqtext eins.", "Knopf zqtext zwei."):
        work = post_edit(db, project, "Ben", SECONDS, post_edit=text, started_from="mt")
    submit(db, take("Rui", 2, "reviewer"), post_edit="Knopf zqcorrected.")
    questions.ask(db, first.claim, "open", "Which box?")
    questions.ask(db, work.claim, "secret", "zqquestion")
    asked = questions.list_questions(db, project).questions[-1]
    questions.answer(db, project, asked.question, "zqanswer", "Mo")
    claims.skip(
        db, take("Ben", 5).claim, "zqreason", VisitDraft(post_edit="zqdraft", seconds=SECONDS)
    )
    with db.write() as tx:
        labels = select(Label.id).filter_by(project_id=project.id)
        tx.execute(update(Edit).where(Edit.label_id.in_(labels)).values(created_at=MOMENT))
        for table in (Review, Question):
            tx.execute(update(table).filter_by(project_id=project.id).values(created_at=MOMENT))
    submit(db, own := take("Ana", 6), post_edit="Blauer Knopf.")
    return project, {"segment": ids, "question": [asked.question]}, [*held, own]


def filled(template, segment):
    """Return a request with this segment wherever it leaves one open."""
    if isinstance(template, list):
        return [filled(each, segment) for each in template]
    if not isinstance(template, dict):
        return template
    return {k: segment if k == "segment" else filled(v, segment) for k, v in template.items()}


def operations(client):
    paths = client.get("/openapi.json").json()["paths"]
    return [(path, method, each) for path, by in paths.items() for method, each in by.items()]


def walk(client, project, values, held, skip=()):
    """Call every route with each value of its parameters. Return the replies by operation."""
    values = {"project": [project.slug], "key": ["consistency:0"], "replacement": ["r"], **values}
    replies = {}
    for path, method, operation in operations(client):
        name, fields = operation["operationId"], re.findall(r"{(\w+)}", path)
        if "managers" in operation.get("tags", ()):
            url = path.format(**dict.fromkeys(fields, 1) | {"project": project.slug})
            replies[name] = [client.request(method, url)]
            assert replies[name][0].status_code == 403, name
            continue
        assert name in REQUESTS, f"Add requests for the route {name} to REQUESTS."
        if name in skip:
            continue
        values["claim"] = held[-1:] if name in ENDING else held
        replies[name] = []
        for chosen in product(*(values[field] for field in fields)):
            for template in REQUESTS[name]:
                segments = values["segment"] if "'segment'" in repr(template) else [None]
                for segment in segments:
                    sent = {"params" if method == "get" else "json": filled(template, segment)}
                    url = path.format(**dict(zip(fields, chosen, strict=True)))
                    replies[name].append(client.request(method, url, **sent))
        assert all(reply.status_code < 500 for reply in replies[name]), name
    return replies


def leaked(replies, marks):
    return {
        (name, mark)
        for name, each in replies.items()
        for reply in each
        for mark in marks
        if mark in f"{reply.headers}{reply.text}"
    }


@pytest.mark.parametrize(
    ("overlap", "shares"),
    [(1.0, {}), (1.0, {"scratch": 1}), (0.0, {"scratch": 1})],
    ids=["overlap", "overlap in a comparison", "repeat in a comparison"],
)
def test_no_route_tells_a_translator_a_secret(server, overlap, shares):
    project, values, given = planted(server.db, overlap, shares)
    at, held = f"/projects/{project.slug}", [each.claim for each in given]
    secrets = PRIVATE | REMARKS | TRANSLATIONS | ({"zqmt"} if shares else set())
    with server.client(server.invite("Ana", project).token) as ana:
        assert leaked(walk(ana, project, values, held, skip=["claim"]), secrets) == set()

        # She takes the overlap, if there is one, and a repeat of its sentence.
        projects.set_strategy(server.db, project, "random")
        wanted = [{}] * bool(overlap) + [{"segment": values["segment"][3]}]
        taken = [ana.post(f"{at}/claims", json=each) for each in wanted]
        assert {reply.json()["source"] for reply in taken} == {TIMED}
        held = [*(reply.json()["claim"] for reply in taken), held[-1]]
        projects.set_strategy(server.db, project, "document-order")  # it shows the neighbours
        replies = walk(ana, project, values, held)
        assert leaked(replies | {"taken": taken}, secrets) == set()
        assert leaked(replies, {"Knopf zu!"}), "a colleague's other work is there to be read"
        for mark in secrets:
            assert ana.get(f"{at}/segments", params={"q": mark}).json()["total"] == 0
            found = ana.get(f"{at}/concordance", params={"q": mark}).json()
            assert found == {"results": [], "more": False}
        assert ana.get(f"{at}/segments?warning=consistency").json()["total"] == 0

        for claim in held[:-1]:
            ana.post(f"/claims/{claim}/edits", json={"id": uuid.uuid4().hex, **VISIT})
        after = leaked(walk(ana, project, values, held), secrets - {"zqmt"})
    assert {mark for _, mark in after} == TRANSLATIONS
    aids = {"list_segments", "list_versions", "concordance", "near_matches", "check_text", "claim"}
    assert aids <= {name for name, _ in after}


def test_a_reviewer_reads_texts_and_comments_and_only_a_manager_reads_times(server):
    project, values, _ = planted(server.db, 1.0, {"scratch": 1})
    at, first = f"/projects/{project.slug}", values["segment"][0]
    with server.client(server.invite("Rita", project, "reviewer").token) as rita:
        held = [rita.post(f"{at}/claims").json()["claim"] for _ in range(2)]
        found = leaked(
            walk(rita, project, values, held), {"zqmt", *PRIVATE, *REMARKS, *TRANSLATIONS}
        )
    assert {mark for _, mark in found} == REMARKS | TRANSLATIONS

    def history(name, role):
        with server.client(server.invite(name, project, role).token) as client:
            versions = client.get(f"{at}/segments/{first}/versions").json()["versions"]
        return {(each["by"], each["kind"], each["comment"], each["at"]) for each in versions}

    reviews = [("Rui", kind, "zqcomment") for kind in ("returned", "corrected")]
    edit = ("Ben", "edited", "", MOMENT)
    assert history("Mo", "manager") == {edit, *((*each, MOMENT) for each in reviews)}
    assert history("Ben", "translator") == {edit, *((*each, None) for each in reviews)}
    assert history("Ana", "translator") == {
        ("Ben", "edited", "", None),
        ("Rui", "corrected", "", None),
    }


def test_a_former_reviewers_claims_give_their_translators_token_nothing(server):
    project, values, _ = planted(server.db, 1.0, {})
    segment = values["segment"][1]
    review = choosing.claim(server.db, project, "Ana", "reviewer", "old", segment=segment)
    with server.client(server.invite("Ana", project).token) as ana:
        replies = walk(ana, project, values, [review.claim], skip=["claim"])
        replies["claim"] = [ana.post(f"/projects/{project.slug}/claims", json={"id": "old"})]
    assert leaked(replies, PRIVATE | REMARKS | TRANSLATIONS) == set()
    assert {reply.status_code for reply in replies["submit"]} == {403}


def test_every_listed_request_has_a_route(server):
    with server.client() as client:
        assert REQUESTS.keys() <= {each["operationId"] for _, _, each in operations(client)}
