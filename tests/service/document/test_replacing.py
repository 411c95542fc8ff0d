import pytest

from gpal.errors import ConflictError, InputError, NotFoundError
from gpal.service.document import replacing
from gpal.service.document.changes import ChangeRequest, undo
from gpal.service.document.changes import apply as changes_apply
from gpal.service.editing import versions
from gpal.service.editing.desk import editor_state
from gpal.service.people import merging
from gpal.text.searching import Phrase
from tests.projects import exported, make_project, make_record, submit
from tests.service.document.test_document import page, take


def preview(db, project, name="Ana", role="translator", **wanted):
    wanted = {"find": "deckel", "replacement": "Hut"} | wanted
    return replacing.preview(db, project, name, role, replacing.ReplaceRequest(**wanted))


def apply(db, project, changes, name="Ana", role="translator", request="r1"):
    request = ChangeRequest(id=request, changes=[vars(change) for change in changes])
    return changes_apply(db, project, name, role, request).changed


def texts(db, project):
    return [row.delivered for row in page(db, project).segments]


@pytest.fixture
def project(db):
    project = make_project(db, [(f"Lid {n}", f"Deckel {n}") for n in range(1, 5)])
    for number, name in enumerate(("Ana", "Ana", "Ben"), start=1):
        submit(db, take(db, project, number, name))
    return project


@pytest.mark.parametrize(
    ("text", "find", "options", "wanted"),
    [
        ("Straße STRASSE strasse", "strasse", "", "X X X"),
        ("Straße STRASSE", "Straße", "case", "X STRASSE"),
        ("Maß", "s", "", "Maß"),
        ("İzmir ΟΔΟΣ", "izmir οδος", "", "X"),
        ("cafe\u0301 café cafe", "café", "", "X X cafe"),
        ("cafe\u0301 cafe", "cafe", "", "cafe\u0301 X"),
        ("⟦1⟧1 m²⟦/1⟧ 2 ⟦12/⟧", "2", "", "⟦1⟧1 m²⟦/1⟧ X ⟦12/⟧"),
        ("a/b⟦/1⟧", "/", "", "aXb⟦/1⟧"),
        (
            "lid, eyelid, ⟦1⟧lid⟦/1⟧s, ⟦1⟧lid⟦/1⟧⟦2/⟧s",
            "lid",
            "word",
            "X, eyelid, ⟦1⟧lid⟦/1⟧s, ⟦1⟧X⟦/1⟧⟦2/⟧s",
        ),
        ("कम कमी", "कम", "word", "X कमी"),
        ("打开盖子和USB线", "盖子", "word", "打开X和USB线"),
        ("打开USB线", "usb", "word", "打开X线"),
        ("C++, C.*", "C.*", "word", "C++, X"),
        ("[Hilfe](/de/hilfe) [b](../hilfe.md)", "hilfe", "word", "[X](/de/hilfe) [b](../hilfe.md)"),
        (r"Name: *|NAME|* \(name) $t(name)", "name", "word", r"X: *|NAME|* \(name) $t(name)"),
        ("a  b c", "  ", "", "aXb c"),
    ],
)
def test_a_phrase_is_replaced_exactly_and_never_in_a_tag(text, find, options, wanted):
    phrase = Phrase(find, match_case=options == "case", whole_word=options == "word")
    assert phrase.replace(text, "X") == wanted


def test_a_translator_replaces_in_their_own_work_once_and_in_no_time(db, project):
    changes = preview(db, project, replacement=r"\1 Deckel").changes
    assert [(each.number, each.kind) for each in changes] == [(1, "correction"), (2, "correction")]
    assert [apply(db, project, changes[1:]) for _ in range(2)] == [1, 1]
    assert texts(db, project) == ["Deckel 1", r"\1 Deckel 2", "Deckel 3", None]
    assert len(versions.history(db, project, changes[1].segment)) == 2
    assert [row["seconds"] for row in exported(db, project, labelled=True)] == [10, 10, 10]
    assert editor_state(db, project, "Ana").recent[0].post_edit == r"\1 Deckel 2"
    assert preview(db, project, "Cy").changes == []


