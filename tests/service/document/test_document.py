import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gpal.errors import ConflictError, InputError
from gpal.service.checks import project_warnings
from gpal.service.document import listing
from gpal.service.editing import choosing, claims
from gpal.text.searching import searchable, spans
from tests.projects import deliver, expire, make_project, make_record, sentence_pairs, submit


def page(db, project, name="Ana", role="translator", **search):
    return listing.list_segments(db, project, name, role, listing.Search(**search))


def numbers(db, project, **search):
    return [row.number for row in page(db, project, **search).segments]


def take(db, project, number, name="Ana", role="translator"):
    (row,) = page(db, project, offset=number - 1, limit=1).segments
    return choosing.claim(db, project, name, role, segment=row.segment)


@pytest.fixture
def every_state(db):
    records = [
        make_record(str(n), *pair, f"part {n // 5}") for n, pair in enumerate(sentence_pairs(9))
    ]
    project = make_project(db, [*records, make_record("old", "Old.", "Alt.", seconds=3.0)])
    take(db, project, 2, "Ben")
    claims.skip(db, take(db, project, 3).claim)
    for number, name in ((4, "Ana"), (5, "Ben"), (6, "Ana"), (7, "Ben")):
        submit(db, take(db, project, number, name))
    submit(db, take(db, project, 5, "Rita", "reviewer"), send_back=True, comment="No.")
    submit(db, take(db, project, 6, "Rita", "reviewer"), post_edit="Better 5.")
    take(db, project, 7, "Rita", "reviewer")
    take(db, project, 8)
    expire(db, take(db, project, 9, "Ben"))
    return project


def test_each_segment_has_its_state_and_person_and_filters_agree(db, every_state):
    rows = page(db, every_state).segments
    assert [(row.state, row.person) for row in rows] == [
        *(("free", None), ("held", "Ben"), ("skipped", None), ("translated", "Ana")),
        *(("returned", "Ben"), ("reviewed", "Ana"), ("translated", "Ben"), ("held", "Ana")),
        *(("free", None), ("timed", None)),
    ]
    assert rows[5].delivered == rows[5].post_edit == "Better 5."
    assert numbers(db, every_state, name="Ben", state=["free"]) == [1, 3, 9]
    for q in ("", "."):  # by SQL alone, and through the index
        for state in {row.state for row in rows}:
            wanted = [row.number for row in rows if row.state == state]
            assert numbers(db, every_state, q=q, state=[state]) == wanted
        assert numbers(db, every_state, q=q, person="ANA", document="part 1") == [6, 8]
        assert numbers(db, every_state, q=q, person="Nobody") == []
    found = listing.filters(db, every_state)
    assert (found.documents, found.people) == (["part 0", "part 1"], ["Ana", "Ben", "Rita"])


@pytest.mark.parametrize(
    ("name", "role", "reviews"),
    [("Ana", "translator", False), ("Rita", "reviewer", False)]
    + [(name, "manager", reviews) for name, reviews in (("Mo", False), ("Ana", True))],
)
def test_opens_says_what_a_claim_gives(db, every_state, name, role, reviews):
    for row in page(db, every_state, name, role, review=reviews).segments:
        try:
            kind = choosing.claim(
                db, every_state, name, role, segment=row.segment, review=reviews
            ).kind
        except ConflictError:
            kind = None
        assert row.opens == kind, row.number


def test_pages_are_found_by_offset_or_around_a_number(db):
    records = [make_record(str(n), f"Line {n}", "xy"[n % 2], "ab"[n % 2]) for n in range(1, 41)]
    project = make_project(db, records)
    assert numbers(db, project, offset=38) == [39, 40]
    assert numbers(db, project, offset=99) == []
    assert numbers(db, project, around=20, limit=3) == [19, 20, 21]
    for odd in ({"q": "Y"}, {"document": "b"}):
        assert page(db, project, limit=3, **odd).total == 20
        assert numbers(db, project, offset=1, limit=2, **odd) == [3, 5]
        assert numbers(db, project, around=20, limit=3, **odd) == [19, 21, 23]
        assert numbers(db, project, around=0, limit=2, **odd) == [1, 3]
        assert numbers(db, project, around=999, limit=2, **odd) == [37, 39]


