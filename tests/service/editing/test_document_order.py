from gpal.service import projects
from gpal.service.editing import claims
from tests.projects import exported, make_project, make_record, submit


def in_order(db, lengths):
    documents = [f"doc {d}" for d, length in enumerate(lengths) for _ in range(length)]
    project = make_project(
        db, [make_record(str(n), str(n), "mt", d) for n, d in enumerate(documents)]
    )
    projects.set_strategy(db, project, "document-order")
    return project


def work_side_by_side(db, project, names):
    """Each holds one sentence ahead, as the editor does."""
    held = {name: claims.claim_next(db, project, name) for name in names}
    done = {name: [] for name in names}
    while held:
        for name, current in list(held.items()):
            held[name] = claims.claim_next(db, project, name)
            submit(db, current)
            done[name].append(int(current.source))
            if isinstance(held[name], str):
                del held[name]
    return done


def test_short_documents_go_to_one_person_whole(db):
    project = in_order(db, [5, 5, 5, 5])
    done = work_side_by_side(db, project, "AB")
    assert done == {"A": [*range(5), *range(10, 15)], "B": [*range(5, 10), *range(15, 20)]}
    assert {row["picked_by"] for row in exported(db, project)} == {"order"}


def test_a_long_document_is_cut_into_runs_and_its_end_is_shared(db):
    done = work_side_by_side(db, in_order(db, [120]), "AB")
    assert (done["A"][:50], done["B"][:50]) == ([*range(50)], [*range(50, 100)])
    assert sorted(done["A"] + done["B"]) == [*range(120)]
    assert (len(done["A"]), done["B"][50:]) == (60, [*range(110, 120)])


def test_the_run_of_someone_who_left_goes_to_another(db):
    project = in_order(db, [6])
    submit(db, claims.claim_next(db, project, "A"))
    assert work_side_by_side(db, project, "B") == {"B": [1, 2, 3, 4, 5]}
