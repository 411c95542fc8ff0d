import pytest
from sqlalchemy import select

from gpal.errors import ChangedError, ConflictError, InputError
from gpal.formats import ParsedFile
from gpal.glossary import GlossaryEntry
from gpal.service import importing, jobs, projects
from gpal.service.editing import choosing
from gpal.service.files.request import FileRequest
from gpal.service.projects import conditions
from gpal.service.projects.bands import NO_MT
from gpal.service.references import glossary, memories
from gpal.service.translating import TRANSLATION, TranslationRequest
from gpal.service.translating.planning import TranslationPlan
from gpal.service.translating.running import translate
from gpal.store import job
from gpal.store.schema import Label
from tests.mt_servers import shout
from tests.projects import make_project, make_record, submit
from tests.server import wait_for

BATCHES = {"deepl": 50, "openai": 20}
both = pytest.mark.parametrize("provider", BATCHES)


def raw_project(db, sources):
    if isinstance(sources, int):
        sources = [f"This is line {n}." for n in range(sources)]
    rows = [(each,) if isinstance(each, str) else each for each in sources]
    return make_project(db, rows, source_lang="en-GB", target_lang="de")


def asked(project, provider="deepl", **options):
    return TranslationRequest(project_id=project.id, provider=provider, **options)


def run(db, project, provider="deepl", **options):
    return translate(db, asked(project, provider, **options))


def counts(result):
    return result.translated, result.from_memory, result.failed


def stored(db, project):
    with db.read() as tx:
        return [segment for segment, _ in job.segments(tx, project.id)]


def mts(db, project):
    return [{mt.engine: mt.text for mt in each.mts} for each in stored(db, project)]


def add_memory(db, project, text):
    files = FileRequest(files=[jobs.Upload("past.csv", f"source,target\n{text}".encode())])
    memories.import_memories(db, project, files)


@both
def test_the_memory_comes_first_and_each_other_source_is_sent_once(db, mt_server, provider):
    sources = ["Save it.", "Press ⟦1⟧a & b⟦/1⟧.", ("Close it.", "Zu."), "Save it now.", "Open %s."]
    project = raw_project(db, [*sources, "Save it now.", "Open {name}."])
    add_memory(db, project, "Save it.,Speichern.")
    preview = TranslationPlan.of(db, asked(project, provider)).preview()
    assert (preview.segments, preview.characters, preview.from_memory) == (5, 12 + 12 + 8, 1)
    assert mt_server.sent == []

    assert counts(run(db, project, provider)) == (5, 1, 0)
    assert mt_server.batches == [["Press <g1>a &amp; b</g1>.", "Save it now.", "Open <x1/>."]]
    assert [(each.mt_text, each.match, each.tokens) for each in stored(db, project)][:2] == [
        ("Speichern.", 100, 2),
        ("PRESS ⟦1⟧A & B⟦/1⟧.", None, 5),
    ]
    assert mts(db, project)[2:] == [
        {None: "Zu."},
        *(
            {provider: text}
            for text in ("SAVE IT NOW.", "OPEN %s.", "SAVE IT NOW.", "OPEN {name}.")
        ),
    ]
    assert projects.get_project(db, project.slug).pool_version > project.pool_version
    assert counts(run(db, project, provider)) == (0, 0, 0)
    assert len(mt_server.batches) == 1


def test_a_second_engine_adds_its_mt_and_the_two_can_be_compared(db, mt_server):
    project = raw_project(db, ["One.", "Two.", ("Three.", "Drei.")])
    add_memory(db, project, "Two.,Zwei.")
    run(db, project)
    assert counts(run(db, project, "openai", missing_only=True)) == (0, 0, 0)
    mt_server.engine = lambda texts: [f"{text}!" for text in texts]
    run(db, project, "openai", llm="Llama")
    assert mts(db, project) == [
        {"deepl": "ONE.", "Llama": "One.!"},
        {None: "Zwei."},
        {None: "Drei."},
    ]
    conditions.set_shares(db, project, {"deepl": 1, "llama": 1})
    assert counts(run(db, project, "openai", condition="LLAMA")) == (1, 0, 0)
    assert mts(db, project)[2] == {None: "Drei.", "Llama": "Three.!"}


def test_work_goes_on_during_a_run_and_a_second_run_is_refused(db, mt_server):
    project = raw_project(db, 23)
    ids, held = [each.id for each in stored(db, project)], []

    def meanwhile(texts):
        for place in (0, 1, 20):
            held.append(choosing.claim(db, project, "Ana", "translator", segment=ids[place]))
        for claim in held[1:]:
            submit(db, claim, post_edit="Fertig.")
        kept = [
            make_record(str(n + 1), f"This is line {n}.") for n in range(23) if n not in (2, 21)
        ]
        importing.import_file(db, project.slug, ParsedFile("job.tsv", kept))
        with pytest.raises(ConflictError, match="being translated already"):
            run(db, project)
        return shout(texts)

    mt_server.script = [meanwhile]
    assert counts(run(db, project, "openai")) == (19, 0, 0)
    assert mt_server.batches[1:] == [["This is line 22."]]
    assert mts(db, project)[:2] == [{"openai": "THIS IS LINE 0."}, {}]
    submit(db, held[0], post_edit="Von Grund auf.")
    with db.read() as tx:
        assert set(tx.execute(select(Label.band, Label.mt_id))) == {(NO_MT, None)}


def test_a_new_version_keeps_its_mt_and_only_new_sources_are_sent(db, mt_server):
    project = raw_project(db, ["One.", "Two."])
    add_memory(db, project, "Two.,Zwei.")
    run(db, project)
    records = [make_record(str(n), s) for n, s in enumerate(["New.", "Two.", "One.", "One."])]
    importing.import_file(db, project.slug, ParsedFile("job.tsv", records))
    assert counts(run(db, project)) == (2, 0, 0)
    assert mt_server.sent == ["One.", "New."]
    assert [(each.mt_text, each.match) for each in stored(db, project)] == [
        *(("NEW.", None), ("Zwei.", 100), ("ONE.", None), ("ONE.", None))
    ]


def test_nothing_is_sent_without_a_target_language_or_beyond_what_was_agreed(db, mt_server):
    with pytest.raises(InputError, match="no target language"):
        run(db, make_project(db, [("One.",)]))
    with pytest.raises(ChangedError):
        run(db, raw_project(db, ["One."]), most_characters=3)
    assert mt_server.sent == []


@pytest.mark.slow
def test_a_cancel_ends_a_request_that_hangs_and_the_next_run_carries_on(db, mt_server):
    project = raw_project(db, 60)
    glossary.add_term(db, project, GlossaryEntry("line", "Zeile"))
    mt_server.script = [shout, mt_server.hang]
    job_id = TRANSLATION.start(db, asked(project), project.id)
    wait_for(lambda: len(mt_server.batches) == 2)
    jobs.cancel(db, job_id)
    wait_for(lambda: (db.url, job_id) not in jobs.endings.watched)
    saved = TRANSLATION.get(db, job_id)
    assert (saved.state, counts(saved.result)) == ("cancelled", (50, 0, 10))
    assert projects.get_project(db, project.slug).pool_version == project.pool_version + 1
    assert mt_server.glossaries == {}
    mt_server.glossaries["left"] = mt_server.last_glossary | {"glossary_id": "left"}  # by a kill
    assert mt_server.url not in str(jobs.get_job(db, job_id).params)
    assert counts(run(db, project)) == (10, 0, 0)
    assert (len(mt_server.uploads), mt_server.glossaries) == (2, {})
