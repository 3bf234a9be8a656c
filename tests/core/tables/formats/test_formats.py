"""Encodings, workbooks, Parquet, ARFF, Orange's files, data frames, and files that are none."""

import datetime
import subprocess
import sys
import zipfile
from pathlib import Path

import pandas as pd
import polars as pl
import pytest
import xlsxwriter

from clusterlab.base.errors import Refusal, Stopped
from clusterlab.base.work import Control, controlled_by
from clusterlab.tables import limits
from clusterlab.tables.import_options import Ambiguous, ImportOptions
from clusterlab.tables.reading import from_frame, read_table, sheet_names
from clusterlab.tables.table import Kind

DATA = [["id", "x", "y"], *([f"{row:03}", row * 1.125, row % 7] for row in range(20))]


@pytest.fixture
def workbook(tmp_path):
    def save(**sheets):
        path = tmp_path / "book.xlsx"
        with xlsxwriter.Workbook(path, {"default_date_format": "d mmm yy"}) as book:
            for name, rows in sheets.items():
                sheet = book.add_worksheet(name)
                for place, row in enumerate(rows):
                    sheet.write_row(place, 1, row)
        return path

    return save


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("name", ["Gabès", "€ price", "é", "–5 °C"])
def test_encodings(read_file, encoding, name):
    table = read_file(f"{name},x\n{name},1\nb,2\n".encode(encoding))
    assert (table.names, table[name].cells[0]) == ([name, "x"], name)


def test_an_accent_far_down_a_file_still_counts(read_file):
    text = "name,x\n" + "plain,1\n" * 200_000 + "Gabès,2\n"
    assert read_file(text.encode("cp1252"))["name"].cells[-1] == "Gabès"


def test_other_encodings_are_the_users_choice(read_file):
    content = "имя,x\nb,1\n".encode("cp1251")
    assert read_file(content, encoding="cp1251").names == ["имя", "x"]
    for wrong in ("utf-8", "klingon", "hex"):
        with pytest.raises(Ambiguous, match="--encoding"):
            read_file(content, encoding=wrong)


@pytest.mark.parametrize("name", ["d[1].csv", "really text.xls", "no suffix"])
def test_the_name_does_not_matter(read_file, name):
    table = read_file("x^2,y\n1,2\n3,5\n", name)
    assert (table.name, table.source.name, table.names) == (name, name, ["x^2", "y"])


def test_the_first_sheet_with_real_data_is_read(workbook):
    path = workbook(Cover=[["Our survey"], ["Version", 2]], Blank=[], First=DATA, Second=DATA[:3])
    table = read_table(path)
    assert (table.rows, table.measurements) == (20, ("x", "y"))
    assert 'Read the sheet "First"' in table.notes[0]
    assert sheet_names(path) == ["Cover", "Blank", "First", "Second"]
    assert read_table(path, ImportOptions(sheet="second")).rows == 2
    with pytest.raises(Ambiguous, match=r'--sheet.*"First"'):
        read_table(path, ImportOptions(sheet="Third"))


def test_workbook_cells_keep_their_meaning(workbook, numbers):
    rows = [
        ["Title"],
        [],
        ["tiny", "typed", "when", "done"],
        [1.25e-12, "1,5", datetime.date(1970, 1, 2), True],
        [1.125, 2.125, datetime.datetime(1970, 1, 3, 12), False],
        [2.5, "3,25", None, True],
    ]
    table = read_table(workbook(Sheet=rows))
    assert numbers(table) == {
        "tiny": [1.25e-12, 1.125, 2.5],
        "typed": [1.5, 2.125, 3.25],
        "when": [1, 2.5, None],
    }
    assert table.names == read_table(table.source, ImportOptions(header_row=3)).names


@pytest.mark.parametrize("file", ["shops.xls", "shops.ods"])
def test_workbooks_from_libreoffice(file, numbers):
    table = read_table(Path(__file__).parent / file)
    assert table["Code"].cells.to_list() == ["007", "008", "009", "010"]
    assert numbers(table)["Sales"] == [1200.5, 980, None, 1.125]
    assert table.measurements == ("Sales", "Staff")
    assert table["Opened"].kind == Kind.DATE


def test_arff(read_file, numbers):
    table = read_file(
        "% a comment\n@RELATION r\n@attribute 'leaf width' REAL\n@attribute grade {1,2}\n"
        "@attribute note string\n@data\n1.5,1,'a, b'\n% more\n?,2,c\n{0 4, 2 d}\n"
    )
    assert numbers(table) == {"leaf width": [1.5, None, 4], "grade": [1, 2, 1]}
    assert table["note"].cells.to_list() == ["a, b", "c", "d"]
    assert table.measurements == ("leaf width",)


def test_no_level_of_an_arff_nominal_is_lost(read_file):
    table = read_file(
        "@relation r\n@attribute 1 {2,3,4,5more,more}\n@attribute 2\n{10,\n20}\n@data\n"
        "2,10\n3,20\n4,10\n2,20\n5more,10\nmore,20\n?,10\n"
    )
    assert [(column.name, column.kind) for column in table.columns] == [
        ("1", Kind.CATEGORY),
        ("2", Kind.CATEGORY),
    ]
    assert (table["1"].values, table["1"].gaps.nonzero()[0].tolist()) == (None, [6])


