import pytest
from sqlalchemy import Engine, event, select

from gpal.service.editing import claims
from gpal.store.backends.flushing import flush_at_once
from gpal.store.schema import Edit, Label, Person, Segment
from tests.projects import make_project, post_edit, submit


@pytest.fixture
def statements():
    seen = []

    def note(_connection, _cursor, statement, *_):
        seen.append(statement)

    event.listen(Engine, "before_cursor_execute", note)
    yield seen
    event.remove(Engine, "before_cursor_execute", note)


def test_a_claim_and_an_edit_take_few_round_trips(db, database_kind, statements):
    project = make_project(db)
    post_edit(db, project)
    statements.clear()
    submit(db, claims.claim_next(db, project, "Ana"))
    assert len(statements) <= {"sqlite": 17, "postgres": 10}[database_kind]


def test_rows_get_their_defaults_and_the_ids_of_their_parents(db):
    project = make_project(db, 2)
    with db.write() as tx:
        segment = tx.scalars(select(Segment)).first()
        segment.state = "done"
        label = Label(project_id=project.id, seconds=2, picked_by="import", timing="imported")
        label.revision, label.segment, label.band = 1, segment, 0
        label.person = Person(project_id=project.id, name="Ana")
        label.edits.append(Edit(active=2))
        tx.add(label)
        flush_at_once(tx)
    with db.write() as tx:
        label = tx.scalars(select(Label)).one()
        label.edits.append(Edit(active=3, gaps=[{"idle": 1}]))
        flush_at_once(tx)
    with db.read() as tx:
        label = tx.scalars(select(Label)).one()
        assert (label.segment.state, label.person.name, label.chosen) == ("done", "Ana", False)
        assert [(edit.active, edit.gaps) for edit in label.edits] == [(2, []), (3, [{"idle": 1}])]
