"""Glossaries, as people save them."""

import pytest

from gpal.errors import InputError
from gpal.formats import write_table
from gpal.formats.glossaries import read_glossary
from gpal.glossary import GlossaryEntry

LID = GlossaryEntry("lid", "Deckel")


def read(text, *languages):
    return read_glossary("terms.csv", text.encode(), *languages)


@pytest.mark.parametrize(
    ("text", "languages"),
    [
        ("source,target\nlid,Deckel", ()),
        ("\ufeffTranslation;Term\r\n Deckel ;lid\r\n", ()),
        ("Our terms\n\nid,en,de\n1,lid,Deckel", ()),
        ("fr,de-DE,EN_us\ncouvercle,Deckel,lid", ("en", "de")),
        ("Deutsch,English term\nDeckel,lid", ("en-GB", "de")),
        ("English,German (Austria),German (Germany)\nlid,Hut,Deckel", ("en", "de-DE")),
        ("Term (de),Term (en)\nDeckel,lid", ("en", None)),
        ("Source (en),de,Notes on how to use the term\nlid,Deckel,", ("en", "de")),
        ("en,no,sv\nlid,Deckel,lock", ("en", "no")),
    ],
)
def test_the_columns_are_found(text, languages):
    parsed = read(text, *languages)
    assert (parsed.terms, parsed.warnings) == ([LID], [])


def test_with_no_header_the_first_row_is_a_term_too():
    parsed = read("lid,Deckel\npot,Topf")
    assert parsed.terms == [LID, GlossaryEntry("pot", "Topf")]
    assert "No header" in parsed.warnings[0]


def test_a_forbidden_cell_is_a_flag_or_a_list_of_words():
    rows = [
        ["lid", "Deckel", "Kappe; Hut", "", "On a pot"],
        ["lid", "Klappe", True, "", ""],
        ["lid", "Haube", "no", "Do not use", ""],
        ["", "Dings", "x", "", ""],
        ["pot", "", "", "", ""],
    ]
    data = write_table(".xlsx", ["source", "target", "Forbidden", "Status", "Comment"], rows)
    parsed = read_glossary("terms.xlsx", data)
    wrong = [GlossaryEntry("lid", word, True) for word in ("Kappe", "Hut", "Klappe", "Haube")]
    assert parsed.terms == [
        GlossaryEntry("lid", "Deckel", note="On a pot"),
        *wrong,
        GlossaryEntry("", "Dings", True),
    ]
    assert parsed.warnings == ["Left out for lack of a term or a translation: row 6."]


@pytest.mark.parametrize(
    ("text", "languages", "message"),
    [
        ("en,fr\nlid,couvercle", ("en", "de"), "no column in “de”"),
        ("en,fr,de\nlid,couvercle,Deckel", (), "holds these languages: en, fr, de"),
        ("en,pt-BR,pt-PT\nlid,tampa,testo", ("en", "pt"), "holds these languages"),
        ("this,that,other\nlid,Deckel,x", (), "no columns of terms"),
        ("lid,Deckel\nuser,text\npot,Topf", (), "no columns of terms"),
        ("source,target\n", (), "no term"),
    ],
)
def test_a_doubtful_table_is_refused(text, languages, message):
    with pytest.raises(InputError, match=message):
        read(text, *languages)


def test_tbx_is_known_by_its_content():
    sections = "".join(
        f'<langSet xml:lang="{code}"><tig><term>{term}</term></tig></langSet>'
        for code, term in (("de", "Deckel"), ("en", "lid"))
    )
    text = f"<martif><text><body><termEntry>{sections}</termEntry></body></text></martif>"
    assert read(text, "en", "de").terms == [LID]


PHRASE = """CID,TID,fr,status,forbidden,preferred,usage,de,status,forbidden,preferred,usage,\
en,status,forbidden,preferred,note
7,a,capot,Approved,WAHR,FALSCH,,Hut,New,FALSCH,FALSCH,Avoid dust,lid,Approved,WAHR,FALSCH,
7,b,,,,,,Kappe,Approved,WAHR,FALSCH,,,,,,
7,c,,,,,,Deckel,Approved,FALSCH,WAHR,,,,,,
8,d,,,,,,Dings,Approved,WAHR,FALSCH,,,,,,
"""


def test_a_column_between_languages_belongs_to_the_one_on_its_left():
    assert read(PHRASE, "en", "de").terms == [
        *(LID, GlossaryEntry("lid", "Hut", note="Avoid dust"), GlossaryEntry("lid", "Kappe", True)),
        GlossaryEntry("", "Dings", True),
    ]
    synonyms = "en,forbidden,de,forbidden,de,forbidden\nlid,false,Deckel,false,Kappe,true"
    assert read(synonyms).terms == [LID, GlossaryEntry("lid", "Kappe", True)]


@pytest.mark.parametrize(
    "text",
    [
        "source,target,preferred\nlid,Deckel,TRUE",
        "id,en,preferred,forbidden\n1,lid,Deckel,",
        "en,de,preferred\nlid,Deckel,yes",
    ],
)
def test_a_preferred_column_is_a_flag_or_the_translations(text):
    assert read(text, "en", "de").terms == [LID]


@pytest.mark.parametrize(
    "text",
    [
        "en,de,Do not translate\nRed Kite,,x\nlid,Deckel,",
        "en,de,DNT\nRed Kite,Red Kite,yes\nlid,Deckel,no",
        "source,target,translatable\nRed Kite,,false\nlid,Deckel,true",
        "source,target,status\nRed Kite,,Non-translatable\nlid,Deckel,",
        "source,target\nRed Kite,[do not translate]\nlid,Deckel",
    ],
)
def test_a_term_that_is_not_to_be_translated_is_its_own_translation(text):
    parsed = read(text)
    assert (parsed.terms, parsed.warnings) == ([GlossaryEntry("Red Kite", "Red Kite"), LID], [])


@pytest.mark.parametrize("comment", ["", "# Kitchen, 2031 -*- coding: utf-8 -*-\n", "#a\tb\n"])
@pytest.mark.parametrize(("name", "codec"), [("a.txt", "utf-16"), ("a.utf8", "utf-8-sig")])
def test_omegat_has_no_header_and_a_note_on_some_lines(comment, name, codec):
    lines = 'lid\tDeckel\nit\tes\n\n# More\nuser\ttext\n12" pot\tTopf\tno "pan", ever\nalone\n'
    parsed = read_glossary(name, (comment + lines).encode(codec), "en", "de")
    pot = GlossaryEntry('12" pot', "Topf", note='no "pan", ever')
    assert parsed.terms == [LID, GlossaryEntry("it", "es"), GlossaryEntry("user", "text"), pot]
    assert parsed.warnings[-1].endswith(f"translation: line {7 + bool(comment)}.")


@pytest.mark.parametrize("head", ["#\tde\ten\n1\t", "# Kitchen\ntarget\tsource\n"])
def test_a_text_file_with_a_header_is_a_table(head):
    assert read_glossary("a.txt", f"{head}Deckel\tlid\n".encode(), "en", "de").terms == [LID]
