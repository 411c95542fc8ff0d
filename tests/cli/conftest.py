import json
import sys

import pytest

from gpal.cli import main


@pytest.fixture
def gpal(db, tmp_path, monkeypatch, capsys):
    """Runs a command in a scratch folder. Gives its output, parsed if it was asked for as JSON."""
    monkeypatch.setenv("GPAL_DB", db.url)
    monkeypatch.chdir(tmp_path)

    def run(command, *more, fails=False):
        arguments = [*command.split(), *map(str, more)]
        monkeypatch.setattr(sys, "argv", ["gpal", *arguments])
        with pytest.raises(SystemExit) as stop:
            main()
        out, err = capsys.readouterr()
        assert bool(stop.value.code) == fails, (stop.value.code, err)
        if fails:
            assert out == ""
            return f"{stop.value.code}\n{err}"
        return json.loads(out) if "--json" in arguments else out

    return run
