"""Locked content, tracked changes, annotations, and codes with rules of their own."""

import pytest

from gpal.formats import write_back
from gpal.tags import tag_problems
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


def lock(id, text):
    return f'<trans-unit id="lockTU_{id}" translate="no"><source>{text}</source></trans-unit>'


def x(id):
    return f'<x id="locked{id}" xid="lockTU_{id}"/>'


def mrk(mtype, text, more=""):
    return f'<mrk mtype="{mtype}"{more}>{text}</mrk>'


def problems(data, post_edit):
    record = read(data).records[0]
    return tag_problems(record.source, record.mt, post_edit, record.tags)


LOCKED = xliff(
    lock(1, "Oak")
    + lock(2, "Elm")
    + segmented([f"Fit {x(1)} to {x(2)}"], [f"An {x(3)} kommt {x(4)}"])
    + lock(3, "Elm")
    + lock(4, "Oak"),
    TRADOS,
)
FEEDBACK = xliff(
    unit("A door", "Ein" + mrk("x-sdl-feedback-deleted", " Tor") + mrk("x-sdl-added", "e Tür")),
    TRADOS,
)
TERM = xliff(unit(f"A {mrk('term', 'hinge')}", "Ein Band"))


def test_locked_content_is_one_tag_on_both_sides():
    (record,) = read(LOCKED).records
    assert (record.source, record.mt) == ("Fit ⟦1/⟧ to ⟦2/⟧", "An ⟦2/⟧ kommt ⟦1/⟧")
    assert record.tags == {"⟦1/⟧": "Oak", "⟦2/⟧": "Elm"}
    written = edit(LOCKED, "⟦1/⟧ an ⟦2/⟧")
    assert f">{x(4)} an {x(3)}<" in written.data.decode()
    assert not written.warnings


def test_locked_content_that_was_translated_or_is_missing_is_paired_in_order():
    for units in (lock(1, "Oak") + lock(2, "Eiche"), ""):
        assert texts(xliff(units + unit(f"A {x(1)}", f"B {x(2)}"), TRADOS)) == [
            ("A ⟦1/⟧", "B ⟦1/⟧")
        ]


@pytest.mark.parametrize(
    "data",
    [
        FEEDBACK,
        xliff(unit("A door", mrk("x-sdl-feedback-comment", "Eine") + " Tür"), TRADOS),
        xliff(unit("A door", "Eine " + mrk("x-mq-tc", "alte ", ' mq:tctype="del"') + "Tür"), MEMOQ),
        xliff2(segment("A door", 'Eine <mrk id="1" type="ctr:del">alte </mrk>Tür')),
        xliff2(segment('A <sm id="1" type="term"/>door<em startRef="1"/>', "Eine Tür")),
        xliff(unit(f"A {mrk('term', 'door')}", f"Eine {mrk('term', 'Tür')}")),
    ],
    ids=range(6),
)
def test_changes_and_annotations_are_not_shown(data):
    assert texts(data) == [("A door", "Eine Tür")]
    assert texts(edit(data, "Eine Pforte").data) == [("A door", "Eine Pforte")]


@pytest.mark.parametrize(
    ("mtype", "post_edit", "target"),
    [
        ("term", "Die Tür", "Die {}Tür</mrk>"),
        ("term", "Das Tor", "Das Tor"),
        ("x-sdl-comment", "Das Tor", "{}Das Tor</mrk>"),
    ],
)
def test_an_annotation_follows_its_words(mtype, post_edit, target):
    written = edit(xliff(unit("A door", f"Eine {mrk(mtype, 'Tür')}")), post_edit)
    assert f">{target.format(f'<mrk mtype={chr(34)}{mtype}{chr(34)}>')}</target>" in (
        written.data.decode()
    )


def test_an_annotation_across_segments_keeps_both_ends():
    start, end = '<sm id="c" type="comment" value="Check"/>', '<em startRef="c"/>'
    data = xliff2(segment("A", f"a {start}b") + segment("B", f"c{end} d"))
    assert [(r.mt, r.note) for r in read(data).records] == [("a b", "Check"), ("c d", None)]
    written = edit(data, "e", "f").data.decode()
    assert f">{start}e<" in written
    assert f">f{end}<" in written


@pytest.mark.parametrize(
    ("file", "opens", "closes"),
    [
        (
            lambda text: xliff(unit(text, text)),
            '<it id="1" pos="open"/>',
            '<it id="2" pos="close"/>',
        ),
        (lambda text: xliff(unit(text, text)), '<bx id="1"/>', '<ex id="2"/>'),
        (
            lambda text: tmx({"en": text, "de": text}),
            '<it pos="begin">[</it>',
            '<it pos="end">}</it>',
        ),
        (
            lambda text: xliff2(segment(text, text)),
            '<sc id="1" isolated="yes"/>',
            '<ec id="2" isolated="yes"/>',
        ),
    ],
    ids=["it", "bx", "tmx", "sc"],
)
def test_isolated_codes_are_put_back_in_order(file, opens, closes):
    for text, mended in [
        (f"a{opens}b", f"{opens}c"),
        (f"a{closes}b", f"c{closes}"),
        (f"a{closes}b{opens}d", f"{closes}c{opens}"),
    ]:
        written = edit(file(text), "c")
        assert f">{mended}</" in written.data.decode()
        assert "tags were mended" in written.warnings[0]
    assert problems(file(f"a{closes}{opens}"), "⟦2/⟧b⟦1/⟧") == ["⟦1/⟧ must come before ⟦2/⟧"]


