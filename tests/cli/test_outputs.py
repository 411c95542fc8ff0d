"""No command's output destroys an input or a database. The commands are found by introspection."""

import os
import re
import sqlite3
import stat
from contextlib import closing
from itertools import combinations
from pathlib import Path
from typing import Annotated

import pytest
from typer.main import get_command

from gpal import cli
from gpal.cli import options as o
from gpal.cli.outputs import Output, output
from gpal.errors import InputError
from gpal.store.backends import ownership
from tests.released.inputs import table

COMMANDS = dict(get_command(cli.app).commands)
#: Their values may be spelt like files, but are names in the database.
NOT_FILES = {("export", "file")}


def is_output(parameter):
    return parameter.type_descriptor.annotation is Output


def is_input(command, parameter):
    said = f"{parameter.type_descriptor.annotation} {parameter.metavar} {parameter.help}"
    return (
        re.search(r"Path|FILE|FOLDER", said)
        and not is_output(parameter)
        and (command, parameter.name) not in NOT_FILES
    )


OUTPUTS = [(name, p.name) for name, each in COMMANDS.items() for p in each.params if is_output(p)]
INPUTS = [
    (name, out, p.name) for name, out in OUTPUTS for p in COMMANDS[name].params if is_input(name, p)
]


def contents():
    return {p: p.read_bytes() for p in Path().rglob("*") if p.is_file() and "-shm" not in p.name}


@pytest.fixture
def refused(gpal, monkeypatch):
    """Runs a command that must stop before its own code starts, and gives its message."""

    def run(command, **values):
        words = []
        for each in COMMANDS[command].params:
            if each.required or each.name in values:
                option = each.opts[:1] if each.param_type_name == "option" else []
                words += [*option, values.get(each.name, f"{each.name}.xlsx")]
        before = contents()
        with monkeypatch.context() as patch:
            patch.setattr(o.TyperCommand, "invoke", lambda *_: pytest.fail("The command started."))
            message = gpal(command, *words, fails=True)
        assert contents() == before
        return message

    return run


def spellings(name):
    """Other names for a file in the working folder."""
    Path("sub").mkdir(exist_ok=True)
    Path("here").symlink_to(".")
    Path("soft.xlsx").symlink_to(name)
    Path("hard.xlsx").hardlink_to(name)
    paths = f"./{name}", f"sub/../{name}", f"here/{name}", Path(name).resolve()
    return [name, *paths, "soft.xlsx", "hard.xlsx"]


def test_a_command_writes_files_only_through_outputs():
    assert {name for name, _ in OUTPUTS} >= {"backup", "export", "predict", "prior", "quote"}
    named = [(n, p.name) for n, each in COMMANDS.items() for p in each.params]
    assert {pair for pair in named if pair[1].split("_")[-1] == "out"} <= set(OUTPUTS)
    writes = re.compile(r"""write_bytes|write_text|open\([^)]*["'][wax]|shutil|\.rename\(""")
    modules = Path(cli.__file__).parent.rglob("*.py")
    assert [m.name for m in modules if writes.search(m.read_text("utf-8"))] == ["outputs.py"]


@pytest.mark.parametrize(("command", "out", "read"), INPUTS)
def test_no_input_is_overwritten(refused, command, out, read):
    Path("job.xlsx").write_text("the client's only copy")
    for name in spellings("job.xlsx"):
        assert "overwrite the input job.xlsx" in refused(command, **{read: "job.xlsx", out: name})
    assert "the input soft.xlsx" in refused(command, **{read: "soft.xlsx", out: "job.xlsx"})


@pytest.mark.parametrize(("command", "out"), OUTPUTS)
def test_no_database_is_overwritten(refused, db, monkeypatch, tmp_path, command, out):
    with closing(sqlite3.connect("other.xlsx")) as other:
        other.execute("CREATE TABLE notes (text)")
    Path("damaged.xlsx").write_bytes(bytes(100))
    Path("to-log.xlsx").symlink_to("other.xlsx-wal")
    (default := tmp_path / "data").mkdir()
    monkeypatch.setattr(ownership, "DATA_DIR", default)
    ends = "", "-wal", "-shm", "-journal", ".trainer.lock", ".upgrade.lock"
    for name in (db.path, "other.xlsx", default / "gpal.sqlite", "damaged.xlsx"):
        for end in ends:
            message = refused(command, db="damaged.xlsx", **{out: f"{name}{end}"})
            assert f"destroy the database {Path(name).resolve()}" in message
    for name in (*spellings("other.xlsx"), "to-log.xlsx"):
        assert "destroy the database" in refused(command, **{out: name})
    assert "the database" in refused(command, db="sqlite:///new.xlsx", **{out: "new.xlsx"})
    monkeypatch.setenv("GPAL_DB", "new.xlsx")
    assert "the database" in refused(command, db=db.url, **{out: "new.xlsx"})


@pytest.mark.parametrize(("command", "out"), OUTPUTS)
def test_what_cannot_be_written_is_refused_before_the_work(refused, command, out):
    Path("folder.xlsx").mkdir()
    Path("loop.xlsx").symlink_to("loop.xlsx")
    os.mkfifo("pipe.xlsx")
    for name in ("folder.xlsx", "loop.xlsx", "pipe.xlsx", "no/a.xlsx", f"{'n' * 300}.xlsx"):
        assert f"Cannot write {name}" in refused(command, **{out: name})


