"""The sheet of rows is well-formed XML, from which a reader gets each cell back."""

import datetime
import io
import re
import zipfile
from xml.etree import ElementTree

import polars as pl
import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from python_calamine import CalamineWorkbook

from clusterlab.base.errors import Refusal, Stopped
from clusterlab.base.work import Control, controlled_by
from clusterlab.tables.write import xlsx_writer
from clusterlab.tables.write.table_writer import write_batches, write_frame


def workbook(*frames):
    xlsx_writer.write_xlsx(frames, file := io.BytesIO(), ".", {})
    file.seek(0)
    return file


def sheet(file):
    with zipfile.ZipFile(file) as archive:
        return ElementTree.fromstring(archive.read("xl/worksheets/sheet1.xml"))


def rows_of(file):
    book = CalamineWorkbook.from_filelike(file)
    return book.get_sheet_by_index(0, load_merged_cells=False).to_python()


PIECES = st.sampled_from([*"a _<>&\"'\t\n\r\0\x1b\uffff😀", "x0041", "_x000D_", "]]>", "&amp;"])


@given(st.lists(st.lists(PIECES, min_size=1).map("".join), min_size=1, max_size=5))
@example(["_x0041_x0042_", "_x0041\0", " a", "a\r\n"])
def test_any_text_comes_back(cells):
    texts = sheet(workbook(pl.DataFrame({cells[0].replace("\0", "0"): cells}))).findall(".//{*}t")
    found = [re.sub("_x([0-9A-Fa-f]{4})_", lambda x: chr(int(x[1], 16)), t.text) for t in texts]
    assert found[1:] == cells
    assert all(t.attrib for t in texts if t.text != t.text.strip())


def test_cells_keep_their_places_across_slices(monkeypatch):
    monkeypatch.setattr(xlsx_writer, "_CELLS_AT_ONCE", 1)
    monkeypatch.setattr(xlsx_writer, "_LEAST_ROWS", 2)
    frame = pl.DataFrame(
        {
            "mixed": ["1.5", "n/a", None, "2.5", "$3"],
            "^.*$": [True, None, False, True, None],
            "day": [None, "2024-02-29", "soon", None, "1900-03-01"],
            "x": [float("nan"), 1e-7, float("inf"), 3.0, None],
            "id": [1, 10**15, None, -(10**12), 0],
        }
    )
    assert rows_of(workbook(frame)) == [
        frame.columns,
        [1.5, True, "", "", 1],
        ["n/a", "", datetime.date(2024, 2, 29), 1e-7, str(10**15)],
        ["", False, "soon", "inf", ""],
        [2.5, True, "", 3, -(10**12)],
        ["$3", "", datetime.date(1900, 3, 1), "", 0],
    ]
    assert sheet(workbook(frame)).find("{*}dimension").get("ref") == "A1:E6"


def test_a_table_without_rows_has_its_header():
    assert rows_of(workbook(pl.DataFrame(schema={"a": pl.String, "b": pl.Int64}))) == [["a", "b"]]


def test_a_sheet_too_large_for_its_archive_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(xlsx_writer, "_BYTES", 1000)
    with pytest.raises(Refusal, match="too large for a workbook"):
        write_frame(pl.DataFrame({"x": range(100)}), tmp_path / "out.xlsx")
    assert not list(tmp_path.iterdir())


def test_stop_leaves_no_file(tmp_path):
    control = Control()

    def batches():
        yield pl.DataFrame({"x": [1]})
        control.stop.set()
        yield pl.DataFrame({"x": [2]})

    with controlled_by(control), pytest.raises(Stopped):
        write_batches(batches(), tmp_path / "out.xlsx")
    assert not list(tmp_path.iterdir())
