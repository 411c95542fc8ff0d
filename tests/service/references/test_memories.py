import pytest
from sqlalchemy import func, select

from gpal.errors import ConflictError, InputError, NotFoundError
from gpal.service import exporting
from gpal.service.files.request import FileRequest
from gpal.service.projects import lifecycle
from gpal.service.references import matches, memories
from gpal.store.schema import MemoryEntry
from tests.projects import make_project, post_edit


def tmx(*units):
    body = "".join(
        "<tu>"
        + "".join(f'<tuv xml:lang="{code}"><seg>{text}</seg></tuv>' for code, text in unit.items())
        + "</tu>"
        for unit in units
    )
    return f'<tmx version="1.4"><header srclang="en"/><body>{body}</body></tmx>'.encode()


def load(db, project, *files, progress=lambda *_: None, **how):
    request = FileRequest(files=list(files), **how)
    return memories.import_memories(db, project, request, progress).warnings


def targets(db, project, query="bus"):
    return sorted(each.target for each in matches.concordance(db, project, "Ana", query).results)


def stored(db):
    with db.read() as tx:
        return tx.scalar(select(func.count(MemoryEntry.id)))


def into(db, target, source="en"):
    return make_project(db, 2, source_lang=source, target_lang=target)


BRAZIL, PORTUGAL = {"en": "A bus", "pt-BR": "Um ônibus"}, {"en": "The bus", "pt-PT": "O autocarro"}


def test_the_projects_pair_is_read_in_its_direction_and_variants_never_mix_in_silence(db):
    both, brazil, loose = ("a.tmx", tmx(BRAZIL, PORTUGAL)), into(db, "pt-BR"), into(db, "pt")
    assert "no translation, left as they are: 1" in load(db, brazil, both)[-1]
    assert targets(db, brazil) == ["Um ônibus"]
    with pytest.raises(InputError, match="mixes pt-BR and pt-PT"):
        load(db, loose, both)
    for wrong in (PORTUGAL, {"en": "A bus", "de": "Ein Bus"}):
        with pytest.raises(InputError, match="nothing in “pt-BR”"):
            load(db, brazil, ("b.tmx", tmx(wrong)))
    with pytest.raises(InputError, match=r"is pt-BR, and that of b\.tmx is de"):
        load(db, brazil, ("b.tmx", tmx({"en": "A bus", "de": "Ein Bus"})), target_lang="de")
    for project in (brazil, loose):
        (warning,) = load(db, project, ("b.tmx", tmx(PORTUGAL)), target_lang="pt-PT")
        assert "that of b.tmx is pt-PT" in warning
    backwards = into(db, "en", "pt-BR")
    assert load(db, backwards, ("a.tmx", tmx(BRAZIL))) == []
    assert targets(db, backwards) == ["A bus"]


def test_tables_give_their_post_edits_or_the_columns_of_the_projects_languages(db):
    project, done = into(db, "de"), make_project(db, [("A bus", "roh"), ("The bus", "roh")])
    post_edit(db, done, post_edit="Fertig")
    export = exporting.export(db, done, ".xlsx").data
    load(db, project, ("a.csv", b"fr;de;en\nUn bus;Ein Bus;A bus\n"), ("b.xlsx", export))
    assert targets(db, project) == ["Ein Bus", "Fertig"]
    with pytest.raises(InputError, match=r"c\.csv has no target column"):
        load(db, project, ("c.csv", b"source,fr\nA bus,Un bus\n"))


def test_an_import_is_whole_or_absent_and_replaces_its_namesake(db, monkeypatch):
    project = into(db, "pt-BR")
    load(db, project, ("a.tmx", tmx(BRAZIL)))
    larger = "a.tmx", tmx(*({"en": f"Bus {n}", "pt-BR": str(n)} for n in range(5)))
    monkeypatch.setattr(memories, "BATCH_ROWS", 2)

    def fail_midway(share, _):
        assert targets(db, project) == ["Um ônibus"]
        if share:
            assert stored(db) == 3
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        load(db, project, larger, progress=fail_midway)
    with pytest.raises(InputError, match=r"b\.tmx"):
        load(db, project, larger, ("b.tmx", b"<tmx><body>"))
    monkeypatch.setattr(memories, "MOST_ENTRIES", 5)
    with pytest.raises(InputError, match="6 entries; the limit is 5"):
        load(db, project, ("b.tmx", larger[1]))
    assert stored(db) == 1
    load(db, project, larger)
    assert [(m.name, m.entries) for m in memories.list_memories(db, project)] == [("a.tmx", 5)]
    assert (targets(db, project), stored(db)) == (list("01234"), 5)
    memories.remove(db, project, "a.tmx")
    with pytest.raises(NotFoundError):
        memories.remove(db, project, "a.tmx")
    with pytest.raises(ConflictError):
        load(db, project, larger, progress=lambda *_: lifecycle.set_archived(db, project, True))
    assert stored(db) == 0


@pytest.mark.parametrize("rows", [b"", b"The bus,\n,Der Bus\n"])
def test_a_table_with_no_translation_is_refused_as_a_memory(db, rows):
    with pytest.raises(InputError, match="no row with both a source and a translation"):
        load(db, into(db, "de"), ("old.csv", b"source,target\n" + rows))
