import gettext
import io
import shutil
import subprocess

import polib
import pytest

from gpal.errors import InputError
from gpal.formats import Deliverable, write_back
from tests.conftest import skip_outside_ci
from tests.formats.documents.text.samples import read, sources, translated, written

HEADER = '#, fuzzy\nmsgid ""\nmsgstr ""\n"Content-Type: text/plain; charset=CHARSET\\n"\n\n'
PLURAL = '#, c-format\nmsgid "%d file"\nmsgid_plural "%d files"\nmsgstr[0] ""\nmsgstr[1] ""\n\n'
ENTRIES = r"""#. On a button
#: a.c:1
msgctxt "menu"
msgid "Open \"it\". "
"Now\n"
msgstr ""

#, fuzzy, no-wrap
#| msgid "Saved"
msgid "Save"
msgstr "Zapisano"

msgid "Done"
msgstr "Gotowe"

#, fuzzy
#~ msgid "Old"
#~ msgstr "Stare"
"""


def catalogue(data):
    return gettext.GNUTranslations(io.BytesIO(polib.pofile(data.decode()).to_binary()))


def test_the_work_is_what_is_empty_or_fuzzy():
    file = read("a.po", HEADER + ENTRIES)
    assert [(each.source, each.mt, each.note) for each in file.records] == [
        ('Open "it". Now', "", "Context: menu\nOn a button"),
        ("Save", "Zapisano", None),
    ]
    assert file.skipped == 1
    assert sources("a.po", ENTRIES, include_approved=True)[-1] == "Done"
    with pytest.raises(InputError, match="unless you include them"):
        read("a.po", 'msgid "a"\nmsgstr "b"')


def test_only_the_finished_entries_and_the_header_change():
    texts = {'Open "it". Now': 'Otwórz\t"\\', "Save": "Zapisz"}
    done = translated("a.po", (HEADER + ENTRIES).replace("\n", "\r\n"), texts, target_lang="pt-BR")
    header, _, body = done.replace("\r\n", "\n").partition("\n\n")
    assert done.count("\n") == done.count("\r\n") and "fuzzy" not in header
    assert body == (
        ENTRIES.replace('msgstr ""', r'msgstr "Otwórz\t\"\\\n"')
        .replace('fuzzy, no-wrap\n#| msgid "Saved"', "no-wrap")
        .replace("Zapisano", "Zapisz")
    )
    assert polib.pofile(done).metadata == {
        "Content-Type": "text/plain; charset=UTF-8",
        "Language": "pt_BR",
        "Plural-Forms": "nplurals=2; plural=(n > 1);",
    }


@pytest.mark.parametrize(
    ("language", "forms"),
    [("pl", [0, 1, 2, 2]), ("ja", [0, 0, 0, 0]), ("es", [0, 1, 1, 1]), ("ar", [1, 2, 3, 0])],
)
def test_the_targets_plural_forms_are_asked_for_and_written(language, forms):
    records = read("a.pot", PLURAL, target_lang=language).records
    assert [each.source for each in records].count("%d file") == (language != "ja")
    job = [Deliverable(each, str(form)) for form, each in enumerate(records)]
    done = catalogue(write_back("a.pot", PLURAL.encode(), job, "en", language).data)
    assert [int(done.ngettext("%d file", "", n)) for n in (1, 2, 5, 0)] == forms


def test_a_message_with_an_unfinished_form_is_not_shown_to_users():
    done = written("a.po", PLURAL, {"%d file": "%d plik"}, target_lang="pl")
    assert "unfinished plural form" in done.warnings[0]
    (entry,) = polib.pofile(done.data.decode())
    assert (entry.flags, entry.msgstr_plural) == (
        ["fuzzy", "c-format"],
        {0: "%d plik", 1: "", 2: ""},
    )


def test_a_catalogue_of_the_source_language_gives_its_texts_as_the_source():
    english = 'msgid ""\nmsgstr "Language: en\\n"\n\nmsgid "menu.open"\nmsgstr "Open"\n'
    done = written("en.po", english, {"Open": "Auf"}, source_lang="en", target_lang="de")
    assert catalogue(done.data).gettext("menu.open") == "Auf"


def test_the_declared_encoding_stays_unless_it_cannot_hold_a_translation():
    data = (HEADER.replace("CHARSET", "ISO-8859-1") + 'msgid "Café"\nmsgstr ""').encode("latin-1")
    assert written("a.po", data, {"Café": "Té"}).data == data[:-1] + b'T\xe9"'
    assert catalogue(written("a.po", data, {"Café": "茶"}).data).gettext("Café") == "茶"


@pytest.mark.parametrize(
    ("content", "message"),
    [('msgid "a"\nmsgstr "b', "line 2: .* quotation marks"), ('\nmsgid "a"\n', "line 2: an entry")],
)
def test_a_damaged_file_is_refused_at_its_line(content, message):
    with pytest.raises(InputError, match=message):
        read("a.po", content)


@pytest.mark.parametrize("language", ["fr", "ru", "ja"])
@pytest.mark.parametrize("texts", [None, "«{}»".format])
def test_msgfmt_accepts_a_real_catalogue(shared_data, language, texts):
    msgfmt = shutil.which("msgfmt") or skip_outside_ci("gettext's msgfmt is not on PATH")
    data = (shared_data / "documents" / "AllCasesTest.po").read_bytes()
    done = written("a.po", data, texts, target_lang=language).data
    checked = subprocess.run([msgfmt, "-c", "-o", "-", "-"], input=done, capture_output=True)
    assert checked.returncode == 0, checked.stderr
    assert (polib.pofile(done.decode()).percent_translated() == 100) == bool(texts)
