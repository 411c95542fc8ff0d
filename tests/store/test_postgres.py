import psycopg
import pytest
from sqlalchemy import make_url

from gpal.errors import InputError
from gpal.service import projects
from gpal.store.database import Database
from tests.postgres import PASSWORD
from tests.projects import exported, make_project, post_edit


def test_keywords_name_a_database_and_each_schema_has_its_own_trainer(postgres_server):
    url = postgres_server.new_database()
    with psycopg.connect(url) as raw:
        raw.execute('CREATE SCHEMA north; CREATE SCHEMA "South"')
    login = f"host=127.0.0.1 port = {postgres_server.port} user=gpal password='{PASSWORD}'"
    north, south = (
        Database(f"{login} dbname={make_url(url).database} options='-c search_path={schema}'")
        for schema in ("north", '"South"')
    )
    make_project(north)
    again = Database(north.url)  # as a child process opens it
    assert [len(projects.list_projects(db)) for db in (north, south, again)] == [1, 0, 1]
    with (
        north.exclusive("trainer") as a,
        south.exclusive("trainer") as b,
        again.exclusive("trainer") as c,
    ):
        assert (a(), b(), c()) == (True, True, False)
    with pytest.raises(InputError, match=r"127\.0\.0\.1.*does not exist") as refusal:
        Database(f"{login} dbname=missing")
    assert "s3cret" not in str(refusal.value)


def test_the_first_request_after_a_dropped_connection_succeeds_once(postgres_server):
    db = Database(url := postgres_server.new_database())
    project = make_project(db)
    for count in (1, 2, 3):
        with psycopg.connect(url) as raw:
            raw.execute(
                "SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity "
                "WHERE datname = current_database() AND pid <> pg_backend_pid()"
            )
        post_edit(db, project)
        assert len(exported(db, project, labelled=True)) == count
