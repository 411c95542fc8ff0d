"""Small projects for tests."""

import json
import random
import uuid

from gpal import formats
from gpal.formats.records import LabelRecord, MtRecord, ParsedFile, Record
from gpal.service import exporting, importing, projects
from gpal.service.editing import alternatives, claims, edits
from gpal.service.importing.job import IMPORT, ImportRequest, import_request
from gpal.service.jobs import Upload
from gpal.store.schema import Claim
from gpal.targets import Target

WORDS = "red green boat river stone quick slow house market winter paper cloud open lamp".split()  # noqa: SIM905


def make_record(id, source, mt="", document=None, seconds=None, condition=None, **fields):
    """A table's row, given flat. `other_mts` has more engines' texts, by their names."""
    first = MtRecord(mt, condition, fields.pop("mt_tokens", None), fields.pop("mt_tree", None))
    others = (MtRecord(text, name) for name, text in (fields.pop("other_mts", None) or {}).items())
    timed = {name: fields.pop(name) for name in LabelRecord._fields if name in fields}
    edited = first if mt and condition != "scratch" else None
    labels = (
        ()
        if seconds is None
        else (LabelRecord(seconds, edited, compared=bool(condition), **timed),)
    )
    return Record(id, source, (first, *others) if mt else (), labels, document, **fields)


def with_time(record, seconds=None, **fields):
    """The record with one label, of its first MT. What is not given stays as in its own."""
    label = record.labels[0] if record.labels else LabelRecord(0, next(iter(record.mts), None))
    changes = fields if seconds is None else fields | {"seconds": seconds}
    return record._replace(labels=(label._replace(**changes),))


def sentence_pairs(count, seed=0):
    rng = random.Random(seed)
    for number in range(count):
        words = rng.choices(WORDS, k=rng.randint(2, 14))
        yield f"{' '.join(w[::-1] for w in words)} {number}.", f"{' '.join(words)} {number}."


def timed_records(count, paces, seed=0):
    """The people take turns. `paces` gives each one's seconds for a character of the MT."""
    names = list(paces)
    return [
        make_record(
            str(n), source, mt, seconds=len(mt) * paces[name] * (1 + n % 3 / 5), translator=name
        )
        for n, (source, mt) in enumerate(sentence_pairs(count, seed))
        for name in [names[n % len(names)]]
    ]


def make_project(db, pairs=40, name=None, file="job.tsv", **languages):
    """`pairs` is a number of segments, or a list of (source, mt) or of records."""
    rows = sentence_pairs(pairs) if isinstance(pairs, int) else pairs
    records = [
        row if isinstance(row, Record) else make_record(str(number), *row)
        for number, row in enumerate(rows, start=1)
    ]
    name = name or f"Job {uuid.uuid4().hex[:8]}"
    return importing.import_file(db, name, ParsedFile(file, records), **languages).project


def start_import(db, project, files):
    return IMPORT.start(db, ImportRequest(**dict(files), project=project))


def submit(db, assignment, /, seconds=10.0, **fields):
    visit = {"id": uuid.uuid4().hex, "post_edit": assignment.mt, "seconds": seconds} | fields
    return edits.submit(db, assignment.claim, edits.Visit(**visit))


def post_edit(db, project, name="Ana", seconds=10.0, **fields):
    assignment = claims.claim_next(db, project, name)
    submit(db, assignment, seconds, **fields)
    return assignment


def import_rows(db, name, rows, *targets, texts=(), file="texts.tsv", **options):
    """Import dicts as a table, as the command does. Targets are written as for `--target`."""
    headers = list(dict.fromkeys(key for row in rows for key in row))
    data = formats.write_table(".tsv", headers, [list(map(row.get, headers)) for row in rows])
    task = {"text_columns": list(texts), "targets": list(map(Target.parse, targets))}
    request = ImportRequest(files=[Upload(file, data)], project=name, **task, **options)
    return import_request(db, request)


def make_rating_project(db, rows=40, *targets, texts=("text",), name=None, **options):
    """`rows` is a number of texts, or a table's rows as dicts. The default target is 1 to 5."""
    if isinstance(rows, int):
        rows = [dict(zip(texts, pair[-len(texts) :], strict=True)) for pair in sentence_pairs(rows)]
    name = name or f"Ratings {uuid.uuid4().hex[:8]}"
    done = import_rows(db, name, rows, *(targets or ["quality=1..5"]), texts=texts, **options)
    return projects.get_project(db, done.project)


def submit_ratings(db, assignment, ratings, seconds=2.0, **fields):
    visit = {"id": uuid.uuid4().hex, "ratings": ratings, "seconds": seconds} | fields
    return edits.submit(db, assignment.claim, edits.Visit(**visit))


def rate(db, project, ratings, name="Ana", seconds=2.0):
    """Claim a text and rate it. `ratings` is a dict, or a function of the texts that gives one."""
    assignment = claims.claim_next(db, project, name)
    given = ratings(*assignment.texts) if callable(ratings) else ratings
    submit_ratings(db, assignment, given, seconds)
    return assignment


def exported(db, project, **options):
    lines = exporting.export(db, project, ".jsonl", **options).data.splitlines()
    return [json.loads(line) for line in lines]


def deliver(db, project, segment, translator):
    shown = alternatives.versions(db, project, segment)
    (label,) = [view for view, _ in shown if view.translator == translator]
    alternatives.deliver(db, project, label.id, shown)


def expire(db, assignment):
    with db.write() as tx:
        tx.get(Claim, assignment.claim).expires_at = 0.0


def tagged_xliff(count):
    """Each segment has a bold pair and a line break; one more unit is not to be translated."""
    codes = '<bpt id="1">&lt;b&gt;</bpt>{}<ept id="1">&lt;/b&gt;</ept><x id="2"/>{}'
    units = [
        f'   <trans-unit id="u{n}">\n    <source>{codes.format("Press", source)}</source>\n'
        f'    <target state="needs-review-translation">{codes.format("Drück", mt)}</target>\n'
        "    <note>Keep it short</note>\n   </trans-unit>\n"
        for n, (source, mt) in enumerate(sentence_pairs(count))
    ]
    return (
        '<?xml version="1.0" encoding="UTF-8"?>\n<!-- from the client -->\n'
        '<xliff version="1.2" xmlns="urn:oasis:names:tc:xliff:document:1.2">\n'
        ' <file original="manual.html" source-language="en" target-language="de" datatype="html">\n'
        f"  <body>\n{''.join(units)}"
        '   <trans-unit id="code" translate="no"><source>SKU-1</source></trans-unit>\n'
        "  </body>\n </file>\n</xliff>\n"
    ).encode()
