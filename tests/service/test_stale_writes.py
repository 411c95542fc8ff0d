"""A write that names what its author saw is refused, whole, once that has changed."""

from concurrent.futures import ThreadPoolExecutor, wait

import pytest

from gpal.errors import ChangedError
from gpal.formats import ParsedFile
from gpal.glossary import GlossaryEntry
from gpal.learning.models.choice import ModelChoice
from gpal.service import importing, people, projects
from gpal.service.editing import claims, time_rule, verdicts
from gpal.service.estimating import priors
from gpal.service.files.request import FileRequest
from gpal.service.people import merging
from gpal.service.pricing.saved import change_terms, saved_terms
from gpal.service.pricing.tracking import sending
from gpal.service.projects import conditions, lifecycle
from gpal.service.references import glossary, instructions, memories, questions
from gpal.store.projects import set_setting
from gpal.store.schema import Person
from tests.projects import exported, make_project, make_record, post_edit
from tests.service.pricing.tracking.examples import records, save_quote

# How each setting is read and written, with two values for it.
SETTINGS = {
    "instructions": (lambda p: p.instructions, instructions.set_instructions, ["Du"], ["Sie"]),
    "name": (lambda p: p.name, lifecycle.rename, ["Pumps"], ["Valves"]),
    "languages": (projects.languages_of, projects.set_languages, ["en", "de"], ["en", ""]),
    "time rule": (
        lambda p: (p.idle_limit, p.count_away),
        time_rule.set_time_rule,
        [60, True],
        [90, False],
    ),
    "overlap": (
        lambda p: (p.overlap_share, p.overlap_people),
        projects.set_overlap,
        [0.1, 2],
        [0.3, 3],
    ),
    "shares": (
        lambda p: p.conditions,
        conditions.set_shares,
        [{"mt": 1, "scratch": 1}],
        [{"scratch": 1}],
    ),
    "picking": (
        projects.picking_of,
        projects.set_picking,
        ["random", ModelChoice()],
        ["total", ModelChoice("thesis")],
    ),
    "pace": (
        lambda p: priors.option(p, "words_per_hour"),
        priors.set_words_per_hour,
        [700],
        [None],
    ),
    "prior": (lambda p: priors.option(p, "prior"), priors.set_prior, ["none"], [None]),
}


@pytest.fixture
def project(db):
    return make_project(db, 12, "Job")


@pytest.mark.parametrize("setting", SETTINGS)
def test_a_setting_is_not_saved_over_a_newer_one_until_that_is_seen(db, project, setting):
    read, write, theirs, mine = SETTINGS[setting]

    def stored():
        return read(projects.get_project(db, project.slug))

    first = stored()
    write(db, project, *theirs, seen=first)
    newer = stored()
    with pytest.raises(ChangedError):
        write(db, project, *mine, seen=first)
    assert stored() == newer != first
    write(db, project, *theirs, seen=first)  # the same again loses nothing
    write(db, projects.get_project(db, project.slug), *mine, seen=newer)
    assert stored() != newer


def test_a_new_model_keeps_a_pace_that_was_saved_meanwhile(db, project):
    priors.set_words_per_hour(db, project, 700)
    projects.set_picking(db, project, "random", ModelChoice(), projects.picking_of(project))
    assert projects.model_of(projects.get_project(db, "Job")).words_per_hour == 700


def test_a_save_of_the_address_waits_for_one_under_way(db):
    first = people.server_address(db)
    with ThreadPoolExecutor(1) as pool:
        with db.write() as tx:
            set_setting(tx, "public", {"address": "http://office"})
            second = pool.submit(people.set_server_address, db, "http://mine", first)
            wait([second], timeout=0.3)
        assert isinstance(second.exception(), ChangedError)


def test_the_address_and_an_answer_are_not_saved_over_newer_ones(db, project):
    first = people.server_address(db)
    people.set_server_address(db, "http://office", first)
    with pytest.raises(ChangedError):
        people.set_server_address(db, "", first)
    assert people.server_address(db) == "http://office"

    questions.ask(db, claims.claim_next(db, project, "Ana").claim, "q1", "Formal?")
    (asked,) = questions.list_questions(db, project).questions
    questions.answer(db, project, asked.question, "Yes", "Max", seen="")
    with pytest.raises(ChangedError):
        questions.answer(db, project, asked.question, "No", "Mo", seen="")
    assert questions.list_questions(db, project).questions[0].answer == "Yes"


def test_a_removal_deletes_only_the_work_that_it_warned_of(db, project):
    post_edit(db, project)
    warned = importing.preview_removal(db, project, "job.tsv")
    for _ in range(5):
        post_edit(db, project)
    with pytest.raises(ChangedError):
        importing.remove(db, project, "job.tsv", confirmed=True, seen=warned)

    warned = importing.preview_removal(db, project, "job.tsv")
    post_edit(db, project, "Ben")
    with pytest.raises(ChangedError):
        importing.remove(db, project, "job.tsv", confirmed=True, seen=warned)
    assert len(exported(db, project, labelled=True)) == 7
    warned = importing.preview_removal(db, project, "job.tsv")
    removed = importing.remove(db, project, "job.tsv", confirmed=True, seen=warned)
    assert (removed.post_edits, exported(db, project)) == ({"Ana": 6, "Ben": 1}, [])


