"""DOCX, read back by python-docx. The text is model-written."""

import random
import re
from io import BytesIO

import docx
import pytest
from lxml import etree

from gpal import formats
from gpal.tags import PLACEHOLDER
from tests.formats.documents.office_files import (
    MAIN,
    field,
    field_mark,
    paragraph,
    parts_of,
    report,
    run,
    sources,
    translated,
    with_body,
    zipped,
)

W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
BOLD = "<w:b/>"
CHANGE = 'w:id="1" w:author="A"'
NOTE = '<w:r><w:footnoteReference w:id="2"/></w:r>'
LINK = f'<w:hyperlink w:anchor="map">{run("the map", "<w:u/>")}</w:hyperlink>'
PAGE = field("PAGE", run("7"))


def root(data, part=MAIN):
    return etree.fromstring(parts_of(data)[part])


def texts(data):
    return ["".join(t.text or "" for t in p.iter(f"{W}t")) for p in root(data).iter(f"{W}p")]


def first_paragraph(written):
    return docx.Document(BytesIO(written.data)).paragraphs[0]


def test_all_that_a_reader_sees_is_translated_and_other_parts_stay():
    assert sources(report()) == [
        *("The year in brief", "Traffic rose in spring.", "The ⟦1⟧new crane⟦/1⟧ arrived late."),
        *("Mend the pier", "Ships", "1,250.50", 'A "blue" crane & pier'),
        *("Harbour report", "For members only"),
    ]
    written = translated(report(), str.upper)
    document = docx.Document(BytesIO(written.data))
    assert [(each.text, each.bold) for each in document.paragraphs[1].runs] == [
        ("TRAFFIC ROSE IN SPRING. ", None),
        ("THE ", None),
        ("NEW CRANE", True),
        (" ARRIVED LATE.", None),
    ]
    assert document.paragraphs[2].style.name == "List Bullet"
    assert document.sections[0].header.paragraphs[0].text == "HARBOUR REPORT"
    assert [cell.text for cell in document.tables[0].rows[0].cells] == ["SHIPS", "120", "1,250.50"]
    assert document.inline_shapes[0]._inline.docPr.get("descr") == 'A "BLUE" CRANE & PIER'
    old, new = parts_of(report()), parts_of(written.data)
    assert list(old) == list(new)
    assert all(old[name] == new[name] for name in old if "media" in name or "rels" in name)
    assert not written.warnings


def test_runs_that_look_alike_and_unseen_marks_make_no_tags():
    pieces = paragraph(
        run("A pl", '<w:b/><w:lang w:val="en-GB"/>'),
        '<w:proofErr w:type="spellStart"/><w:bookmarkStart w:id="0" w:name="_GoBack"/>',
        run("ain", '<w:rFonts w:hint="eastAsia"/><w:b w:val="1"/><w:bCs/><w:noProof/>'),
        '<w:bookmarkEnd w:id="0"/>',
        f"<w:smartTag>{run(' line.', BOLD + '<w:kern/>')}</w:smartTag>",
        run(" Then italics.", "<w:i/>"),
    )
    assert sources(with_body(pieces)) == ["A plain line.", "Then italics."]
    written = translated(with_body(pieces), ["Eins.", "Zwei."])
    runs = [each for each in first_paragraph(written).runs if each.text.strip()]
    assert [(r.text, r.bold, r.italic) for r in runs] == [
        ("Eins.", True, None),
        ("Zwei.", None, True),
    ]
    marks = [each.tag for each in root(written.data).iter(f"{W}bookmarkStart", f"{W}bookmarkEnd")]
    assert marks == [f"{W}bookmarkStart", f"{W}bookmarkEnd"]


def test_emphasis_gets_the_tag_even_if_it_is_most_of_the_sentence():
    data = with_body(paragraph("Do ", run("not open the valve", BOLD), "."))
    assert sources(data) == ["Do ⟦1⟧not open the valve⟦/1⟧."]


