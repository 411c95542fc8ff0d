"""The order of work and the sampling weights, from edits and tables to a dataset."""

import numpy as np
from sqlalchemy import update

from gpal.formats import read_file
from gpal.service import exporting, importing
from gpal.service.editing import claims
from gpal.service.estimating import datasets
from gpal.service.files.labels import labels_of
from gpal.service.files.request import FileRequest
from gpal.service.jobs import Upload
from gpal.service.lab import replay, sample
from gpal.service.trainer import label_cache
from gpal.service.trainer.input_cache import InputCache
from gpal.service.trainer.project import ProjectTrainer
from gpal.store.schema import Pick
from tests.projects import exported, make_project, make_record, post_edit, sentence_pairs, submit


def table(header, *cells, name="a.csv"):
    rows = [f"Source {name} {n}.,MT {n}.,5,{cell}" for n, cell in enumerate(cells)]
    return read_file(name, "\n".join([f"source,mt,seconds,{header}", *rows]).encode())


def column(db, project, name):
    return [row[name] for row in exported(db, project, labelled=True)]


def test_a_new_label_takes_its_persons_next_place(db):
    work = [("Ana", None), ("Ana", None), ("Bo", 7)]
    timed = [
        make_record(f"t{n}", f"Source {n}.", "MT.", seconds=5.0, translator=name, order=order)
        for n, (name, order) in enumerate(work)
    ]
    project = make_project(db, [*timed, *sentence_pairs(10)])
    first, flagged = post_edit(db, project), post_edit(db, project, seconds=0.0)
    submit(db, first)
    rest = [post_edit(db, project, name) for name in ("Bo", "Cy", "Ana")]
    order = {row["segment"]: row["order"] for row in exported(db, project)}
    assert [order[each.segment] for each in (first, flagged, *rest)] == [3, 4, 8, 1, 5]
    known = datasets.from_project(db, project).pool.sentences.order
    np.testing.assert_array_equal(np.sort(known), [1, 3, 5, 7, 8, np.nan, np.nan])


def test_a_replay_has_no_order(db):
    project = replay.create_simulation(db, "Replay", sample.sample_file())
    replay.play(db, project, sample.sample_file(), limit=2)
    assert column(db, project, "order") == [None, None]
    assert datasets.from_project(db, project).pool.sentences.order is None


def test_visits_take_the_first_ones_order():
    data = b"id,source,mt,seconds,translator,order\n1,a,b,5,Ana,2\n1,a,b,4,Ana,9"
    ((_, label),) = labels_of(read_file("a.csv", data))
    assert (label.seconds, label.order) == (9, 2)


def test_any_column_may_be_chosen_as_the_order_and_order_as_another_field():
    files = [Upload("a.csv", b"source,mt,seconds,Order,Step\na,b,5,3,8")]
    for columns, expected in [
        ({"order": "Step"}, ("1", 8)),
        ({"id": "Order"}, ("3", None)),
        ({"order": None}, ("1", None)),
        ({"order": ""}, ("1", None)),
    ]:
        (record,) = FileRequest(files=files, columns=columns).read()[0].records
        assert (record.id, record.labels[0].order) == expected


def test_a_second_file_that_counts_from_one_follows_the_first(db):
    first = table("translator,order", "Ana,1", "Ana,2", ",1", "Bo,1")
    second = table("translator,order", "Ana,1", "Ana,3", ",1", "Bo,5", name="b.csv")
    assert importing.import_file(db, "Job", first).warnings == []
    imported = importing.import_file(db, "Job", second)
    assert column(db, imported.project, "order") == [1, 2, 1, 1, 3, 5, 2, 5]
    assert "3 times in b.csv went after" in imported.warnings[0]


def test_weights_follow_picked_by_unless_gpal_wrote_them():
    file = table("picked_by,weight", "model,", "model,2.5", "random,", "Maria,30")
    found = [(label.picked_by, label.weight) for _, label in labels_of(file)]
    assert found == [("model", 0), ("model", 2.5), ("random", 1), ("import", 1)]
    assert datasets.from_file(table("weight", 3, 4)).pool.sentences.weights is None


def test_order_and_weights_reach_the_trainer_the_export_and_its_import(db, monkeypatch):
    monkeypatch.setattr(claims, "RANDOM_START", 1)
    project = make_project(db, 9)  # too few for an evaluation sample
    ProjectTrainer(db, project.id).step()
    done = [post_edit(db, project), post_edit(db, project)]
    with db.write() as tx:
        tx.execute(update(Pick).where(Pick.queued).values(probability=0.04, weight=2.5))
    done.append(post_edit(db, project))

    rows = {row["segment"]: row for row in exported(db, project)}
    names = ("order", "picked_by", "weight", "probability")
    assert [tuple(rows[each.segment][name] for name in names) for each in done] == [
        (1, "random", 1, None),
        (2, "model", 0, None),
        (3, "model", 2.5, 0.04),
    ]
    cached = label_cache.LabelCache()
    with db.read() as tx:
        cached.update(tx, project)
    inputs = label_cache.inputs(cached.training, InputCache.create(db, project))
    assert inputs["weight"].tolist() == [1, 0, 2.5]
    assert np.allclose(np.exp(inputs["order"] - inputs["order"][0]).ravel(), [1, 2, 3])

    own = datasets.from_project(db, project).pool.sentences
    for extension in (".csv", ".xlsx"):
        file = read_file(f"a{extension}", exporting.export(db, project, extension).data)
        read = datasets.from_file(file).pool.sentences
        assert (list(read.order), list(read.weights)) == (list(own.order), list(own.weights))
    copy = importing.import_file(db, "Copy", file).project
    assert all(column(db, copy, name) == column(db, project, name) for name in names[:3])
