"""A workbook's page as an HTML document, for a browser to print."""

from datetime import date
from decimal import Decimal
from html import escape

from gpal.formats.tables.workbook.page import RUNNING_ON, Page, PageRow, Value

# With no margin of its own, a page has no room for the browser's header, which shows the address.
_STYLE = """
@page { margin: 0; }
html { color: #111; background: #fff; font: 10.5pt/1.4 system-ui, sans-serif; }
body { max-width: 170mm; margin: 0 auto; padding: 20mm; box-decoration-break: clone; }
table { width: 100%; table-layout: fixed; border-collapse: collapse; }
tr { break-inside: avoid; }
td { padding: 3pt 0; vertical-align: top; white-space: pre-wrap; overflow-wrap: anywhere; }
td + td { text-align: right; font-variant-numeric: tabular-nums; }
.fact td { text-align: left; }
.title { font-size: 22pt; }
.title, .header, .total, .fact td:first-child { font-weight: 600; }
.header { border-bottom: 1px solid; }
.subtotal, .total { border-top: 1px solid; }
.note { height: 16pt; }
"""


def write_html(page: Page) -> bytes:
    """Return the page under the title that its first row gives."""
    columns = "".join(f'<col style="width: {w / sum(page.widths):.0%}">' for w in page.widths)
    rows = "\n".join(_row(row, len(page.widths)) for row in page.rows)
    return (
        f'<!doctype html>\n<html lang="en"><meta charset="utf-8">'
        f"<title>{_text(page.rows[0].cells[0])}</title><style>{_STYLE}</style>\n"
        f"<table>{columns}\n{rows}\n</table></html>\n"
    ).encode()


def _row(row: PageRow, width: int) -> str:
    *first, last = row.cells or [None]
    span = width - len(first) if row.style in RUNNING_ON else 1
    cells = "".join(f"<td>{_text(cell)}</td>" for cell in first)
    return f'<tr class="{row.style}">{cells}<td colspan="{span}" dir="auto">{_text(last)}</td></tr>'


def _text(value: Value) -> str:
    if isinstance(value, date):
        return f"{value.day} {value:%B %Y}"
    if isinstance(value, Decimal):
        return f"{value:,f}"
    return "" if value is None else escape(str(value))
