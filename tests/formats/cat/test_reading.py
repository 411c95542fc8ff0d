import codecs

import pytest

from gpal.errors import InputError
from gpal.formats import LabelRecord, MtRecord, is_bilingual, read_file, read_table
from tests.formats.cat.samples import (
    MEMOQ,
    PHRASE,
    TRADOS,
    read,
    segment,
    segmented,
    texts,
    tmx,
    unit,
    xliff,
    xliff2,
)

OPEN = unit("Open", "Öffnen")


def test_translate_is_inherited_from_the_nearest_element():
    inner = unit("No", "Nein") + unit("Yes", "Ja", "2", ' translate="yes"')
    file = read(xliff(f'<group translate="no"><group>{inner}</group></group>{OPEN}'))
    assert ([record.mt for record in file.records], file.skipped) == (["Ja", "Öffnen"], 0)
    assert {record.document for record in file.records} == {"a.html"}


def test_empty_targets_and_copies_of_the_source_are_no_mt():
    units = [
        unit("One", ' <x id="1"/>\n'),
        unit("Two", "Two", state=' state="needs-translation"'),
        unit('<x id="1"/>', '<x id="1"/>'),
        unit("Berlin", "Berlin"),
    ]
    file = read(xliff("".join(units)))
    assert ([r.mt for r in file.records], file.skipped) == (["", "", "Berlin"], 0)
    assert file.warnings == ["job.xml has segments with no MT, to be translated from scratch: 2."]


@pytest.mark.parametrize(
    ("root", "locked"),
    [
        (MEMOQ, unit("A", "B", attributes=' mq:locked="locked" translate="no"')),
        (MEMOQ.replace(":mq", ":ns1"), unit("A", "B", attributes=' ns1:locked="locked"')),
        (PHRASE, unit("A", "B", attributes=' m:locked="true"')),
        (
            TRADOS,
            segmented(
                "A", "B", more='<sdl:seg-defs><sdl:seg id="1" locked="true"/></sdl:seg-defs>'
            ),
        ),
    ],
)
def test_locked_segments_are_skipped(root, locked):
    file = read(xliff(locked + OPEN, root))
    assert ([r.mt for r in file.records], file.skipped) == (["Öffnen"], 1)
    with pytest.raises(InputError, match="only locked"):
        read(xliff(locked, root))


def test_segments_are_paired_by_marker_even_inside_a_code():
    data = xliff(
        '<trans-unit id="u"><source>A. B.</source><seg-source><g id="1"><mrk mtype="seg" mid="1">'
        'A.</mrk> <mrk mtype="seg" mid="2">B.</mrk></g></seg-source><target><g id="1"><mrk '
        'mtype="seg" mid="2">b.</mrk> <mrk mtype="seg" mid="1">a.</mrk></g></target></trans-unit>'
    )
    assert [(r.id, r.mt) for r in read(data).records] == [("u#1", "a."), ("u#2", "b.")]


def test_a_target_without_markers_is_edited_whole():
    data = xliff(segmented(["A.", "B."], []).replace("<target>", "<target>a und b."))
    assert texts(data) == [("A. B.", "a und b.")]


def test_repeated_ids_are_told_apart():
    data = xliff(OPEN + OPEN + unit("A", "B", "1 (2)") + OPEN)
    assert [r.id for r in read(data).records] == ["1", "1 (2)", "1 (2) (2)", "1 (3)"]


@pytest.mark.parametrize(
    ("source", "target", "shown"),
    [
        # The target's codes are numbered afresh, so only their content tells which is which.
        (
            '<ph id="1">%s</ph> of <ph id="2">%d</ph>',
            '<ph id="1">%d</ph> von <ph id="2">%s</ph>',
            ("⟦1/⟧ of ⟦2/⟧", "⟦2/⟧ von ⟦1/⟧"),
        ),
        ('<bx id="1" rid="r"/>a<ex id="2" rid="r"/>', '<g id="1">b</g>', ("⟦1⟧a⟦/1⟧", "⟦1⟧b⟦/1⟧")),
        ('a<bpt id="1">[</bpt>', '<bpt id="1">[</bpt>b<x id="9"/>', ("a⟦1/⟧", "⟦1/⟧b⟦2/⟧")),
        (
            '<bx id="1"/>a<bx id="2"/><ex id="1"/><ex id="2"/>',
            '<bx id="2"/>b<ex id="2"/>',
            ("⟦1/⟧a⟦2/⟧⟦3/⟧⟦4/⟧", "⟦2/⟧b⟦4/⟧"),
        ),
        ('<bx id="1"/>a<ex id="1"/>', '<bx id="1"/>b', ("⟦1⟧a⟦/1⟧", "⟦1⟧b")),
        ('a<ph id="1">[<sub>c<x id="2"/></sub>]</ph>', "b", ("a⟦1/⟧", "b")),
        ("a ⟦<![CDATA[7]]>⟧", "b ⟦7⟧", ("a ⟦1/⟧", "b ⟦1/⟧")),
        (
            "a",
            '<mrk mtype="x-sdl-deleted">b</mrk><mrk mtype="x-sdl-added">c</mrk>',
            ("a", "c"),
        ),
    ],
)
def test_placeholders(source, target, shown):
    assert texts(xliff(unit(source, target))) == [shown]


