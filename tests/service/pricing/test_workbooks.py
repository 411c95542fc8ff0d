import io
from datetime import date, datetime
from decimal import Decimal
from zipfile import ZipFile

import pandas as pd
from lxml import html
from openpyxl import load_workbook

from gpal.service.estimating.quotes.segment_times import SegmentTimes
from gpal.service.pricing.terms import PricingTerms
from gpal.service.pricing.workbooks import client_html, client_workbook, quote_workbook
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
    assert (shown["File"], cells["File"].data_type) == ("=manual.xlf", "s")
    assert (shown["Date"], shown["Delivery"]) == (datetime(2027, 3, 1), datetime(2027, 3, 12))
    assert (shown["Target language"], shown["Valid until"]) == (
        "Portuguese (Brazil)",
        datetime(2027, 3, 31),
    )
    _, hours, rate, amount = next(row for row in sheet.values if row[0] == "Post-editing")
    assert shown["Total"] == amount == round(hours * rate, 2) and rate == 47.35
    assert cells["Total"].number_format == "#,##0.00"
    assert sheet.sheet_properties.pageSetUpPr.fitToPage
    assert (sheet.page_setup.fitToWidth, sheet.page_setup.fitToHeight) == (1, 1)


def test_a_price_by_the_word_shows_the_client_neither_hours_nor_their_rate():
    sheet = client_sheet(TERMS.changed(currency="JPY", word_price=12.5))
    assert not {"Hours", "Price per hour", 47.35} & {cell for row in sheet.values for cell in row}
    total = last_cells(sheet)["Total"]
    assert (total.value, total.number_format) == (11_254 + 20_010 + 187_513, "#,##0")


def test_the_page_to_print_has_all_that_a_client_needs():
    names = {"agency": "Lingua & Co\nBern", "client": "<b>Acme", "number": "A-7"}
    terms = TERMS.changed(word_price=0.1, minimum_fee=1800, tax_percent=8.1, valid_days=14, **names)
    page = html.fromstring(client_html(QUOTE, terms, MONDAY))
    rows = ["|".join(cell.text or "" for cell in row) for row in page.iter("tr")]
    assert page.findtext(".//title") == "Quote A-7"
    assert [row for row in rows if row] == [
        "Quote A-7",
        "From|Lingua & Co\nBern",
        "For|<b>Acme",
        "Date|1 March 2027",
        "Valid until|15 March 2027",
        "Service|Post-editing",
        "Source language|English",
        "Target language|Portuguese (Brazil)",
        "File|=manual.xlf",
        "Delivery|12 March 2027",
        "Text|Words|Price per word|Amount, EUR",
        "Repeats|3,001|0.03|90.03",
        "Fuzzy matches|2,001|0.08|160.08",
        "New text, post-edited|15,001|0.10|1,500.10",
        "Top-up to the minimum fee|||49.79",
        "Price before tax|||1,800.00",
        "Tax at 8.1%|||145.80",
        "Total||EUR|1,945.80",
    ]


def test_neither_people_nor_the_project_are_named_anywhere_in_the_clients_files():
    file = ZipFile(io.BytesIO(client_workbook(QUOTE, TERMS, MONDAY)))
    sheet = b"".join(file.read(part) for part in file.namelist() if "theme" not in part)
    for content in (sheet, client_html(QUOTE, TERMS, MONDAY)):
        assert b"manual.xlf" in content
        assert not [name for name in (*NAMES, "Tightwad") if name.encode() in content]


def test_synthetic_times_are_marked_on_the_clients_page():
    sheet = client_sheet(PricingTerms(), team_quote(synthetic=True))
    assert "synthetic" in list(sheet.values)[-1][0]


def test_the_internal_sheets_add_up_to_the_summary():
    book = load_workbook(io.BytesIO(quote_workbook(QUOTE, TERMS, MONDAY, NO_TIMES)))
    assert list(book.worksheets[0].values) == list(client_sheet(TERMS).values)
    summary = dict(book["Summary"].values)
    assert last_cells(book["Summary"])["Hourly rate"].number_format == "#,##0.00"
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
