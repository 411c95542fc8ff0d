"""Small files for the readers' tests. The sentences are model-written."""

import csv
import io

import openpyxl

from gpal.formats import read_file


def pairs(name, data):
    data = data.encode() if isinstance(data, str) else data
    return [(record.source, record.mt) for record in read_file(name, data).records]


def seconds_of(file):
    return [record.labels[0].seconds if record.labels else None for record in file.records]


def delimited(rows, separator=",", **options):
    out = io.StringIO()
    csv.writer(out, delimiter=separator, **options).writerows(rows)
    return out.getvalue()


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    out = io.BytesIO()
    book.save(out)
    return out.getvalue()
