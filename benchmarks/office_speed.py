"""A synthetic DOCX read and written back, beside python-docx opening and saving it.

A page has 400 words. `plain` has one run to a paragraph, as a program writes it. `edited` has
what Word leaves after editing: revision ids, spelling marks, and now and then a bold word.
`stored` is the import into a project and its export before any post-edit, with the database.
"""

import argparse
import gc
import random
import tempfile
import time
from io import BytesIO
from pathlib import Path
from uuid import uuid4

import docx

from gpal import formats
from gpal.service import Database, exporting, importing
from tests.formats.documents.office_files import with_body
from tests.projects import WORDS

FONT = '<w:rFonts w:ascii="Arial" w:hAnsi="Arial" w:cs="Arial"/>'


def make_docx(pages, *, is_edited):
    rng = random.Random(0)

    def run(text):
        properties = FONT + "<w:b/>" * (rng.random() < 0.05) + '<w:lang w:val="en-GB"/>'
        mark = '<w:proofErr w:type="spellStart"/>' * (rng.random() < 0.1)
        return (
            f'{mark}<w:r w:rsidR="{rng.getrandbits(24):08X}"><w:rPr>{properties}</w:rPr>'
            f'<w:t xml:space="preserve">{text}</w:t></w:r>'
        )

    def paragraph():
        text = " ".join(" ".join(rng.choices(WORDS, k=20)).capitalize() + "." for _ in range(4))
        if not is_edited:
            return f"<w:p><w:r><w:t>{text}</w:t></w:r></w:p>"
        cuts = [0, *sorted(rng.sample(range(1, len(text)), 9)), len(text)]
        return f"<w:p>{''.join(map(run, map(text.__getitem__, map(slice, cuts, cuts[1:]))))}</w:p>"

    return with_body("".join(paragraph() for _ in range(5 * pages)))


def seconds(work, repeats):
    times = []
    for _ in range(repeats):
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return min(times)


def measure(data, db, repeats):
    """Return the CPU seconds of python-docx, of reading, of writing and of a stored project."""

    def read():
        return formats.read_file("a.docx", data, source_lang="en")

    def stored():
        project = importing.import_file(db, uuid4().hex, read(), target_lang="de").project
        exporting.export(db, project, ".docx")

    job = [formats.Deliverable(record, record.source.upper()) for record in read().records]
    return (
        seconds(lambda: docx.Document(BytesIO(data)).save(BytesIO()), repeats),
        seconds(read, repeats),
        seconds(lambda: formats.write_back("a.docx", data, job, "en", "de"), repeats),
        seconds(stored, repeats // 2),
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pages", type=int, nargs="+", default=[300, 3000])
    gc.freeze()  # as the command does once its libraries are loaded
    print("file    pages  python-docx   read  write  ratio  stored  ratio  (CPU seconds)")
    for pages in parser.parse_args().pages:
        for kind in ("plain", "edited"):
            data = make_docx(pages, is_edited=kind == "edited")
            with tempfile.TemporaryDirectory() as folder:
                db = Database(str(Path(folder) / "gpal.db"))
                peer, read, write, stored = measure(data, db, 5 if pages <= 300 else 2)
            times = f"{peer:12.3f} {read:6.3f} {write:6.3f} {(read + write) / peer:6.1f}"
            print(f"{kind:6} {pages:6} {times} {stored:7.2f} {stored / peer:6.1f}")


if __name__ == "__main__":
    main()
