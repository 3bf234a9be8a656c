"""Exports keep the source's cells, run nothing, and read back as the same table."""

import csv
import datetime
import errno
import io
import zipfile
from contextlib import contextmanager

import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from python_calamine import CalamineWorkbook

from clusterlab.base import safe_writes
from clusterlab.base.errors import Refusal
from clusterlab.tables.cells.notations import decimal_marks
from clusterlab.tables.cells.notations.formula_guards import guarded, may_hold_formula
from clusterlab.tables.import_options import ImportOptions
from clusterlab.tables.reading import from_frame, read_table, read_text
from clusterlab.tables.write import csv_writer, table_writer
from clusterlab.tables.write.labeled_rows import LabeledRows
from clusterlab.tables.write.table_writer import clipboard_text, write_batches, write_frame

SUFFIXES = [".csv", ".xlsx", ".parquet"]


def csv_rows(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))


def sheet_rows(path):
    with CalamineWorkbook.from_path(path) as book:
        return book.get_sheet_by_index(0, load_merged_cells=False).to_python()


def exported(table, path, **added):
    LabeledRows(table, added).write(path)
    return path


def test_every_cell_is_exported_as_it_was(data, tmp_path):
    table = read_table(data / "customers.csv")
    labels = pl.Series([None, -1, *[2] * (table.rows - 2)])
    rows = csv_rows(exported(table, tmp_path / "out.csv", cluster=labels))
    assert [row[:-1] for row in rows] == csv_rows(data / "customers.csv")
    assert [row[-1] for row in rows[:4]] == ["cluster", "", "-1", "2"]


def test_chosen_rows_and_a_clashing_name():
    table = read_text("cluster,source cluster\n5,a\n6,b\n7,c\n")
    frame = LabeledRows(table, {"cluster": pl.Series([0, 1])}, np.array([2, 0])).frame()
    assert frame.columns == ["source cluster (2)", "source cluster", "cluster"]
    assert frame.rows() == [("7", "c", 0), ("5", "a", 1)]


def test_added_numbers_follow_the_decimal_mark(tmp_path):
    table = read_text("x;y\n1,5;2\n")
    score = pl.Series([0.25])
    assert exported(table, tmp_path / "out.csv", s=score).read_text() == "x;y;s\n1,5;2;0,25\n"
    assert (
        clipboard_text(LabeledRows(table, {"s": score}).frame(), ",") == "x\ty\ts\n1,5\t2\t0,25\n"
    )


def test_formulas_stay_text(tmp_path):
    formulas = ["=1+1", "+A1", "-2+3", "@SUM(A1)", " =1", "{=1}", "<r>a & b</r>"]
    harmless = ["-24%", "+13%", "-$5.00", "-"]
    frame = pl.DataFrame({"=name": formulas + harmless})
    write_frame(frame, tmp_path / "out.csv")
    assert [row[0] for row in csv_rows(tmp_path / "out.csv")] == [
        *(f"'{cell}" for cell in ["=name", *formulas[:5]]),
        *formulas[5:],
        *harmless,
    ]
    assert clipboard_text(frame).startswith("'=name\n'=1+1\n")
    write_frame(frame, tmp_path / "out.xlsx")
    assert [row[0] for row in sheet_rows(tmp_path / "out.xlsx")] == ["=name", *formulas, *harmless]
    with zipfile.ZipFile(tmp_path / "out.xlsx") as archive:
        assert b"<f>" not in archive.read("xl/worksheets/sheet1.xml")


@given(st.text('-+=@1.,; \t\n"A', min_size=1, max_size=6), st.sampled_from(",;\t"), st.booleans())
def test_the_search_of_whole_lines_misses_no_formula(cell, separator, first):
    frame = pl.DataFrame({"a": [cell if first else "-1.5"], "b": ["-2" if first else cell]})
    text = frame.write_csv(separator=separator, include_header=False)
    assert guarded(pl.Series([cell]))[0] == cell or may_hold_formula(text.encode(), separator)