def test_tags_may_move():
    data = with_body(paragraph("See ", LINK, " on page ", PAGE, ".", NOTE, " Then go."))
    assert sources(data) == ["See ⟦1⟧the map⟦/1⟧ on page ⟦2/⟧.", "Then go."]
    written = translated(data, ["Seite ⟦2/⟧ zeigt ⟦1⟧die Karte⟦/1⟧.", "Dann los."])
    found = first_paragraph(written)
    assert found.text == "Seite 7 zeigt die Karte. Dann los."
    assert [(link.text, link.fragment) for link in found.hyperlinks] == [("die Karte", "map")]
    assert re.search(r"\.</w:t></w:r><w:r><w:footnoteRef", parts_of(written.data)[MAIN].decode())


def test_any_jumble_of_tags_gives_a_whole_file_and_loses_no_field_or_note():
    start, end = '<w:bookmarkStart w:id="4" w:name="_Ref1"/>', '<w:bookmarkEnd w:id="4"/>'
    web = field('HYPERLINK "https://example.com"', run("our site"))
    content = "A ", LINK, NOTE, " b ", start, run("c", BOLD), PAGE, end, " d ", web, " e."
    data, rng = with_body(paragraph(*content)), random.Random(0)
    pieces = [*PLACEHOLDER.findall(sources(data)[0]), "⟦99⟧", "⟦/98⟧", "x", "<&", "fixed order"]
    for _ in range(60):
        text = "".join(rng.choices(pieces, k=rng.randrange(16)))
        written = translated(data, [text])
        tree = root(written.data)
        assert texts(written.data)[0].replace("7", "") == PLACEHOLDER.sub("", text.strip())
        assert len(list(tree.iter(f"{W}footnoteReference"))) == 1
        xml = etree.tostring(tree).decode()
        assert xml.count("> PAGE <") == 1
        assert xml.index("bookmarkStart") < xml.index("bookmarkEnd")
        steps = "".join(each.get(f"{W}fldCharType")[0] for each in tree.iter(f"{W}fldChar"))
        assert re.fullmatch("(bse|bsbsee)+", steps)
        assert "mended" in written.warnings[0]


def test_a_fields_code_stays_and_the_contents_are_translated():
    opening = field("TOC", "").removesuffix(field_mark("end"))
    entry = run("Tides") + "<w:r><w:tab/></w:r>" + field("PAGEREF a", run("3"))
    data = with_body(
        paragraph(opening, f'<w:hyperlink w:anchor="a">{entry}</w:hyperlink>')
        + paragraph(field_mark("end"))
        + paragraph(field("DATE", run("1 May")), " is in ", field("REF a \\h", run("Tides")), ".")
        + paragraph("Page ", f'<w:fldSimple w:instr="PAGE">{run("2")}</w:fldSimple>')
    )
    assert sources(data) == ["Tides", "⟦1/⟧ is in ⟦2⟧Tides⟦/2⟧.", "Page ⟦1/⟧"]
    written = translated(data, str.upper).data
    assert texts(written) == ["TIDES3", "", "1 May IS IN TIDES.", "PAGE 2"]
    old, new = ([e.text for e in root(each).iter(f"{W}instrText")] for each in (data, written))
    assert old == new


def test_a_text_box_is_one_segment_that_is_written_to_both_copies():
    box = f"<w:txbxContent>{paragraph('Keep ', run('out', BOLD))}{paragraph('Keep out') * 2}"
    box += "</w:txbxContent>"
    both = (
        f'<w:r><mc:AlternateContent><mc:Choice Requires="wps"><w:drawing><wp:anchor behindDoc="0">'
        f'<wp:docPr id="1" name="Box" descr="A sign"/>{box}</wp:anchor></w:drawing></mc:Choice>'
        f'<mc:Fallback><w:pict><v:shape alt="A sign">{box}</v:shape></w:pict></mc:Fallback>'
        "</mc:AlternateContent></w:r>"
    )
    data = with_body(paragraph("Mind the ", both, "gap."))
    assert sources(data) == ["Mind the gap.", "A sign", "Keep ⟦1⟧out⟦/1⟧", "Keep out", "Keep out"]
    written = translated(data, ["Achtung.", "Ein Schild", "⟦1⟧Raus⟦/1⟧ hier", "Eins", "Zwei"]).data
    assert texts(written)[1:] == ["Raus hier", "Eins", "Zwei"] * 2
    assert parts_of(written)[MAIN].count(b'="Ein Schild"') == 2


