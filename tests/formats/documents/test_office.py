"""Slides, files that are refused, and real files. The made-up text is model-written."""

import random
import re
import shutil
import subprocess
from io import BytesIO
from zipfile import ZipFile

import pptx
import pytest
from lxml import etree

from gpal import formats
from gpal.errors import InputError
from gpal.formats import limits
from gpal.tags import PLACEHOLDER
from tests.conftest import skip_outside_ci
from tests.formats.documents.office_files import (
    MAIN,
    paragraph,
    parts_of,
    report,
    run,
    saved,
    slides,
    sources,
    translated,
    with_body,
    zipped,
)
from tests.formats.samples import workbook

OLE = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(600)


def test_slides_are_read_in_their_order_with_notes_charts_and_descriptions():
    assert sources(slides(), "a.pptx") == [
        *("Welcome⟦1/⟧aboard", "Read the ⟦1⟧timetable⟦/1⟧ first.", "Then sail.", "A ferry"),
        *("Speak slowly.", "Cargo by season", "Tonnes landed", "Timber", "Spring", "Autumn"),
    ]
    first, last = pptx.Presentation(BytesIO(translated(slides(), str.upper, "a.pptx").data)).slides
    assert first.shapes.title.text == "WELCOME\vABOARD"
    runs = first.placeholders[1].text_frame.paragraphs[0].runs
    assert [each.text for each in runs if each.hyperlink.address] == ["TIMETABLE"]
    assert {each.font._rPr.get("lang") for each in runs} == {"de"}
    assert first.notes_slide.notes_text_frame.text == "SPEAK SLOWLY."
    chart = last.shapes[1].chart
    assert chart.chart_title.text_frame.text == "TONNES LANDED"
    assert list(chart.plots[0].categories) == ["SPRING", "AUTUMN"]
    assert (chart.series[0].name, chart.series[0].values) == ("TIMBER", (3.5, 4))


def test_right_to_left_slides_are_aligned_from_the_right():
    written = translated(slides(), lambda _: "שלום", "a.pptx", ("en", "he")).data
    deck = pptx.Presentation(BytesIO(written))
    assert deck.slides[0].placeholders[1].text_frame.paragraphs[0]._pPr.get("rtl") == "1"
    assert deck.slide_master._element.xpath(".//p:bodyStyle/a:lvl1pPr/@algn") == ["r"]


def with_main(xml):
    return zipped(parts_of(with_body("")) | {MAIN: xml})


@pytest.mark.parametrize(
    ("name", "make", "advice"),
    [
        ("a.doc", lambda: OLE, "save it as DOCX"),
        ("a.PPT", lambda: OLE, "save it as PPTX"),
        ("a.odt", lambda: zipped({"mimetype": "x"}), "save it as DOCX"),
        ("a.xlsm", lambda: zipped({"xl/workbook.xml": "x"}), "save it as XLSX, without macros"),
        ("a.rtf", lambda: rb"{\rtf1 Hi}", "save it as DOCX"),
        ("a.pdf", lambda: b"%PDF-1.7", "the file that it was made from"),
        ("a.docx", lambda: OLE, "no password"),
        ("a.docx", lambda: b"", "empty"),
        ("a.docx", lambda: report()[:9000], "damaged.*save it again"),
        ("a.pptx", lambda: zipped({"a.txt": "x"}), "not a Word or PowerPoint"),
        ("a.docx", lambda: workbook(One=[["a"]]), "call it .xlsx"),
        ("a.docx", lambda: with_body(paragraph("12")), "no text"),
        ("a.docx", lambda: with_body("<w:p>"), "word/document.xml: the XML is damaged"),
        ("a.docx", lambda: with_main('<!DOCTYPE a [<!ENTITY b "c">]><a>&b;</a>'), "damaged"),
        ("a.docx", lambda: with_body("<w:p>" * 200 + "</w:p>" * 200), "100 levels"),
        ("a.docx", lambda: with_body(paragraph("a" * 20_001)), "20,000 characters"),
        ("a.docx", lambda: with_body(paragraph((run("a", "<w:b/>") + run("b")) * 600)), "codes"),
    ],
)
def test_a_file_that_cannot_be_read_is_told_what_to_do(name, make, advice):
    with pytest.raises(InputError, match=f"{name}.*{advice}"):
        formats.read_file(name, make())


