"""How long a manager's largest changes hold SQLite's write lock. Times are synthetic."""

import argparse
import time
from contextlib import closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from sqlalchemy import text

from benchmarks.common import print_table
from gpal.formats.records import Record
from gpal.service import Database
from gpal.service.editing import time_rule
from gpal.service.people import merging
from gpal.service.projects import lifecycle
from gpal.service.references import glossary
from tests.projects import make_project, sentence_pairs


def longest_hold(db, action):
    """Return the longest write transaction's seconds, and its seconds of processor time."""
    holds, write = [], db.write

    @contextmanager
    def timed(*arguments):
        with write(*arguments) as tx:
            start, used = time.perf_counter(), time.process_time()
            yield tx
        holds.append((time.perf_counter() - start, time.process_time() - used))

    db.write = timed
    action()
    del db.write
    return [f"{seconds:.2f}" for seconds in max(holds)]


def run(folder, edits):
    """Two people take turns, every edit has a long pause, and they share one segment in twenty."""
    records = [
        Record(str(n), source, mt, seconds=5.0, translator=name, order=n // 2 + 1)
        for n, (source, mt) in enumerate(sentence_pairs(edits * 20 // 21))
        for name in (["Ana", "Ben"] if n % 20 == 0 else [["Ana", "Ben"][n % 2]])
    ]
    terms = "".join(f"term {n},Wort {n}\n" for n in range(100_000))
    files = [("terms.csv", f"source,target\n{terms}".encode())]
    with closing(Database(str(Path(folder, "gpal.sqlite")))) as db:
        project = make_project(db, records, "Job")
        with db.write() as tx:
            tx.execute(text("""UPDATE edits SET gaps = '[{"idle": 90, "away": 0}]'"""))
        actions = {
            "Change the time rule": lambda: time_rule.set_time_rule(db, project, 60, True),
            "Merge two people": lambda: merging.merge(db, project, "Ben", "Ana"),
            "Import 100,000 terms": lambda: glossary.import_glossary(db, project, files),
            "Delete the project": lambda: lifecycle.delete(db, project, "Job"),
        }
        return [[name, *longest_hold(db, action)] for name, action in actions.items()]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--edits", type=int, default=25_000)
    with TemporaryDirectory() as folder:
        rows = run(folder, parser.parse_args().edits)
    print_table(["", "Lock held, s", "Processor time, s"], rows)