def test_codes_in_a_fixed_order():
    codes = "".join(
        f'<ph id="{n}" canReorder="{rule}"/>'
        for n, rule in enumerate(["firstNo", "no", "yes", "firstNo", "no"])
    )
    data = xliff2(segment(f"a{codes}", f"b{codes}"))
    assert problems(data, "⟦3/⟧⟦4/⟧⟦5/⟧c⟦1/⟧⟦2/⟧") == []
    assert problems(data, "⟦1/⟧⟦2/⟧⟦3/⟧c⟦5/⟧⟦4/⟧") == ["⟦4/⟧ must come before ⟦5/⟧"]
    pair = '<pc id="1" canReorder="firstNo">a<ph id="2" canReorder="no"/></pc>'
    assert problems(xliff2(segment(pair, pair)), "⟦1⟧b⟦/1⟧⟦2/⟧") == ["⟦2/⟧ must come before ⟦/1⟧"]


@pytest.mark.parametrize(
    "marked",
    [
        mrk("protected", "Café"),
        '<mrk id="1" translate="no">Café</mrk>',
        '<sm id="1" translate="no"/>Café<em startRef="1"/>',
    ],
)
def test_text_that_is_not_to_be_translated(marked):
    file = xliff2(segment(f"Go {marked}", f"Zu {marked}"))
    assert problems(file, "⟦1⟧Cafe\u0301⟦/1⟧ auf") == []
    assert problems(file, "⟦1⟧Kaffee⟦/1⟧ auf") == ["“Café” must stay as it is"]


OFFER = (
    '<alt-trans origin="machine-trans"><target>Angebot</target></alt-trans>'
    "<m:editing-stats><m:editing-time>2000</m:editing-time></m:editing-stats>"
)


def phrase(source, origin):
    return xliff(unit(source, "Ziel", attributes=f' m:trans-origin="{origin}"', more=OFFER), PHRASE)


@pytest.mark.parametrize(
    ("source", "origin"),
    [("A. B.", "null"), ("A. B.", "nt"), ("A. B.", "tm"), ("A.{j}B.", "mt"), ("A. {j}B.", "mt")],
)
def test_a_phrase_time_is_no_label_unless_an_offer_was_post_edited(source, origin):
    (record,) = read(phrase(source, origin)).records
    assert (record.source, record.mt, record.labels) == ("A. B.", "Ziel", ())


@pytest.mark.parametrize(
    ("data", "key", "post_edit", "target"),
    [
        (
            LOCKED,
            ("u", "Fit ⟦1/⟧ to ⟦2/⟧", "An ⟦3/⟧ kommt ⟦4/⟧"),
            "⟦4/⟧ an ⟦3/⟧",
            f"{x(4)} an {x(3)}",
        ),
        (
            LOCKED,
            ("u", "Fit ⟦1/⟧ to ⟦2/⟧", "An ⟦3/⟧ kommt ⟦4/⟧"),
            "⟦4/⟧ ⟦1/⟧ an ⟦3/⟧⟦2/⟧",
            f"{x(4)} an {x(3)}",
        ),
        (FEEDBACK, ("1", "A door", "Ein⟦1⟧ Tor⟦/1⟧e Tür"), "Eine Pforte", "Eine Pforte"),
        (
            TERM,
            ("1", "A ⟦1⟧hinge⟦/1⟧", "Ein Band"),
            "Das ⟦1⟧Band⟦/1⟧",
            f"Das {mrk('term', 'Band')}",
        ),
        (phrase("A.", "null"), ("1", "A.", "Angebot"), "Neu", "Neu"),
        (phrase("A.{j}B.", "mt"), ("1", "A.⟦1/⟧B.", "Angebot"), "Neu", "Neu"),
    ],
    ids=range(6),
)
def test_segments_as_schema_0001_stored_them_are_written_back(data, key, post_edit, target):
    written = write_back("job.xlf", data, [finished(*key, post_edit)])
    assert f">{target}</" in written.data.decode()
    assert "no open segment" not in "".join(written.warnings)


@pytest.mark.parametrize("post_edit", ["a", "c"])
def test_a_needed_code_that_the_mt_lost_is_put_back_but_one_that_it_moved_is_not(post_edit):
    opens, closes, kept = '<sc id="1"/>', '<ec startRef="1"/>', '<ph id="2" canDelete="no"/>'
    data = xliff2(segment(f"{opens}A{kept}", "a") + segment(f"B{closes}", f"b{kept}{closes}"))
    assert f"<target>{opens}{post_edit}</target>" in edit(data, post_edit).data.decode()
