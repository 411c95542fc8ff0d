import pytest

from gpal.names import name_key
from gpal.normal_forms import canonical, folded


def test_a_text_has_one_canonical_form():
    assert canonical(" Cafe\u0301\n") == canonical("Café") == "Café"
    assert canonical("ﬁn") != canonical("fin")


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("STRASSE", "Straße"),
        ("ΟΔΟΣ", "οδος"),
        ("МОСКВА", "Москва"),
        ("İSTANBUL", "istanbul"),
        ("ISPARTA", "ısparta"),
        ("ＡＢＣ", "abc"),
        ("Sil\u00adbe", "silbe"),
        ("E\u0301TE\u0301", "été"),
    ],
)
def test_folding_ignores_case_in_every_script(one, other):
    assert folded(one) == folded(other)


def test_a_name_is_the_same_in_any_case_spacing_or_form():
    spellings = [
        "José Núñez",
        "JOSÉ  NÚÑEZ ",
        "Jose\u0301\u00a0Nu\u0301n\u0303ez",
        "josé\u200bnúñez",
    ]
    assert len(set(map(name_key, spellings))) == 1
    assert name_key("Jose Nunez") != name_key("José Núñez")
