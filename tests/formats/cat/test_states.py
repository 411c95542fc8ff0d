"""What the client has approved, what a reviewer has sent back, and where a text came from."""

import pytest

from gpal.errors import InputError
from gpal.formats import Deliverable, write_back, write_bilingual
from gpal.formats.cat.segments import TargetState
from tests.formats.cat.samples import (
    MEMOQ,
    PHRASE,
    edit,
    finished,
    read,
    segmented,
    texts,
    tmx,
    unit,
    xliff,
)
from tests.formats.cat.test_context import plain, sdl
from tests.formats.cat.test_writing import DONE, memoq, phrase, trados, version_1, version_2

SENT_BACK = ' state="needs-review-translation" state-qualifier="x-rejected"'


@pytest.mark.parametrize(
    "data",
    [
        version_1(' state="final"', "a"),
        version_1(' state="signed-off"', "a"),
        plain(' approved="yes"'),
        version_2(' state="reviewed"', "a"),
        version_2(' state="final"', "a"),
        sdl('conf="ApprovedSignOff"'),
        memoq("Proofread", "a"),
        phrase(2, "a"),
    ],
    ids=range(8),
)
def test_an_approved_segment_is_work_only_if_asked_for(data):
    assert texts(data, include_approved=True) == [("A", "a")]
    with pytest.raises(InputError, match="only approved"):
        read(data, include_approved=False)


def test_an_approved_segment_passes_through_and_a_timed_one_keeps_its_label():
    time = (
        '<alt-trans origin="machine-trans"><target>MT</target></alt-trans>'
        "<m:editing-stats><m:editing-time>2000</m:editing-time></m:editing-stats>"
    )
    approved = ' m:trans-origin="mt" m:confirmed="2"'
    data = xliff(unit("A", "a", "1", approved) + unit("B", "b", "2", approved, more=time), PHRASE)
    file = read(data, include_approved=False)
    assert ([(r.id, r.labels[0].seconds) for r in file.records], file.skipped) == ([("2", 2)], 1)
    assert write_back("a.xlf", data, [Deliverable(file.records[0], "b")]).data == data


@pytest.mark.parametrize(
    ("file", "before", "rejected", "translated"),
    [
        (version_1, ' state="final"', SENT_BACK, DONE),
        (version_2, DONE, ' state="initial" subState="gpal:rejected"', DONE),
        (trados, "Translated", "RejectedTranslation", "Translated"),
        (memoq, "PreTranslated", "Rejected", "ManuallyConfirmed"),
        (phrase, 1, 0, 2),
    ],
)
def test_a_text_that_was_sent_back_is_marked_so(file, before, rejected, translated):
    for text in ("old", "new"):
        written = edit(file(before, "old"), text, state=TargetState.REJECTED)
        assert written.data == file(rejected, text)
    assert edit(file(rejected, "old"), "old").data == file(translated, "old")


def test_a_unit_is_sent_back_if_one_of_its_segments_is():
    written = edit(xliff(segmented("AB", "ab")), "c", state=TargetState.REJECTED)
    assert written.data == xliff(segmented("AB", "cb", SENT_BACK))


def test_a_text_that_was_sent_back_enters_no_memory():
    memory = tmx({"en": "A", "de": "a"})
    assert edit(memory, "bad", state=TargetState.REJECTED).data == memory
    bad = finished("2", "B", "b", "bad")._replace(state=TargetState.REJECTED)
    job = [finished("1", "A", "a", "good"), bad]
    assert texts(write_bilingual(".tmx", job, "en", "de").data) == [("A", "good")]
    assert f"<target{SENT_BACK}>bad<".encode() in write_bilingual(".xlf", job, "en", "de").data


@pytest.mark.parametrize(
    ("data", "origin"),
    [
        (plain(state=' state-qualifier="exact-match"'), b"exact-match"),
        (plain(' mq:status="PreTranslated" mq:percent="100"', root=MEMOQ), b"100"),
        (sdl('origin="tm" origin-system="Acme" percent="100" text-match="Source"'), b'"tm"'),
        (plain(' m:confirmed="0" m:trans-origin="tm" m:score="1.0"', root=PHRASE), b'"tm"'),
    ],
    ids=range(4),
)
def test_only_an_unchanged_text_is_still_a_match(data, origin):
    kept, changed = edit(data, "a").data, edit(data, "b").data
    assert [read(each).records[0].match for each in (kept, changed)] == [100, None]
    assert (origin in kept, origin in changed) == (True, False)


@pytest.mark.parametrize("text", ["a", "b"])
def test_a_confirmed_text_is_no_longer_a_suggestion(text):
    assert edit(plain(state=' state-qualifier="mt-suggestion"'), text).data == version_1(DONE, text)
    memory = tmx({"en": "A", "de": "a"}).replace(b"<tu>", b'<tu creationid="MT!">')
    assert texts(edit(memory, text).data, as_memory=True) == [("A", text)]
