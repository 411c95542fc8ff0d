import json

import pytest

from gpal.errors import InputError
from tests.formats.documents.text.samples import read, sources, translated

STRINGS = r"""{ "menu" : {"open":"Open \"{name}\". Now!", "n": 1.50,
"tips": [true, ["Go"], "Stop\n"]},
	"@menu": {"description": "Not this"}, "home": "https://example.org/a", "OK": "OK", "e": "" }"""


def test_only_the_values_that_are_text_change():
    records = read("a.json", STRINGS).records
    assert [(each.id, each.source, each.note) for each in records] == [
        ("menu.open", 'Open "{name}". Now!', "Key: menu.open"),
        ("menu.tips[1][0]", "Go", "Key: menu.tips[1][0]"),
        ("menu.tips[2]", "Stop", "Key: menu.tips[2]"),
        ("OK", "OK", None),
    ]
    assert translated("a.json", STRINGS) == STRINGS
    assert translated("a.json", STRINGS, {"Stop": 'Só "\\', "OK": "Vale"}) == STRINGS.replace(
        "Stop", r"Só \"\\"
    ).replace(': "OK"', ': "Vale"')


def test_a_file_that_escapes_its_accents_goes_on_doing_so():
    assert translated("a.json", r'["Caf\u00e9"]', {"Café": "Té"}) == r'["T\u00e9"]'


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('{"a": "b",\n "c": d}', "line 2: not valid JSON at character 7"),
        ('{"source": "a"}\n{"source": "b"}', r"line 2: .* name it \.jsonl"),
        ("[" * 100_000, "line 1: the JSON is nested too deeply"),
    ],
    ids=["syntax", "lines", "depth"],
)
def test_a_damaged_file_is_refused_at_its_line(content, message):
    with pytest.raises(InputError, match=message):
        sources("a.json", content)


def test_real_strings_keep_their_keys(shared_data):
    content = (shared_data / "documents" / "videojs-en.json").read_text()
    expected = {key: text.upper() for key, text in json.loads(content).items()}
    assert json.loads(translated("a.json", content, str.upper)) == expected
