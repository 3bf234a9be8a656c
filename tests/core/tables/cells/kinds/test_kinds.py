"""Which columns are clustered by default."""

import numpy as np
import polars as pl
import pytest

from clusterlab.tables.reading import from_frame, read_table, read_text
from clusterlab.tables.table import Kind

ROWS = 60
random = np.random.default_rng(0)
NOISE = random.normal(size=ROWS).round(2)
COUNTS = random.integers(0, 40, ROWS)
RATINGS = random.integers(1, 6, ROWS)


def judged(name, cells):
    lines = [f"{cell},{noise}" for cell, noise in zip(cells, NOISE, strict=False)]
    return read_text("\n".join([f"{name},noise", *lines]))[name]


@pytest.mark.parametrize(
    ("name", "cells"),
    [
        *((name, COUNTS) for name in ("width", "paid", "Number of visits", "Years at company")),
        ("Lines of code", COUNTS),
        ("Students per class", RATINGS),
        ("q1", RATINGS),
        ("smokes_yes_cancer_no", range(0, 600, 10)),
        ("store", RATINGS),
        ("a", COUNTS + 200_000),
        ("Sales to date", COUNTS * 100 + 30_000),
        ("age", range(18, 78)),
        ("dose", range(1, 21)),
        ("a", range(1, 7)),
        ("a", range(0, 600, 10)),
        ("a", np.arange(ROWS) / 10),
        ("start", NOISE / 100 + 1.79e9),
        ("start", COUNTS + 1_790_000_000_000),
        ("a", NOISE * 1e-6),
        ("a", [f"{count**4 // 3000:04}" for count in COUNTS]),
    ],
)
def test_measurements_are_used(name, cells):
    column = judged(name, cells)
    assert (column.kind, column.reason) == (Kind.NUMBER, "")


@pytest.mark.parametrize(
    ("name", "cells", "kind"),
    [
        ("a", range(1, ROWS + 1), Kind.ID),
        ("a", random.permutation(ROWS), Kind.ID),
        ("No.", range(1, 5), Kind.ID),
        ("customerid", COUNTS, Kind.ID),
        ("Zip Code", COUNTS + 90_000, Kind.ID),
        ("a", [f"{count:03}" for count in COUNTS], Kind.ID),
        ("a", COUNTS * 977 + 4 * 10**15, Kind.ID),
        ("Kontonummer", COUNTS * 977, Kind.ID),
        ("subject", np.arange(ROWS) // 4, Kind.ID),
        ("a", RATINGS + 202400, Kind.DATE),
        ("date", 2000 + COUNTS / 12, Kind.DATE),
        ("Year", RATINGS + 2006, Kind.DATE),
        ("built", COUNTS + 1960, Kind.DATE),
        ("a", RATINGS + 20240100, Kind.DATE),
        ("Order date", COUNTS + 45_000, Kind.DATE),
        ("Region", RATINGS, Kind.CATEGORY),
        ("member", RATINGS % 2, Kind.CATEGORY),
        ("a", [7] * ROWS, Kind.CONSTANT),
        ("a", [0.3, 0.1 + 0.2] * 30, Kind.CONSTANT),
        ("a", [0, 0.1 + 0.2 - 0.3] * 30, Kind.CONSTANT),
        ("a", [1.5, "", "", "", 2.5] * 12, Kind.NUMBER),
    ],
)
def test_other_numbers_are_unused_but_can_be_ticked(name, cells, kind):
    column = judged(name, cells)
    assert column.kind == kind
    assert column.reason
    assert column.values is not None


@pytest.mark.parametrize(
    ("cells", "kind"),
    [
        (["red", "blue", "NA"] * 20, Kind.CATEGORY),
        ([f"Account {row}" for row in range(ROWS)], Kind.TEXT),
        ([f"C{row}" for row in range(ROWS)], Kind.ID),
        (["NA", ""] * 30, Kind.EMPTY),
    ],
)
def test_text_is_unused(cells, kind):
    column = judged("a", cells)
    assert (column.kind, column.values) == (kind, None)
    assert column.reason


@pytest.mark.parametrize(("others", "kind"), [(1, Kind.ID), (10_000, Kind.NUMBER)])
def test_with_no_header_a_first_column_that_dwarfs_the_rest_is_an_id(others, kind):
    rest = np.outer(NOISE, [1, 2, 3]) * others
    lines = [f"{842_302 + 977 * row},{a},{b},{c}" for row, (a, b, c) in enumerate(rest)]
    assert read_text("\n".join(lines))["Column 1"].kind == kind


def test_flags_are_used_when_there_is_nothing_else():
    frame = pl.DataFrame({"n": range(ROWS), "milk": RATINGS % 2, "eggs": COUNTS % 2})
    assert from_frame(frame).measurements == ("milk", "eggs")


def test_an_outer_column_of_a_nameless_file_is_its_class_unless_all_are_ratings():
    def measurements(*columns):
        text = "\n".join(",".join(map(str, row)) for row in zip(*columns, strict=True))
        return len(read_text(text).measurements)

    assert measurements(NOISE, NOISE[::-1], RATINGS) == 2
    assert measurements(RATINGS, NOISE, NOISE[::-1]) == 2
    assert measurements(RATINGS[::-1], COUNTS % 5, RATINGS) == 3


@pytest.mark.parametrize(
    ("file", "used"),
    [
        ("customers.csv", ("Age", "Income", "Spend", "Visits")),
        ("id_column.csv", ("x", "y")),
        ("dbscan_eps_boundary.csv", ("x",)),
        ("epoch_offset.csv", ("start_s", "end_s")),
        ("gmm_tiny_units.csv", ("x", "y")),
        ("k_above_distinct.csv", ("x", "y")),
        ("ties_row_order.csv", ("q1", "q2", "q3")),
    ],
)
def test_traps(data, file, used):
    table = read_table(data / file)
    assert (table.measurements, table.notes) == (used, ())