def test_a_reviewers_replacement_is_a_correction_that_the_translator_sees(db, project):
    changes = preview(db, project, "Rita", "reviewer").changes
    assert [each.kind for each in changes] == ["review"] * 3
    assert len(preview(db, project, "Rita", "reviewer", person="Ben").changes) == 1
    for _ in range(2):
        apply(db, project, changes, "Rita", "reviewer")
    assert texts(db, project) == ["Hut 1", "Hut 2", "Hut 3", None]
    (news,) = editor_state(db, project, "Ben").feedback
    assert (news.outcome, news.before, news.text) == ("replaced", "Deckel 3", "Hut 3")
    apply(db, project, preview(db, project, find="hut", replacement="Kappe").changes)
    row = page(db, project).segments[0]
    assert (row.state, row.post_edit, row.delivered) == ("translated", "Kappe 1", "Hut 1")


def test_a_replacement_is_not_counted_as_reviewing(db, project):
    submit(db, take(db, project, 1, "Rita", "reviewer"), 7.0)
    apply(db, project, preview(db, project, "Rita", "reviewer").changes, "Rita", "reviewer")
    desk = editor_state(db, project, "Rita", "reviewer")
    assert (desk.done, desk.seconds) == (1, 7.0)


def test_a_replacement_can_be_undone_after_its_author_is_merged(db, project):
    before = texts(db, project)
    apply(db, project, preview(db, project).changes)
    merging.merge(db, project, "Ana", "Ben")
    assert len(undo(db, project, "Ana", "translator", "r1").restored) == 2
    assert texts(db, project) == before


def test_one_refused_change_stores_none(db, project):
    everybodys = preview(db, project, "Mo", "manager").changes
    with pytest.raises(ConflictError, match="Sentence 3 is somebody else's"):
        apply(db, project, everybodys)
    with pytest.raises(InputError, match="twice"):
        apply(db, project, everybodys * 2)
    with pytest.raises(NotFoundError):
        apply(db, make_project(db, 1), everybodys, "Mo", "manager")
    submit(db, take(db, project, 2), post_edit="Der Deckel 2")
    with pytest.raises(ConflictError, match="Sentence 2 has changed"):
        apply(db, project, everybodys, "Mo", "manager")
    assert texts(db, project) == ["Deckel 1", "Der Deckel 2", "Deckel 3", None]


def test_what_must_be_done_by_hand_is_listed_with_the_reason(db):
    protected = {"protected": "⟦1⟧⟦/1⟧"}
    records = [
        make_record("1", "A ⟦1⟧b⟦/1⟧", "Der ⟦1⟧Deckel⟦/1⟧"),
        make_record("2", "⟦1⟧Der Deckel⟦/1⟧!", "⟦1⟧Der Deckel⟦/1⟧", tags=protected),
        make_record("3", "The lid", "Der Deckel"),
    ]
    project = make_project(db, records)
    for number in (1, 2, 3):
        submit(db, take(db, project, number))
    (stale,) = preview(db, project, after=2).changes
    submit(db, take(db, project, 3, "Rita", "reviewer"), send_back=True, comment="Why?")
    assert [each.obstacle for each in preview(db, project, find="der deckel").changes] == [
        "A tag or a line break stands inside the phrase.",
        "Tags: “Der Deckel” must stay as it is.",
        "It was sent back with a comment.",
    ]
    with pytest.raises(ConflictError, match="sent back"):
        apply(db, project, [stale])
    with pytest.raises(InputError, match="Tags cannot"):
        preview(db, project, replacement="⟦1⟧")


def test_a_long_replacement_goes_on_after_the_last_number(db, project, monkeypatch):
    monkeypatch.setattr(replacing, "MOST_CHANGES", 2)
    first, rest = (preview(db, project, "Mo", "manager", after=after) for after in (0, 2))
    assert ([each.number for each in first.changes], first.more) == ([1, 2], True)
    assert ([each.number for each in rest.changes], rest.more) == ([3], False)


def test_a_correction_is_offered_to_ones_own_repeats_with_their_spaces(db):
    project = make_project(db, [("Lid", "Deckel"), ("Lid ", "Deckel "), ("Lid", "Deckel")])
    for number, name in enumerate(("Ana", "Ana", "Ben"), start=1):
        submit(db, take(db, project, number, name))
    claim = take(db, project, 1)
    assert submit(db, claim, post_edit="Hut").repeats == 1
    apply(db, project, replacing.preview_repeats(db, claim.claim).changes)
    assert texts(db, project) == ["Hut", "Hut ", "Deckel"]
    claim = take(db, project, 1, "Rita", "reviewer")
    submit(db, claim, post_edit="Kappe")
    apply(db, project, replacing.preview_repeats(db, claim.claim).changes, "Rita", "reviewer")
    assert texts(db, project) == ["Kappe", "Kappe ", "Kappe"]
