import pytest

from gpal.text import dependencies, senses
from gpal.text.dependencies import Word, tree_of
from gpal.trees import parse_tree
from tests import texts

# Test question 2 of Li and Roth, as KeLP's trees have it.
QUESTION = [
    Word("what", "WDT", "det", 1),
    Word("county", "NN", "nsubj", 2),
    Word("be", "VBZ", "root", 2),
    Word("modesto", "NNP", "nn", 4),
    Word("california", "NNP", "nsubj", 2),
    Word("in", "IN", "prep", 2),
]


@pytest.mark.parametrize("column", ["grct", "lct", "cgrct", "clct"])
def test_each_form_is_the_published_one(shared_data, column):
    header, _, row = (shared_data / "questions/test.tsv").read_text().splitlines()[:3]
    published = dict(zip(header.split("\t"), row.split("\t"), strict=True))[column]
    made = tree_of(QUESTION, column.removeprefix("c"), compositional=column.startswith("c"))
    assert made == parse_tree(published)


def test_spacy_gives_the_words_of_any_text(tmp_path):
    parser = texts.parser_folder(tmp_path)
    known, empty, long = dependencies.parse(parser, ["Big dogs bark", "", "dogs (bark) " * 300])
    assert known == [
        ("big", "JJ", "amod", 1),
        ("dogs", "NNS", "nsubj", 2),
        ("bark", "VBP", "root", 2),
    ]
    assert tree_of(empty, "lct").labels == ()
    assert len(senses.words_of(tree_of(long, "grct")).split()) == dependencies.MAX_PARSED_TOKENS


def test_words_and_phrases_are_found_in_either_notation():
    kelp = parse_tree("(COMP##root<*::*,be::v>(COMP##num<be::v,1,000::c>(SYNT##x))(LEX##Be::v))")
    assert senses.meanings(kelp, phrases=True) == [
        ("SYNT##x", ()),
        ("COMP##num<v,c>", ("be", "1,000")),
        ("LEX##::v", ("be",)),
        ("COMP##root<*,v>", ("be", "be")),
    ]
    penn = parse_tree("(S (NNS Dogs) (. !))")
    assert [each for each in senses.meanings(penn) if each.words] == [("LEX##::n", ("dogs",))]
