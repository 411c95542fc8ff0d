import pytest
from lxml import etree

from gpal.formats import ParsedFile, Record
from gpal.service import exporting, importing
from tests.formats.cat.samples import segment, unit, xliff, xliff2
from tests.formats.documents.text.samples import read, sources, written
from tests.projects import post_edit

POST = (
    '<!-- wp:paragraph -->\n<p>Tea is <b>hot</b>. Tom &amp; Jo agree.</p>\n[vc_row id="1"]A line\n'
    'Another[/vc_row]<p><img alt="A cup"></p>'
)
SENTENCES = ["Tea is ⟦1⟧hot⟦/1⟧.", "Tom & Jo agree.", "A line", "Another", "A cup"]


def cdata(text):
    return f"<![CDATA[{text}]]>"


def targets(data):
    return [(each.text, each.get("state")) for each in etree.fromstring(data).iter("{*}target")]


def test_a_page_is_split_and_written_back_beside_other_units():
    data = xliff(unit("Title", "Title", "t") + unit(cdata(POST), cdata(POST), "body"))
    assert sources("a.xliff", data) == ["Title", *SENTENCES]
    assert written("a.xliff", data).data == data
    some = written("a.xliff", data, {"A cup": "Taza"})
    assert targets(some.data)[1] == (POST.replace("A cup", "Taza"), "needs-translation")
    done = written("a.xliff", data, lambda text: f"«{text}»")
    assert not done.warnings and b'<target state="translated"><![CDATA[<!-- wp' in done.data
    assert targets(done.data)[0] == ("«Title»", "translated")
    assert (
        '<p>«Tea is <b>hot</b>.» «Tom &amp; Jo agree.»</p>\n[vc_row id="1"]«A line»\n'
        in (targets(done.data)[1][0])
    )


@pytest.mark.parametrize(
    "data",
    [
        xliff(f'<trans-unit id="b"><source>{cdata(POST * 200)}</source></trans-unit>'),
        xliff(unit(cdata(POST * 200), "An old translation")),
        xliff2(segment(cdata(POST * 200), "")),
    ],
    ids=["no target", "translated", "2.1"],
)
def test_a_page_past_the_limit_of_a_segment_is_work(data):
    assert sources("a.xlf", data) == SENTENCES * 200
    ((target, _),) = targets(written("a.xlf", data, {"Another": "Otra"}).data)
    assert target == POST.replace("Another", "Otra") * 200


def test_a_short_or_translated_unit_stays_whole():
    data = xliff(unit(cdata("<b>Hi.</b> Go."), "") + unit(cdata(POST), "Hola", "2"))
    assert [each.id for each in read("a.xlf", data).records] == ["1", "2"]


def test_a_page_that_an_earlier_release_stored_whole_stays_so_and_is_written(db):
    data = xliff(unit(cdata(POST), cdata(POST), "body"))
    stored = ParsedFile("a.xlf", [Record("body", POST)], original=data)
    project = importing.import_file(db, "Job", stored).project
    assert importing.import_file(db, "Job", read("a.xlf", data)).imported == 0
    post_edit(db, project, post_edit="<p>Té</p>")
    assert targets(exporting.export(db, project, ".xlf").data) == [("<p>Té</p>", "translated")]
