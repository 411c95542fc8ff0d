import pytest

from gpal import languages


@pytest.mark.parametrize(
    ("tag", "name"),
    [
        ("de", "German"),
        ("pt-BR", "Portuguese (Brazil)"),
        ("zh-Hant-TW", "Chinese (Traditional, Taiwan)"),
        ("de-CH-1996", "de-CH-1996"),
        ("x-client", "x-client"),
        ("English!", "English!"),
    ],
)
def test_a_name_says_all_that_its_tag_does(tag, name):
    assert languages.name(tag) == name


def test_the_listed_languages_are_standard_and_have_names_of_their_own():
    tags = languages.common()
    assert tags == list(map(languages.checked, tags))
    assert len(set(map(languages.name, tags)) - set(tags)) == len(tags)
