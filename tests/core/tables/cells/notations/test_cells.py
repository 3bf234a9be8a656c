"""Numbers, gaps and dates as people write them."""

import polars as pl
import pytest

from clusterlab.tables.cells.notations.numbers import parse_numbers
from clusterlab.tables.import_options import Ambiguous, ImportOptions
from clusterlab.tables.reading import read_text
from clusterlab.tables.table import Kind


@pytest.mark.parametrize(
    ("cell", "decimal", "value"),
    [
        ("1,234.5", ".", 1234.5),
        ("1.234,5", ",", 1234.5),
        ("1\u202f234,5 €", ",", 1234.5),
        ("12'345", ".", 12345),
        ("1,23,456", ".", 123456),
        ("25,649   ", ".", 25649),
        ("1.250", ",", 1250),
        ("-$5.00", ".", -5),
        ("$-5", ".", -5),
        ("($1,200)", ".", -1200),
        ("4-", ".", -4),
        ("−2,5E-2", ",", -0.025),
        ("+13%", ".", 13),
        ("USD 7", ".", 7),
        ("Rs.500", ".", 500),
        ("1.200,50 kr.", ",", 1200.5),
        ("R 1 234,50", ",", 1234.5),
        ("-R5.00", ".", -5),
        ("RM12.90", ".", 12.9),
        ("Fr. 1'200.50", ".", 1200.5),
        ("12,50 TL", ",", 12.5),
        ("Rp15.000", ",", 15000),
        ("1 200 лв.", ",", 1200),
        ("500 IDR", ".", 500),
        ("3,500円", ".", 3500),
        ("R101", ".", None),
        ("1,200.50 Cr", ".", 1200.5),
        ("80.00 DR", ".", -80),
        (" $ -   ", ".", 0),
        ("\uff11\uff12", ".", 12),
        ("1,5", ".", None),
        ("1.5", ",", None),
        ("1.2.3", ".", None),
        ("3-4", ".", None),
        ("5²", ".", None),
        ("inf", ".", None),
        ("1e999", ".", None),
    ],
)
def test_notations(cell, decimal, value):
    assert parse_numbers(pl.Series([cell]), decimal).to_list() == [value]


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["12 kg", "7,5 kg", "", "3kg"], [12, 7.5, None, 3]),
        (["21°C", "-4.5°C", "0°C"], [21, -4.5, 0]),
        (["57.8 p", "7 bep", ": c", "3 ", ": "], [57.8, 7, None, 3, None]),
        (["1.5*", "2 (p)", "4 [note 2]", "(X)", "8"], [1.5, 2, 4, None, 8]),
    ],
)
def test_a_unit_or_flags_may_follow_the_numbers(cells, values, numbers):
    table = read_text("y\tx\n" + "".join(f"1\t{cell}\n" for cell in cells))
    assert numbers(table)["x"] == values
    assert (table.measurements, len(table["x"].unparsed)) == (("x",), 0)
    assert table["x"].cells[0] == cells[0]
    assert '"x" without their units' in " ".join(table.notes)


@pytest.mark.parametrize(
    "cells", [["2 kg", "300 g", "1 kg"], ["12A", "14A", "3A"], ["1st", "21st", "31st"]]
)
def test_mixed_units_and_codes_are_not_measurements(cells):
    assert read_text("y,x\n" + "".join(f"1,{cell}\n" for cell in cells))["x"].values is None


@pytest.mark.parametrize(
    ("cells", "values", "converted"),
    [
        (["24%", "0.07", "18%", "", "40%"], [24, 7, 18, None, 40], True),
        (["0.24", "7%", "0.18", "0", "0.4"], [0.24, 0.07, 0.18, 0, 0.4], True),
        (["-24%", "-0.31", "18%", "40%"], [-24, -31, 18, 40], True),
        (["24%", "3", "18%", "40%"], [24, 3, 18, 40], False),
        (["24", "31%", "18", "40"], [24, 31, 18, 40], False),
        (["0.4%", "0.3", "0.9%", "0.1%"], [0.4, 0.3, 0.9, 0.1], False),
        (["24%", "0", "18%", "40%"], [24, 0, 18, 40], False),
    ],
)
def test_percentages_and_fractions_in_one_column(cells, values, converted, numbers):
    table = read_text("y,x\n" + "".join(f"1,{cell}\n" for cell in cells))
    assert numbers(table)["x"] == values
    assert table["x"].cells.fill_null("").to_list() == cells
    assert ("24% is 0.24" in " ".join(table.notes)) == converted


def test_a_cell_that_may_be_1_or_100_percent_is_a_bad_cell():
    column = read_text("x,y\n1%,1\n20%,2\n1,3\n10%,4\n90%,5\n")["x"]
    assert column.unparsed.tolist() == column.gaps.nonzero()[0].tolist() == [2]


def test_a_stray_unit_is_a_bad_cell():
    assert read_text("x,y\n900,1\n5m,2\n700,3\n800,4\n")["x"].unparsed.tolist() == [1]


def test_gaps_and_bad_cells_are_told_apart():
    cells = ["1", "NA", "#DIV/0!", " n/a ", "?", "", "oops", *"23456789"]
    column = read_text("x,y\n" + "".join(f"{cell},1\n" for cell in cells))["x"]
    assert column.gaps.nonzero()[0].tolist() == [1, 2, 3, 4, 5, 6]
    assert column.unparsed.tolist() == [6]
    assert (column.kind, column.reason, column.cells[6]) == (Kind.NUMBER, "", "oops")


@pytest.mark.parametrize(
    ("text", "first"),
    [
        ("a\tb\n1,250\t2,5\n", 1.25),
        ("a\tb\n1,250\t2.5\n", 1250),
        ("a\tb\n1,250\t$2,500\n", 1250),
        ("a\tb\n" + "1,250\t1\n" * 3000 + "0,125\t1\n" + "1,250\t1\n" * 3000, 1.25),
        ('a,b\n"1,250",2\n', 1250),
        ("a;b\n1,250;2\n", 1.25),
        ("a\tb\n1.250\t2\n", 1.25),
    ],
    ids=range(7),
)
def test_the_whole_file_settles_the_decimal_mark(text, first):
    assert read_text(text)["a"].values[0] == first


@pytest.mark.parametrize("text", ["a\tb\n950\t1\n1,250\t2\n", "a;b\n950;1\n1.250;2\n"])
def test_what_stays_ambiguous_is_asked(text):
    with pytest.raises(Ambiguous, match=r'"1.250" on line 3.*--decimal') as caught:
        read_text(text)
    assert caught.value.option == "decimal"
    answers = {read_text(text, ImportOptions(decimal=mark))["a"].values[1] for mark in ".,"}
    assert answers == {1.25, 1250}


@pytest.mark.parametrize(
    "cells",
    [
        ["2024-02-01", "2024-02-13"],
        ["01/02/2024", "13/02/2024"],
        ["2/1/24", "2/13/24"],
        ["01.02.2024", "13.02.2024"],
        ["1 Feb 2024", "13 February 2024"],
        ["Feb 1, 2024", "Feb 13, 2024"],
        ["2024/02/01 12:00:00 AM GMT+1", "2024/02/13 12:00:00 AM EST"],
        ["2024-02-01T00:00:00Z", "2024-02-13 12:00 AM"],
    ],
)
def test_dates_are_days_since_1970(cells):
    column = read_text("when;x\n" + "".join(f"{cell};1\n" for cell in cells))["when"]
    assert (column.kind, column.values.tolist()) == (Kind.DATE, [19754, 19766])
