"""A source's plural forms and contexts never take one another's translation."""

import pytest

from gpal.formats import read_file
from gpal.service import importing
from gpal.service.checks.files import check_file
from gpal.service.checks.segment import check_text
from gpal.service.editing import choosing
from gpal.service.exporting.delivery import all_warnings, deliver
from tests.projects import submit
from tests.service.translating.test_running import add_memory, counts, mts, run, stored

FILES = 'msgid "%d file"\nmsgid_plural "%d files"\nmsgstr[0] ""\nmsgstr[1] ""\n'
RUSSIAN = ["%d файл", "%d файла", "%d файлов", "Открыть", "Открыто"]


def catalogue(*contexts, comment=""):
    entries = [f'#. {comment}\nmsgctxt "{each}"\nmsgid "Open"\nmsgstr ""\n' for each in contexts]
    return "\n".join([FILES, *entries]).encode()


def imported(db, data, name="a.po"):
    languages = {"source_lang": "en", "target_lang": "ru"}
    return importing.import_file(db, "Job", read_file(name, data, **languages), **languages).project


def finish(db, project, texts):
    """Translate the unfinished segments, and return what was suggested for each."""
    suggestions, left = [], [each for each in stored(db, project) if each.state != "done"]
    for segment, text in zip(left, texts, strict=True):
        claim = choosing.claim(db, project, "Ana", "translator", segment=segment.id)
        suggestions.append(claim.suggestion)
        submit(db, claim, post_edit=text)
    return suggestions


@pytest.mark.parametrize(("provider", "requests"), [("openai", 1), ("deepl", 3)])
def test_each_gets_its_own_mt_and_none_from_the_memory(db, mt_server, provider, requests):
    project = imported(db, catalogue("verb", "adjective"))
    add_memory(db, project, "%d files,%d файлов\nOpen,Открыть")
    numbers = iter("abcdefg")
    mt_server.engine = lambda texts: [f"{text} {next(numbers)}" for text in texts]
    assert counts(run(db, project, provider)) == (5, 0, 0)
    assert len(mt_server.batches) == requests
    imported(db, b'msgctxt "verb"\nmsgid "Open"\nmsgstr ""\nmsgid "Open"\nmsgstr ""', "b.po")
    run(db, project, provider)
    assert [each[provider][-1] for each in mts(db, project)] == list("abcdedf")


def test_only_the_same_sense_is_suggested_and_compared(db):
    project = imported(db, catalogue("verb", "adjective"))
    assert finish(db, project, RUSSIAN) == [None] * 5
    assert all_warnings(db, project) == []
    assert check_text(db, project, stored(db, project)[2].id, RUSSIAN[2]) == []

    imported(db, b'msgctxt "verb"\nmsgid "Open"\nmsgstr ""', "b.po")
    assert finish(db, project, ["Открой"]) == ["Открыть"]
    assert ["translated elsewhere" in each for each in all_warnings(db, project)] == [True, True]


def test_a_files_senses_are_not_compared():
    entry = 'msgctxt "{}"\nmsgid "Open"\nmsgstr "{}"\n'
    data = (entry.format("verb", "Открыть") + entry.format("adjective", "Открыто")).encode()
    found, _ = check_file(read_file("a.po", data, include_approved=True), "en", "ru")
    assert found.warnings == []


def test_a_new_version_keeps_a_translation_only_for_its_own_context(db):
    project = imported(db, catalogue("verb", "adjective"))
    finish(db, project, RUSSIAN)
    imported(db, catalogue("noun", "verb", comment="On the toolbar"))
    assert [each.state for each in stored(db, project)] == [*["done"] * 3, "free", "done"]
    delivered = deliver(db, project, ".po").data.decode()
    assert '"noun"\nmsgid "Open"\nmsgstr ""' in delivered
    assert '"verb"\nmsgid "Open"\nmsgstr "Открыть"' in delivered
