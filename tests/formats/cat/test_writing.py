import random
from contextlib import suppress

import pytest
from lxml import etree

from gpal.errors import InputError
from gpal.formats import Deliverable, write_back, write_bilingual
from gpal.formats.cat.writing import MENDED_NOTE
from gpal.tags import PLACEHOLDER, strip_tags, tag_problems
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

DONE = ' state="translated"'
CODES_1 = '<g id="1">a <bpt id="2">[</bpt>b<ept id="2">]</ept></g> c<x id="3"/> ⟦1⟧'
CODES_2 = (
    '<pc id="1" canDelete="no">a</pc><sc id="2"/>b<sc id="3"/><ec startRef="2"/>'
    '<ec startRef="3"/><cp hex="0001"/><mrk id="m" translate="no">c</mrk>'
)
CODES_TMX = '<bpt i="1" x="1">[</bpt><hi>a</hi><ept i="1">]</ept> b <it pos="end">}</it>'
CODES_PHRASE = "{1>a {b>b&lt;b}&lt;1} {2}"
TAGGED = [
    xliff(segmented([CODES_1, "Two."], [CODES_1, "Zwei."])),
    xliff2(segment(CODES_2, CODES_2)),
    tmx({"en": CODES_TMX, "de": CODES_TMX}),
    xliff(unit(CODES_PHRASE, CODES_PHRASE), PHRASE),
]


def notes(written):
    return [warning.rpartition(": ")[2].removesuffix(".") for warning in written.warnings]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "iso-8859-1"])
def test_nothing_else_changes(encoding):
    def file(state, first, second):
        return (
            f"<?xml version='1.0' encoding='{encoding}'?>\r\n<!-- ö --><?tool x?>\r\n"
            "<x:xliff  version = '1.2' xmlns:x='urn:oasis:names:tc:xliff:document:1.2'><x:file>"
            "<x:body>\r\n<x:trans-unit id='1'><x:source>&#65;&quot;</x:source>"
            f"<x:target note='a > b' state = '{state}' ><!--c-->\r\n\t{first} </x:target >"
            "</x:trans-unit><x:trans-unit id='2'><x:source><![CDATA[<b>]]></x:source>"
            f"<x:target state='{state}'><![CDATA[{second}]]></x:target></x:trans-unit>"
            "</x:body></x:file></x:xliff>\r\n"
        ).encode(encoding, "xmlcharrefreplace")

    written = edit(file("new", "alt", "<i>"), "Ř\n<ö>", "<u>")
    assert written.data == file("translated", "Ř\r\n&lt;ö&gt;", "<u>")


def trados(conf, text):
    own = f'<sdl:seg id="1" conf="{conf}" origin="interactive"/>'
    definitions = f'<sdl:seg-defs>{own}<sdl:seg id="2"/></sdl:seg-defs>'
    return xliff(segmented("AB", [text, "b"], more=definitions), TRADOS)


def memoq(status, text):
    return xliff(unit("A", text, attributes=f' mq:status="{status}"'), MEMOQ)


def phrase(level, text):
    return xliff(unit("A", text, attributes=f' m:confirmed="{level}"'), PHRASE)


def version_1(state, text):
    return xliff(unit("A", text, state=state))


def version_2(state, text):
    return xliff2(segment("A", text, state))


@pytest.mark.parametrize(
    ("file", "draft", "translated", "approved"),
    [
        (version_1, "", DONE, ' state="signed-off"'),
        (version_2, ' state="initial" subState="a:b"', DONE, ' state="final" subState="a:c"'),
        (trados, "Draft", "Translated", "ApprovedSignOff"),
        (memoq, "MachineTranslated", "ManuallyConfirmed", "Proofread"),
        (phrase, 0, 2, 3),
    ],
)
def test_statuses(file, draft, translated, approved):
    assert edit(file(draft, "old"), "new").data == file(translated, "new")
    assert edit(file(draft, "old"), "old").data == file(translated, "old")
    assert edit(file(approved, "old"), "old").data == file(approved, "old")
    assert edit(file(approved, "old"), "new").data == file(translated, "new")


