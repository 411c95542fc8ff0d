import pytest

from gpal.errors import InputError
from gpal.formats.cat.tbx import read_tbx
from gpal.glossary import GlossaryEntry

VERSION_2 = """<!DOCTYPE martif SYSTEM "core.dtd"><martif xml:lang="en"><text><body><termEntry>
<descripGrp><descrip type="definition">Stops a
  flow.</descrip><admin type="source">Manual</admin></descripGrp>
<langSet xml:lang="de">
  <tig><term>Hahn</term><termNote type="administrativeStatus">admittedTerm-admn-sts</termNote></tig>
  <ntig><termGrp><term>Ventil</term>
    <termNote type="administrativeStatus">preferredTerm-admn-sts</termNote></termGrp></ntig>
  <tig><term>Klappe</term><termNote type="normativeAuthorization">deprecatedTerm</termNote></tig>
</langSet>
<langSet xml:lang="EN-gb"><tig><term>valve</term></tig></langSet>
</termEntry><termEntry><langSet xml:lang="de"><tig><term>allein</term></tig></langSet></termEntry>
</body></text></martif>"""
VERSION_3 = """<tbx style="dct" xml:lang="en" xmlns="urn:iso:std:iso:30042:ed-2"><text><body>
<conceptEntry id="c"><basic:definition>Stops a flow.</basic:definition>
<langSec xml:lang="en"><termSec><term>valve</term></termSec></langSec>
<langSec xml:lang="fr"><termSec><term>vanne</term><note>Non</note></termSec></langSec>
<langSec xml:lang="de"><termSec><term>Ventil</term></termSec><termSec><term>Hahn</term></termSec>
<termSec><term>Klappe</term>
<min:administrativeStatus>supersededTerm-admn-sts</min:administrativeStatus></termSec></langSec>
</conceptEntry></body></text></tbx>"""


@pytest.mark.parametrize(("text", "target"), [(VERSION_2, None), (VERSION_3, "de")], ids="23")
def test_translations_come_with_their_status_and_definition(text, target):
    assert read_tbx("a.tbx", text.encode(), None, target).terms == [
        GlossaryEntry("valve", "Ventil", False, "Stops a flow."),
        GlossaryEntry("valve", "Hahn", False, "Stops a flow."),
        GlossaryEntry("valve", "Klappe", True, "Stops a flow."),
    ]


def test_a_deprecated_source_term_still_has_its_translation():
    terms = read_tbx("a.tbx", VERSION_2.encode("utf-16"), "de", "en").terms
    assert (terms[2].source, terms[2].target, terms[2].forbidden) == ("Klappe", "valve", False)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (VERSION_3, r"en, fr, de\. Choose"),
        ("<tmx/>", "not TBX"),
        ("<tbx/>", "no terms"),
        (VERSION_2.replace("valve", ""), "no term in “en” with a translation"),
    ],
    ids=range(4),
)
def test_refusals(text, message):
    with pytest.raises(InputError, match=message):
        read_tbx("a.tbx", text.encode(), None, None)


def termbase(*entries):
    body = "".join(f"<termEntry>{entry}</termEntry>" for entry in entries)
    return read_tbx(
        "a.tbx", f"<martif><text><body>{body}</body></text></martif>".encode(), "en", "fr"
    )


def section(language, *terms):
    """Each term is its text, then perhaps its notes' types and values."""
    groups = [
        f"<term>{text}</term>" + "".join(f'<termNote type="{k}">{v}</termNote>' for k, v in notes)
        for text, *notes in terms
    ]
    return f'<langSet xml:lang="{language}"><tig>{"</tig><tig>".join(groups)}</tig></langSet>'


def test_phrase_says_forbidden_and_preferred_with_true_or_false():
    french = [
        ("mail", ("forbidden", "TRUE"), ("preferred", "false"), ("status", "Approved")),
        ("message", ("forbidden", "false"), ("preferred", "false")),
        ("courriel", ("forbidden", "false"), ("preferred", "true")),
    ]
    parsed = termbase(
        section("en", ("email", ("forbidden", "true"))) + section("fr", *french),
        section("fr", ("truc", ("forbidden", "true"))),
        section("en", ("inbox",)),
    )
    assert parsed.terms == [
        *(
            GlossaryEntry("email", "courriel"),
            GlossaryEntry("email", "mail", True),
            GlossaryEntry("email", "message"),
        ),
        GlossaryEntry("", "truc", True),
    ]
    assert parsed.warnings == ["Left out for lack of a term or a translation: “inbox”."]


@pytest.mark.parametrize(
    "entry",
    [
        '<descrip type="Translation needed">no</descrip>' + section("en", ("Red Kite",)),
        section("en", ("Red Kite", ("translatable", "false"))),
        section("en", ("Red Kite", ("translationNote", "No"))),
        section("en", ("Red Kite", ("doNotTranslate", "true"))),
        section("en", ("Red Kite", ("termStatus", "Do not translate"))),
    ],
    ids=range(5),
)
def test_a_term_that_is_not_to_be_translated_is_its_own_translation(entry):
    assert termbase(entry).terms == [GlossaryEntry("Red Kite", "Red Kite")]
