"""Notes, length limits, matches and statuses, in and out."""

import pytest

from gpal.formats import Deliverable, write_back, write_bilingual
from gpal.formats.cat.segments import TargetState
from tests.formats.cat.samples import (
    MEMOQ,
    PHRASE,
    TRADOS,
    edit,
    finished,
    read,
    segment,
    segmented,
    texts,
    tmx,
    unit,
    xliff,
    xliff2,
)
from tests.formats.cat.test_writing import DONE, memoq, phrase, trados, version_1, version_2

COMMENTS = (
    '<doc-info><cmt-defs><cmt-def id="c"><Comments><Comment>Hint</Comment></Comments></cmt-def>'
    "</cmt-defs></doc-info>"
)
CONTEXT = (
    '<context-group><context context-type="x-key-note">Hint</context>'
    '<context context-type="x-max-len">8</context></context-group>'
)


def plain(attributes="", more="", root="", state=""):
    return xliff(unit("A", "a", attributes=attributes, more=more, state=state), root)


def in_group_2(attributes, content=""):
    data = xliff2(segment("A", "a")).replace(
        b"<unit", f"<group {attributes}>{content}<unit".encode()
    )
    return data.replace(b"</unit>", b"</unit></group>")


@pytest.mark.parametrize(
    ("data", "note", "limit"),
    [
        (plain(' maxwidth="8" size-unit="char"', "<note>Hint</note><note>2</note>"), "Hint\n2", 8),
        (plain(' maxwidth="8"'), None, None),
        (plain(' maxwidth="many" size-unit="char"'), None, None),
        (
            xliff(
                '<group maxwidth="9" size-unit="char"><note>Hint</note><group maxwidth="8">'
                f"{unit('A', 'a')}</group></group>"
            ),
            "Hint",
            8,
        ),
        (xliff(f"<group>{CONTEXT}</group>{unit('A', 'a')}", header="<note>No</note>"), None, None),
        (xliff(f"<group>{CONTEXT}{unit('A', 'a')}</group>", PHRASE), "Hint", 8),
        (
            plain(
                ' mq:maxlengthchars="8"',
                '<mq:comments><mq:comment>Hint</mq:comment><mq:comment deleted="true">No'
                "</mq:comment></mq:comments>",
                MEMOQ,
            ),
            "Hint",
            8,
        ),
        (plain(' mq:maxlengthchars="-1"', root=MEMOQ), None, None),
        (
            xliff(
                unit("A", '<mrk mtype="x-sdl-comment" sdl:cid="c">a</mrk>'), TRADOS, after=COMMENTS
            ),
            "Hint",
            None,
        ),
        (in_group_2('slr:sizeRestriction="2,8"', "<notes><note>Hint</note></notes>"), "Hint", 8),
        (in_group_2('slr:sizeRestriction="8"', '<slr:profiles generalProfile="px"/>'), None, None),
        (xliff2("<notes><note>Hint</note></notes>" + segment("A", "a")), "Hint", None),
        (tmx({"en": "A", "de": "a"}).replace(b"<tu>", b"<tu><note>Hint</note>"), "Hint", None),
    ],
    ids=range(13),
)
def test_notes_and_limits(data, note, limit):
    assert [(r.note, r.max_length) for r in read(data).records] == [(note, limit)]


def test_a_limit_holds_for_a_whole_unit_without_its_codes():
    limited = segmented("AB", ['a<x id="1"/>', "b"]).replace(
        '"u"', '"u" maxwidth="5" size-unit="char"'
    )
    assert not edit(xliff(limited), "⟦1/⟧ae\u0301c").warnings
    (warning,) = edit(xliff(limited), "abc", "de").warnings
    assert "6 characters, over the limit of 5" in warning
    assert not edit(xliff(limited), "the checks tell of this one").warnings


def sdl(attributes, inside=""):
    definitions = f'<sdl:seg-defs><sdl:seg id="1" {attributes}>{inside}</sdl:seg></sdl:seg-defs>'
    return xliff(segmented("A", "a", more=definitions), TRADOS)


def offer(attributes, text="a"):
    return f"<alt-trans {attributes}><target>{text}</target></alt-trans>"


def match_2(attributes):
    match = f"<mtc:match {attributes}><source>B</source><target>a</target></mtc:match>"
    return xliff2(f"<mtc:matches>{match}</mtc:matches>" + segment("A", "a"))