def test_codes_are_described_from_wherever_the_file_keeps_them():
    two = xliff2(
        '<originalData><data id="a">[b]</data><data id="z">[/b]</data></originalData>'
        + segment('<pc id="1" dataRefStart="a" dataRefEnd="z">A</pc>', "B")
    )
    header = '<tag-defs><tag id="7"><bpt>[b]</bpt><ept>[/b]</ept></tag></tag-defs>'
    trados = xliff(unit('<g id="7">A</g>', "B"), TRADOS, header)
    memoq = '<bpt id="1">&lt;mq:rxt val="[b]"></bpt>A<ept id="1">&lt;/mq:rxt val="[/b]"></ept>'
    for data in (two, trados, xliff(unit(memoq, "B"), MEMOQ)):
        assert read(data).records[0].tags == {"⟦1⟧": "[b]", "⟦/1⟧": "[/b]"}


def test_memoq_times_are_those_of_the_first_person():
    commits = (
        '<mq:commitinfos xmlns="MQXliff"><commitinfo username="ana" editingtime="12500"/>'
        '<commitinfo username="ben" editingtime="900"/></mq:commitinfos>'
    )
    match = "<mq:insertedmatch><source>Open</source><target>Offen</target></mq:insertedmatch>"
    data = xliff(unit("Open", "Öffnen", more=commits + match) + unit("A", "B", more=commits), MEMOQ)
    file = read(data)
    assert [(r.mt, r.labels) for r in file.records] == [
        ("Offen", (LabelRecord(12.5, MtRecord("Offen"), "Öffnen", "ana"),)),
        ("B", ()),
    ]
    assert "not labels" in file.warnings[0]
    damaged = read(data.replace(b"12500", b"-5"))
    assert [(r.mt, r.labels) for r in damaged.records] == [("Öffnen", ()), ("B", ())]
    assert "line 4: the editing time “-5”" in damaged.warnings[0]


@pytest.mark.parametrize(
    ("origin", "confirmed", "expected"),
    [("mt", 1, ("MT", [2.0])), ("tm", 1, ("TM", [2.0])), ("mt", 0, ("Edited", []))],
)
def test_phrase_times_go_with_the_offer_that_was_used(origin, confirmed, expected):
    more = (
        '<alt-trans origin="machine-trans"><target>MT</target></alt-trans>'
        '<alt-trans origin="memsource-tm"><target>TM</target></alt-trans>'
        "<m:editing-stats><m:editing-time>2000</m:editing-time></m:editing-stats>"
    )
    attributes = f' m:trans-origin="{origin}" m:confirmed="{confirmed}"'
    (record,) = read(xliff(unit("A", "Edited", attributes=attributes, more=more), PHRASE)).records
    assert (record.mt, [label.seconds for label in record.labels]) == expected


def test_a_tmx_with_three_languages_needs_a_choice():
    data = tmx({"de": "Ja", "EN-gb": "Yes", "fr_FR": "Oui"}, {"en-GB": "No", "de": "Nein"})
    with pytest.raises(InputError, match=r"de, en-GB, fr-FR\. Choose"):
        read(data)
    with pytest.raises(InputError, match="nothing in “it”"):
        read(data, target_lang="it")
    assert texts(data, target_lang="fr") == [("Yes", "Oui"), ("No", "")]
    assert texts(data, source_lang="de", target_lang="en") == [("Ja", "Yes"), ("Nein", "No")]


def test_variants_of_one_language_in_a_tmx():
    adapted = tmx({"en-GB": "colour", "en-US": "color"}, source="en-US")
    assert texts(adapted) == [("color", "colour")]
    with pytest.raises(InputError, match="pt-BR or pt-PT"):
        read(tmx({"en": "bus", "pt-BR": "ônibus", "pt-PT": "autocarro"}), target_lang="pt")
    assert texts(tmx({"de": "Ja", "en": "Yes"}, source="*all*")) == [("Ja", "Yes")]


