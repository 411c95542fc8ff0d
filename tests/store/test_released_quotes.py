"""A quote that was sent under schema 0005 keeps the files in which that release found it."""

import json
import sqlite3
from contextlib import closing

import pytest
from cachetools import TTLCache

from gpal.service import Database, cache, projects
from gpal.service.pricing.tracking.standing import track
from tests.store.released import recorded, write_released


@pytest.fixture(autouse=True)
def no_cache(monkeypatch):
    """Every copy of the dump has the same project, which the cache would take for one."""
    monkeypatch.setattr(cache, "_slots", TTLCache(100, 60))


def tracked(folder, change):
    """Return the dump's one sent quote after the upgrade, with its scope changed before it."""
    path = write_released("0005", folder / "released.sqlite")
    with closing(sqlite3.connect(path)) as raw, raw:
        scope = json.loads(raw.execute("SELECT scope FROM sent_quotes").fetchone()[0])
        raw.execute("UPDATE sent_quotes SET scope = ?", [json.dumps(change(scope))])
    with closing(Database(str(path))) as db:
        (job,) = track(db, projects.get_project(db, "pumps"))
    return job


def uploaded(name, keep=lambda files: files[:1]):
    """As if these of its files had been uploaded as one, under this name."""

    def change(scope):
        files = keep(scope["files"])
        hashes = [n for file in files for n in file["source_hashes"]]
        size = sum(file["segments"] for file in files)
        file = {"name": name, "segments": size, "source_hashes": hashes}
        return scope | {"since": 0.0, "files": [file]}

    return change


def test_a_quote_for_the_rest_has_the_same_work(tmp_path):
    job = tracked(tmp_path, lambda scope: scope)
    then = recorded("0005")["projects"]["pumps"]["status"]["tracking"]
    assert (job.not_imported, job.spent.seconds) == ([], pytest.approx(then["spent"]["seconds"]))
    assert job.quote.state == then["quote"]["state"]


@pytest.mark.parametrize(("keep", "files"), [(lambda files: files[:1], 1), (list, 2)])
def test_a_file_that_was_renamed_or_split_is_still_followed(tmp_path, keep, files):
    job = tracked(tmp_path, uploaded("offer.tsv", keep))
    assert (job.not_imported, len(job.file_ids)) == ([], files)
    assert job.finished


def test_a_file_that_was_never_imported_is_still_awaited(tmp_path):
    unknown = [{"segments": 3, "source_hashes": [1, 2, 3]}]
    job = tracked(tmp_path, uploaded("offer.tsv", lambda _: unknown))
    assert (job.not_imported, job.segments, job.finished) == (["offer.tsv"], 3, 0)
