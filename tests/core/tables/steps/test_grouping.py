import datetime

import numpy as np
import pandas as pd
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from clusterlab.base.errors import Refusal
from clusterlab.features.usual_preparation import usual_preparation
from clusterlab.tables.import_options import AUTOMATIC, ImportOptions
from clusterlab.tables.reading import from_frame, read_text
from clusterlab.tables.step_forms import ByRow, Compute, Per, Summary, Where
from clusterlab.tables.steps.purchase_logs import customer_of
from clusterlab.tables.steps.row_steps import usual_series
from clusterlab.tables.steps.step_runner import apply_steps, before_grouping
from clusterlab.tables.steps.step_words import with_steps_named, words_of


def log(seed=0, lines=400):
    rng = np.random.default_rng(seed)
    order = rng.integers(0, lines // 3, lines)
    return pl.DataFrame(
        {
            "InvoiceNo": [f"A{own}" for own in order],
            "CustomerID": 9000 + order % 40 * 31,
            "InvoiceDate": [datetime.date(2026, 1, 1) + datetime.timedelta(int(o)) for o in order],
            "Quantity": rng.integers(1, 9, lines),
            "UnitPrice": rng.uniform(1, 20, lines).round(2),
            "aisle": rng.choice(["food", "toys", "tools"], lines),
        }
    )


def per(frame, *more):
    return with_steps_named(from_frame(frame, AUTOMATIC), [("per", "CustomerID"), *more])


@settings(max_examples=10, derandomize=True, deadline=None)
@given(st.integers(0, 1000))
def test_the_summaries_are_those_of_pandas(seed):
    frame = log(seed)
    more = [("summary", how, "UnitPrice") for how in ("median", "min", "max")]
    more += [("summary", how, "aisle") for how in ("distinct", "shares", "commonest")]
    table = per(frame, *more, ("summary", "tenure", "InvoiceDate"))
    lines = pd.DataFrame(frame.to_dict(as_series=False)).eval("amount = Quantity * UnitPrice")
    days = lines.InvoiceDate.map(lambda day: (lines.InvoiceDate.max() - day).days)
    groups = lines.assign(days=days, toys=lines.aisle == "toys").groupby("CustomerID")
    wanted = {
        "Days since last purchase": groups.days.min(),
        "Days since first purchase": groups.days.max(),
        "Purchases": groups.InvoiceNo.nunique(),
        "Total amount": groups.amount.sum(),
        "Average amount": groups.amount.sum() / groups.InvoiceNo.nunique(),
        "Median UnitPrice": groups.UnitPrice.median(),
        "Lowest UnitPrice": groups.UnitPrice.min(),
        "Highest UnitPrice": groups.UnitPrice.max(),
        "Different aisle": groups.aisle.nunique(),
        "Share of aisle: toys": groups.toys.mean(),
    }
    assert table["CustomerID"].cells.to_list() == sorted(groups.groups)
    for name, values in wanted.items():
        np.testing.assert_allclose(table[name].values, values, err_msg=name)
    assert table["Usual aisle"].cells.to_list() == [*groups.aisle.agg(lambda own: own.mode()[0])]


def test_recency_frequency_and_the_total_are_clustered_and_amounts_by_their_logarithm():
    usual = usual_preparation(per(log()))
    assert usual.columns == ("Days since last purchase", "Purchases", "Total amount")
    assert usual.log == ("Purchases", "Total amount")


def test_a_log_is_told_from_a_sheet_of_customers():
    assert customer_of(from_frame(log(), AUTOMATIC)) == "CustomerID"
    assert customer_of(from_frame(log().unique("CustomerID"), AUTOMATIC)) is None
    assert customer_of(per(log())) is None


def test_spellings_of_an_id_are_one_and_lines_without_one_are_counted():
    text = "id,amount\nC01,1\nc01 ,2\n,4\n007,8\n7,16\nC02,\n"
    table = apply_steps(read_text(text, AUTOMATIC), [Per("id", (Summary("total", "amount"),))])
    assert table["Total amount"].cells.to_list() == [8, 16, 3, None]
    assert 'Left out 1 line with no "id".' in table.notes


def test_refunds_cancel_exactly_and_the_few_below_zero_get_no_label():
    rows = [f"C{own},{own + 0.5}" for own in range(30)] + ["X,0.1", "X,0.2", "X,-0.3", "Y,-9"]
    table = read_text("\n".join(["customer,amount", *rows]), AUTOMATIC)
    table = with_steps_named(table, [("per", "customer")])
    assert table["Total amount"].values[-2:].tolist() == [0, -9]
    assert table.outside.tolist() == [31]
    assert usual_preparation(table).log == ("Purchases", "Total amount")


def test_a_filter_before_it_chooses_lines_and_one_after_it_customers():
    frame, step = log(), Per("CustomerID", (Summary("count"),))
    table = from_frame(frame, AUTOMATIC)
    toys = apply_steps(table, [Where("aisle = 'toys'"), step, Where("Purchases > 3")])
    counts = frame.filter(aisle="toys")["CustomerID"].value_counts().sort("CustomerID")["count"]
    assert toys["Purchases"].values.tolist() == counts.to_list()
    assert toys.kept_rows().tolist() == (counts > 3).to_list()
    rows = before_grouping(toys)[1]
    assert np.bincount(rows[rows >= 0]).tolist() == counts.to_list()


def test_steps_in_words_give_the_same_steps():
    table = per(log(), ("summary", "shares", "aisle"), ("where", "Purchases > 1"))
    assert with_steps_named(table.as_read, list(words_of(table.steps))).steps == table.steps


def test_a_step_waits_for_the_column_that_a_later_one_makes():
    named = [("where", "cost > 50"), ("compute", "cost = Quantity * UnitPrice")]
    table = with_steps_named(from_frame(log(), AUTOMATIC), named)
    assert [type(step) for step in table.steps] == [Compute, Where]


@pytest.mark.parametrize(
    ("more", "words"),
    [
        (("summary", "total", "aisle"), "needs numbers"),
        (("summary", "recency", "Quantity"), "needs dates"),
        (("summary", "sum", "Quantity"), "one of recency"),
        (("per", "aisle"), "no column"),
        (("where", "Quantity > 2"), 'no column "Quantity"'),
    ],
)
def test_what_cannot_be_summarized_is_refused(more, words):
    with pytest.raises(Refusal, match=words):
        per(log(), more)


def series(**columns):
    return from_frame(pl.DataFrame(columns), ImportOptions(keep_extremes=True))


def test_shape_and_shares_take_the_size_out():
    table = series(a=[1.5, 150.0, 4.0, 0.0], b=[2.5, 250.0, 4.0, 0.0], c=[6.0, 600.0, 4.0, 0.0])
    shape, shares = (
        apply_steps(table, [ByRow(how, ("a", "b", "c"))]) for how in ("shape", "shares")
    )
    usual = (6 - 10 / 3) / np.std([1.5, 2.5, 6])
    np.testing.assert_allclose(shape["c (shape)"].values, [usual, usual, 0, 0])
    np.testing.assert_allclose(shares["c (share)"].values, [0.6, 0.6, 1 / 3, np.nan])
    assert usual_preparation(shape).columns == ("a (shape)", "b (shape)", "c (shape)")
    assert usual_preparation(shape).scale == "none"


def test_the_usual_series_has_the_periods_and_no_total():
    values = np.random.default_rng(0).uniform(1, 9, (4, 20))
    months = dict(
        zip(["Sales Jan", "Sales Feb", "Sales March", "Market size"], values, strict=True)
    )
    assert usual_series(series(**months)) == ("Sales Jan", "Sales Feb", "Sales March")
    budget = series(food=values[0], rent=values[1], all=values[0] + values[1])
    assert usual_series(budget) == ("food", "rent")