def test_a_search_ignores_case_form_and_tags_and_has_no_wildcards(db):
    cases = [
        ("Die Straße", "STRASSE", "Straße"),
        ("Η ΟΔΟΣ μας", "οδος", "ΟΔΟΣ"),
        ("İSTANBUL'da", "istanbul", "İSTANBUL"),
        ("un cafe\u0301 noir", "CAFÉ", "cafe\u0301"),
        ("😀 Привет", "пРИВЕТ", "Привет"),
        ("新しいｶﾞｲﾄﾞです", "ガイド", "ｶﾞｲﾄﾞ"),
        ("Press ⟦1⟧Sta⟦/1⟧rt ⟦2/⟧ now", "start  now", "Sta⟦/1⟧rt ⟦2/⟧ now"),
        ("a_b 50%", "%", "%"),
        ("C:\\x.*", "\\x.*", "\\x.*"),
    ]
    project = make_project(db, [(source, "-") for source, _, _ in cases])
    for source, q, marked in cases:
        (row,) = page(db, project, q=q).segments
        assert (row.source, [source[a:b] for a, b in row.matches["source"]]) == (source, [marked])
    assert numbers(db, project, q="1") == numbers(db, project, q="Straße -") == []


@given(
    st.lists(st.sampled_from([*"aAßsSİıΣς \u00a0\u00adﬁ😀", "e\u0301", "⟦1⟧", "⟦2/⟧"])), st.data()
)
def test_every_match_is_marked_round_its_text(pieces, data):
    text = "".join(pieces)
    start = data.draw(st.integers(0, len(pieces)))
    query = searchable("".join(pieces[start : start + 3]))
    found = spans(text, query)
    assert len(found) == (searchable(text).count(query) if query else 0)
    assert all(query in searchable(text[a:b]) for a, b in found)


def test_a_search_follows_edits_reviews_choices_and_imports(db):
    project = make_project(db, [("One", "Eins"), ("Two", "Zwei")])
    assert numbers(db, project, q="deckel") == []
    late = take(db, project, 1, "Ben")
    expire(db, late)
    submit(db, take(db, project, 1), post_edit="Deckel")
    submit(db, late, post_edit="Haube")
    assert numbers(db, project, q="deckel") == numbers(db, project, q="eins") == [1]
    assert numbers(db, project, q="eins", field="post_edit") == []
    submit(db, take(db, project, 1, "Rita", "reviewer"), post_edit="Klappe")
    assert (numbers(db, project, q="deckel"), numbers(db, project, q="klappe")) == ([], [1])
    submit(db, take(db, project, 1), post_edit="Kappe")
    assert numbers(db, project, q="kappe") == numbers(db, project, q="klappe") == [1]
    deliver(db, project, late.segment, "Ben")
    assert (numbers(db, project, q="haube"), numbers(db, project, q="appe")) == ([1], [])
    make_project(
        db, [make_record("0", "Hood", "Haube"), make_record("1", "One", "Eins")], project.name
    )
    assert numbers(db, project, q="haube") == [1, 2]


def test_the_warning_filter_agrees_with_a_full_check_as_texts_change(db):
    project = make_project(db, [(f"Take {n % 4}.", f"Nimm {n % 4}.") for n in range(8)])
    rng, seen = random.Random(0), set()
    for _ in range(16):
        claim = take(db, project, rng.randint(1, 8))
        submit(db, claim, post_edit=rng.choice([claim.mt, claim.mt, "Nimm 77.", ""]))
        with db.read() as tx:
            wanted = {t.position + 1: each for t, each in project_warnings(tx, project.id) if each}
        found = page(db, project, warning="any").segments
        assert {row.number: row.warnings for row in found} == wanted
        mixed = [n for n, each in wanted.items() if any(w.check == "consistency" for w in each)]
        assert numbers(db, project, warning="consistency") == mixed
        seen.update(mixed)
    assert seen
    with pytest.raises(InputError, match="no check “spelling”"):
        page(db, project, warning="spelling")


def test_a_long_check_goes_on_from_one_request_to_the_next(db, monkeypatch):
    monkeypatch.setattr(listing, "MOST_CHECKED", 250)
    records = [
        make_record(str(n), f"Take {n}.", "x", seconds=1.0, post_edit="77777") for n in range(300)
    ]
    project = make_project(db, records)
    pages = [page(db, project, warning="numbers", limit=1) for _ in range(2)]
    assert [(each.total, each.unchecked) for each in pages] == [(250, 50), (300, 0)]
