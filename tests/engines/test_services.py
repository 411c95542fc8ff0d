"""What each service is sent, and what becomes of its refusals and its garbled answers."""

import json

import pytest

from gpal.glossary import GlossaryEntry
from gpal.service.references import glossary
from tests.mt_servers import KEY, shout
from tests.projects import make_record
from tests.service.translating.test_running import BATCHES, both, counts, mts, raw_project, run


def test_context_and_the_terms_that_occur_are_passed(db, mt_server):
    noted = make_record("2", "Clean the filters.", note="A heading")
    project = raw_project(db, [("Read on.", "Weiter."), noted])
    for term in (("filter", "Sieb"), ("pump", "Pumpe"), ("", "Ding", True)):
        glossary.add_term(db, project, GlossaryEntry(*term))
    run(db, project)
    run(db, project, "openai", llm="small")
    deepl, chat = mt_server.bodies
    assert deepl["context"] == "Read on.\nA heading\nClean the filters."
    names = "source_lang", "target_lang", "tag_handling", "tag_handling_version", "glossary_id"
    assert [deepl[name] for name in names] == ["EN", "DE", "xml", "v2", "glossary-1"]
    assert (mt_server.uploads[0]["entries"], mt_server.glossaries) == ("filter\tSieb", {})
    assert (chat["model"], "into German" in chat["messages"][0]["content"]) == ("small", True)
    assert json.loads(chat["messages"][1]["content"]) == {
        "glossary": [{"term": "filter", "translation": "Sieb"}],
        "forbidden": ["Ding"],
        "segments": [
            {"id": 1, "text": "Clean the filters.", "before": "Read on.", "note": "A heading"}
        ],
    }
    mt_server.takes_glossaries = False
    result = run(db, project, condition="Other")
    assert result.translated == 2
    assert "without the glossary" in result.warnings[0]


@pytest.mark.parametrize(
    ("provider", "status", "kind", "why"),
    [
        ("deepl", 403, None, "refused the key"),
        ("deepl", 456, None, "quota"),
        ("deepl", 429, None, "too many requests"),
        ("deepl", 502, None, "out of order"),
        ("openai", 401, None, "refused the key"),
        ("openai", 429, "insufficient_quota", "quota"),
        ("openai", 429, None, "too many requests"),
        ("openai", 404, None, "does not know this address or model"),
        ("openai", 400, None, "nothing usable: the request was rejected (Bad [key] or [key])"),
    ],
)
def test_a_stopped_run_says_why_and_the_next_carries_on(
    db, mt_server, caplog, provider, status, kind, why
):
    project, first = raw_project(db, 65), BATCHES[provider]
    error = {"message": f"Bad {KEY} or {KEY[:8]}***", "type": kind}
    mt_server.script, mt_server.engine = [shout], lambda _: (status, {"error": error, **error})
    result = run(db, project, provider)
    assert counts(result) == (first, 0, 65 - first)
    assert why in result.stopped
    assert KEY[:8] not in result.model_dump_json() + caplog.text
    mt_server.engine, mt_server.batches = shout, []
    assert counts(run(db, project, provider)) == (65 - first, 0, 0)
    assert mt_server.sent == [f"This is line {n}." for n in range(first, 65)]
    assert mts(db, project) == [{provider: f"THIS IS LINE {n}."} for n in range(65)]


@both
def test_a_moment_of_throttling_is_waited_out(db, mt_server, provider):
    mt_server.script = [lambda _: (429, {}), lambda _: (503, {})]
    assert counts(run(db, raw_project(db, 3), provider)) == (3, 0, 0)


@both
def test_a_server_that_hangs_stops_the_run(db, mt_server, monkeypatch, provider):
    monkeypatch.setenv("GPAL_LLM_TIMEOUT", "0.05")
    monkeypatch.setattr("deepl.http_client.min_connection_timeout", 0.05)
    monkeypatch.setattr("openai._base_client.INITIAL_RETRY_DELAY", 0.0, raising=False)
    mt_server.engine = mt_server.hang
    result = run(db, raw_project(db, 3), provider)
    assert (counts(result), "did not answer in time" in result.stopped) == ((0, 0, 3), True)


@both
@pytest.mark.parametrize(
    "garble",
    [
        lambda texts: shout(texts)[1:],
        lambda texts: ["Sure!", *shout(texts)],
        lambda texts: [text.replace("</g1>", "") for text in shout(texts)],
        lambda texts: [f"{text} {KEY}" for text in shout(texts)],
        lambda _: (200, b'{"translations": [{"te'),
        lambda _: (200, {"translations": [7], "choices": []}),
    ],
)
def test_a_garbled_answer_is_never_stored(db, mt_server, provider, garble):
    project = raw_project(db, ["⟦1⟧One⟦/1⟧.", "⟦1⟧Two⟦/1⟧."])
    mt_server.script = [garble, garble]
    result = run(db, project, provider)
    assert (counts(result), result.stopped) == ((1, 0, 1), None)
    assert result.warnings[0].startswith("No MT was stored for 1 segment: the answer")
    assert mts(db, project) == [{}, {provider: "⟦1⟧TWO⟦/1⟧."}]


def test_a_models_cut_off_answer_or_echo_is_not_stored_but_a_name_may_stay(db, mt_server):
    project = raw_project(db, ["Microsoft Word", "Turn the wheel to the left."])
    mt_server.finish_reasons, mt_server.script, mt_server.engine = ["length"], [shout], list
    assert "only repeated the source" in run(db, project, "openai").warnings[0]
    assert mts(db, project) == [{"openai": "Microsoft Word"}, {}]
