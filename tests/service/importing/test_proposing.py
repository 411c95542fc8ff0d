"""What the Import page proposes for a table. The texts are generated."""

import pytest

from gpal.formats import read_table
from gpal.service.importing import proposing
from gpal.service.lab.sample import rating_sample_file


def table(**columns):
    """Each column's cells repeat to fill twelve rows. `{n}` is the row's number."""
    lines = ["\t".join(columns)]
    for n in range(12):
        lines.append("\t".join(cells[n % len(cells)].format(n=n) for cells in columns.values()))
    return read_table("table.tsv", "\n".join(lines).encode())


TEXTS, OTHERS = ["Storm {n} hits the coast"], ["Sturm {n} trifft die Küste hart"]


@pytest.mark.parametrize(
    ("columns", "expected"),
    [
        ({"headline": TEXTS}, True),
        ({"text": TEXTS, "label": ["yes", "no"]}, True),
        ({"question": TEXTS, "answer": OTHERS, "useful": ["2", "4"]}, True),
        ({"source": TEXTS}, False),
        ({"source": TEXTS, "mt": OTHERS, "score": ["70"]}, False),
        ({"Alt": TEXTS, "Neu": OTHERS}, False),
    ],
)
def test_a_table_with_nothing_of_translation_seems_for_rating(columns, expected):
    assert proposing.seems_for_rating(table(**columns)) is expected


def test_the_texts_are_a_source_and_its_mt_or_else_the_longest():
    assert proposing.proposed_texts(table(mt=OTHERS, source=TEXTS)) == ["source", "mt"]
    assert proposing.proposed_texts(table(title=TEXTS, body=OTHERS, n=["{n}"])) == ["body"]


def test_columns_of_values_become_targets_and_no_others_do():
    found = table(
        id=["{n}"],
        headline=TEXTS,
        stars=["2", "", "4"],
        joy=["0", "37", "n/a"],
        mood=["-0.4", "0.9"],
        spam=["0", "1"],
        topic=["Sport", "news", "sport"],
        fluency=[""],
        year=["2019", "2021"],
        link=["example-{n}"],
        rater=["Ana", "Bo"],
        feat_length=["3"],
    )
    assert list(map(str, proposing.proposed_targets(found, ["headline"]))) == [
        *("stars=1..5", "joy=0..100", "mood=-1..1", "spam=0,1", "topic=news,Sport"),
        "fluency=1..5",
    ]


def test_every_review_of_the_sample_differs_and_is_marked_as_model_labelled():
    file = rating_sample_file()
    assert len({record.source for record in file.records}) == 300
    assert {label.translator for each in file.records for label in each.labels} == {
        "model-labelled"
    }
    assert file.warnings == []
