"""A rating project through the commands."""

from pathlib import Path

import pytest

from tests.projects import make_project, make_rating_project

REFUSED = [
    *("quote", "check", "glossary", "glossary --clear", "memory", "compare --baseline mt"),
    *("configure --share mt=1", "configure --words-per-hour 500", "translate --provider deepl"),
    *("export --out a.xlf", "export --out a.tsv --original", "invite Rui --role reviewer"),
]


def test_commands_for_post_editing_say_that_the_project_is_for_rating(gpal, db):
    make_rating_project(db, 3, name="P")
    commands = [f"{each} --project P" for each in REFUSED] + ["prior --learn-from P --out p.json"]
    replies = {command: gpal(command, fails=True) for command in commands}
    assert {key: text for key, text in replies.items() if "“P” is for rating" not in text} == {}
    assert list(Path().glob("[ap].*")) == []


def test_import_configure_and_export(gpal):
    Path("a.csv").write_text("line;joy;rater\nOne;2,5;Ana\nOne;3;Ben\nTwo;;\n")
    said = gpal("import a.csv --project P --text line --target joy=0..5 topic=a,b")
    assert "Imported 2 texts into “P”: 1 rated, 0 skipped." in said
    assert gpal("import a.csv --project P --json")["imported"] == 0
    assert gpal("configure --project P --target joy=0:flat..5:elated --json")["targets"] == [
        "joy=0:flat..5:elated",
        "topic=a,b",
    ]
    assert "1 of the 2 texts have no rating" in gpal("export --project P --out b.tsv --labelled")
    assert [row.split("\t")[:6] for row in Path("b.tsv").read_text().splitlines()] == [
        ["line", "joy", "topic", "rater", "seconds", "picked_by"],
        ["One", "2.5", "", "Ana", "", "import"],
        ["One", "3", "", "Ben", "", "import"],
    ]


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ("import a.csv --text line", "also needs a target"),
        ("import a.csv --text line --target joy", "Write a scale as joy=1..5"),
        ("import a.csv --text nothing --target joy=0..5", "has no column “nothing”"),
        ("import a.csv --text line --target joy=0..1", "line 2: “4” under “joy”"),
        ("replay a.csv --text line --target fear=0..5", "has no ratings to replay"),
    ],
)
def test_bad_input_is_named(gpal, options, words):
    Path("a.csv").write_text("line,joy\nOne,4\n")
    assert words in gpal(f"{options} --project P", fails=True)


def test_a_strategy_or_a_model_must_suit_the_task(gpal, db):
    make_rating_project(db, 3, "q=0..5", name="P")
    make_project(db, 3, name="Edits")
    for options, words in [
        ("P --strategy margin", "needs a target of classes"),
        ("P --strategy per-second", "needs editing times"),
        ("P --model aligned", "does not suit “P”. Choose from: default."),
        ("P --warp log", "needs positive targets"),
        ("Edits --strategy margin", "needs a target of classes"),
        ("Edits --target q=0..5", "has no targets"),
    ]:
        assert words in gpal(f"configure --project {options}", fails=True)
    shown = gpal("configure --project P --strategy random --kernel se --overlap 20 --json")
    assert (shown["strategy"], shown["overlap"]) == ("random", 20)
