"""How often each check warns of a real post-edit, and what checking costs.

python -m benchmarks.checks [--half test|development] [--show CHECK] [--speed]

Sources are halved by a hash, so a sentence that several people or studies share is on one side.
The rules were written on the development half. Every warning counts as a false alarm, although
some are a post-editor's real mistakes.
"""

import argparse
import csv
import random
import re
import time
from collections import defaultdict

from benchmarks.common import languages, pool_path, print_table
from gpal.checks import CHECKS, warnings_of
from gpal.checks.slips import Wordings
from gpal.checks.terms import Glossary
from gpal.checks.translation import Translation
from gpal.glossary import GlossaryEntry
from gpal.normal_forms import canonical, digest
from gpal.text.tokens import tokenize

POOLS = (
    *("en-es-team", "wmt13-en-es", "pet-en-es", "schwartz-es-en", "matos-en-fr"),
    *("green-en-ar", "green-en-de", "green-en-fr"),
)
TERMS = 50_000


def translations(name, half):
    """The post-edits of one half.

    Rows with one id are versions of one segment. A repeat is another segment with the same source,
    in the same person's work.
    """
    with pool_path(name).open(encoding="utf-8", newline="") as file:
        rows = [row for row in csv.DictReader(file, delimiter="\t") if row["post_edit"]]
    rows = [row for row in rows if digest(row["source"]) % 2 == (half == "test")]
    groups = defaultdict(list)
    for row in rows:
        groups[row.get("translator"), canonical(row["source"])].append(row)
    for group in groups.values():
        for row in group:
            segments = {each["id"]: each["post_edit"] for each in (*group, row)}
            rival = Wordings(segments.values()).rival(row["post_edit"])
            texts = row["source"], row["post_edit"], row["mt"]
            yield Translation(*texts, **languages(name), rival=rival)


def warns(translation, check):
    return warnings_of(translation, [check], Glossary())


def false_alarms(pools):
    every = [each for pool in pools.values() for each in pool]
    columns = {**pools, "all": every}
    rows = [["post-edits", *(f"{len(pool):,}" for pool in columns.values())]]
    for check in CHECKS:
        counts = [(sum(bool(warns(t, check)) for t in p), len(p)) for p in columns.values()]
        rows.append([check, *(f"{count / size:.1%} ({count})" for count, size in counts)])
    print_table(["", *columns], rows)


def changed_numbers(every):
    """Change one digit in each post-edit that passes and shares a number with its source."""
    rng, caught = random.Random(0), []
    for t in every:
        shared = [m for m in re.finditer("[0-9]+", t.target) if m[0] in t.source]
        if shared and not warns(t, "numbers"):
            at = rng.randrange(*rng.choice(shared).span())
            digit = rng.choice([d for d in "123456789" if d != t.target[at]])
            wrong = t.target[:at] + digit + t.target[at + 1 :]
            changed = Translation(t.source, wrong, t.mt, t.source_lang, t.target_lang)
            caught.append(bool(warns(changed, "numbers")))
    print(f"One digit changed: {sum(caught):,} of {len(caught):,} are caught.\n")


def speed(pool):
    """CPU time as a multiple of tokenising both texts. The terms are synthetic pairs of words."""
    rng = random.Random(0)
    sides = [sorted({w for t in pool for w in getattr(t, s).split()}) for s in ("source", "target")]
    terms = [
        GlossaryEntry(*(" ".join(rng.choices(words, k=1 if n < 500 else 2)) for words in sides))
        for n in range(TERMS)
    ]

    def seconds(work):
        started = time.process_time()
        return work(), time.process_time() - started

    _, peer = seconds(lambda: [(tokenize(t.source), tokenize(t.target)) for t in pool])
    rows = []
    for size in (0, 500, TERMS):
        glossary, indexing = seconds(lambda n=size: Glossary(terms[:n], "en", "es"))
        _, spent = seconds(lambda g=glossary: [warnings_of(t, CHECKS, g) for t in pool])
        each = f"{spent / len(pool) * 1000:.2f} ms"
        rows.append([f"{size:,}", f"{indexing:.2f} s", each, f"{spent / peer:.1f}"])
    print_table(["Terms", "Indexing", "A segment", "Times tokenising"], rows)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--half", choices=["test", "development"], default="test")
    parser.add_argument("--show", choices=list(CHECKS), help="List one check's warnings.")
    parser.add_argument("--speed", action="store_true")
    options = parser.parse_args()
    pools = {name: list(translations(name, options.half)) for name in POOLS}
    every = [each for pool in pools.values() for each in pool]
    if options.speed:
        speed(pools["en-es-team"])
    elif options.show:
        for each in every:
            if found := warns(each, options.show):
                print(" ".join(w.message for w in found), each.source, each.target, sep="\n  ")
    else:
        false_alarms(pools)
        changed_numbers(every)


if __name__ == "__main__":
    main()
