"""Which sheet is read, what a sheet hides, files that do not open, and cells that come back.

The files in workbooks/ were written with XlsxWriter. LibreOffice saved them as XLS and ODS, and
msoffcrypto-tool encrypted the XLSX. The password is "secret".
"""

import datetime
import re
import zipfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import polars as pl
import pytest
import xlsxwriter
from python_calamine import CalamineWorkbook
from zip_files import members_of, zipped

from clusterlab.base.errors import Refusal
from clusterlab.document.document import Document
from clusterlab.export import labels
from clusterlab.tables.formats.workbooks import xml_tags
from clusterlab.tables.import_options import ImportOptions
from clusterlab.tables.reading import read_table
from clusterlab.tables.write.labeled_rows import LabeledRows

SAVED = Path(__file__).parent
SHEET = "xl/worksheets/sheet1.xml"
KINDS = ["xlsx", "xls", "ods"]


def add_table(book, name=None, rows=20):
    sheet = book.add_worksheet(name)
    sheet.write_row(0, 0, ["age", "visits", "spend"])
    for row, values in enumerate(np.random.default_rng(0).normal(50, 9, (rows, 3)).round(1), 1):
        sheet.write_row(row, 0, values)
    return sheet


def values_in(path):
    with CalamineWorkbook.from_path(path) as book:
        return book.get_sheet_by_index(0, load_merged_cells=False).to_python()


def written_back(source, target):
    table = read_table(source)
    LabeledRows(table, {}).write(target)
    return target


@pytest.fixture
def path(tmp_path):
    return tmp_path / "book.xlsx"


@pytest.mark.parametrize(("name", "rows"), [("Summary of stores", 30), ("New", 4)])
def test_a_hidden_sheet_loses_to_a_visible_table(path, name, rows):
    with xlsxwriter.Workbook(path) as book:
        old = add_table(book, "Old", 60)
        add_table(book, name, rows).activate()
        old.hide()
    table = read_table(path)
    assert table.rows == rows
    assert table.notes == (f'Read the sheet "{name}". The workbook also has "Old" (hidden).',)
    assert read_table(path, ImportOptions(sheet="Old")).rows == 60


def test_a_hidden_sheet_is_read_if_no_other_holds_a_table(path):
    with xlsxwriter.Workbook(path) as book:
        book.add_worksheet("Start").write_column(0, 0, ["Our survey", "By the shop", "Ask Ann"])
        add_table(book, "Data").hide()
    assert read_table(path).notes[0].startswith('Read the sheet "Data" (hidden).')


@pytest.mark.parametrize("kind", KINDS)
def test_hidden_rows_and_columns_are_read_and_pointed_out(kind):
    table = read_table(SAVED / f"styled.{kind}")
    assert table.rows == 4
    assert table.notes == (
        "Also read 1 row that the sheet hides or filters out (its row 4).",
        'Also read 1 column that the sheet hides ("share").',
    )


def test_only_hidden_rows_of_the_table_count(path):
    with xlsxwriter.Workbook(path) as book:
        sheet = add_table(book)
        sheet.autofilter("A1:C21")
        for row in 2, 5, 40:
            sheet.set_row(row, options={"hidden": True})
    assert read_table(path).notes == (
        "Also read 2 rows that the sheet hides or filters out (its rows 3 and 6).",
    )


def test_an_odd_time_stamp_in_the_archive_is_no_damage(path):
    with xlsxwriter.Workbook(path) as book:
        add_table(book)
    content = bytearray(path.read_bytes())
    with zipfile.ZipFile(path) as archive:
        for member in archive.infolist():
            content[member.header_offset + 10] ^= 1
    path.write_bytes(content)
    assert read_table(path).rows == 20


@pytest.mark.parametrize("kind", KINDS)
def test_a_password_is_named(kind):
    with pytest.raises(Refusal, match="has a password"):
        read_table(SAVED / f"locked.{kind}")


@pytest.mark.parametrize(
    ("cell", "value", "note"),
    [
        ("CM1000001", "x", "Skipped 1 cell far below the table (row 1,000,001)."),
        ("B1000001", 5, "Skipped 1 cell far below the table (row 1,000,001)."),
        ("XFD1048576", 5, "Skipped 1 cell far below the table (row 1,048,576)."),
        ("XFD6", "x", 'Skipped the notes beside the table (row 6: "x").'),
    ],
)
def test_one_far_cell_leaves_the_table_as_it_is(path, numbers, cell, value, note):
    def table_with(cells):
        with xlsxwriter.Workbook(path) as book:
            sheet = add_table(book, rows=90)
            sheet.write("C5", 51.5, book.add_format({"num_format": "0.000"}))
            for stray in cells:
                sheet.write(stray, value)
        return read_table(path)

    table = table_with([cell])
    assert (numbers(table), table.notes) == (numbers(table_with([])), (note,))
    assert table["spend"].formats[3] == "0.000"


def test_whole_rows_far_below_the_table_are_rows(path):
    with xlsxwriter.Workbook(path) as book:
        sheet = add_table(book)
        for row in range(900_000, 900_005):
            sheet.write_row(row, 0, [41.5, 52.5, row % 50 + 40.5])
    assert read_table(path).rows == 25


def test_a_range_out_of_all_proportion_is_refused(path):
    with xlsxwriter.Workbook(path) as book:
        sheet = book.add_worksheet()
        for place in range(3000):
            sheet.write(place, place, 1)
    for far in path, SAVED / "far.xls", SAVED / "far.ods":
        with pytest.raises(Refusal, match="spans too many cells"):
            read_table(far)


