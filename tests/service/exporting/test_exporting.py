import re
from unicodedata import normalize

import pytest

from gpal.service import exporting
from gpal.service.people.team import team_report
from gpal.store.files import exports
from tests.projects import exported, make_project, make_record, post_edit, timed_records


def test_unicode_form_is_no_edit_and_texts_stay_as_written(db):
    composed = "Příliš žluťoučký kůň"
    decomposed = normalize("NFD", composed)
    project = make_project(db, [("A very yellow horse", decomposed)])
    post_edit(db, project, post_edit=composed)
    (row,) = exported(db, project)
    assert (row["mt"], row["post_edit"]) == (decomposed, composed)
    assert (row["edit_distance"], row["edit_rate"]) == (0, 0)
    assert team_report(db, project).members[0].edit_rate == 0


@pytest.mark.parametrize("extension", [".csv", ".xlf"])
@pytest.mark.parametrize(
    ("source", "written", "lost"),
    [
        (" Due: ", " Fällig: ", []),
        (" Due: ", " Fällig:", [["end"]]),
        (" Due: ", "Fällig:", [["start", "end"]]),
        ("Due:", "Fällig:", []),
    ],
)
def test_a_lost_space_is_warned_of_and_not_put_back(db, extension, source, written, lost):
    project = make_project(db, [(source, " Bis: ")], source_lang="en", target_lang="de")
    post_edit(db, project, post_edit=written)
    (row,) = exported(db, project)
    assert (row["source"], row["mt"], row["post_edit"]) == (source, " Bis: ", written)
    warnings = exporting.export(db, project, extension).warnings
    assert [re.findall(r"space at the (start|end)", each) for each in warnings] == lost


def test_rows_and_late_columns_do_not_depend_on_the_batches(db, monkeypatch):
    last = make_record("last", "Uno.", "One.", features={"feat_late": 2.0}, mt_tree="(S (N One))")
    project = make_project(db, [*timed_records(7, {"Ana": 0.2, "Ben": 0.3}), last])
    whole = exported(db, project)
    monkeypatch.setattr(exports, "_BATCH", 3)
    assert exported(db, project) == whole
    assert [row["translator"] for row in whole] == [*["Ana", "Ben"] * 3, "Ana", None]
    assert (whole[-1]["feat_late"], whole[-1]["mt_tree"]) == (2.0, "(S (N One))")
    assert "source_tree" not in whole[0]
