import io
import re
import shutil
import subprocess
from zipfile import ZipFile

from openpyxl import load_workbook

from gpal import formats
from tests.conftest import skip_outside_ci


def test_a_real_workbook_gains_a_column_like_its_source(shared_data, tmp_path):
    data = (shared_data / "documents" / "sampleMore.xlsx").read_bytes()
    table = formats.read_table("a.xlsx", data)
    texts = {place: f"=[{row[0]}]" for place, row in zip(table.places, table.rows, strict=True)}
    filled = formats.fill_in(table, {"source": "Column 1"}, texts).data
    sheet = load_workbook(io.BytesIO(filled)).worksheets[0]
    assert [cell.value for cell in sheet["C"]] == list(texts.values())
    assert [cell.style_id for cell in sheet["C"]] == [cell.style_id for cell in sheet["A"]]
    old, new = (ZipFile(io.BytesIO(x)).read("xl/worksheets/sheet1.xml") for x in (data, filled))
    assert re.findall(rb'<c r="[AB].*?</c>', old) == re.findall(rb'<c r="[AB].*?</c>', new)

    soffice = shutil.which("soffice") or skip_outside_ci("LibreOffice is not on PATH")
    (tmp_path / "a.xlsx").write_bytes(filled)
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    command = [soffice, profile, "--headless", "--convert-to", "csv", "a.xlsx"]
    subprocess.run(command, check=True, capture_output=True, timeout=600, cwd=tmp_path)
    assert "at,4884,=[at]" in (tmp_path / "a.csv").read_text(errors="replace")