@pytest.mark.parametrize(
    ("first", "second"), [pair for pair in combinations(OUTPUTS, 2) if pair[0][0] == pair[1][0]]
)
def test_two_outputs_need_two_files(refused, first, second):
    (command, one), (_, other) = first, second
    Path("ahead.xlsx").symlink_to("new.xlsx")
    Path("old.xlsx").touch()
    pairs = [("new.xlsx", "./new.xlsx"), ("new.xlsx", "ahead.xlsx")]
    for a, b in pairs + [("old.xlsx", name) for name in spellings("old.xlsx")]:
        assert "they are one file" in refused(command, **{one: a, other: b})


def test_both_halves_of_a_corpus_and_an_encoders_files_are_inputs(refused):
    Path("encoder").mkdir()
    for name in ("a,b.tsv", "c.tsv", "encoder/vocabulary.tsv"):
        Path(name).touch()
        message = refused("predict", corpus="a,b.tsv, c.tsv", encoder="encoder", out=name)
        assert "overwrite the input" in message


def test_the_corpus_of_a_projects_model_is_an_input(gpal):
    Path("job.tsv").write_bytes(table(12, timed=12))
    Path("corpus.tsv").write_text("un barco\ta boat\n")
    gpal("import job.tsv --project P")
    gpal("configure --project P --model thesis --features quest --corpus corpus.tsv")
    message = gpal("predict job.tsv --project P --out corpus.tsv", fails=True)
    assert "overwrite the input" in message
    assert Path("corpus.tsv").read_text() == "un barco\ta boat\n"


def test_a_new_command_gets_the_rule_by_its_types(gpal):
    def join(parts: list[Path], to: Annotated[Output, output("TXT", "")]):
        to.write(b"".join(part.read_bytes() for part in parts))

    command = o.as_command("join", join)
    Path("a").write_text("1")
    Path("b").write_text("2")
    with pytest.raises(InputError, match="overwrite the input b"):
        command.main(["a", "b", "--to", "b"], standalone_mode=False)
    command.main(["a", "b", "--to", "c"], standalone_mode=False)
    assert Path("c").read_text() == "12"


def test_an_earlier_output_is_replaced_through_its_link_and_stays_private(gpal, db):
    Path("job.tsv").write_bytes(table(3))
    gpal("import job.tsv --project acme")
    (earlier := Path("acme", f"{'n' * 250}.csv")).parent.mkdir()
    earlier.touch(0o600)
    Path("latest.csv").symlink_to(earlier)
    for name in ("latest.csv", f"{db.path}.csv", f"{db.path}-report.csv"):
        gpal("export --project acme --out", name)
        assert len(Path(name).read_text("utf-8").splitlines()) == 4
    assert Path("latest.csv").is_symlink()
    assert stat.S_IMODE(earlier.stat().st_mode) == 0o600


def test_a_full_disk_leaves_the_earlier_file_and_nothing_else(gpal, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    Path("hours.xlsx").write_text("last month's")
    before = contents()
    monkeypatch.setattr(os, "fsync", full)
    message = gpal("timesheet --out hours.xlsx", fails=True)
    assert "Cannot write hours.xlsx: No space left on device." in message
    assert contents() == before
    assert not [*Path().glob(".gpal-*")]


@pytest.mark.parametrize(
    ("given", "command", "name"),
    [
        ("import", "export", "report.txt"),
        ("import", "export --original", "strings.csv"),
        ("import", "export", "rows.jsonl"),
        ("import", "predict other.csv", "strings.csv"),
        ("import --text source --target q=1..5", "export", "strings.csv"),
        ("memory", "export", "strings.csv"),
        ("glossary", "export", "strings.csv"),
    ],
)
def test_no_output_replaces_a_file_that_the_project_was_given(gpal, given, command, name):
    Path("report.txt").write_text("One is here. Two is there.\n")
    Path("strings.csv").write_text("source,target\nOne,Eins\n")
    Path("rows.jsonl").write_text('{"source": "One", "mt": "Eins"}\n')
    Path("other.csv").write_text("source,mt\nTwo,Zwei\n")
    if not given.startswith("import"):
        gpal("import other.csv --project acme --source-lang en --target-lang de")
    word, _, options = given.partition(" ")
    gpal(f"{word} {name} --project acme {options}")
    before = Path(name).read_bytes()
    message = gpal(f"{command} --project acme --out {name}", fails=True)
    assert "would overwrite a file imported into “acme”" in message
    assert Path(name).read_bytes() == before


def test_an_export_that_equals_its_original_is_replaced(gpal):
    Path("report.txt").write_text("One is here.\n")
    gpal("import report.txt --project acme")
    gpal("export --project acme --out report-de.txt")
    assert Path("report-de.txt").read_bytes() == Path("report.txt").read_bytes()
    later = Path("report-de.txt").stat().st_mtime + 2  # a disk's clock may be coarse
    os.utime("report-de.txt", (later, later))
    gpal("export --project acme --out report-de.txt")
