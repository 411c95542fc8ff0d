from unicodedata import normalize

from gpal.formats import read_file
from gpal.service.importing.joining import join


def test_one_id_in_two_unicode_forms_is_one_segment():
    rows = [f"7,{normalize(form, 'Café')},Coffee" for form in ("NFD", "NFC")]
    parsed = read_file("a.csv", "\n".join(["id,source,mt", *rows]).encode())
    (segment,) = join([parsed])[0].segments
    assert (segment.id, segment.source, segment.mt) == ("7", "Cafe\u0301", "Coffee")
    assert (parsed.has_ids, parsed.warnings) == (True, [])


def test_spellings_of_a_translator_are_one_person():
    names = [" Zoe\u0308  Ek", "ZOË EK", "Zoe Ek", ""]
    data = "source,mt,seconds,translator\n" + "".join(f"a,b,4,{name}\n" for name in names)
    parsed = read_file("a.csv", data.encode())
    found = [each.labels[0].translator for each in parsed.records]
    assert found == ["Zoë Ek", "Zoë Ek", "Zoe Ek", None]
    assert not parsed.has_ids