def test_an_import_does_only_what_its_preview_said(db):
    def version(*words):
        return ParsedFile("job.tsv", [make_record(word, word, word.upper()) for word in words])

    project = importing.import_file(db, "Job", version("a", "b")).project
    seen = importing.preview(db, "Job", version("a", "b", "c"))
    importing.import_file(db, "Job", version("a", "b", "d"))
    with pytest.raises(ChangedError):
        importing.import_file(db, "Job", version("a", "b", "c"), seen=seen)
    assert [row["source"] for row in exported(db, project)] == ["a", "b", "d"]
    seen = importing.preview(db, "Job", version("a", "b", "c"))
    assert importing.import_file(db, "Job", version("a", "b", "c"), seen=seen).imported == 1


def test_deleting_and_merging_are_refused_after_more_work(db, project):
    post_edit(db, project, "Ana")
    post_edit(db, project, "Ben")
    with db.write() as tx:
        tx.add(Person(project_id=project.id, name="ANA"))
    held, twins = lifecycle.contents(db, project), merging.twins(db, project)
    assert held == (12, 2, 0, 0)
    post_edit(db, project, "Ben")
    with db.write() as tx:
        tx.add(Person(project_id=project.id, name="BEN"))
    with pytest.raises(ChangedError):
        lifecycle.delete(db, project, "Job", held)
    with pytest.raises(ChangedError):
        merging.merge(db, project, "Ben", "Ana", seen=1)
    with pytest.raises(ChangedError):
        merging.merge_twins(db, project, seen=twins)
    assert merging.label_counts(db, project) == {"Ana": 1, "ANA": 0, "Ben": 2, "BEN": 0}
    assert merging.merge(db, project, "Ben", "Ana", seen=2).labels == 2
    lifecycle.delete(db, project, "Job", lifecycle.contents(db, project))
    assert not projects.list_projects(db)


def test_unseen_terms_and_a_replaced_memory_are_not_removed(db, project):
    glossary.add_term(db, project, GlossaryEntry("pump", "Pumpe"))
    seen = glossary.version(db, project)
    glossary.add_term(db, project, GlossaryEntry("valve", "Ventil"))
    files = [("terms.tsv", b"source\ttarget\nlid\tDeckel\n")]
    with pytest.raises(ChangedError):
        glossary.remove_terms(db, project, None, seen=seen)
    with pytest.raises(ChangedError):
        glossary.import_glossary(db, project, files, replace=True, seen=seen)
    assert glossary.import_glossary(db, project, files, seen=seen).total == 3

    memories.import_memories(db, project, FileRequest(files=files))
    (seen,) = (memory.id for memory in memories.list_memories(db, project))
    memories.import_memories(db, project, FileRequest(files=files))
    with pytest.raises(ChangedError):
        memories.remove(db, project, "terms.tsv", seen)
    assert len(memories.list_memories(db, project)) == 1


def test_a_quotes_terms_clash_only_where_they_overlap_and_are_sent_as_seen(db, project):
    job = save_quote(db, {"job.tsv": records(3)}, 600)
    first = saved_terms(db, job)
    change_terms(db, job, first, hourly_rate=40, own_hours_a_day={"Ana": 4}, available_hours=9)
    change_terms(db, job, first, allowance=0.1, own_hours_a_day={"Ben": 5})
    for clash in ({"hourly_rate": None}, {"own_hours_a_day": {"ana": 6}}, {"hourly_rate": 50}):
        with pytest.raises(ChangedError):
            change_terms(db, job, first, **clash)
    terms = saved_terms(db, job)
    assert (terms.hourly_rate, terms.own_hours_a_day) == (40, {"Ana": 4, "Ben": 5})
    with pytest.raises(ChangedError):
        sending.mark_sent(db, job, terms, project, first)
    assert not sending.sent_moments(db, project)
    sending.mark_sent(db, job, terms, project, terms)
    assert len(sending.sent_moments(db, project)) == 1


def test_a_late_restore_does_not_undo_an_exclusion(db):
    project = make_project(db, [("Sí.", "Yes.")])
    post_edit(db, project, seconds=900)
    (label,) = verdicts.list_labels(db, project)
    verdicts.exclude(db, project, label.id, label.standing)
    with pytest.raises(ChangedError):
        verdicts.restore(db, project, label.id, label.standing)
    assert verdicts.list_labels(db, project)[0].excluded


def test_the_warning_before_deleting_counts_past_work_too(db, project):
    past = [make_record(f"p{n}", f"Old {n}.", f"Alt {n}.", seconds=5.0) for n in range(3)]
    importing.import_file(db, "Job", ParsedFile("past.tsv", past), history=True)
    assert lifecycle.contents(db, project) == (15, 3, 0, 0)
