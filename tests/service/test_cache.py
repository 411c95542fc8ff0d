"""The one cache of a process: its versions, its locks and its bounds."""

import time
from concurrent.futures import ThreadPoolExecutor
from threading import Event

import pytest
from cachetools import TTLCache

from gpal.errors import UnavailableError
from gpal.service import cache
from gpal.service.checks import segment
from gpal.store.references import glossary
from tests.projects import make_project


@pytest.fixture(autouse=True)
def _small_cache(monkeypatch):
    monkeypatch.setattr(cache, "MOST_BYTES", 10_000)
    monkeypatch.setattr(cache, "_slots", TTLCache(10_000, 60, getsizeof=cache._size))


def value(key, size=0, version=None):
    with cache.held(key, lambda: bytearray(size), version) as found:
        return found


def test_a_value_is_made_once_for_each_version():
    first = value("a", version=1)
    assert value("a", version=1) is first
    assert value("a", version=2) is not first


def test_a_failure_keeps_nothing_and_frees_the_lock():
    with pytest.raises(ValueError, match="negative"):
        value("a", -1)
    assert len(value("a", 3)) == 3


def test_values_give_way_to_others_and_go_when_idle():
    huge, small = value("huge", 50_000), value("small", 3000)
    assert value("huge") is huge
    value("other", 3000)
    assert value("huge") is huge
    assert value("small") is not small
    cache._slots.expire(time.monotonic() + 61)
    assert value("huge") is not huge


def test_a_value_that_grows_is_measured_again():
    first = value("a", 4000)
    for key in "bc":
        with cache.held(key, bytearray) as growing:
            growing.extend(bytes(4000))
    assert value("a") is not first


def test_one_projects_slow_glossary_delays_only_that_project(db, monkeypatch):
    slow, quick = (make_project(db, [("Pay 250", "Zahle 250")]) for _ in range(2))
    read, started, may_end = glossary.terms, Event(), Event()

    def terms(tx, project_id):
        if project_id == slow.id:
            started.set()
            assert may_end.wait(60)
        return read(tx, project_id)

    monkeypatch.setattr(glossary, "terms", terms)
    with ThreadPoolExecutor() as threads:
        waiting = threads.submit(segment.check_text, db, slow, 1, "Zahle 205")
        assert started.wait(60)
        assert [w.check for w in segment.check_text(db, quick, 2, "Zahle 205")] == ["numbers"]
        assert not waiting.done()
        may_end.set()
        assert [w.check for w in waiting.result()] == ["numbers"]


def test_patience_runs_out_only_for_the_value_that_is_held():
    with cache.held("a", list):
        with cache.held("b", list, patience=0) as other:
            assert other == []
        with pytest.raises(UnavailableError), cache.held("a", list, patience=0):
            pass