def test_numbers_are_numbers_but_codes_are_text(tmp_path):
    table = read_text("a;b;c;d;e\n000001;12345678901234567;1.234,5;2024-01-31;7\n100000;5;NA;;8\n")
    assert sheet_rows(exported(table, tmp_path / "out.xlsx"))[1:] == [
        ["000001", "12345678901234567", 1234.5, datetime.date(2024, 1, 31), 7],
        ["100000", "5", "NA", "", 8],
    ]
    frame = pl.read_parquet(exported(table, tmp_path / "out.parquet"))
    assert frame.row(0) == ("000001", "12345678901234567", "1.234,5", "2024-01-31", 7)


@pytest.mark.parametrize(
    "cells",
    [
        ["12E3", "7E21", "3e4"],
        ["1.9", "1.10", "1.1"],
        ["612 345 678", "699 000 111", "600 100 200"],
    ],
    ids=["parts", "versions", "phones"],
)
def test_what_only_looks_like_a_number_stays_text(tmp_path, cells):
    table = read_text("code,x\n" + "".join(f"{cell},1.5\n" for cell in cells * 4))
    assert [row[0] for row in sheet_rows(exported(table, tmp_path / "out.xlsx"))[1:]] == cells * 4
    frame = pl.read_parquet(exported(table, tmp_path / "out.parquet"))
    assert frame.rows() == [(cell, 1.5) for cell in cells * 4]


def test_true_numbers_keep_every_digit_and_their_look(tmp_path):
    table = read_text('a,b,c\n1.5e-07,"1,200.50",0.30000000000000004\n1E+05,2.10,0.1\n')
    rows = [(1.5e-7, 1200.5, 0.1 + 0.2), (1e5, 2.1, 0.1)]
    assert pl.read_parquet(exported(table, tmp_path / "out.parquet")).rows() == rows
    assert list(map(tuple, sheet_rows(exported(table, tmp_path / "out.xlsx"))[1:])) == rows
    assert read_table(tmp_path / "out.xlsx")["b"].formats.to_list() == ["#,##0.00", "0.00"]


def test_text_in_a_source_with_types_stays_text(tmp_path):
    frame = pl.DataFrame({"store": ["12", "7"], "x": [1e20, 2.5], "id": [2**60, 5]})
    table = from_frame(frame)
    assert pl.read_parquet(exported(table, tmp_path / "out.parquet")).equals(frame)
    rows = sheet_rows(exported(table, tmp_path / "out.xlsx"))
    assert rows[1:] == [["12", 1e20, str(2**60)], ["7", 2.5, 5]]


@pytest.mark.parametrize(("town", "mark"), [("Köln", "\ufeff"), ("Koeln", "")])
def test_a_late_accent_gets_the_byte_order_mark(tmp_path, monkeypatch, town, mark):
    monkeypatch.setattr(csv_writer, "_BYTES_MOVED_AT_ONCE", 4)
    batches = (pl.DataFrame({"town": [name]}) for name in ("Bonn", "Ulm", town, "Kiel"))
    write_batches(batches, tmp_path / "out.csv")
    assert (tmp_path / "out.csv").read_bytes().decode() == f"{mark}town\nBonn\nUlm\n{town}\nKiel\n"
    assert len(list(tmp_path.iterdir())) == 1


@pytest.mark.parametrize("suffix", [".csv", ".parquet"])
def test_a_wide_table_is_not_looked_at_column_by_column(tmp_path, monkeypatch, suffix):
    looks = []
    monkeypatch.setattr(decimal_marks, "evidence", looks.append)
    values = np.random.default_rng(0).random((30, 3000)).round(2)
    write_frame(pl.DataFrame(values).cast(pl.String), tmp_path / f"out{suffix}")
    read = pl.read_csv if suffix == ".csv" else pl.read_parquet
    assert np.array_equal(read(tmp_path / f"out{suffix}").to_numpy(), values)
    assert not looks


