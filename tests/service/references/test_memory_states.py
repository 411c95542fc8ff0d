"""Which segments of a CAT file make a memory: the finished ones, locked or not."""

import pytest

from gpal import formats
from gpal.errors import InputError
from gpal.service.files.request import FileRequest
from gpal.service.references import matches, memories
from tests.projects import make_project

SDL = 'xmlns:x="http://sdl.com/FileTypes/SdlXliff/1.0"'
MEMOQ, PHRASE = 'xmlns:x="MQXliff"', 'xmlns:x="http://www.memsource.com/mxlf/2.0"'
OFFER = '<alt-trans origin="DeepL"><target>Ein Zug</target></alt-trans>'
MATCH = '<matches><match type="mt"><target>Ein Zug</target></match></matches>'


def version1(unit="", target="", more="", namespace=""):
    return (
        f'<xliff version="1.2" {namespace}><file source-language="en" target-language="de"><body>'
        '<trans-unit id="1" approved="yes"><source>A bus</source><target>Ein Bus</target>'
        f'</trans-unit><trans-unit id="2" {unit}><source>A train</source>'
        f"<target {target}>Ein Zug</target>{more}</trans-unit></body></file></xliff>"
    )


def version2(unit="", segment="", more=""):
    return (
        '<xliff version="2.0" srcLang="en" trgLang="de"><file id="f"><unit id="1"><segment>'
        f'<source>A bus</source><target>Ein Bus</target></segment></unit><unit id="2" {unit}>{more}'
        f"<segment {segment}><source>A train</source><target>Ein Zug</target></segment>"
        "</unit></file></xliff>"
    )


def trados(attributes):
    more = (
        '<seg-source><mrk mtype="seg" mid="7">A train</mrk></seg-source>'
        f'<x:seg-defs><x:seg id="7" {attributes}/></x:seg-defs>'
    )
    return version1(more=more, namespace=SDL)


KEPT = [
    version1(),
    version1(target='state="translated" state-qualifier="mt-suggestion"', more=OFFER),
    version1('translate="no"', 'state="final"'),
    version1('translate="no" approved="yes"'),
    version2(),
    version2('translate="no"', 'state="final"'),
    version2(segment='state="translated"', more=MATCH),
    trados('conf="ApprovedTranslation" locked="true"'),
    trados('conf="Translated" origin="mt"'),
    version1('translate="no" x:locked="locked" x:status="Proofread"', namespace=MEMOQ),
    version1('x:status="ManuallyConfirmed"', namespace=MEMOQ),
    version1('x:locked="true" x:confirmed="1"', namespace=f'{PHRASE} x:level="2"'),
]
LEFT_OUT = [
    version1(target='state="needs-review-translation"'),
    version1(target='state-qualifier="leveraged-mt"'),
    version1(target='state="translated" state-qualifier="rejected-inaccurate"'),
    version1(more=OFFER),
    version1('approved="no"'),
    version1('translate="no"'),
    version2(segment='state="initial"'),
    version2(segment='state="translated" subState="tool:rejected"'),
    version2(more=MATCH),
    version2('translate="no"'),
    trados('conf="Draft" origin="mt" locked="true"'),
    trados('conf="RejectedSignOff"'),
    trados('origin="nmt"'),
    version1('x:status="MachineTranslated"', namespace=MEMOQ),
    version1('x:status="Rejected"', 'state="translated"', namespace=MEMOQ),
    version1('x:confirmed="0" x:trans-origin="mt"', namespace=PHRASE),
    '<job><unit id="1" status="FINISHED"><S>A bus</S><MT>Bus</MT><annotations><annotation>'
    '<PE>Ein Bus</PE></annotation></annotations></unit><unit id="2"><S>A train</S>'
    "<MT>Ein Zug</MT></unit></job>",
]


def targets(text):
    return [each.mt for each in formats.read_file("a.xml", text.encode(), as_memory=True).records]


@pytest.mark.parametrize("text", KEPT, ids=range(len(KEPT)))
def test_a_finished_translation_is_kept(text):
    assert targets(text) == ["Ein Bus", "Ein Zug"]


@pytest.mark.parametrize("text", LEFT_OUT, ids=range(len(LEFT_OUT)))
def test_raw_mt_and_rejected_translations_are_left_out(text):
    assert targets(text) == ["Ein Bus"]


def test_an_import_counts_what_it_leaves_out_and_refuses_a_file_of_nothing_else(db):
    project, text = make_project(db, 2, source_lang="en", target_lang="de"), trados('conf="Draft"')

    def load(text):
        request = FileRequest(files=[("a.sdlxliff", text.encode())])
        return memories.import_memories(db, project, request).warnings

    assert load(text) == [
        "a.sdlxliff has segments that are raw MT, unconfirmed or rejected, left out: 1."
    ]
    with pytest.raises(InputError, match="no confirmed translations"):
        load(text.replace('approved="yes"', 'approved="no"'))
    found = matches.concordance(db, project, "Ana", "Ein").results
    assert [each.target for each in found] == ["Ein Bus"]