def test_a_workbook_comes_back_as_it_looked(path, tmp_path, monkeypatch):
    monkeypatch.setattr(xml_tags, "_BYTES_AT_ONCE", 100)
    cells = [
        (501, "00000"),
        (12345678, r"000\-00\-0000"),
        (1200, "$#,##0.00"),
        (-1234.5, '[>=100]0 "€ & more";[Red]-0.0'),
        (0.2437, "0.0%"),
        (45000, 14),
        (45000.5, "d mmm yyyy hh:mm"),
        (20, "d mmm yyyy"),
        (0.75, "h:mm AM/PM"),
        (1.75, "[h]:mm"),
        (1e20, "General"),
        (True, "General"),
        *((text, "General") for text in ("1.10", "12", "2024-01-31", "TRUE", "12E3")),
    ]
    with xlsxwriter.Workbook(path) as book:
        sheet = book.add_worksheet("R&D")
        for place, (value, code) in enumerate(cells):
            sheet.write(0, place, f"c{place}")
            sheet.write_column(1, place, [value] * 3, book.add_format({"num_format": code}))
    out = written_back(path, tmp_path / "out.xlsx")
    assert values_in(out) == values_in(path)
    assert [list(map(type, row)) for row in values_in(out)] == [
        list(map(type, row)) for row in values_in(path)
    ]
    assert [column.formats[2] for column in read_table(out).columns] == [
        "@" if isinstance(value, str) else "built-in 14" if code == 14 else code
        for value, code in cells
    ]


@pytest.mark.parametrize("kind", KINDS)
def test_every_kind_of_workbook_keeps_its_formats(tmp_path, kind):
    out = written_back(SAVED / f"styled.{kind}", tmp_path / "out.xlsx")
    assert values_in(out)[1] == [501, 1200, 0.25, datetime.date(2023, 3, 15), "1.10"]
    plain = [re.sub(r'["\\[]|\$-409]', "", c.formats[0]) for c in read_table(out).columns]
    assert plain == ["00000", "$#,##0.00", "0.0%", "d mmm yyyy", "@"]


def test_other_exports_hold_the_stored_values_and_whole_codes(tmp_path):
    text = written_back(SAVED / "styled.xlsx", tmp_path / "out.csv").read_text()
    assert text.splitlines()[1] == "00501,1200,0.25,2023-03-15,1.10"
    frame = pl.read_parquet(written_back(SAVED / "styled.xlsx", tmp_path / "out.parquet"))
    assert frame.row(0) == ("00501", 1200, 0.25, "2023-03-15", "1.10")


def test_formats_stay_with_their_rows_and_off_the_centers(path, tmp_path):
    with xlsxwriter.Workbook(path) as book:
        sheet = book.add_worksheet()
        sheet.write("A1", "Prices")
        sheet.write_row("C3", ["price", "weight"])
        for row in range(12):
            style = book.add_format({"num_format": f"0.{'0' * (row + 1)}"})
            sheet.write_row(3 + row + (row > 5), 2, [row * 1.5, str(20.5 - row % 5)], style)
    document = Document.of_table(read_table(path)).with_settings(k=2)
    added = document.dataset.adding(["price", "weight"], np.array([[3.25, 18.25]]))
    document = replace(document, dataset=added)
    result, out = document.run(), tmp_path / "out.xlsx"
    labels.labeled_rows(document, result).write(out)
    formats = [f"0.{'0' * (row + 1)}" for row in range(12)]
    assert read_table(out)["price"].formats.to_list() == [*formats, "General"]
    labels.write(labels.centers(document, result), out, result.features.table)
    assert {c.formats[0] for c in read_table(out).columns} == {"General"}


def test_cells_that_do_not_state_their_place(path, tmp_path):
    with xlsxwriter.Workbook(path) as book:
        add_table(book).write("B3", 51.5, book.add_format({"num_format": "0.000"}))
    with zipfile.ZipFile(path) as old, zipfile.ZipFile(tmp_path / "terse.xlsx", "w") as new:
        for name in old.namelist():
            content = old.read(name)
            new.writestr(name, re.sub(rb' r="\w+"', b"", content) if name == SHEET else content)
    formats = read_table(tmp_path / "terse.xlsx")["visits"].formats
    assert formats.head(3).to_list() == ["General", "0.000", "General"]


def test_numbers_that_were_pasted_with_their_formula_quotes(path):
    with xlsxwriter.Workbook(path) as book:
        sheet = add_table(book)
        for row in range(1, 21):
            sheet.write_string(row, 0, f'="{20 + row * row % 31}"')
    table = read_table(path)
    assert "age" in table.measurements
    assert table["age"].values[:3].tolist() == [21, 24, 29]


def test_only_the_foreign_amounts_have_a_format(path):
    with xlsxwriter.Workbook(path) as book:
        sheet, yen = add_table(book), book.add_format({"num_format": "[$¥-411]#,##0"})
        for row in range(1, 21, 2):
            sheet.write_number(row, 2, 7000 + 90 * row, yen)
    assert read_table(path)["spend"].reason == "mixes ¥ and amounts with no sign"


@pytest.mark.parametrize("times", [2**63, -1])
def test_an_impossible_number_of_repeats_is_refused(tmp_path, times):
    members = members_of((SAVED / "far.ods").read_bytes())
    repeated = b'<table:table-row table:number-rows-repeated="%d" ' % times
    members["content.xml"] = members["content.xml"].replace(b"<table:table-row ", repeated, 1)
    (tmp_path / "odd.ods").write_bytes(zipped(members))
    with pytest.raises(Refusal, match="impossible number"):
        read_table(tmp_path / "odd.ods")
