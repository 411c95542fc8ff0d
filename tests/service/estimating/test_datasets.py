import numpy as np
import pytest

from gpal import formats
from gpal.errors import InputError
from gpal.service import exporting
from gpal.service.editing import verdicts
from gpal.service.estimating import datasets
from tests.projects import make_project, timed_records, with_time

ODD = {"0": 0.0, "1": 9000.0, "2": 8000.0}


def facts(dataset):
    pool, text = dataset.pool, dataset.pool.sentences
    arrays = pool.seconds, pool.flagged, text.tokens, text.order, text.weights
    listed = [
        np.asarray(each).tolist() for each in (*arrays, text.source, text.mt, text.translator)
    ]
    return dataset.ids, sorted(dataset.left_out), listed


@pytest.mark.parametrize("extension", formats.TABLE_EXTENSIONS)
@pytest.mark.parametrize("excluded", [{"5"}, set("3456789")], ids=["one", "most"])
def test_an_export_gives_the_pool_of_its_project(db, extension, excluded):
    records = timed_records(12, {"Ana": 0.25, "Ben": 0.5})
    project = make_project(
        db, [with_time(r, ODD.get(r.id, round(r.labels[0].seconds, 3))) for r in records]
    )
    for label in verdicts.list_labels(db, project):
        if label.key == "2":
            verdicts.restore(db, project, label.id)
        elif label.key in excluded:
            verdicts.exclude(db, project, label.id)
    file = formats.read_file(f"a{extension}", exporting.export(db, project, extension).data)
    own, exported = datasets.from_project(db, project), datasets.from_file(file)
    assert set(own.ids) == {r.id for r in records} - {"0", "1"} - excluded
    assert facts(exported) == facts(own)
    assert facts(datasets.of_times(datasets.times_in(file))) == facts(own)


def test_a_plain_table_keeps_its_implausible_times_for_scoring():
    file = formats.read_file("a.csv", b"source,mt,seconds\na,b,4\nc,d,9000\ne,f,5\n")
    assert datasets.from_file(file).pool.flagged.tolist() == [False, True, False]


def test_a_file_of_nothing_but_excluded_times_is_refused():
    file = formats.read_file("a.csv", b"source,mt,seconds,excluded\na,b,4,true\n")
    with pytest.raises(InputError, match=r"Every time in a\.csv is marked as excluded"):
        datasets.from_file(file)
