"""Word and PowerPoint files, made with python-docx and python-pptx. The text is model-written."""

import re
import struct
import zlib
from functools import cache
from io import BytesIO
from zipfile import ZIP_DEFLATED, ZipFile

import docx
import pptx
from pptx.chart.data import CategoryChartData
from pptx.enum.chart import XL_CHART_TYPE
from pptx.util import Inches

from gpal import formats

MAIN = "word/document.xml"


def saved(document):
    written = BytesIO()
    document.save(written)
    return written.getvalue()


def parts_of(data):
    with ZipFile(BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def zipped(parts):
    written = BytesIO()
    with ZipFile(written, "w", ZIP_DEFLATED, compresslevel=1) as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return written.getvalue()


@cache
def _empty():
    parts = parts_of(saved(docx.Document()))
    for name in ("word/styles.xml", "word/stylesWithEffects.xml"):  # 800 kB that no test needs
        parts[name] = re.sub(rb"(?s)<w:latentStyles.*</w:style>", b"", parts[name])
    return parts


def with_body(xml):
    """Return a DOCX with this XML in its body."""
    main = _empty()[MAIN].decode().replace("<w:body>", f"<w:body>{xml}")
    drawing = 'xmlns:a="http://schemas.openxmlformats.org/drawingml/2006/main" xmlns:w='
    return zipped(_empty() | {MAIN: main.replace("xmlns:w=", drawing, 1)})


def run(text, properties=""):
    return f'<w:r><w:rPr>{properties}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def paragraph(*content):
    """Plain strings become runs."""
    return f"<w:p>{''.join(each if '<' in each else run(each) for each in content)}</w:p>"


def field_mark(kind):
    return f'<w:r><w:fldChar w:fldCharType="{kind}"/></w:r>'


def field(code, result):
    instruction = f'<w:r><w:instrText xml:space="preserve"> {code} </w:instrText></w:r>'
    return field_mark("begin") + instruction + field_mark("separate") + result + field_mark("end")


def sources(data, name="a.docx", language="en"):
    return [each.source for each in formats.read_file(name, data, source_lang=language).records]


def translated(data, translate, name="a.docx", languages=("en", "de")):
    """`translate` is a function of a source, or the texts in order."""
    records = formats.read_file(name, data, source_lang=languages[0]).records
    texts = [translate(each.source) for each in records] if callable(translate) else translate
    job = [formats.Deliverable(*each) for each in zip(records, texts, strict=True)]
    return formats.write_back(name, data, job, *languages)


def picture():
    def chunk(kind, data):
        return (
            struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))
        )

    header = chunk(b"IHDR", struct.pack(">IIBBBBB", 1, 1, 8, 2, 0, 0, 0))
    pixel = chunk(b"IDAT", zlib.compress(b"\0\x20\x60\xc0"))
    return BytesIO(b"\x89PNG\r\n\x1a\n" + header + pixel + chunk(b"IEND", b""))


@cache
def report():
    document = docx.Document()
    document.sections[0].header.paragraphs[0].text = "Harbour report"
    document.sections[0].footer.paragraphs[0].text = "For members only"
    document.add_heading("The year in brief")
    body = document.add_paragraph("Traffic rose in spring. The ")
    body.add_run("new crane").bold = True
    body.add_run(" arrived late.")
    document.add_paragraph("Mend the pier", style="List Bullet")
    table = document.add_table(1, 3, style="Table Grid")
    for cell, text in zip(table.rows[0].cells, ["Ships", "120", "1,250.50"], strict=True):
        cell.text = text
    document.add_picture(picture(), Inches(1))._inline.docPr.set("descr", 'A "blue" crane & pier')
    return saved(document)


@cache
def slides():
    """The second slide's part is shown first."""
    deck = pptx.Presentation()
    last = deck.slides.add_slide(deck.slide_layouts[5])
    last.shapes.title.text = "Cargo by season"
    figures = CategoryChartData()
    figures.categories = ["Spring", "Autumn"]
    figures.add_series("Timber", (3.5, 4))
    place = Inches(1), Inches(2), Inches(7), Inches(4)
    chart = last.shapes.add_chart(XL_CHART_TYPE.COLUMN_CLUSTERED, *place, figures).chart
    chart.chart_title.text_frame.text = "Tonnes landed"
    first = deck.slides.add_slide(deck.slide_layouts[1])
    first.shapes.title.text = "Welcome\vaboard"
    line = first.placeholders[1].text_frame.paragraphs[0]
    for text in ("Read ", "the ", "timetable", " first. Then sail."):
        line.add_run().text = text
    line.runs[1].font._rPr.set("err", "1")
    line.runs[2].hyperlink.address = "https://example.com/times"
    image = first.shapes.add_picture(picture(), Inches(4), Inches(5), Inches(1))
    image._element.nvPicPr.cNvPr.set("descr", "A ferry")
    first.notes_slide.notes_text_frame.text = "Speak slowly."
    order = deck.slides._sldIdLst
    order.insert(0, order[1])
    return saved(deck)
