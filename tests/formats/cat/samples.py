"""Small CAT files for the tests. The sentences are model-written and the times synthetic."""

from lxml import etree

from gpal.formats import Deliverable, MtRecord, Record, read_file, write_back
from gpal.formats.cat.segments import TargetState

TRADOS = 'xmlns:sdl="http://sdl.com/FileTypes/SdlXliff/1.0"'
MEMOQ = 'xmlns:mq="MQXliff"'
PHRASE = 'xmlns:m="http://www.memsource.com/mxlf/2.0" m:level="2"'


def xliff(units, root="", header="", after=""):
    return (
        f'<xliff version="1.2" xmlns="urn:oasis:names:tc:xliff:document:1.2" {root}>\n'
        '<file original="a.html" datatype="html" source-language="en" target-language="de">\n'
        f"<header>{header}</header><body>\n{units}\n</body></file>{after}</xliff>"
    ).encode()


def unit(source, target, id="1", attributes="", state="", more=""):
    return (
        f'<trans-unit id="{id}"{attributes}><source>{source}</source>'
        f"<target{state}>{target}</target>{more}</trans-unit>"
    )


def marked(*texts):
    return " ".join(f'<mrk mtype="seg" mid="{n}">{text}</mrk>' for n, text in enumerate(texts, 1))


def segmented(sources, targets, state="", more=""):
    return (
        f'<trans-unit id="u"><source>{" ".join(sources)}</source><seg-source>{marked(*sources)}'
        f"</seg-source><target{state}>{marked(*targets)}</target>{more}</trans-unit>"
    )


def xliff2(content):
    return (
        '<xliff version="2.1" xmlns="urn:oasis:names:tc:xliff:document:2.0" srcLang="en" '
        f'trgLang="de">\n<file id="f"><unit id="u">\n{content}\n</unit></file></xliff>'
    ).encode()


def segment(source, target, attributes=""):
    return f"<segment{attributes}><source>{source}</source><target>{target}</target></segment>"


def tmx(*units, source="en"):
    body = "\n".join(
        "<tu>"
        + "".join(f'<tuv xml:lang="{code}"><seg>{text}</seg></tuv>' for code, text in each.items())
        + "</tu>"
        for each in units
    )
    return f'<tmx version="1.4"><header srclang="{source}"/><body>\n{body}</body></tmx>'.encode()


def read(data, include_approved=True, **languages):
    return read_file("job.xml", data, include_approved=include_approved, **languages)


def texts(data, **languages):
    return [(record.source, record.mt) for record in read(data, **languages).records]


def edit(data, *post_edits, state=TargetState.TRANSLATED, **options):
    """Post-edits the records in order, but for None. Another parser must accept the result."""
    edits = zip(read(data, **options).records, post_edits, strict=False)
    job = [Deliverable(record, text, state) for record, text in edits]
    written = write_back("job.xml", data, job, None, options.get("target_lang"))
    etree.fromstring(written.data)
    return written


def finished(id, source, mt, text, **fields):
    return Deliverable(Record(id, source, (MtRecord(mt),), **fields), text)


def target_of(record):
    return record.labels[0].post_edit if record.labels else record.mt
