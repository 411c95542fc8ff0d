"""Files made by real tools, with counts and times that were worked out apart from gpal."""

import pytest
from lxml import etree

from gpal.formats import Deliverable, is_bilingual, read_file, write_back, write_bilingual
from tests.formats.cat.samples import read, target_of

# Segments, those with a target, labels, their seconds, and the languages.
SAMPLES = {
    "x12-segmented.xlf": (3, 3, 0, 0, "en", "de"),
    "x12-alttrans.xlf": (6, 2, 0, 0, "en", "fr"),
    "x20-sample.xlf": (2, 2, 0, 0, "en", "fr"),
    "x20-okapi.xlf": (5, 2, 0, 0, "en", "fr"),
    "trados-mt.sdlxliff": (44, 1, 0, 0, "en-US", "es-ES"),
    "tmx-inline.tmx": (7, 7, 0, 0, "en-US", "fr-CA"),
    "memoq.mqxliff": (118, 0, 0, 0, "en", "fr"),
    "x12-duplicate-ids.xliff": (2, 0, 0, 0, "en-US", "ko-KO"),
    "pet-job.pej": (50, 44, 0, 0, None, None),
    "pet-result.per": (50, 50, 50, 5058.093, None, None),
    "phrase.mxliff": (87, 87, 68, 7779.635, "en", "cs"),
}
ADDED = "Ř <&> 😀 "


@pytest.fixture(params=SAMPLES)
def file(request, shared_data):
    data = (shared_data / "formats" / request.param).read_bytes()
    return read_file(request.param, data, include_approved=True)


def test_counts_times_and_languages(file):
    segments, with_mt, labels, seconds, *languages = SAMPLES[file.name]
    times = [label.seconds for record in file.records for label in record.labels]
    assert len({record.id for record in file.records}) == len(file.records) == segments
    assert (sum(bool(record.mts) for record in file.records), file.skipped) == (with_mt, 0)
    assert (len(times), sum(times)) == (labels, pytest.approx(seconds, abs=1e-6))
    assert [file.source_lang, file.target_lang] == languages
    assert is_bilingual("renamed.txt", file.original)


def without_marks(data):
    """Return the file without the attributes that say where its targets stand."""
    root = etree.fromstring(data, etree.XMLParser(recover=True))  # one has an invalid namespace
    names = "state", "subState", "conf", "approved", "origin", "origin-system", "percent", "status"
    etree.strip_attributes(root, *(f"{{*}}{name}" for name in (*names, "score", "gross-score")))
    return etree.tostring(root.getroottree(), encoding="unicode")


def test_edits_change_nothing_else(file):
    assert write_back(file.name, file.original, []).data == file.original
    job = [Deliverable(r, ADDED + target_of(r)) for r in file.records if r.mts]
    undone = without_marks(write_back(file.name, file.original, job).data)
    assert undone.replace("Ř &lt;&amp;&gt; 😀 ", "") == without_marks(file.original)


def test_translate_all_export_and_import_again(file):
    job = [Deliverable(r, ADDED + (target_of(r) or r.source)) for r in file.records]
    written = write_back(file.name, file.original, job)
    again = read(written.data).records
    assert not written.warnings
    assert [target_of(each) for each in again] == [each.text for each in job]
    assert [(r.id, r.source, r.tags, len(r.labels)) for r in again] == [
        (r.id, r.source, r.tags, len(r.labels)) for r in file.records
    ]
    assert without_marks(written.data).count("Ř &lt;&amp;&gt; 😀 ") == len(job)


def test_a_new_xliff_has_the_same_texts(file):
    again = read(write_bilingual(".xlf", map(Deliverable, file.records), "en", "de").data).records
    assert [r[:3] for r in again] == [r[:3] for r in file.records]