def test_mixed_language_pairs_need_a_choice():
    french = f'<file source-language="en" target-language="fr"><body>{unit("A", "B")}</body></file>'
    data = xliff(OPEN, after=french)
    with pytest.raises(InputError, match="mixes language pairs: en → de, en → fr"):
        read(data)
    assert texts(data, target_lang="fr") == [("A", "B")]


@pytest.mark.parametrize(
    ("mark", "declared", "actual"),
    [
        (codecs.BOM_UTF16_BE, "UTF-16", "utf-16-be"),
        (codecs.BOM_UTF32_LE, "UTF-32", "utf-32-le"),
        (codecs.BOM_UTF8, "ISO-8859-1", "utf-8"),
        (b"", "UTF-16", "utf-16-le"),
        (b"", "utf-16", "utf-8"),
        (b"", "GB18030", "gb18030"),
        (b"\n", "windows-1252", "cp1252"),
    ],
)
def test_encodings(mark, declared, actual):
    text = f'<?xml version="1.0" encoding="{declared}"?>{xliff(OPEN).decode()}'
    assert texts(mark + text.encode(actual)) == [("Open", "Öffnen")]


def test_entities_are_neither_expanded_nor_fetched(tmp_path):
    (secret := tmp_path / "secret.txt").write_text("secret")
    (dtd := tmp_path / "tmx14.dtd").write_text('<!ENTITY e "secret">')
    for doctype in (
        '[<!ENTITY e "many">]',
        f'[<!ENTITY e SYSTEM "{secret.as_uri()}">]',
        f'[<!ENTITY % e SYSTEM "{dtd.as_uri()}">%e;]',
        f'SYSTEM "{dtd.as_uri()}"',
    ):
        with pytest.raises(InputError, match=r"line \d.*entity “e”"):
            read(f"<!DOCTYPE tmx {doctype}>".encode() + tmx({"en": "A &e;", "de": "B"}))
    plain = b'<!DOCTYPE tmx SYSTEM "tmx14.dtd">' + tmx({"en": "A &amp; &#66;", "de": "B"})
    assert texts(plain) == [("A & B", "B")]


@pytest.mark.parametrize(
    ("name", "data", "message"),
    [
        ("a.xlf", xliff(unit("A & B", "C")), "line 4: the XML is damaged"),
        ("a.xlf", xliff(OPEN)[:-9], "line 5: the XML is damaged"),
        ("a.xlf", xliff(OPEN).replace("Ö".encode(), b"\xd6"), "line 4: the file should be UTF-8"),
        ("a.xlf", b'<?xml version="1.0" encoding="hex"?><xliff/>', "“hex” is not known"),
        (
            "a.xlf",
            xliff("<group>" * 200 + "</group>" * 200),
            "line 4: over the limit of 100 levels",
        ),
        ("a.xlf", xliff(unit("A" + "<x/>" * 1001, "B")), "line 4: over the limit of 1,000 inline"),
        ("a.xlf", xliff(unit("A" * 20_001, "B")), "line 4: over the limit of 20,000"),
        ("a.xlf", xliff('<trans-unit id="1"/>'), "line 4: this <trans-unit> has no <source>"),
        ("a.xlf", b'<xliff version="3.0"/>', "not “3.0”"),
        ("a.xlf", b"<html/>", "root element is <html>"),
        ("a.xml", b"<html/>", "not XLIFF, TMX or PET"),
        ("a.tmx", b"", "is empty"),
        ("a.mqxlz", b"PK\x03\x04", "Unzip"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_refusals(name, data, message):
    with pytest.raises(InputError, match=message):
        read_file(name, data)


def test_the_root_element_outranks_the_extension():
    data = b"<!-- <html> -->" + xliff(OPEN)
    assert read_file("a.csv", data).original == data
    assert not is_bilingual("a.csv", b"source,mt\n<xliff>,<tmx>")
    with pytest.raises(InputError, match="not a table"):
        read_table("a.csv", data)


def test_a_file_that_mostly_copies_its_source_is_pointed_out_by_name():
    copy, translated = unit("Open it", "Open it"), unit("Shut it", "Mach zu")
    (warning,) = read(xliff(copy + copy + translated)).warnings
    assert warning.startswith("job.xml has translations that only copy the source")
    assert not read(xliff(copy + translated)).warnings


def test_text_inside_a_code_is_pointed_out():
    picture = '<ph id="1">&lt;img alt="<sub>A cat</sub>"&gt;</ph>'
    (warning,) = read(xliff(unit(f"See {picture}", f"Siehe {picture}"))).warnings
    assert "<sub>" in warning
