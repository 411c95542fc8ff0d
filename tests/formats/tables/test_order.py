import pytest

from gpal.formats import guess_columns, read_file, read_table


def read(header, *cells):
    rows = [f"{n},Source {n}.,MT {n}.,5,{cell}" for n, cell in enumerate(cells)]
    return read_file("a.csv", "\n".join([f"id,source,mt,seconds,{header}", *rows]).encode())


def orders(file):
    return [record.labels[0].order for record in file.records]


@pytest.mark.parametrize("header", ["order", "Order", "Editing order", "order_of_work"])
def test_each_translator_has_an_order_of_their_own(header):
    file = read(f"translator,{header}", "Ana,2", "Ana,1.0", "Bo,1", "Bo,", "Bo,40")
    assert (orders(file), file.warnings) == ([2, 1, 1, None, 40], [])


@pytest.mark.parametrize("cell", ["PO-17", "0", "-1", "2.5", "2024-03-01", "20240301", "inf"])
def test_a_value_that_is_no_place_gives_a_warning(cell):
    file = read("order", 1, cell, 3, cell)
    assert orders(file) == [1, None, 3, None]
    (warning,) = file.warnings
    assert f"a.csv, line 3: “{cell}” under “order”" in warning and "1 more" in warning


@pytest.mark.parametrize(
    ("cells", "reason"),
    [
        (["Ana,4711", "Bo,4711"], "every row has 4711"),
        (["Ana,7", "Ana,7", "Bo,8"], "of one translator have 7 (line 2 and line 3)"),
        ([",1", ",2", ",1"], "no translator have 1 (line 2 and line 4)"),
    ],
)
def test_a_purchase_order_is_not_an_order_of_work(cells, reason):
    file = read("translator,Order", *cells)
    assert set(orders(file)) == {None}
    (warning,) = file.warnings
    assert reason in warning


def test_several_people_may_each_have_done_one_segment():
    assert orders(read("translator,order", "Ana,1", "Bo,1")) == [1, 1]


@pytest.mark.parametrize("header", ["Order no", "Order ID", "Work order", "Purchase order"])
def test_a_clients_headers_are_neither_order_nor_id(header):
    table = read_table("a.csv", f"source,mt,{header}\nuno,one,1".encode())
    assert guess_columns(table).keys() == {"source", "mt"}


def test_the_word_order_does_not_make_a_header():
    assert len(read_table("a.csv", b"Order,Bestellung aufgeben.\nCancel,Abbrechen").rows) == 2


def test_a_weight_is_read_only_beside_picked_by():
    parcels = read("weight", 3, "2 kg")
    assert [r.labels[0].weight for r in parcels.records] == [None, None]
    assert parcels.warnings == ["Columns that were not read: “weight”."]
    export = read("picked_by,weight", "model,0.25", "model,-1")
    assert [r.labels[0].weight for r in export.records] == [0.25, None]
    assert "line 3: “-1” under “weight”" in export.warnings[0]
