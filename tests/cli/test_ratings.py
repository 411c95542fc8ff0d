"""A rating project through the commands."""

from pathlib import Path

import pytest

from gpal.service.projects import get_project
from tests.projects import exported, make_project, make_rating_project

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
    assert "Imported 2 texts into “P”: 1 with ratings, 0 skipped." in said
    assert gpal("import a.csv --project P --json")["imported"] == 0
    assert gpal("configure --project P --target joy=0:flat..5:elated --json")["targets"] == [
        "joy=0:flat..5:elated",
        "topic=a,b",
    ]
    agreed = gpal("status --project P --json")["agreement"]["joy"]
    assert (agreed["alpha"], [each["offset"] for each in agreed["raters"]]) == (0, [-0.5, 0.5])
    assert "2 of 2 texts unrated" in gpal("export --project P --out b.tsv --labelled")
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
        ("P --strategy margin", "needs a target with two classes or more"),
        ("P --strategy per-second", "needs editing times"),
        ("P --model aligned", "does not suit “P”. Choose from: default."),
        ("P --warp log", "needs positive targets"),
        ("Edits --strategy margin", "needs a target with two classes or more"),
        ("Edits --target q=0..5", "has no targets"),
    ]:
        assert words in gpal(f"configure --project {options}", fails=True)
    shown = gpal("configure --project P --strategy random --kernel se --overlap 20 --json")
    assert (shown["strategy"], shown["overlap"]) == ("random", 20)


@pytest.mark.slow
def test_a_replay_goes_through_the_live_loop_and_exports_the_models_values(gpal, db):
    rows = {
        f"A {mood} day, the {n}th.": (joy + n % 2, mood)
        for n in range(20)
        for mood, joy in [("wonderful", 8), ("terrible", 1)]
    }
    lines = [f"{text}\t{joy}\t{mood}" for text, (joy, mood) in rows.items()]
    Path("a.tsv").write_text("\n".join(["line\tjoy\tmood", *lines, "Half rated.\t3\t"]))
    task = "--text line --target joy=0..10 mood=wonderful,terrible"
    state = gpal(f"replay a.tsv --project P {task} --limit 24 --json")
    assert (state["segments"], state["labelled"]) == (40, 24)
    table = exported(db, get_project(db, "P"))
    rated = [row for row in table if row["rater"]]
    assert [(row["joy"], row["mood"]) for row in rated] == [rows[row["line"]] for row in rated]
    assert {row["picked_by"] for row in rated} == {"random", "evaluation", "model"}
    assert [row["joy"] for row in table if not row["rater"]] == [None] * 16
    for row in table:
        joy, mood = rows[row["line"]]
        assert 0 <= row["model_joy_low"] < row["model_joy"] < row["model_joy_high"] <= 10
        assert row["model_joy"] == pytest.approx(joy, abs=2)
        assert (row["model_mood"], row["model_mood_probability"] > 0.5) == (mood, True)