def test_tracked_changes_are_accepted_with_a_warning():
    def mark(kind):
        return f"<w:pPr><w:rPr><w:{kind} {CHANGE}/></w:rPr></w:pPr>"

    def row(kind, text):
        properties = f"<w:{kind} {CHANGE}/>"
        return f"<w:tr><w:trPr>{properties}</w:trPr><w:tc>{paragraph(text)}</w:tc></w:tr>"

    gone = f"<w:del {CHANGE}><w:r><w:delText>old </w:delText></w:r></w:del>"
    was_bold = f"<w:rPrChange {CHANGE}><w:rPr><w:b/></w:rPr></w:rPrChange>"
    data = with_body(
        paragraph(mark("ins"), "An ", gone, f"<w:ins {CHANGE}>{run('odd ')}</w:ins>", "rule.")
        + paragraph(mark("del"), "Two halves ", f"<w:moveFrom {CHANGE}>{run('X')}</w:moveFrom>")
        + paragraph(f"<w:moveTo {CHANGE}>{run('meet', was_bold)}</w:moveTo>", " here.")
        + f"<w:tbl>{row('del', 'Struck')}{row('ins', 'Added')}</w:tbl>"
        + f"<w:tbl>{row('del', 'Struck')}</w:tbl>"
    )
    expected = ["An odd rule.", "Two halves meet here.", "Added"]
    assert sources(data) == expected
    assert "tracked changes" in formats.read_file("a.docx", data).warnings[0]
    written = translated(data, [None] * 3).data
    assert texts(written) == expected
    assert b"w:author" not in parts_of(written)[MAIN]
    assert len(docx.Document(BytesIO(written)).tables) == 1


def test_content_controls_hidden_text_and_pronunciation_guides():
    def control(properties, text):
        return f"<w:sdt><w:sdtPr>{properties}</w:sdtPr><w:sdtContent>{text}</w:sdtContent></w:sdt>"

    choices = '<w:dropDownList><w:listItem w:displayText="By sea" w:value="1"/></w:dropDownList>'
    guide = f"<w:rt>{run('みなと')}</w:rt><w:rubyBase>{run('港')}</w:rubyBase>"
    ruby = f"<w:r><w:ruby>{guide}</w:ruby></w:r>"
    data = with_body(
        control('<w:dataBinding w:xpath="/title"/>', paragraph("A title"))
        + paragraph(
            "Send ", control(choices, run("By sea")), " on ", control("<w:date/>", run("1 May"))
        )
        + paragraph(ruby, "です", run("secret", "<w:vanish/>"))
    )
    assert sources(data) == ["A title", "Send ⟦1⟧By sea⟦/1⟧ on ⟦2/⟧", "By sea", "港です"]
    written = translated(data, str.upper)
    assert texts(written.data) == ["A TITLE", "SEND BY SEA ON 1 May", "港ですsecret"]
    assert b"dataBinding" not in parts_of(written.data)[MAIN]
    assert "bound" in written.warnings[0]


@pytest.mark.parametrize(
    ("source", "languages", "given", "expected"),
    [
        ("晴れです。行こう。", ("ja", "en"), ["It is fine.", "Go."], "It is fine. Go."),
        ("It is fine.  Go.", ("en", "ja"), ["晴れです。", "行こう。"], "晴れです。行こう。"),
        ("It is fine.  Go.", ("en", "ja"), [None, "行こう。"], "It is fine.  行こう。"),
        ("Das ist z. B. gut. Ja.", ("de-DE", "en"), ["Good.", None], "Good. Ja."),
        ("Type ⟦1⟧ now.", ("en", "de"), ["⟦1/⟧ tippen."], "⟦1⟧ tippen."),
        ("One line.", ("en", "de"), ["A\nb\tc\x0bd <&>"], "A\nb\tc d <&>"),
    ],
)
def test_the_text_between_and_within_sentences(source, languages, given, expected):
    written = translated(with_body(paragraph(source)), given, languages=languages)
    assert first_paragraph(written).text == expected


