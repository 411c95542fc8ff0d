"""What a command imports, which is most of what a light one costs."""

import subprocess
import sys
from pathlib import Path

import pytest

from gpal import __version__
from gpal.cli import COMMANDS
from gpal.service.projects import get_project
from gpal.service.projects.status import needs_training

HEAVY = {"numpy", "scipy", "sklearn", "pandas", "alembic", "streamlit", "fastapi", "wordfreq"}
RUN = """
import sys
from gpal.cli import main
for line in sys.argv[1:]:
    sys.argv = ["gpal", *line.split()]
    try:
        main()
    except SystemExit as stop:
        assert not stop.code, (line, stop.code)
print(*{name.partition(".")[0] for name in sys.modules})
"""


@pytest.fixture(autouse=True)
def this_checkout(monkeypatch, pytestconfig):
    monkeypatch.setenv("PYTHONPATH", str(pytestconfig.rootpath))


@pytest.fixture
def timed(gpal, db):
    Path("timed.csv").write_text("source,mt,seconds\nuno dos,one two,4\ntres,three,\n")
    gpal("import timed.csv --project timed")
    return get_project(db, "timed")


def imported_by(*lines):
    done = subprocess.run([sys.executable, "-c", RUN, *lines], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return set(done.stdout.splitlines()[-1].split())


def test_the_list_of_commands_loads_none_of_them():
    assert not imported_by("--help", "--version") & {*HEAVY, "sqlalchemy", "pydantic", "rich"}


def test_the_version_is_the_changelogs_latest(gpal, pytestconfig):
    changelog = (pytestconfig.rootpath / "CHANGELOG.md").read_text(encoding="utf-8")
    assert changelog.split("\n## ")[1].split()[0] == __version__
    assert gpal("--version").strip() == f"gpal {__version__}"


@pytest.mark.slow
def test_light_commands_load_no_heavy_library(gpal, timed):
    Path("new.csv").write_text("source,mt\nuno,one\n")
    gpal("import new.csv --project new")
    assert gpal("status --project timed --json")["trained_on"] == 1
    assert not HEAVY & imported_by(
        *(f"{name} --help" for name in COMMANDS),
        "status --project new",
        "status --project timed",
        "configure --project timed",
        "invite Ana --project timed",
        "export --project timed --out out.csv",
        "backup copy.sqlite",
    )


@pytest.mark.slow
def test_a_command_closes_its_database(gpal):
    imported_by("invite Max --role manager --db own.sqlite")
    assert not Path("own.sqlite-wal").exists()


def test_status_trains_once_for_new_labels_and_never_beside_a_trainer(gpal, db, timed):
    with db.exclusive("trainer") as is_ours:
        assert is_ours()
        assert not needs_training(db, timed)
    assert needs_training(db, timed)
    gpal("status --project timed")
    assert not needs_training(db, timed)


def test_a_mistyped_command_gets_a_suggestion(gpal):
    assert "'status'" in gpal("stats", fails=True)