@pytest.mark.parametrize(("member", "megabytes"), [(MAIN, 201), ("word/styles.xml", 1001)])
def test_a_file_that_unpacks_past_a_limit_is_refused_unread(member, megabytes):
    written = BytesIO()
    with ZipFile(written, "w") as archive:
        for name, content in parts_of(with_body("")).items():
            archive.writestr(name, content)
        archive.getinfo(member).file_size = megabytes * limits.MEGABYTE
    with pytest.raises(InputError, match="over the limit"):
        formats.read_file("a.docx", written.getvalue())


def test_a_damaged_file_is_refused_at_the_import_or_else_exports():
    whole, rng, refused = with_body(paragraph("Some text.")), random.Random(0), 0
    for _ in range(150):
        data = bytearray(whole)
        data[rng.randrange(-1500, len(data))] ^= 1 << rng.randrange(8)
        try:
            sources(bytes(data))
        except InputError:
            refused += 1
        else:
            assert b"SOME TEXT." in parts_of(translated(bytes(data), str.upper).data)[MAIN]
    assert 0 < refused < 150


@pytest.fixture
def real_files(shared_data):
    found = {path.name: path.read_bytes() for path in (shared_data / "documents").glob("*.[dp]??x")}
    assert len(found) >= 7
    return found | {"report.docx": report(), "slides.pptx": slides()}


def text_by_part(data):
    trees = {n: etree.fromstring(xml) for n, xml in parts_of(data).items() if n.endswith(".xml")}
    return {name: "".join(t.text or "" for t in tree.iter("{*}t")) for name, tree in trees.items()}


def test_real_files_keep_their_text_with_no_edits_and_have_none_left_once_translated(real_files):
    for name, data in real_files.items():
        assert text_by_part(translated(data, str, name).data) == text_by_part(data)
        written = translated(data, str.upper, name)
        assert not written.warnings
        for part, text in text_by_part(written.data).items():
            assert re.search("Layout|Master", part) or not re.search("[a-z]", text), (name, part)


def test_libreoffice_opens_every_delivered_file(real_files, tmp_path):
    soffice = shutil.which("soffice") or skip_outside_ci("LibreOffice is not on PATH")
    for name, data in real_files.items():
        jumbled = translated(data, lambda s: "Zq " + "".join(PLACEHOLDER.findall(s)[:0:-1]), name)
        arabic = translated(data, lambda s: f"مرحبا Zq {s}", name, ("en", "ar"))
        (tmp_path / f"de-{name}").write_bytes(jumbled.data)
        (tmp_path / f"ar-{name}").write_bytes(arabic.data)
    files = sorted(tmp_path.iterdir())
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    command = [soffice, profile, "--headless", "--convert-to", "pdf", "--outdir", tmp_path, *files]
    subprocess.run(command, check=True, capture_output=True, timeout=600)
    assert [each.name for each in files if not each.with_suffix(".pdf").exists()] == []


def test_slides_with_no_default_alignment_are_turned_too():
    deck = pptx.Presentation()
    deck.element.remove(deck.element.xpath("p:defaultTextStyle")[0])
    deck.slides.add_slide(deck.slide_layouts[6]).shapes.add_textbox(0, 0, 9, 9).text = "Hello"
    done = translated(saved(deck), ["مرحبا"], "a.pptx", ("en", "ar"))
    assert pptx.Presentation(BytesIO(done.data)).slides[0].element.xpath("//@algn") == ["r"]
