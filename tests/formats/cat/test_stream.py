"""Odd units, limits, and files of many chunks."""

import tracemalloc
from dataclasses import replace

import pytest

from gpal.errors import InputError
from gpal.formats import limits
from gpal.formats.cat import stream
from gpal.formats.cat.markup import XmlFile
from tests.formats.cat.samples import (
    edit,
    read,
    segment,
    segmented,
    texts,
    tmx,
    unit,
    xliff,
    xliff2,
)

DEEP = "<g>" * 150 + "a" + "</g>" * 150
ODD = {
    "codes": unit("A", "a" + "<x/>" * 1001, "odd"),
    "length": unit("A" * 20_001, "a", "odd"),
    "depth": unit(DEEP, "a", "odd"),
    "groups": '<group id="odd">' * 150 + unit("A", "a") + "</group>" * 150,
    "id": unit("A", "a", "odd" * 1000),
    "source": '<trans-unit id="odd"><target>a</target></trans-unit>',
    "markers": segmented("A", "a").replace('"u"', '"odd"').replace('"1">a', '"7">a'),
}
ODD_2 = '</unit><unit id="odd">{}</unit><unit id="v">'
FILES = {
    **{kind: (xliff(unit("B", "b") + odd + unit("C", "c", "2")), odd) for kind, odd in ODD.items()},
    **{
        f"2: {kind}": (xliff2(segment("B", "b") + ODD_2.format(odd) + segment("C", "c")), odd)
        for kind, odd in {"depth": segment(DEEP, "a"), "source": "<segment/>"}.items()
    },
    **{
        f"tmx: {kind}": (
            tmx({"en": "B", "de": "b"}, {"en": "C", "de": "c"}).replace(
                b"</tu>", f'</tu><tu tuid="odd">{odd}</tu>'.encode(), 1
            ),
            odd,
        )
        for kind, odd in {"depth": DEEP, "language": "<tuv><seg>A</seg></tuv>"}.items()
    },
    "pet": (
        b'<job><unit><S>B</S><MT>b</MT></unit><unit id="odd"/>'
        b"<unit><S>C</S><MT>c</MT></unit></job>",
        '<unit id="odd"/>',
    ),
}


@pytest.mark.parametrize("kind", FILES)
def test_an_odd_unit_is_skipped_by_name_and_passes_through(kind):
    data, odd = FILES[kind]
    file = read(data)
    assert ([r.mt for r in file.records], file.skipped) == (["b", "c"], 1)
    (warning,) = file.warnings
    assert warning.startswith("Segment “odd")
    written = edit(data, "d", "e")
    assert odd.encode() in written.data
    assert ([mt for _, mt in texts(written.data)], written.warnings) == (["d", "e"], [])


@pytest.mark.parametrize(("limit", "most"), [("UNIT_SIZE", 0.1), ("UNIT_ELEMENTS", 20)])
def test_a_unit_too_large_to_hold_is_skipped(monkeypatch, limit, most):
    monkeypatch.setattr(stream, limit, replace(getattr(stream, limit), most=most))
    file = read(xliff(unit("A", "a", more=f"<note>{'n' * 10_000}</note>" * 60) + unit("B", "b")))
    assert [record.mt for record in file.records] == ["b"]
    assert "in a unit" in file.warnings[0]


def test_only_so_many_faults_are_named():
    warnings = read(xliff(ODD["source"] * 25 + unit("A", "a"))).warnings
    assert warnings[20:] == ["job.xml has faults beyond those named: 5."]


def test_only_elements_count_towards_their_limit(monkeypatch):
    data = b'<?xml version="1.0"?>' + xliff(unit("<![CDATA[<a><b>]]>", "a<!-- <c> -->"))
    monkeypatch.setattr(limits, "ELEMENTS", replace(limits.ELEMENTS, most=7))
    assert texts(data) == [("<a><b>", "a")]
    with pytest.raises(InputError, match="over the limit of 7 XML elements"):
        read(data.replace(b"<body>", b"<body><group/>"))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "gb18030"])
def test_chunks_may_end_anywhere(monkeypatch, encoding):
    def file(target, state=""):
        units = "\r\n".join(unit(f"😀 {n}", target, n, state=state) for n in range(9))
        text = f'<?xml version="1.0" encoding="{encoding}"?>{xliff(units).decode()}'
        return text.encode(encoding)

    monkeypatch.setattr(stream, "CHUNK", 53)
    monkeypatch.setattr("gpal.formats.cat.markup.CHUNK", 7)
    assert edit(file("门"), *["窗"] * 9).data == file("窗", ' state="translated"')


def test_units_are_not_kept(monkeypatch):
    monkeypatch.setattr(stream, "CHUNK", 4096)
    document = XmlFile("job.xlf", data := xliff(f"<group>{unit('A', 'a')}</group>" * 5000))
    tracemalloc.start()
    count = sum(1 for _ in document.units("trans-unit"))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert count == 5000
    assert peak < len(data)
