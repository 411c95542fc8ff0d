from operator import itemgetter
from pathlib import Path

import pytest

from gpal.service.projects import create, get_project, lifecycle
from tests.formats.cat.samples import tmx, unit, xliff
from tests.formats.documents.office_files import report, sources
from tests.formats.samples import workbook
from tests.projects import post_edit


@pytest.mark.parametrize("command", ["import", "replay"])
def test_a_named_encoding(gpal, command):
    Path("a.csv").write_bytes("source,mt,seconds\nkey,kulcs ő,3\n".encode("cp852"))
    assert "line 2" in gpal(f"{command} a.csv --project Job --encoding utf-8", fails=True)
    gpal(f"{command} a.csv --project Job --encoding cp852")
    gpal("export --project Job --out o.tsv")
    assert "kulcs ő" in Path("o.tsv").read_text(encoding="utf-8")


def test_a_named_sheet_and_the_projects_languages(gpal):
    strings = [["French", "German", "English"], ["Ouvrir", "Öffnen", "Open"]]
    Path("a.xlsx").write_bytes(workbook(Old=[["source", "mt"], ["a", "b"]], New=strings))
    gpal("import a.xlsx --project Job --sheet New --source-lang en --target-lang de")
    gpal("export --project Job --out o.tsv")
    assert "Open\tÖffnen" in Path("o.tsv").read_text(encoding="utf-8")


def test_replay_reads_the_pair_that_it_is_given(gpal):
    Path("a.tmx").write_bytes(tmx({"en": "Open", "de": "Öffnen", "fr": "Ouvrir"}))
    replay = "replay a.tmx --project Job --source-lang en --target-lang fr"
    assert "has no times to replay" in gpal(replay, fails=True)


def test_approved_segments_are_work_only_if_included(gpal):
    final = unit("Open it", "Mach auf", state=' state="final"')
    Path("a.xlf").write_bytes(xliff(final + unit("Shut the door", "", "2")))
    importing = "import a.xlf --project Job --json"
    counts = itemgetter("imported", "labelled", "skipped")
    assert counts(gpal(importing)) == (1, 0, 1)
    assert counts(gpal(f"{importing} --include-approved")) == (1, 0, 0)
    assert gpal("quote a.xlf --json")["words"] == 3
    assert gpal("quote a.xlf --json --include-approved")["words"] == 5
    Path("b.xlf").write_bytes(xliff(final))
    for command in ("quote b.xlf", "import b.xlf --project Job"):
        assert "(Use --include-approved.)" in gpal(command, fails=True)


def test_previewing_an_update_and_removing_a_file(gpal, db):
    Path("job.csv").write_text("source,mt\na,A\nb,B\n")
    gpal("import job.csv --project Job")
    post_edit(db, get_project(db, "Job"))
    Path("job.csv").write_text("source,mt\nc,C\nb,B\na,A\n")
    said = gpal("import job.csv --project Job --dry-run")
    assert "Would import 1 " in said and "1 new, 2 kept (1 moved), 0 removed" in said
    assert "no times" in gpal("import job.csv --project Job --history", fails=True)
    assert "(1 by Ana). To go on, add --yes" in gpal("remove job.csv --project Job", fails=True)
    assert gpal("remove job.csv --project Job --dry-run --json")["segments"] == 2
    assert gpal("remove job.csv --project Job --yes --json")["post_edits"] == {"Ana": 1}
    assert "It has: none" in gpal("remove job.csv --project Job", fails=True)


def test_a_dry_run_of_an_export_gives_the_warnings_and_writes_nothing(gpal):
    Path("a.csv").write_text("source,mt,seconds,post_edit\nTake 250 ml,Nimm es,3,Nimm 205 ml\n")
    gpal("import a.csv --project Job")
    said = gpal("export --project Job --out o.csv --dry-run --json")
    (warning,) = said["warnings"]
    assert "250" in warning and not Path("o.csv").exists()
    assert [said[n] for n in ("segments", "unfinished", "unreviewed", "returned")] == [1, 0, 1, 0]
    assert gpal("export --project Job --out o.csv --json") == said


def test_adding_and_removing_another_engines_file(gpal):
    Path("job.csv").write_text("source,Ours,Theirs\na,A,Ay\nb,B,Bee\n")
    Path("deepl.csv").write_text("source,mt\nb,Be\n")
    said = gpal("import job.csv --project Job --column mt:ours=Ours --column mt:bing=Theirs")
    assert "MTs: 2 by ours, 2 by bing." in said
    assert "MTs: 1 by deepl." in gpal("import deepl.csv --project Job --condition deepl")
    assert "MTs that go: 1." in gpal("remove deepl.csv --project Job")


def test_a_projects_name_comes_before_anothers_slug(gpal, db):
    lifecycle.rename(db, create(db, "manual", None, None), "Old")
    Path("a.csv").write_text("source,mt\nuno,one\n")
    assert "into “Old”" in gpal("import a.csv --project manual")
    create(db, "manual", None, None)
    Path("b.csv").write_text("source,mt\ndos,two\ntres,three\n")
    assert "into “manual”" in gpal("import b.csv --project manual")
    assert gpal("export --project manual --out o.csv --json")["segments"] == 2
    assert gpal("export --project Old --out o.csv --json")["segments"] == 1


def test_a_version_under_another_name_that_removes_most_is_asked_about(gpal):
    Path("job.csv").write_text("Alt,Neu\na,A\nb,B\nc,C\n")
    gpal("import job.csv --project Job --column source=Alt --column mt=Neu")
    Path("v2.csv").write_text("Alt,Neu\na,A\nd,\n")
    update = "import v2.csv --project Job --version-of job.csv"
    assert "remove 2 of the 3" in gpal(f"{update} --dry-run --json")["changes"][0]["question"]
    assert "To go on, add --yes." in gpal(update, fails=True)
    assert "0 skipped, 1 with no MT." in gpal(f"{update} --yes")


def test_a_word_document_from_quote_to_delivery(gpal):
    Path("report.docx").write_bytes(report())
    languages = "--source-lang en --target-lang de"
    assert gpal(f"quote report.docx {languages} --json")["words"] > 25
    assert gpal(f"import report.docx --project Job {languages} --json")["imported"] == 9
    assert "9 of 9 segments unfinished" in gpal("export --project Job --out de.docx")
    assert sources(Path("de.docx").read_bytes()) == sources(report())
    assert "report.docx" in gpal("export --project Job --out de.pptx", fails=True)


@pytest.mark.parametrize(
    ("name", "content", "out", "expected"),
    [
        ("a.csv", "source;n\nTea;1\n", "o.csv --original", "source;n;target\nTea;1;Té\n"),
        ("a.txt", "Tea\n", "o.txt", "Té\n"),
        ("a.htm", "<p>Tea", "o.html", "<p>Té"),
        ("a.pot", 'msgid "Tea"\nmsgstr ""\n', "o.po", 'msgid "Tea"\nmsgstr "Té"\n'),
    ],
)
def test_a_clients_file_comes_back_translated(gpal, db, name, content, out, expected):
    Path(name).write_text(content)
    assert gpal(f"import {name} --project Job --target-lang es --json")["imported"] == 1
    post_edit(db, get_project(db, "Job"), post_edit="Té")
    assert gpal(f"export --project Job --out {out} --json")["unfinished"] == 0
    assert Path(out.split()[0]).read_text(encoding="utf-8").endswith(expected)
