import re
import runpy
import sys
from pathlib import Path

import pytest

EXAMPLES = Path(__file__).parents[1] / "examples"


@pytest.fixture
def run(shared_data, tmp_path, monkeypatch, capsys):
    def run(script, data, rows):
        lines = (shared_data / data).read_text("utf-8").splitlines(keepends=True)
        (tmp_path / "data.tsv").write_text("".join(lines[: rows + 1]), "utf-8")
        monkeypatch.setattr(sys, "argv", [script, str(tmp_path / "data.tsv")])
        runpy.run_path(str(EXAMPLES / script), run_name="__main__")
        return capsys.readouterr().out

    return run


def test_the_string_kernel_learns_emotions_and_shows_its_decays(run):
    printed = run("emotions.py", "emotions/headlines.tsv", 150)
    correlations = list(map(float, re.findall(r": r (\S+),", printed)))
    assert len(correlations) == 6 and sum(correlations) / 6 > 0.1
    assert 0 < float(re.search(r"gap decay (\S+)", printed)[1]) <= 1


def test_picks_improve_the_predictions_of_editing_rates(run):
    nlpds = re.findall(r"NLPD (\S+),", run("post_editing.py", "post-editing/fr-en.tsv", 400))
    assert len(nlpds) == 6 and float(nlpds[-1]) < float(nlpds[0]) - 0.2
