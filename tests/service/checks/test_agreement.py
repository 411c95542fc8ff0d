"""The editor, the document, the Review page, the export and `gpal check` give the same warnings."""

import random

from gpal import formats
from gpal.service import exporting
from gpal.service.checks import files as checking
from gpal.service.checks import reports, segment
from gpal.service.document import listing
from gpal.service.editing import choosing
from gpal.service.references import glossary
from tests.projects import make_project, make_record, submit

TERMS = "terms.csv", b"en,de\nlid,Deckel"
PAIRS = [*[("Open lid 30", "Deckel 30 öffnen")] * 4, ("Hi {name} ", "Hallo {name} ")]
TEXTS = ["Kappe 30 öffnen", "Deckel 31  öffnen", "Deckel 30 auf auf", "Hallo {Name}"]


def test_every_way_of_asking_gives_the_same_warnings_as_texts_change(db):
    records = [make_record(f"s{n}", *pair, max_length=16) for n, pair in enumerate(PAIRS, 1)]
    project = make_project(db, records, source_lang="en", target_lang="de")
    glossary.import_glossary(db, project, [TERMS])
    rng, seen = random.Random(0), set()

    def write(number, name, role):
        claim = choosing.claim(db, project, name, role, segment=number)
        submit(db, claim, post_edit=rng.choice([claim.mt, *TEXTS]))

    for number in range(1, 6):
        write(number, "Ana", "translator")
    for turn in range(12):
        write(rng.randint(1, 5), *(("Ana", "translator") if turn < 6 else ("Rita", "reviewer")))
        review = reports.check_project(db, project).warnings
        wanted = [(w.number, w.key, w.message) for w in review]
        seen |= {w.check for w in review}

        for search in (listing.Search(), listing.Search(warning="any")):
            rows = listing.list_segments(db, project, "Mo", "manager", search).segments
            assert [(r.number, w.key, w.message) for r in rows for w in r.warnings] == wanted
        typed = {r.number: segment.check_text(db, project, r.segment, r.delivered) for r in rows}
        assert [(n, w.key, w.message) for n in typed for w in typed[n]] == wanted

        exported = exporting.export(db, project, ".csv")
        assert exported.warnings == [
            f"Segment “s{n}”: {' '.join(w.message for w in typed[n])}" for n in typed
        ]
        file = formats.read_file("job.csv", exported.data)
        in_file = checking.check_file(file, "en", "de", TERMS)[0].warnings
        assert [(w.number, w.key, w.message) for w in in_file] == wanted
    assert seen >= {"consistency", "glossary", "length", "numbers", "variables", "doubled-words"}
