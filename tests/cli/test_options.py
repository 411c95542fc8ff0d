import json
from pathlib import Path
from typing import Annotated

import pytest
from typer import Option

from gpal.cli import options as o


def lists(
    file: o.FileArgument,
    targets: o.TargetColumns = None,
    kind: Annotated[list[str] | None, Option(metavar="K…")] = None,
    texts: o.TextColumns = None,
    as_json: o.AsJson = False,
):
    print(json.dumps([str(file), targets, kind, texts]))


@pytest.mark.parametrize(
    ("line", "file", "targets", "kind", "texts"),
    [
        ("--target a source.en", "source.en", ["a"], None, None),
        ("--target a b pool", "pool", ["a", "b"], None, None),
        ("--target a pool b", "pool", ["a", "b"], None, None),
        ("--target=a b pool --json", "pool", ["a", "b"], None, None),
        ("--target a --target b pool", "pool", ["a", "b"], None, None),
        ("--target a pool --kind x y", "pool", ["a"], ["x", "y"], None),
        ("--target a v1.2 --kind x pool", "pool", ["a", "v1.2"], ["x"], None),
        ("--target a pool missing.csv", "missing.csv", ["a", "pool"], None, None),
        ("--target a missing.de", "missing.de", ["a"], None, None),
        ("--target a folder pool", "pool", ["a", "folder"], None, None),
        ("x --target a pool b.csv", "x", ["a", "pool", "b.csv"], None, None),
        ("--target a pool --json x", "x", ["a", "pool"], None, None),
        ("--target a pool -- -x", "-x", ["a", "pool"], None, None),
        ("--text --target x", "x", None, None, ["--target"]),
        ("--text t --target -1 b=c pool", "pool", ["-1", "b=c"], None, ["t"]),
    ],
)
def test_the_file_is_told_from_a_list(gpal, capsys, line, file, targets, kind, texts):
    Path("pool").touch()
    Path("source.en").touch()
    Path("folder").mkdir()
    o.as_command("lists", lists).main(line.split(), standalone_mode=False)
    assert json.loads(capsys.readouterr().out) == [file, targets, kind, texts]


def test_simulate_takes_its_file_after_its_strategies(gpal):
    assert "Cannot read job.en" in gpal("simulate --strategy random job.en", fails=True)
    assert "Missing argument" in gpal("simulate --strategy random uncertainty", fails=True)
