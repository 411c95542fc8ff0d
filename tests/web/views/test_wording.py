"""Pages speak their users' language: no command's option, no "1 segments" and no tokens."""

import ast
import re
from pathlib import Path

import pytest

import gpal
from gpal.cli.terminal import OPTION_FOR
from gpal.service import people
from gpal.service.editing import choosing
from gpal.service.references import questions
from gpal.web.screens import SCREENS
from tests.projects import make_project, make_rating_project, post_edit, rate, submit

OPTION = re.compile(r"(?:^|[\s(“`])--[a-z{]")
#: A command that is shown whole, for whoever runs the server: no page can do what it does.
COMMAND = re.compile(r"gpal (serve|invite|restore) .*")
ONE_OF_MANY = re.compile(r"(?<![\d.,:/–-])\b1 (?!is\b|has\b|was\b|means\b)[a-z]+[a-rt-z]s\b")
PACKAGE = Path(gpal.__file__).parent


def strings(path):
    """A module's strings but its docstrings, with "{" for the start of each field."""
    nodes = list(ast.walk(ast.parse(path.read_text(encoding="utf-8"))))
    docstrings = {node.value for node in nodes if isinstance(node, ast.Expr)}
    for node in nodes:
        if isinstance(node, ast.JoinedStr):
            yield "".join(x.value if isinstance(x, ast.Constant) else "{" for x in node.values)
        elif isinstance(node, ast.Constant) and node not in docstrings:
            yield str(node.value)


@pytest.fixture(scope="module")
def messages():
    paths = [path for path in PACKAGE.rglob("*.py") if path.parent != PACKAGE / "cli"]
    return {text for path in paths for text in strings(path) if " " in text}


def test_only_commands_name_options(messages):
    assert [text for text in messages if OPTION.search(COMMAND.sub("", text))] == []


def test_commands_add_their_options_to_advice_that_is_given(messages):
    given = "\n".join(messages)
    unused = [each for each in OPTION_FOR if re.sub("source|target", "{", each) not in given]
    assert unused == []


def post_edited(db):
    project = make_project(db, [("Stop.", "Halt.")], "Sign", source_lang="en", target_lang="de")
    people.invite(db, "Ana", project)
    questions.ask(db, post_edit(db, project).claim, "q", "Why?")
    submit(db, choosing.claim(db, project, "Rita", "reviewer"), post_edit="Stopp.")
    return project


def rated(db):
    project = make_rating_project(db, 1)
    rate(db, project, {"quality": 3})
    return project


@pytest.mark.parametrize("with_one_of_everything", [post_edited, rated])
def test_no_page_shows_an_option_a_false_plural_or_a_token(with_one_of_everything, db, visit):
    project = with_one_of_everything(db)
    faults = []
    for screen in (each for each in SCREENS if each.suits(project)):
        tab = visit(db, screen.name, **({"tab": "All times"} if screen.name == "review" else {}))
        labels = (getattr(each, "label", "") for each in tab.app.main)
        written = (each.value for each in tab.app.main.markdown)
        for text in (*tab.html.itertext(), *labels, *written):
            is_jargon = screen.script != "lab" and re.search(r"\btokens?\b", text)
            if OPTION.search(text) or ONE_OF_MANY.search(text) or is_jargon:
                faults.append((screen.name, text))
    assert faults == []