def test_a_unit_is_translated_when_all_its_segments_are():
    data = xliff(segmented("AB", "ab"))
    assert edit(data, "c").data == xliff(segmented("AB", "cb"))
    assert edit(data, "c", "b").data == xliff(segmented("AB", "cb", DONE))


def test_equal_segments_get_their_own_post_edits():
    written = edit(xliff(unit("A", "a") * 3), "first", None, "third")
    assert [mt for _, mt in texts(written.data)] == ["first", "a", "third"]


def test_the_target_keeps_its_own_form_of_a_code_and_borrows_the_rest():
    source = '<ph id="1">alt=cat</ph>A<x id="2"/> ⟦1/⟧'
    written = edit(xliff(unit(source, '<ph id="1">alt=Katze</ph>a')), "⟦3/⟧ ⟦2/⟧b⟦1/⟧")
    expected = unit(source, '⟦1/⟧ <x id="2"/>b<ph id="1">alt=Katze</ph>', state=DONE)
    assert (written.data, written.warnings) == (xliff(expected), [])


@pytest.mark.parametrize(
    ("post_edit", "result"),
    [
        ("⟦1⟧a ⟦2⟧b⟦/1⟧ c⟦/2⟧", "⟦1⟧a ⟦2⟧b⟦/2⟧⟦/1⟧ c"),
        ("⟦/2⟧a ⟦1⟧b", "a ⟦1⟧b⟦/1⟧"),
        ("⟦1⟧a⟦/1⟧ ⟦1⟧b⟦/1⟧⟦9/⟧", "⟦1⟧a⟦/1⟧ b"),
        ("⟦1⟧a\x0bb\ud800c⟦/1⟧⟦2⟧⟦/2⟧", "⟦1⟧a b c⟦/1⟧⟦2⟧⟦/2⟧"),
    ],
    ids=range(4),
)
def test_a_faulty_post_edit_is_mended_with_a_warning(post_edit, result):
    written = edit(xliff(unit('<g id="1">A</g><g id="2">B</g>', "old", id="s7")), post_edit)
    assert texts(written.data)[0][1] == result
    (warning,) = written.warnings
    assert "line 4, segment “s7”" in warning


def test_codes_that_the_file_needs_are_put_back():
    opens, closes = 'a<sc id="1"/><ph id="2" canDelete="no"/>', 'b<ec startRef="1"/>'
    written = edit(xliff2(segment(opens, opens) + segment(closes, closes)), "c", "d")
    assert [mt for _, mt in texts(written.data)] == ["⟦1/⟧c⟦2/⟧", "d⟦1/⟧"]


def test_a_post_edit_with_no_segment_is_reported():
    data = xliff(unit("A", "a"))
    written = write_back("job.xlf", data, [finished("1", "Another source", "a", "b")])
    assert written.data == data
    assert "“1”" in written.warnings[0]


def test_a_segment_is_found_whatever_its_mt():
    written = write_back("job.xlf", xliff(unit("A", "a")), [finished("1", "A", "DeepL's", "b")])
    assert (written.data, written.warnings) == (xliff(unit("A", "b", state=DONE)), [])


def test_a_tmx_is_edited_in_the_language_it_was_read_in():
    def file(french, italian):
        return tmx({"en": "No", "de": "Nein", "es": "No", "fr": french, "it": italian})

    data = file("Non", "No")
    french = write_back("a.tmx", data, [finished("1", "No", "Non", "Pas")], "en", "de")
    italian = write_back("a.tmx", data, [finished("1", "No", "No", "Mai")], target_lang="it")
    assert (french.data, italian.data) == (file("Pas", "No"), file("Non", "Mai"))


