"""What the commands say of a rating project, with no server running."""

import csv
from pathlib import Path

import numpy as np

from tests.service.trainer.test_ratings import reviews, truth

TASK = "--text text --target joy=0..10"


def write(name, texts, rated):
    rows = (f"{text},{truth(text)['joy'] if n < rated else ''}" for n, text in enumerate(texts))
    Path(name).write_text("\n".join(["text,joy", *rows]))


def read(name):
    return list(csv.DictReader(Path(name).read_text("utf-8-sig").splitlines()))


def test_status_and_predict_straight_after_an_import(gpal):
    *texts, new = reviews(81)
    write("few.csv", texts, 3)
    gpal(f"import few.csv --project Few {TASK}")
    assert gpal("status --project Few --json")["targets"]["joy"]["rated"] == 3
    assert "too few ratings" in gpal("predict few.csv --project Few --out p.csv", fails=True)

    write("a.csv", texts, 20)
    gpal(f"import a.csv --project P {TASK}")
    joy = gpal("status --project P --json")["targets"]["joy"]
    assert joy["low"] < np.mean([truth(text)["joy"] for text in texts]) < joy["high"]
    assert f"joy: mean {joy['mean']:.2f} ({joy['low']:.2f} to " in gpal("status --project P")

    Path("new.csv").write_text(f"id,line\n1,{new}\n2,\n")
    assert "no column “text”" in gpal("predict new.csv --project P --out p.csv", fails=True)
    counts = gpal("predict new.csv --project P --text line --out p.csv --json")
    assert counts == {"rows": 2, "predicted": 1}
    gpal("predict a.csv --train a.csv --text text --target joy --out q.csv")
    (ours, _), theirs = read("p.csv"), read("q.csv")[0]
    assert list(ours)[2:] == list(theirs)[2:] == ["median", "mean", "q10", "q90"]
    assert abs(float(ours["median"]) - truth(new)["joy"]) < 2.5


def test_status_says_what_more_ratings_would_add(gpal):
    write("a.csv", reviews(300), 50)
    gpal(f"import a.csv --project P {TASK}")
    fall = gpal("status --project P --json")["payoff"]["error_fall"]
    said = gpal("status --project P")
    assert f"100 more labels would lower the model's error by about {fall:.1%}." in said