@pytest.mark.parametrize("suffix", SUFFIXES)
@pytest.mark.parametrize("decimal", ".,")
@pytest.mark.parametrize("separator", "\t;")
def test_numbers_with_two_readings_keep_theirs(tmp_path, numbers, suffix, decimal, separator):
    text = "a|b|c\n1,250|1.250|1,250 €\n950|2.500|7 €\n".replace("|", separator)
    table = read_text(text, ImportOptions(decimal=decimal))
    assert numbers(read_table(exported(table, tmp_path / f"out{suffix}"))) == numbers(table)


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_batches_are_joined(tmp_path, numbers, suffix):
    batches = (pl.DataFrame({"x": [str(x)], "cluster": [x % 2]}) for x in (5, 8, 3))
    write_batches(batches, tmp_path / f"out{suffix}")
    assert numbers(read_table(tmp_path / f"out{suffix}")) == {"x": [5, 8, 3], "cluster": [1, 0, 1]}


@pytest.mark.parametrize(
    ("frame", "name", "cause"),
    [
        (pl.DataFrame({"x": [1]}), "out.txt", r"\.csv, \.xlsx or \.parquet"),
        (pl.DataFrame({"x": np.zeros(2**20)}), "out.xlsx", "1,048,575 rows"),
        (pl.DataFrame(np.zeros((1, 16_385))), "out.xlsx", "16,384 columns"),
        (pl.DataFrame({"x": ["a" * 40_000]}), "out.xlsx", "32,767 characters"),
        (pl.DataFrame({"x": [1]}), "absent/out.csv", "Cannot write"),
    ],
)
def test_refusals_write_nothing(tmp_path, frame, name, cause):
    with pytest.raises(Refusal, match=cause):
        write_frame(frame, tmp_path / name)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_a_full_disk_leaves_the_earlier_file_whole(tmp_path, monkeypatch, suffix):
    class FullDisk(io.BytesIO):
        def write(self, _):
            raise OSError(errno.ENOSPC, "No space left on device")

    @contextmanager
    def onto_a_full_disk(path):
        with safe_writes.atomic_write(path):
            yield FullDisk()

    monkeypatch.setattr(table_writer, "atomic_write", onto_a_full_disk)
    path = tmp_path / f"out{suffix}"
    path.write_text("earlier")
    with pytest.raises(Refusal, match="No space left"):
        write_frame(pl.DataFrame({"x": [1, 2]}), path)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["earlier"]


LABELS = st.text('ab =+@,;\t\n"é聊<&', max_size=8).map(lambda text: f"{text}z")
AMOUNTS = st.none() | st.integers(-(10**9), 10**9).map(lambda thousandths: thousandths / 1000)


@pytest.mark.parametrize("suffix", SUFFIXES)
@given(
    rows=st.lists(st.tuples(LABELS, AMOUNTS, AMOUNTS), max_size=12),
    notation=st.sampled_from([",.", ";,", ";.", "\t,", "\t."]),
    form=st.sampled_from(["{}", "{:,.3f}", "${:,.3f}"]),
)
def test_an_export_reads_back_as_the_same_table(
    tmp_path_factory, numbers, suffix, rows, notation, form
):
    separator, decimal = notation
    rows = [*rows, ("last", 1.25, 950.0)]
    marks = str.maketrans(".,", ",." if decimal == "," else ".,")
    text = io.StringIO()
    writer = csv.writer(text, delimiter=separator)
    writer.writerow(["code", "=label", "x", "y"])
    for row, (label, *amounts) in enumerate(rows):
        cells = ["" if x is None else form.format(x).translate(marks) for x in amounts]
        writer.writerow([f"{row:04}", label, *cells])
    table = read_text(text.getvalue(), ImportOptions(decimal=decimal))
    assert numbers(table)["x"] == [row[1] for row in rows]

    labels = pl.Series([row % 3 for row in range(len(rows))])
    path = tmp_path_factory.mktemp("export") / f"out{suffix}"
    again = read_table(exported(table, path, cluster=labels))
    assert numbers(again) == numbers(table) | {"cluster": labels.to_list()}
    for name in ("code", "=label"):
        assert again[name].cells.to_list() == table[name].cells.to_list()
