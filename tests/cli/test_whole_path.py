"""From a client's Word file to the same file in Spanish, on real MT."""

import shutil

import docx

from gpal.service import projects
from gpal.service.editing.claims import claim_next
from gpal.service.projects.status import project_status
from gpal.service.trainer.stand_in import catch_up
from tests.conftest import skip_outside_ci
from tests.mt_servers import apertium
from tests.projects import submit


def test_a_raw_document_is_quoted_translated_post_edited_and_delivered(
    gpal, db, mt_server, shared_data
):
    if not shutil.which("apertium"):
        skip_outside_ci("Apertium is not installed")
    original, mt_server.engine = shared_data / "documents" / "handbook-1p.docx", apertium
    size = gpal("import --project p --source-lang en --target-lang es --json", original)["imported"]
    raw = gpal("quote --project p --as-post-editing --json")
    project = projects.get_project(db, "p")
    catch_up(db, project)
    from_scratch = project_status(db, project).remaining.seconds

    done = gpal(f"translate --project p --provider deepl --url {mt_server.url} --json")
    assert done == {"translated": size, "from_memory": 0, "failed": 0}
    assert 0.75 < raw["seconds"] / gpal("quote --project p --json")["seconds"] < 1.25
    catch_up(db, projects.get_project(db, "p"))
    assert project_status(db, project).remaining.seconds < from_scratch
    early = gpal("export --project p --out early.docx --json")
    assert any(f"into the file: {size} of the unfinished" in each for each in early["warnings"])
    assert text_of("early.docx") == text_of(original)

    for _ in range(size):
        submit(db, claim_next(db, project, "Ana"))
    assert gpal("export --project p --out es.docx --json")["unfinished"] == 0
    words = " ".join(text_of("es.docx")).split()
    assert words.count("de") > 10 > words.count("the")


def text_of(path):
    return [paragraph.text for paragraph in docx.Document(path).paragraphs]
