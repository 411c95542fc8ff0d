"""Segments with no MT are work, and their targets are created."""

import pytest
from lxml import etree

from gpal.errors import InputError
from gpal.formats import Deliverable, Record, write_back, write_bilingual
from tests.formats.cat.samples import (
    MEMOQ,
    PHRASE,
    TRADOS,
    edit,
    marked,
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


def bare(source, target="", more="<note>n</note>"):
    return xliff(f'<trans-unit id="1"><source>{source}</source>{target}{more}</trans-unit>')


def split(layout, target="", more="", root=""):
    parts = f"<source>A</source><seg-source>{layout}</seg-source>{target}{more}"
    return xliff(f'<trans-unit id="1">{parts}</trans-unit>', root)


def trados(target, attributes):
    definitions = f'<sdl:seg-defs><sdl:seg id="1" {attributes}/></sdl:seg-defs>'
    return split(marked("A"), target, definitions, TRADOS)


def pet(mt):
    return f'<job><unit id="1" type="ht"><S>A</S><R>r</R>{mt}</unit></job>'.encode()


TAGGED = '<g id="1">{}</g><ph id="2">%s</ph>'
TRADOS_DONE = trados(f"<target>{marked('a')}</target>", 'origin="interactive" conf="Translated"')
CASES = {
    "no target": (bare("A"), bare("A", f"<target{DONE}>a</target>")),
    "empty tag": (bare("A", "<target />"), bare("A", f"<target{DONE}>a</target>")),
    "spaces": (bare(" A\n"), bare(" A\n", f"<target{DONE}> a\n</target>")),
    "cdata": (
        bare("<![CDATA[A]]>"),
        bare("<![CDATA[A]]>", f"<target{DONE}><![CDATA[a]]></target>"),
    ),
    "copy": (xliff(unit("A", "A", state=' state="new"')), xliff(unit("A", "a", state=DONE))),
    "marker": (split(marked("A")), split(marked("A"), f"<target{DONE}>{marked('a')}</target>")),
    "2": (xliff2("<segment><source>A</source></segment>"), xliff2(segment("A", "a", DONE))),
    "2: copy": (xliff2(segment("A", "A", ' state="initial"')), xliff2(segment("A", "a", DONE))),
    "trados": (trados("", 'origin="not-translated"'), TRADOS_DONE),
    "trados: no marker": (trados("<target/>", 'origin="not-translated"'), TRADOS_DONE),
    "trados: empty marker": (
        trados('<target><mrk mtype="seg" mid="1" /></target>', 'origin="not-translated"'),
        TRADOS_DONE,
    ),
    "trados: copy": (trados(f"<target>{marked('A')}</target>", 'origin="source"'), TRADOS_DONE),
    "memoq: copy": (
        xliff(unit("A", "A", attributes=' mq:status="NotStarted"'), MEMOQ),
        xliff(unit("A", "a", attributes=' mq:status="ManuallyConfirmed"'), MEMOQ),
    ),
    "phrase": (
        xliff(unit("A", "", attributes=' m:confirmed="0"'), PHRASE),
        xliff(unit("A", "a", attributes=' m:confirmed="2"'), PHRASE),
    ),
    "tmx": (tmx({"en": "A"}), tmx({"en": "A", "de": "a"})),
    "pet": (pet(""), pet('<MT producer="gpal">a</MT>')),
}


@pytest.mark.parametrize("case", CASES)
def test_a_segment_with_no_mt_is_read_and_delivered(case):
    data, expected = CASES[case]
    (record,) = read(data).records
    assert (record.source, record.mts, record.match) == ("A", (), None)
    assert edit(data, None).data == data
    written = edit(data, "a", target_lang="de")
    assert (written.data, written.warnings) == (expected, [])


def test_a_new_target_gets_the_sources_codes_and_prefix():
    source, target = TAGGED.format("A"), f"<target{DONE}>{TAGGED.format('a')}</target>"
    assert edit(bare(source), "⟦1⟧a⟦/1⟧⟦2/⟧").data == bare(source, target)
    data = (
        b'<x:xliff xmlns:x="urn:x" version="1.2"><x:file><x:body><x:trans-unit id="1">'
        b"<x:source>A</x:source></x:trans-unit></x:body></x:file></x:xliff>"
    )
    assert etree.fromstring(edit(data, "a").data).findtext(".//{urn:x}target") == "a"


def test_a_new_target_is_laid_out_like_the_source_and_done_only_when_whole():
    layout = '<g id="7">{}</g><x id="8"/>'.format

    def file(first, third, state):
        target = layout(marked(first, '<x id="9"/>', third))
        return split(source, f'<target state="{state}">{target}</target>')

    data = split(source := layout(marked("A", '<x id="9"/>', "C")))
    assert edit(data, None, "c").data == file("", "c", "needs-translation")
    assert edit(data, "a", "c").data == file("a", "c", "translated")


def test_a_missing_marker_joins_the_targets_own():
    data = xliff(segmented("AB", "a"))
    assert texts(data) == [("A", "a"), ("B", "")]
    assert edit(data, None, "b").data == xliff(segmented("AB", "ab"))


def test_xliff_2_names_the_language_of_its_first_target():
    data = xliff2('<segment><source xml:space="preserve">A</source></segment>')
    data = data.replace(b' trgLang="de"', b"")
    root = etree.fromstring(edit(data, "a", target_lang="fr").data)
    assert root.get("trgLang") == "fr"
    assert root.find(".//{*}target").attrib == root.find(".//{*}source").attrib
    for unnamed in (data, tmx({"en": "A"})):
        with pytest.raises(InputError, match="must name the target language"):
            edit(unnamed, "a")


def test_a_tmx_gains_the_projects_language_alone():
    def file(**second):
        return tmx({"en": "A", "de": "a", "fr": "à"}, {"en": "B", "de": "b", **second})

    job = [Deliverable(Record("2", "B"), "c")]
    assert write_back("a.tmx", file(), job, "en", "fr").data == file(fr="c")


def test_a_new_xliff_gives_an_unfinished_segment_with_no_mt_no_target():
    data = write_bilingual(".xlf", [Deliverable(Record("1", "A"))], "en", "de").data
    assert etree.fromstring(data).find(".//{*}target") is None
