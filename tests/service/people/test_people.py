import pytest

from gpal.errors import InputError
from gpal.service import backups, people
from tests.projects import make_project


def test_only_a_hash_is_stored_and_a_link_can_be_revoked(db, tmp_path):
    project = make_project(db)
    token = people.invite(db, "Ana", project).token
    backups.back_up(db, tmp_path / "all.sqlite")
    assert token.encode() not in (tmp_path / "all.sqlite").read_bytes()
    assert people.identify(db, [token]).name_in(project.id) == "Ana"
    people.revoke(db, people.list_links(db, project)[0].id)
    assert people.identify(db, [token]).links == {}


def test_links_open_their_own_projects_only(db):
    one, two, three = (make_project(db) for _ in range(3))
    tokens = [people.invite(db, name, p).token for name, p in (("A", one), ("B", two), ("C", one))]
    visitor = people.identify(db, tokens)
    assert [visitor.name_in(p.id) for p in (one, two, three)] == ["C", "B", None]
    assert not visitor.is_manager


def test_a_printed_link_runs_out(db, monkeypatch):
    assert people.identify(
        db, [people.printed_link(db, "http://127.0.0.1:1").partition("=")[2]]
    ).is_manager
    monkeypatch.setattr(people, "PRINTED_LINK_SECONDS", -1)
    assert not people.identify(
        db, [people.printed_link(db, "http://127.0.0.1:1").partition("=")[2]]
    ).is_manager


def test_links_use_the_address_that_the_manager_set(db):
    project = make_project(db)
    people.note_address(db, "http://127.0.0.1:9000")
    people.set_server_address(db, " https://gpal.example.com/ ")
    assert people.invite(db, "Ana", project).link.startswith("https://gpal.example.com/signin?")
    people.set_server_address(db, "")
    assert people.invite(db, "Ana", project).link.startswith("http://127.0.0.1:9000/")


@pytest.mark.parametrize(
    "address", ["pc:8501", "ftp://pc", "http://pc/x", "http://pc:x", "http://a b"]
)
def test_a_wrong_address_is_explained(db, address):
    with pytest.raises(InputError, match="not a server's address"):
        people.set_server_address(db, address)