@pytest.mark.parametrize("data", TAGGED, ids=range(len(TAGGED)))
def test_any_arrangement_of_placeholders_gives_a_sound_file(data):
    rng = random.Random(0)
    record = read(data).records[0]
    tags = PLACEHOLDER.findall(record.source)
    for trial in range(150):
        chosen = rng.sample(tags, len(tags)) if trial % 2 else rng.choices(tags, k=len(tags))
        post_edit = "w" + "".join(tag + rng.choice(["", " <", "]]>"]) for tag in chosen)
        written = edit(data, post_edit)
        result = read(written.data).records[0].mt
        assert "".join(strip_tags(result).split()) == "".join(strip_tags(post_edit).split())
        assert not tag_problems("", record.mt, result)
        mended = [] if result == post_edit.strip() else [MENDED_NOTE]
        assert notes(written) == mended
        root = etree.fromstring(written.data)
        for end in root.iterfind(".//{*}target//{*}ec"):
            assert end.xpath("preceding::*[@id=$id]", id=end.get("startRef"))[1:]


@pytest.mark.parametrize("data", TAGGED, ids=range(len(TAGGED)))
def test_a_damaged_file_is_refused_or_still_round_trips(data):
    rng = random.Random(1)
    survivors = 0
    for _ in range(400):
        start, other = rng.randrange(len(data)), rng.randrange(len(data))
        piece = rng.choice([b"", rng.randbytes(1), data[other : other + rng.randrange(30)]])
        damaged = data[:start] + piece + data[start + rng.choice([0, 1, 1, 12]) :]
        records = []
        with suppress(InputError):
            records = read(damaged).records
        if records:
            survivors += 1
            job = [Deliverable(r, "é " + (r.mt or r.source)) for r in records]
            written = write_back("job.xml", damaged, job, "en", "de")
            again = read(written.data).records
            assert [r.source for r in again] == [r.source for r in records]
            mended = [r for r, each in zip(again, job, strict=True) if r.mt != each.text]
            assert notes(written) == [MENDED_NOTE] * len(mended)
    assert survivors > 20


JOB = [
    finished('"1', "⟦1⟧A⟦/1⟧ & ⟦2/⟧", "a", "⟦2/⟧\r\n⟦1⟧<b>⟦/1⟧", document="one"),
    finished('"1', "B ⟦1/⟧", "b ⟦1/⟧", None, document="two", tags={"⟦1/⟧": "⟦5⟧"}),
]


def test_a_new_xliff_marks_mt_for_review():
    written = write_bilingual(".XLF", JOB, "en", "pt_br")
    targets = etree.fromstring(written.data).findall(".//{*}target")
    assert [each.get("state") for each in targets] == ["translated", "needs-review-translation"]
    assert [etree.QName(each).localname for each in targets[0]] == ["x", "g"]
    assert targets[1].text == "b ⟦5⟧"
    file = read(written.data)
    assert [(r.document, r.source, r.mt) for r in file.records] == [
        (r.document, r.source, text or r.mt) for r, text, _ in JOB
    ]
    assert (file.target_lang, written.warnings) == ("pt-BR", [])


def test_a_new_tmx_holds_only_post_edits():
    written = write_bilingual(".tmx", JOB, "en", "de")
    assert [each.tag for each in etree.fromstring(written.data).find(".//seg")] == [
        *("bpt", "ept", "ph")
    ]
    assert texts(written.data) == [(JOB[0].record.source, JOB[0].text)]


def test_a_new_file_mends_a_faulty_post_edit():
    record = finished("7", "⟦1⟧A⟦/1⟧", "a", "⟦1⟧b\x01c⟦4/⟧")
    written = write_bilingual(".xlf", [record], "en", "de")
    assert texts(written.data) == [("⟦1⟧A⟦/1⟧", "⟦1⟧b c⟦/1⟧")]
    assert "“7”" in written.warnings[0]


@pytest.mark.parametrize(
    ("extension", "records", "language", "message"),
    [
        (".tmx", JOB, None, "target language, and it is not known"),
        (".xlf", JOB, "German", "“German” is not a language code"),
        (".tmx", JOB[1:], "de", "nothing is post-edited"),
        (".per", JOB, "de", "not a type"),
    ],
)
def test_a_new_file_is_refused(extension, records, language, message):
    with pytest.raises(InputError, match=message):
        write_bilingual(extension, records, "en", language)