@pytest.mark.parametrize("levels", [3, 60, 400])
@pytest.mark.parametrize("spelling", ["{}", "{}.5", "'{}'", "19{:02}", "{}+"])
def test_an_arff_nominal_is_a_category_whatever_its_values(read_file, levels, spelling):
    values = [spelling.format(level) for level in range(levels)]
    rows = "".join(f"{values[row % levels]},{row * 7 % 11 / 4}\n" for row in range(400))
    table = read_file(
        f"@relation r\n@attribute zone {{{','.join(values)}}}\n@attribute x real\n@data\n{rows}"
    )
    assert (table["zone"].kind, table.rows, table.measurements) == (Kind.CATEGORY, 400, ("x",))


@pytest.mark.parametrize(
    "header",
    [
        "a\tb\tc\nc\td\tc\n\t\tclass\n",
        "a\tb\tc\ncontinuous\t1 2\tc\n\t\tmeta\n",
        "C#a\tD#b\tmC#c\n",
    ],
)
def test_orange_headers(read_file, header):
    table = read_file(header + "1.5\t1\t7\n?\t2\t9\n2\t2\t3\n")
    assert (table.names, table.rows, table.measurements) == (["a", "b", "c"], 3, ("a",))


def test_parquet_and_frames_are_judged_like_files(tmp_path, numbers):
    frame = pl.DataFrame(
        {
            "user_id": [5, 9, 2],
            "x": [1.5, float("nan"), 3],
            "*": ["$1,200", "$5", "n/a"],
            "when": [datetime.date(1970, 1, day) for day in (2, 3, 5)],
            "tags": [[1], [], [2, 3]],
            "grade": pl.Series(["1", "2", "1"], dtype=pl.Categorical),
        }
    )
    frame.write_parquet(tmp_path / "d[1].parquet")
    for table in (from_frame(frame), read_table(tmp_path / "d[1].parquet")):
        assert table.measurements == ("x", "*")
        assert numbers(table)["*"] == [1200, 5, None]
        assert numbers(table)["when"] == [1, 2, 4]
        assert table["user_id"].cells.dtype == pl.Int64


def test_pandas_frames(numbers):
    frame = pd.DataFrame({0: [1.5, None, 2], "n": pd.array([1, None, 4]), "s": ["a", None, "b"]})
    assert numbers(from_frame(frame)) == {"0": [1.5, None, 2], "n": [1, None, 4]}


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (b" \n\n", "empty"),
        (b",,\n,,\n", "empty"),
        (b"x,y\n", "no rows"),
        (bytes(range(256)) * 9, "not text.*, nor a kind of table"),
        (b"\0" * 999, "not text.*, nor a kind of table"),
        (b"7z\xbc\xaf\x27\x1c", "compressed"),
        (b"PK\x03\x04 cut short", "damaged"),
        (b"\xd0\xcf\x11\xe0 cut short", "damaged"),
        (b"PAR1\x15 cut short", "damaged"),
        (b"<html><table>", "HTML"),
        (b"{}", "JSON holds no table"),
        (b"@relation r\n@attribute x real\n", "no @data"),
        (b"@relation r\n@attribute x real\n@data\n", "no rows"),
        (b"@relation r\n@attribute x real\n@data\n1,2\n", "2 cells, for 1"),
    ],
    ids=range(15),
)
def test_bad_files_are_refused_with_the_cause(read_file, content, cause):
    with pytest.raises(Refusal, match=cause):
        read_file(content)


def test_paths_that_cannot_be_read(tmp_path):
    with pytest.raises(Refusal, match="folder"):
        read_table(tmp_path)
    with pytest.raises(Refusal, match=r"Cannot read .*absent\.csv"):
        sheet_names(tmp_path / "absent.csv")


def test_a_workbook_that_unpacks_too_far_is_refused(workbook, monkeypatch):
    path = workbook(Sheet=DATA)
    with zipfile.ZipFile(path, "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("padding", bytes(10**6))
    monkeypatch.setattr(limits, "UNPACKED_BYTES", 10**6)
    with pytest.raises(Refusal, match="unpacks"):
        read_table(path)


@pytest.mark.parametrize("limit", ["FILE_BYTES", "ROWS", "COLUMNS", "CELLS"])
def test_limits(read_file, monkeypatch, limit):
    monkeypatch.setattr(limits, limit, 2)
    with pytest.raises(Refusal, match="limit"):
        read_file("a,b,c\n1,2,3\n4,5,6\n7,8,8\n")


def test_reading_can_be_stopped(data):
    control = Control()
    control.stop.set()
    with controlled_by(control), pytest.raises(Stopped):
        read_table(data / "customers.csv")


def test_the_window_can_start_without_polars():
    names = "sys, clusterlab.tables.import_options, clusterlab.tables.table"
    code = f"import {names}; print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "polars" not in modules
