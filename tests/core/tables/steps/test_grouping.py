import datetime

import numpy as np
import pandas as pd
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import clusterlab
from clusterlab.base.errors import Refusal
from clusterlab.document.decisions import decisions
from clusterlab.document.document import Document
from clusterlab.features.usual_preparation import usual_preparation
from clusterlab.tables.cells.cell_notes import reading_notes
from clusterlab.tables.import_options import AUTOMATIC, ImportOptions
from clusterlab.tables.reading import from_frame, read_text
from clusterlab.tables.step_forms import ByRow, Compute, Per, Summary, Where
from clusterlab.tables.steps.purchase_logs import customer_of
from clusterlab.tables.steps.series import usual_series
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
    more += [
        ("summary", how, "aisle") for how in ("distinct", "shares", "spend-shares", "commonest")
    ]
    table = per(frame, *more, ("summary", "tenure", "InvoiceDate"))
    lines = pd.DataFrame(frame.to_dict(as_series=False)).eval("amount = Quantity * UnitPrice")
    days = lines.InvoiceDate.map(lambda day: (lines.InvoiceDate.max() - day).days)
    toys = lines.aisle == "toys"
    groups = lines.assign(days=days, toys=toys, on_toys=toys * lines.amount).groupby("CustomerID")
    wanted = {
        "Days since last purchase": groups.days.min(),
        "Days since first purchase": groups.days.max(),
        "Purchases": groups.InvoiceNo.nunique(),
        "Total amount": groups.amount.sum(),
        "Average amount": groups.amount.sum() / groups.InvoiceNo.nunique(),
        "Median UnitPrice": groups.UnitPrice.median(),
        "Lowest UnitPrice": groups.UnitPrice.min(),
        "Highest UnitPrice": groups.UnitPrice.max(),
        "toys share of spend": groups.on_toys.sum() / groups.amount.sum(),
        "Different aisle": groups.aisle.nunique(),
        "toys share of lines": groups.toys.mean(),
    }
    assert table["CustomerID"].cells.to_list() == sorted(groups.groups)
    for name, values in wanted.items():
        np.testing.assert_allclose(table[name].values, values, err_msg=name)
    assert table["Usual aisle"].cells.to_list() == [*groups.aisle.agg(lambda own: own.mode()[0])]


def test_recency_frequency_and_the_total_are_clustered_and_amounts_by_their_logarithm():
    usual = usual_preparation(per(log()))
    assert usual.columns == ("Days since last purchase", "Purchases", "Total amount")
    assert usual.log == ("Purchases", "Total amount")


def test_shares_describe_beside_other_summaries_and_are_clustered_alone():
    shares = Summary("spend-shares", "aisle")
    table = per(log(), ("summary", shares.how, shares.of))
    document = Document.of_table(table)
    assert document.preparation == usual_preparation(per(log()))
    decision = next(d for d in decisions(document) if "share of spend" in d.sentence)
    assert len(decision.undo(document).preparation.columns) == 6
    alone = apply_steps(table, [Per("CustomerID", (Summary("shares", "aisle"),))])
    assert alone.default_columns == tuple(alone.names[1:])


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


def small_log(header, *lines):
    """The first customer has these lines, among thirty plain ones."""
    width = header.count(",") - 1
    others = [f"Z-{at},2026-03-{at % 28 + 1:02}" + f",{at + 1.5}" * width for at in range(30)]
    table = read_text("\n".join([header, *(f"A-1,{line}" for line in lines), *others]), AUTOMATIC)
    grouped = with_steps_named(table, [("per", "customer")])
    return {column.name: column.cells[0] for column in grouped.columns[1:]}, grouped.effects[-1]


@pytest.mark.parametrize(
    ("other", "amount"),
    [("Shipping amount", "Amount"), ("Sales tax", "Total"), ("Total items", "Revenue (EUR)")],
)
def test_the_amount_is_not_the_tax_the_shipping_or_a_count(other, amount):
    first, _ = small_log(f"customer,date,{other},{amount}", "2026-03-01,2,20")
    assert first[Summary("total", amount).name] == 20


def test_a_refund_lowers_the_total_and_is_no_purchase():
    first, said = small_log("customer,date,amount", "2026-03-08,20", "2026-03-28,-5")
    assert list(first.values()) == [20, 1, 15, 15]
    assert "1 line below zero" in said


def test_a_mistyped_year_does_not_move_the_last_day():
    frame = log()
    wrong = frame.with_columns(frame["InvoiceDate"].clone().scatter(0, datetime.date(2062, 1, 5)))
    name = "Days since last purchase"
    assert (per(wrong)[name].values != per(frame)[name].values).sum() <= 1
    assert "1 date lies years from the rest" in per(wrong).effects[-1]


@pytest.mark.parametrize(("name", "lines_count"), [("order total", False), ("amount", True)])
def test_an_orders_total_on_each_of_its_lines_counts_once(name, lines_count):
    frame = log().drop("Quantity", "UnitPrice")
    frame = frame.with_columns((pl.col("InvoiceNo").str.tail(-1).cast(float) + 0.5).alias(name))
    counted = frame if lines_count else frame.unique("InvoiceNo")
    assert per(frame)[f"Total {name}"].values.sum() == pytest.approx(counted[name].sum())


