"""Codes for missing and slips in typing are gaps; true values are not."""

import numpy as np
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from clusterlab.tables import rereading
from clusterlab.tables.cells.extremes.extremes import find_extremes
from clusterlab.tables.reading import from_frame

ROWS = 120


def columns_of(seed=0):
    random = np.random.default_rng(seed)
    return {
        "age": random.integers(18, 80, ROWS).astype(float),
        "rating": random.integers(1, 6, ROWS).astype(float),
        "spend": random.lognormal(6, 0.4, ROWS).round(2),
        "temp": random.normal(8, 9, ROWS).round(1),
    }


def found_in(columns):
    table = from_frame(pl.DataFrame(columns))
    return {c.name: c.extremes.rows.tolist() for c in table.columns if c.extremes}


@pytest.mark.parametrize(
    ("name", "codes"),
    [
        ("age", [-99]),
        ("age", [999] * 4),
        ("age", [9999, 9999, -99, 998]),
        ("age", [-1] * 5),
        ("age", [999] * 50),
        ("rating", [9] * 5),
        ("rating", [8] + [9] * 12),
        ("rating", [9] * 36),
        ("spend", [310_500, 420_000, 388_250, 515_000, 602_100, 455_000]),
        ("rating", [98, 99, 99]),
        ("spend", [-999]),
        ("spend", [365_243] * 25),
        ("temp", [-99.9] * 3),
        ("temp", [-999.25]),
    ],
)
def test_a_code_is_a_gap(name, codes):
    columns = columns_of()
    columns[name][: len(codes)] = codes
    assert found_in(columns) == {name: list(range(len(codes)))}


@settings(max_examples=25, derandomize=True, deadline=None)
@given(st.integers(0, 999), st.sampled_from(["age", "rating", "spend"]), st.integers(0, ROWS - 1))
def test_a_thousandfold_slip_is_a_gap_wherever_it_stands(seed, name, row):
    columns = columns_of(seed)
    columns[name][row] *= 1000
    assert found_in(columns) == {name: [row]}


def test_a_slip_does_not_hide_a_code():
    columns = columns_of()
    columns["age"][:4] = [45_000, 999, 999, 999]
    assert found_in(columns) == {"age": [0, 1, 2, 3]}


def test_a_lone_nine_is_a_code_where_the_other_questions_have_them():
    answers = np.random.default_rng(0).integers(1, 6, (6, ROWS)).astype(float)
    answers[0, 7] = 9
    assert not find_extremes(list(answers))[0].size
    answers[1:4, :4] = 9
    assert find_extremes(list(answers))[0].tolist() == [7]


@pytest.mark.parametrize(
    "values",
    [
        np.random.default_rng(1).lognormal(5, 2, 5000).round(2),
        np.random.default_rng(1).pareto(1.2, 2000),
        np.random.default_rng(1).standard_t(3, 2000),
        np.repeat([10.0, 25, 99], [70, 40, 10]),
        np.repeat([1.0, 2, 3, 8, 9], [30, 30, 20, 20, 20]),
        np.repeat([-1.0, 0, 1, 2], 30),
        np.r_[np.arange(18.0, 91), 99],
        np.r_[np.zeros(40), np.linspace(4950, 5050, 80)],
        np.r_[np.zeros(115), 1, 1, 2, 3, 99],
        np.r_[np.linspace(1, 2, 100), np.linspace(500, 510, 20)],
        np.array([1.0, 2, 3, 4, 1000]),
        np.array([2.0, 9, 3] * 5),
        np.r_[np.linspace(1000, 5000, 87), 48_000, 55_000, 61_000],
    ],
    ids=[
        "lognormal",
        "pareto",
        "two-sided",
        "prices",
        "poles",
        "signs",
        "old",
        "zeros",
        "sparse",
        "group",
        "few",
        "third",
        "flagships",
    ],
)
def test_true_values_are_left_alone(values):
    assert not find_extremes([values, np.linspace(0, 1, len(values))])[0].size


def test_a_wide_table_of_counts_loses_no_row():
    counts = np.random.default_rng(0).negative_binomial(0.3, 0.02, (3000, 40)).astype(float)
    assert not any(rows.size for rows in find_extremes(list(counts)))


def test_a_row_that_is_far_out_in_most_columns_is_an_outlier():
    columns = {name: values for name, values in columns_of().items() if name != "temp"}
    for values in columns.values():
        values[3] *= 500
    assert found_in(columns) == {}


def test_the_column_is_judged_as_if_the_codes_were_empty(read_file):
    rows = "".join(f"{99 if row % 9 == 0 else row % 2},{row * 1.5}\n" for row in range(60))
    table = read_file("smokes,x\n" + rows)
    assert (table["smokes"].reason, table["smokes"].gaps.sum()) == ("a yes/no flag", 7)


def text_of(columns):
    return pl.DataFrame(columns).write_csv()


@pytest.mark.parametrize(("keep", "gaps"), [(False, [2, 1]), (True, [0, 0]), ("age", [0, 1])])
def test_an_option_keeps_them(read_file, keep, gaps):
    columns = columns_of()
    columns["age"][:2], columns["spend"][5] = 999, 2e6
    table = read_file(text_of(columns), keep_extremes=keep)
    assert [table[name].gaps.sum() for name in ("age", "spend")] == gaps


def test_keeping_them_afterwards_is_reading_with_the_option(read_file, numbers):
    columns = columns_of()
    columns["age"][:2], columns["spend"][5] = 999, 2e6
    kept = rereading.keeping_extremes(read_file(text_of(columns)), ["age"])
    assert kept.options == {"keep_extremes": ["age"]}
    assert numbers(kept) == numbers(read_file(text_of(columns), **kept.options))
    assert kept["age"].values[0] == 999


def test_a_code_can_be_set_for_one_column_and_taken_back(read_file, numbers):
    text = "a,b\n0,0\n1.5,refused\n2,refused\n4,2.5\n"
    table = read_file(text)
    coded = rereading.with_missing_codes(table, "b", ["0", "refused"])
    assert numbers(coded) == {"a": [0, 1.5, 2, 4], "b": [None, None, None, 2.5]}
    assert numbers(coded) == numbers(read_file(text, missing_in={"b": ["0", "refused"]}))
    back = rereading.with_missing_codes(coded, "b", [])
    assert (numbers(back), back.options) == (numbers(table), {})


def test_a_code_that_fits_no_cell_changes_nothing(read_file, numbers):
    columns = columns_of() | {f"m{place}": columns_of(place)["age"] for place in range(1, 30)}
    columns["age"][:3] = [400, 9999, 9999]
    columns |= {"week": columns["rating"], "cluster": columns["rating"]}
    columns["distance"] = np.r_[1e9, columns["spend"][1:]]
    table = read_file(text_of(columns))
    assert not table["distance"].extremes
    for name in ("age", "week", "distance"):
        coded = rereading.with_missing_codes(table, name, ["refused"])
        assert (numbers(coded), coded.measurements) == (numbers(table), table.measurements)
