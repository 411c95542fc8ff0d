import pickle

import pytest

from gpal.formats import packed
from gpal.formats.records import MtRecord, Record

RECORDS = [Record(str(n), f"é{n}", (MtRecord("x" * n),), features={"a": n / 3}) for n in range(200)]


def test_few_records_stay_a_list():
    assert packed.packed(iter(RECORDS)) == RECORDS


@pytest.mark.parametrize("chunk", [7, 10])
def test_packed_records_behave_as_the_list(monkeypatch, chunk):
    monkeypatch.setattr(packed, "_CHUNK", chunk)
    monkeypatch.setattr(packed, "_PLAIN_SIZE", 5_000)
    monkeypatch.setattr(packed, "_SPOOL_SIZE", 1_000)
    records = packed.Packed()
    for count, record in enumerate(RECORDS, 1):
        records.append(record)
        assert (len(records), records[-1]) == (count, record)
    assert records.build() is records
    assert list(records) == list(pickle.loads(pickle.dumps(records))) == RECORDS
    for index in (0, 199, 7, -1, slice(3, 90, 7), slice(None, None, -1), slice(500, 600)):
        assert records[index] == RECORDS[index]
    with pytest.raises(IndexError):
        records[200]