def test_ids_in_which_the_case_is_part_of_the_code_stay_apart():
    ids = [f"003a{at}X{end}" for at in range(20) for end in ("q", "Q")]
    frame = pl.DataFrame({"CustomerID": ids * 2, "amount": np.arange(80) + 0.5})
    assert per(frame).rows == 40


def test_a_purchase_that_is_read_as_a_slip_is_named_and_can_be_kept():
    amounts = np.random.default_rng(0).normal(20, 3, 400).round(2)
    amounts[7] = 2500
    table = per(log().drop("Quantity", "UnitPrice").with_columns(amount=amounts))
    decision = next(
        d for d in decisions(Document.of_table(table)) if "2500" in d.sentence.replace(",", "")
    )
    kept = decision.undo(Document.of_table(table)).dataset.source
    assert kept["Total amount"].values.sum() == pytest.approx(amounts.sum())
    assert "coded or mistyped" in reading_notes(table)[-1]


def test_a_question_that_only_the_kept_rows_were_asked_is_clustered():
    values = np.random.default_rng(0).uniform(1, 9, (2, 90))
    values[1, 30:] = np.nan
    table = series(country=["Peru"] * 30 + ["Chad"] * 60, all=values[0], local=values[1])
    assert table.default_columns == ("all",)
    assert apply_steps(table, [Where("country = 'Peru'")]).default_columns == ("all", "local")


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


@pytest.mark.parametrize("place", [0, 2, 5, 6])
def test_a_budget_is_the_parts_of_its_total(place):
    rng = np.random.default_rng(place)
    parts = dict(zip(["rent", "food", "fuel", "fun"], rng.uniform(90, 900, (4, 50)), strict=True))
    columns = [
        ("people", rng.uniform(1, 5, 50)),
        *parts.items(),
        ("pay", rng.uniform(3, 6, 50) * 1e3),
    ]
    columns.insert(place, ("all", sum(parts.values()).round()))
    assert usual_series(series(**dict(columns))) == tuple(parts)


def test_a_subtotal_is_left_out_and_the_other_columns_stay():
    rent, heat, food, fuel, fun = np.random.default_rng(0).uniform(90, 900, (5, 50))
    budget = series(rent=rent, heat=heat, home=rent + heat, food=food, fuel=fuel, fun=fun)
    assert usual_series(budget) == ("rent", "heat", "food", "fuel", "fun")


@pytest.mark.parametrize(("name", "spelling"), [("Receipt", "{}"), ("Name", "#{}")])
def test_an_order_is_known_by_its_lines_having_one_customer_and_day(name, spelling):
    frame = log()
    numbers = [spelling.format(1000 + 7 * int(own[1:])) for own in frame["InvoiceNo"]]
    other = frame.drop("InvoiceNo").with_columns(pl.Series(name, numbers))
    assert per(other)["Purchases"].cells.equals(per(frame)["Purchases"].cells)


def test_a_product_code_or_a_phone_number_is_no_order():
    frame = log().drop("InvoiceNo")
    skus = pl.Series([f"P{own}" for own in np.random.default_rng(1).integers(0, 150, len(frame))])
    table = per(frame.with_columns(sku=skus, phone_id=pl.format("T{}", "CustomerID")))
    assert str(table.grouping).endswith("A purchase is one line")


def test_a_blank_amount_is_quantity_times_price_or_else_is_counted():
    whole = log().with_columns(Amount=(pl.col("Quantity") * pl.col("UnitPrice")).round(2))
    blanks = whole.with_columns(whole["Amount"].scatter(range(0, 400, 10), None))
    filled = per(blanks)["Total Amount (filled in)"].values
    np.testing.assert_allclose(filled, per(log())["Total amount"].values)
    assert '40 lines with no "Amount" added nothing' in per(blanks.drop("Quantity")).effects[-1]


@pytest.mark.parametrize("nobody", ["Guest", "WALK-IN", "0", "99999"])
@pytest.mark.parametrize("lines", [1, 300])
def test_the_id_for_strangers_gets_no_label_if_it_is_busy(nobody, lines):
    frame = log().drop("InvoiceNo").cast({"CustomerID": pl.String})
    strangers = frame.head(lines).with_columns(CustomerID=pl.lit(nobody))
    table = per(pl.concat([frame, strangers]))
    assert table.rows == 41
    assert table["CustomerID"].cells.gather(table.outside).to_list() == [nobody] * (lines > 1)


def test_a_return_is_in_no_basket():
    frame = log(lines=900).rename({"aisle": "product"})
    returns = frame.head(60).with_columns(
        InvoiceNo="C" + pl.col("InvoiceNo"), Quantity=-pl.col("Quantity")
    )
    found = clusterlab.rules(pl.concat([frame, returns]), all=True)
    assert found.rules == clusterlab.rules(frame, all=True).rules != []
    assert "Left out 60 lines below zero, as returns." in found.notes
