import io
from datetime import date, datetime
from decimal import Decimal
from zipfile import ZipFile

import pandas as pd
import pytest
from openpyxl import load_workbook

from gpal.service.estimating.quotes.segment_times import SegmentTimes
from gpal.service.pricing.terms import PricingTerms
from gpal.service.pricing.workbooks import client_workbook, quote_workbook
from tests.service.pricing.examples import MONDAY, NAMES, team_quote

QUOTE = team_quote(source_lang="en", target_lang="pt-BR")
TERMS = PricingTerms(currency="EUR", hourly_rate=47.35, allowance=0.15, deadline=date(2027, 3, 12))
_COLUMNS = ["file", "id", "document", "source", "mt", "tokens", "median", "mean", "q10", "q90"]
NO_TIMES = SegmentTimes(pd.DataFrame(columns=[*_COLUMNS, "share"]), {})


def last_cells(sheet):
    """The last cell of each row that has several, by the row's first."""
    rows = ([cell for cell in row if cell.value is not None] for row in sheet.iter_rows())
    return {row[0].value: row[-1] for row in rows if len(row) > 1}


def client_sheet(terms, quote=QUOTE):
    (sheet,) = load_workbook(io.BytesIO(client_workbook(quote, terms, MONDAY)))
    return sheet


def test_the_clients_page_has_numbers_and_dates_and_prints_on_one_page():
    sheet = client_sheet(TERMS)
    cells = last_cells(sheet)
    shown = {name: cell.value for name, cell in cells.items()}
    assert (shown["Job"], cells["Job"].data_type) == ("=manual.xlf", "s")
    assert (shown["Date"], shown["Delivery"]) == (datetime(2027, 3, 1), datetime(2027, 3, 12))
    assert (shown["Target language"], shown["Currency"]) == ("Portuguese (Brazil)", "EUR")
    assert shown["Price"] == shown["Total"] == round(shown["Hours"] * 47.35, 2)
    bands = shown["Repeats"] + shown["Fuzzy matches"] + shown["Machine translation"]
    assert bands == pytest.approx(shown["Price"], abs=1e-9)
    assert cells["Price"].number_format == "#,##0.00"
    assert sheet.sheet_properties.pageSetUpPr.fitToPage
    assert (sheet.page_setup.fitToWidth, sheet.page_setup.fitToHeight) == (1, 1)


def test_a_price_by_the_word_shows_the_client_neither_hours_nor_their_rate():
    cells = last_cells(client_sheet(TERMS.changed(currency="JPY", word_price=12.5)))
    assert not {"Hours", "Price per hour"} & cells.keys()
    assert (cells["Price"].value, cells["Price"].number_format) == (250_038, "#,##0")


def test_nobodys_name_is_anywhere_in_the_clients_file():
    file = ZipFile(io.BytesIO(client_workbook(QUOTE, TERMS, MONDAY)))
    content = b"".join(file.read(part) for part in file.namelist() if "theme" not in part)
    assert b"manual.xlf" in content
    assert not [name for name in NAMES if name.encode() in content]


def test_synthetic_times_are_marked_on_the_clients_page():
    sheet = client_sheet(PricingTerms(), team_quote(synthetic=True))
    assert "synthetic" in list(sheet.values)[-1][0]


def test_the_internal_sheets_add_up_to_the_summary():
    book = load_workbook(io.BytesIO(quote_workbook(QUOTE, TERMS, MONDAY, NO_TIMES)))
    assert list(book.worksheets[0].values) == list(client_sheet(TERMS).values)
    summary = dict(book["Summary"].values)
    assert round(summary["Expected hours"] * 47.35, 2) == summary["Expected cost"]

    def total(sheet, header):
        headers, *rows = book[sheet].values
        return float(sum(Decimal(str(row[headers.index(header)])) for row in rows))

    for sheet in ("Bands", "Documents", "Translators"):
        for header in ("Hours to quote", "Price"):
            assert total(sheet, header) == summary[header]
    for sheet in ("Documents", "Translators"):
        assert total(sheet, "Hours") == summary["Expected hours"]
        assert total(sheet, "Cost") == summary["Expected cost"]
    assert total("Bands", "Words") == summary["Words"]
