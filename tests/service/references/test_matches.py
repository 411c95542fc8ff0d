import pytest

from gpal.errors import UnavailableError
from gpal.service import importing, projects
from gpal.service.editing import choosing, claims
from gpal.service.files.request import FileRequest
from gpal.service.references import matches, memories
from tests.projects import make_project, post_edit, submit

RED, BLUE = "Press the red button twice.", "Press the blue button twice."


def remember(db, project, *rows, name="old.tsv"):
    data = "\n".join(map("\t".join, [("source", "target"), *rows])).encode()
    memories.import_memories(db, project, FileRequest(files=[(name, data)]))


def in_order(db, sources):
    project = make_project(db, [(source, f"MT {n}") for n, source in enumerate(sources)])
    projects.set_strategy(db, project, "document-order")
    return project


def near(db, claim):
    found = matches.near_matches(db, claim.claim)
    return [(each.percent, each.target, each.memory or (each.number, each.by)) for each in found]


def search(db, project, query, name="Ana"):
    return [each.target for each in matches.concordance(db, project, name, query).results]


def test_matches_follow_edits_reviews_imports_and_removals(db):
    project = in_order(db, [RED, RED, BLUE])
    first, second, third = (claims.claim_next(db, project, "Ana") for _ in range(3))
    assert near(db, third) == []
    for claim in (first, second):
        submit(db, claim, post_edit="Rot drücken.")
    assert near(db, third) == [(80, "Rot drücken.", (2, "Ana"))]
    assert near(db, second) == [(100, "Rot drücken.", (1, "Ana"))]
    review = choosing.claim(db, project, "Rita", "reviewer", segment=first.segment)
    submit(db, review, post_edit="Drücken Sie Rot.")
    submit(db, second, post_edit="")
    remember(db, project, (BLUE, "Blau."), ("Close it.", "Zu."))
    assert near(db, third) == [(100, "Blau.", "old.tsv"), (80, "Drücken Sie Rot.", (1, "Ana"))]
    assert search(db, project, "rot drücken") == []
    assert search(db, project, "SIE ROT") == ["Drücken Sie Rot."]
    remember(db, project, (BLUE.upper(), "BLAU."))
    assert matches.best_matches(db, project, [BLUE, "Close it.", RED, BLUE]) == [99, None, 100, 99]
    importing.remove(db, project, "job.tsv", confirmed=True)
    assert matches.best_matches(db, project, [RED]) == [80]
    memories.remove(db, project, "old.tsv")
    assert search(db, project, "button") == []
    assert matches.best_matches(db, make_project(db, 1), [RED]) == [None]


def test_a_text_that_was_sent_back_is_not_offered_until_it_is_corrected(db):
    project = in_order(db, [RED, RED])
    first = claims.claim_next(db, project, "Ana")
    submit(db, first, post_edit="Grün drücken.")
    assert matches.best_matches(db, project, [BLUE]) == [80]
    review = choosing.claim(db, project, "Rita", "reviewer", segment=first.segment)
    submit(db, review, post_edit="Grün drücken.", send_back=True, comment="It is red.")
    repeat = claims.claim_next(db, project, "Ben")
    assert (repeat.suggestion, near(db, repeat), search(db, project, "grün")) == (None, [], [])
    assert matches.best_matches(db, project, [RED, BLUE]) == [None, None]
    submit(db, choosing.claim(db, project, "Ana", segment=first.segment), post_edit="Rot drücken.")
    assert near(db, repeat) == [(100, "Rot drücken.", (1, "Ana"))]


def test_an_overlap_is_not_shown_its_segment_or_the_repeats(db):
    project = in_order(db, [BLUE, RED, f"{RED} "])
    post_edit(db, project, post_edit="Blau.")
    projects.set_overlap(db, project, 1.0, 2)
    for text in ("Rot eins.", "Rot zwei."):
        post_edit(db, project, post_edit=text, started_from="mt")
    assert search(db, project, "button", "Ben") == ["Blau."]
    claim = claims.claim_next(db, project, "Ben")
    assert [target for _, target, _ in near(db, claim)] == ["Blau."]
    assert search(db, project, "button", "Ben") == ["Blau."]
    assert {"Rot zwei.", "Blau."} < set(search(db, project, "button"))


def test_the_concordance_ignores_case_form_and_tags_and_puts_whole_words_first(db):
    project = make_project(db, 1)
    many = [(f"Start {n}", f"Beginn {n}") for n in range(40)]
    rest = [("Modern ⟦1⟧art⟦/1⟧  for all", "Kunst"), ("Street", "Straße"), ("Red", "红色按钮")]
    remember(db, project, *many, *rest, ("100% (net)", "Ο ΔΡΌΜΟΣ"))
    found = matches.concordance(db, project, "Ana", "art")
    assert (found.results[0].target, len(found.results), found.more) == ("Kunst", 30, True)
    assert found.results[0].source_spans == [(10, 13)]
    for query, target in {"art for": "Kunst", "STRASSE": "Straße", "色按": "红色按钮"}.items():
        assert search(db, project, query) == [target]
    assert search(db, project, "δρόμος") == search(db, project, "% (") == ["Ο ΔΡΌΜΟΣ"]
    assert search(db, project, " ") == search(db, project, "street straße") == []


def test_a_request_does_not_wait_long_for_an_index_that_is_being_built(db, monkeypatch):
    project = make_project(db, 1)
    monkeypatch.setattr(matches.MemoryIndexes, "patience", 0.01)
    opened = matches.MemoryIndexes.opened(db, project.id)
    with opened, pytest.raises(UnavailableError, match="being loaded"):
        search(db, project, "any")
