"""Several answers in one cell become a flag each."""

import numpy as np
import polars as pl
import pytest

from clusterlab.tables.reading import from_frame


def read(cells):
    return from_frame(pl.DataFrame({"Q": list(cells)}))


def chosen(options, separator, rows=200):
    ticked = np.random.default_rng(0).random((rows, len(options))) < 0.4
    return ticked, [separator.join(np.array(options)[row]) or None for row in ticked]


@pytest.mark.parametrize("rows", [40, 3000])
@pytest.mark.parametrize("separator", [";", "; ", ",", ", ", "|"])
@pytest.mark.parametrize(
    "options",
    [
        ["Email", "Phone"],
        ["Email", "Mail", "Phone", "Social media (Facebook, X)", "Text"],
        [f"Option {letter}" for letter in "ABCDEFGHIJKL"],
    ],
)
def test_each_option_is_a_flag(options, separator, rows):
    ticked, cells = chosen(options, separator, rows)
    table = read(cells)
    assert [flag.name for flag in table.split_columns] == [f"Q: {own}" for own in options]
    assert np.array_equal(np.transpose([flag.values for flag in table.split_columns]), ticked)
    assert (table.default_columns, table["Q"].cells.to_list()) == (("Q",), cells)


def test_an_option_may_hold_the_separator():
    ticked, cells = chosen(["Books", "Food, drink", "Toys"], ", ")
    assert np.array_equal(read(cells)["Q: Food, drink"].values, ticked[:, 1])


def test_a_no_break_space_is_a_space():
    _, cells = chosen(["By email", "By phone", "By post"], ", ")
    table = read([*cells, "By\u00a0email,\u00a0By post"])
    assert [flag.values[-1] for flag in table.split_columns] == [1, 0, 1]


def test_what_is_written_under_other_is_no_option():
    _, cells = chosen(["Email", "Phone", "Text"], ";")
    table = read([*cells, "Email;by pigeon", "ask my son"])
    assert table["Q"].answers.options == ("Email", "Phone", "Text")


@pytest.mark.parametrize(
    "cells",
    [
        ["Paris, France", "Lyon, France", "Rome, Italy", "Milan, Italy"],
        ["New York, New York", "Buffalo, New York", "Austin, Texas", "Dallas, Texas"],
        ["Paris, France", "Lyon, France", "France"],
        ["Yes, often", "Yes, once", "No", "No, never"],
        ["$10,000 to $19,999", "$20,000 to $29,999", "$30,000 or more"],
        ["Smith, John", "Jones, Mary", "John, Elton", "Smith, Mary", "Lee, Ann"],
    ],
)
def test_a_comma_alone_makes_no_list(cells):
    assert read(cells * 20)["Q"].answers is None
