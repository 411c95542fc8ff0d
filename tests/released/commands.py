"""Observes the command line: what it takes, prints and writes."""

import io
import json
import os
import re
import shlex
import sys
from contextlib import chdir, redirect_stderr, redirect_stdout
from pathlib import Path
from typing import Literal, get_args, get_origin
from unittest.mock import patch
from zipfile import ZipFile

from openpyxl import load_workbook
from typer.main import get_command

from gpal.cli import app, main
from tests.released import inputs
from tests.released.record import types_in

_LAB = "--folds 2 --jobs 1"
_PLAN = "--initial 10 --budget 12 --repeats 1 --seed 1 --jobs 1"
_ALIGNED = "source.txt --mt mt.txt --times times.txt --feature-file features.txt --milliseconds"
_TERMS = "--rate 40 --risk 3 --deadline-hours 1 --translator Ana --translator Cy"
#: In order, on one database. Each is run with --json.
RUNS = [
    "import timed.tsv --project Manual --source-lang en --target-lang de",
    "import job.xlf --project Tagged",
    f"import {_ALIGNED} --project Aligned",
    "import targets.tsv --column source=size --column mt=line --project Columns",
    "invite Ana --project manual",
    "invite Max --role manager --base-url https://gpal.example",
    "status --project manual",
    "status --project tagged",
    *(f"export --project manual --out all.{kind}" for kind in ("tsv", "csv", "xlsx", "jsonl")),
    *(f"export --project manual --out all.{kind}" for kind in ("tmx", "xlf")),
    "export --project aligned --labelled --out labelled.tsv",
    "export --project tagged --file job.xlf --out delivered.xlf",
    "export --project tagged --out delivered.zip",
    "replay timed.tsv --project Replayed --limit 3 --pause 0 --seed 1",
    "configure --project aligned",
    *(
        f"configure --project aligned {options}"
        for options in (
            "--strategy variance-reduction --model thesis --features given",
            "--strategy per-second --model constant",
            "--strategy observed-variance --model default --kernel se+linear --warp tanh3 --ard",
            "--strategy random --kernel matern32*polynomial --warp log-tanh1 --features all",
            "--strategy document-order --kernel normalised-polynomial --warp none --rank 2",
            "--strategy uncertainty --kernel matern52 --warp log --features text",
        )
    ),
    f"evaluate timed.tsv {_LAB}",
    "evaluate timed.tsv --model ridge --folds document --jobs 1",
    f"evaluate {_ALIGNED} --model constant {_LAB}",
    f"evaluate targets.tsv --text line --target length {_LAB}",
    f"evaluate targets.tsv --text line --target length spaces {_LAB}",
    f"evaluate targets.tsv --text line --target size {_LAB}",
    f"simulate timed.tsv --strategy uncertainty random {_PLAN} --out curves.csv",
    f"simulate timed.tsv --model default --model constant --strategy random {_PLAN} --out two.csv",
    f"simulate targets.tsv --text line --target length spaces {_PLAN} --out numbers.csv",
    f"simulate targets.tsv --text line --target size {_PLAN} --out classes.csv",
    "quote --project manual",
    "quote job.tsv --train timed.tsv",
    f"quote job.tsv --project manual {_TERMS} --out quote.xlsx",
    "predict job.tsv --project manual --translator Ana --out times.csv",
    "predict job.tsv --train timed.tsv --out times.jsonl",
    "predict targets.tsv --train targets.tsv --text line --target length --out one.csv",
    "predict targets.tsv --train targets.tsv --text line --target length spaces --out both.csv",
    "predict targets.tsv --train targets.tsv --text line --target size --out class.csv",
    "backup first.sqlite",
    "backup --out second.sqlite",
    "restore first.sqlite --db restored.sqlite",
    # Refused:
    "status --project unknown",
    "import missing.tsv --project Manual",
    "evaluate timed.tsv --model unknown",
    "status --project manual --unknown",
]


def run(*arguments):
    """Runs a command in this process. Returns its exit status and its standard output."""
    out, code = io.StringIO(), None
    with (
        patch.object(sys, "argv", ["gpal", *map(str, arguments)]),
        redirect_stdout(out),
        redirect_stderr(io.StringIO()),
    ):
        try:
            main()
        except SystemExit as stop:
            code = stop.code
    return code or 0, out.getvalue()


def run_json(*arguments):
    code, out = run(*arguments, "--json")
    assert code == 0
    return json.loads(out)


def observe_parameters():
    return {name: _parameters(command) for name, command in get_command(app).commands.items()}


def observe_runs(folder):
    with chdir(folder), patch.dict(os.environ, GPAL_DB=str(folder / "gpal.sqlite")):
        _write_inputs()
        return {line: _outcome(shlex.split(line)) for line in RUNS}


def _parameters(command):
    found = {"required": []}
    arguments = [each for each in command.params if each.param_type_name == "argument"]
    for each in command.params:
        names = each.opts + each.secondary_opts
        if each in arguments:
            names = [f"argument {arguments.index(each) + 1}"]
        annotation = each.type_descriptor.annotation
        # An option of text takes a typed number too; RUNS show that it is read as one.
        facts = {"accepts": {int: "integer", float: "number"}.get(annotation, "number|string")}
        if getattr(each, "is_flag", False):
            facts = {"flag": True}
        if each.multiple or each.nargs == -1:
            facts["multiple"] = True
        if get_origin(annotation) is Literal:
            facts["choices"] = sorted(get_args(annotation))
        if each.envvar:
            facts["environment"] = each.envvar
        if each.required:
            found["required"].append(names[0])
        else:
            facts["default"] = each.default
        found |= dict.fromkeys(names, facts)
    return found


def _write_inputs():
    timed = inputs.table(40, timed=30)
    rows = [line.split("\t") for line in timed.decode().splitlines()[1:31]]
    files = {
        "timed.tsv": timed,
        "job.tsv": inputs.table(6, seed=1),
        "job.xlf": inputs.XLIFF,
        "targets.tsv": inputs.targets_table(24),
        "source.txt": "\n".join(row[2] for row in rows).encode(),
        "mt.txt": "\n".join(row[3] for row in rows).encode(),
        "times.txt": "\n".join(f"{1000 * float(row[4]):.0f}" for row in rows).encode(),
        "features.txt": "\n".join(f"{len(row[2])} {row[0]}" for row in rows).encode(),
    }
    for name, data in files.items():
        Path(name).write_bytes(data)


def _outcome(arguments):
    code, out = run(*arguments, "--json")
    if code:
        return {"succeeds": False, "output": out}
    outcome = {"succeeds": True, "json": types_in(json.loads(out))}
    if "--out" in arguments:
        path = Path(arguments[arguments.index("--out") + 1])
        outcome["file"] = layout(path.suffix, path.read_bytes())
    return outcome


def layout(extension, data):
    """A table's columns, or what else tells the form of a written file."""
    if extension in (".csv", ".tsv"):
        header = data.decode("utf-8-sig").splitlines()[0]
        return header.split("," if extension == ".csv" else "\t")
    if extension == ".jsonl":
        return list(json.loads(data.splitlines()[0]))
    if extension == ".xlsx":
        book = load_workbook(io.BytesIO(data))
        return {sheet.title: list(next(sheet.values)) for sheet in book}
    if extension == ".zip":
        return ZipFile(io.BytesIO(data)).namelist()
    if extension == ".sqlite":
        return data[:15].decode()
    return re.search(r"<(\w+)", data.decode())[1]  # the root element