def test_the_export_does_not_depend_on_how_the_text_would_be_split_now():
    data = with_body(paragraph("Am 3. Mai kam ", run("er", BOLD), ". Ja. Ja."))
    assert sources(data, language="de") != sources(data, language="en")
    records = formats.read_file("a.docx", data, source_lang="de").records
    job = map(formats.Deliverable, records, ["⟦1⟧He⟦/1⟧ came.", None, "Yes."])
    written = formats.write_back("a.docx", data, job, "ja", "en")
    assert (first_paragraph(written).text, written.warnings) == ("He came. Ja. Yes.", [])


def test_the_language_and_the_direction_are_set_in_the_schemas_order():
    centred = '<w:pPr><w:keepNext/><w:jc w:val="center"/></w:pPr>'
    look = '<w:b/><w:sz w:val="30"/><w:u w:val="single"/>'
    data = with_body(paragraph(centred, run("Use New York time.", look)))
    written = translated(data, ["توقيت New York فقط."], languages=("en", "ar-EG")).data

    def names(element):
        return " ".join(child.tag.removeprefix(W) for child in element)

    properties, *runs = next(root(written).iter(f"{W}p"))
    assert names(properties) == "keepNext bidi jc"
    assert [(names(each[0]), each[1].text) for each in runs] == [
        ("b bCs sz szCs u rtl lang", "توقيت "),
        ("b bCs sz szCs u lang", "New York"),
        ("b bCs sz szCs u rtl lang", " فقط."),
    ]
    default = root(written, "word/styles.xml").find(f".//{W}rPrDefault//{W}lang")
    assert default.get(f"{W}bidi") == runs[0][0][-1].get(f"{W}bidi") == "ar-EG"
    back = root(translated(written, ["Local time."], languages=("ar", "en")).data)
    assert back.find(f".//{W}bidi").get(f"{W}val") == "0"
    assert back.find(f".//{W}rtl") is None


@pytest.mark.parametrize(
    "respell",
    [
        lambda xml: re.sub(r"(?<=[<\s/:])w(?=[:=])", "ns0", xml).encode(),
        lambda xml: xml.replace("UTF-8", "UTF-16").encode("utf-16"),
        lambda xml: xml.replace('"', "'").replace("<w:r>", "\n <w:r>\n<!-- <w:p> -->").encode(),
        lambda xml: xml.replace("Ships", "<![CDATA[Sh]]>&#105;ps").encode("utf-8-sig"),
        lambda xml: xml.replace("<w:b/>", "<w:b></w:b>").replace("<w:p>", '<w:p a="/>">').encode(),
    ],
)
def test_other_spellings_of_the_xml_read_alike(respell):
    parts = parts_of(report())
    main = parts[MAIN].decode().replace("&quot;", "&#34;")
    data = zipped(parts | {MAIN: respell(main)})
    assert sources(data) == sources(report())
    assert texts(translated(data, str.upper).data) == [text.upper() for text in texts(report())]


def test_a_blank_line_ends_a_sentence_and_a_prompt_for_a_date_is_text():
    line = "<w:r><w:br/></w:r>"
    prompt = "<w:sdt><w:sdtPr><w:showingPlcHdr/><w:date/></w:sdtPr><w:sdtContent>{}</w:sdtContent>"
    letter = paragraph("Acme", line, "Leeds", line, line, "Dear Ana,")
    data = with_body(letter + paragraph(prompt.format(run("Pick a day")) + "</w:sdt>"))
    assert sources(data) == ["Acme⟦1/⟧Leeds", "Dear Ana,", "Pick a day"]
    done = docx.Document(BytesIO(translated(data, str.upper).data))
    assert done.paragraphs[0].text == "ACME\nLEEDS\n\nDEAR ANA,"


def test_text_in_a_fields_code_is_warned_of():
    data = with_body(paragraph("Now ", field('IF 1 = 1 "pay" "wait"', run("pay"))))
    (warning,) = formats.read_file("a.docx", data, source_lang="en").warnings
    assert "IF or MACROBUTTON" in warning