@pytest.mark.parametrize(
    ("data", "match"),
    [
        (sdl('origin="tm" percent="77"'), 77),
        (sdl('origin="nmt" percent="100"'), None),
        (sdl('origin="interactive"', '<sdl:prev-origin origin="tm" percent="90"/>'), 90),
        (sdl('origin="auto-propagated" percent="100"', '<sdl:prev-origin origin="mt"/>'), None),
        (plain(' mq:percent="101"', root=MEMOQ), 101),
        (plain(' mq:percent="85" mq:status="MachineTranslated"', root=MEMOQ), None),
        (plain(' mq:percent="85"', '<mq:insertedmatch source="MT / X"/>', MEMOQ), None),
        (plain(' m:trans-origin="tm" m:score="0.57"', root=PHRASE), 57),
        (plain(' m:trans-origin="mt" m:score="0.99"', root=PHRASE), None),
        (plain(state=' state-qualifier="exact-match"'), 100),
        (plain(more=offer('match-quality="88%"') + offer('match-quality="95"', "b")), 88),
        (plain(more=offer('match-quality="95"', "b")), None),
        (plain(more=offer('match-quality="95"', "b"), state=' state-qualifier="fuzzy-match"'), 95),
        (plain(more=offer('match-quality="88" origin="MT-engine"')), None),
        (plain(more=offer('match-quality="88"'), state=' state-qualifier="mt-suggestion"'), None),
        (match_2('similarity="91.5"'), 91.5),
        (match_2('similarity="100" type="mt"'), None),
    ],
    ids=range(17),
)
def test_matches(data, match):
    assert [record.match for record in read(data).records] == [match]


def review(data, *post_edits):
    return edit(data, *post_edits, state=TargetState.APPROVED).data


def approved_1(state, text):
    return xliff(unit("A", text, attributes=' approved="yes"' * bool(state), state=state))


@pytest.mark.parametrize(
    ("file", "draft", "reviewed", "final"),
    [
        (approved_1, "", ' state="signed-off"', ' state="final"'),
        (version_2, "", ' state="reviewed"', ' state="final"'),
        (trados, "Draft", "ApprovedTranslation", "ApprovedSignOff"),
        (memoq, "PreTranslated", "Reviewer1Confirmed", "Proofread"),
        (phrase, 0, 2, 3),
    ],
)
def test_reviewed_segments_are_marked(file, draft, reviewed, final):
    assert review(file(draft, "old"), "old") == file(reviewed, "old")
    assert review(file(final, "old"), "old") == file(final, "old")
    assert review(file(final, "old"), "new") == file(reviewed, "new")


def test_a_unit_is_reviewed_when_all_its_segments_are():
    data = xliff(segmented("AB", "ab"))
    first, second = read(data).records
    job = [Deliverable(first, "a", TargetState.APPROVED), Deliverable(second, "b")]
    assert write_back("job.xlf", data, job).data == xliff(segmented("AB", "ab", DONE))
    assert b'state="signed-off"' in review(data, "a", "b")


def test_an_empty_post_edit_is_delivered_empty():
    written = edit(version_1("", " old "), "")
    assert written.data == version_1(DONE, "")
    for extension, empty in ((".xlf", b'"translated"></target>'), (".tmx", b"<seg></seg>")):
        created = write_bilingual(extension, [finished("1", "A", "old", "")], "en", "de")
        assert empty in created.data
        assert b"old" not in created.data


def test_spaces_round_a_text_are_delivered():
    assert edit(version_1("", " old"), "new ").data == version_1(DONE, " new ")
    created = write_bilingual(".xlf", [finished("1", " A ", "a", " b\t")], "en", "de").data
    assert b"> A </source>" in created
    assert b"> b\t</target>" in created


@pytest.mark.parametrize("extension", [".xlf", ".tmx"])
def test_a_new_file_keeps_notes_and_limits(extension):
    record = finished("1", "A", "a", "long", note="<Hint>", max_length=3)
    written = write_bilingual(extension, [record._replace(state=TargetState.APPROVED)], "en", "de")
    assert [(r.note, r.max_length) for r in read(written.data).records] == [("<Hint>", 3)]
    assert (b"signed-off" in written.data) == (extension == ".xlf")


def test_a_new_xliff_keeps_matches():
    records = [finished("1", "A", "a", None, match=match) for match in (None, 82, 100)]
    created = write_bilingual(".xlf", records, "en", "de").data
    assert [r.match for r in read(created).records] == [None, 82, 100]
    assert texts(created) == [("A", "a")] * 3
