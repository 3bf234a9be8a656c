"""Bounds, magnitudes, currencies, and what rounding leaves behind."""

import polars as pl
import pytest

from clusterlab.tables.reading import from_frame, read_text
from clusterlab.tables.table import Kind


def table_of(*cells, separator="\t"):
    lines = (f"{cell}{separator}{row * 1.37:.0f}\n" for row, cell in enumerate(cells))
    return read_text(f"v{separator}other\n" + "".join(lines))


@pytest.mark.parametrize(
    ("cells", "values", "said"),
    [
        (["<0.05", "0.68", "< 0.05", ">9", "≥2"], [0.05, 0.68, 0.05, 9, 2], "bound"),
        (["<0,05", "0,68", "1,5"], [0.05, 0.68, 1.5], "bound"),
        (["0", "1", "2", "10+"], [0, 1, 2, 10], "bound"),
        (["1,000,000+", "500+", "10,000+"], [1e6, 500, 1e4], "bound"),
        (["4.1k", "950", "12K"], [4100, 950, 12000], "thousands"),
        (["€1.66M", "€581K", "€0"], [1_660_000, 581_000, 0], "millions"),
        (["$2.5bn", "$700m", "-$1.1m"], [2.5e9, 7e8, -1.1e6], "billions"),
        (["1,5 Mio. €", "250.000 €", "2,25 Mio. €"], [1.5e6, 250_000, 2.25e6], "millions"),
        (["1.2B", "300M", "100k+"], [1.2e9, 3e8, 1e5], "billions"),
    ],
)
def test_shorthand_is_a_number_and_the_notes_say_how(cells, values, said):
    table = table_of(*cells)
    assert (table["v"].values.tolist(), table["v"].reason) == (values, "")
    assert any(said in note and '"v"' in note for note in table.notes)


def test_a_rare_bound_in_a_long_column_is_found():
    table = table_of(*["1.5", "2.5"] * 3000, "<0.05", "0.003k", "$0.000002m")
    assert table["v"].values[-3:].tolist() == [0.05, 3, 2]


@pytest.mark.parametrize(
    "classes",
    [
        ["<=50K", ">50K"],
        ["<5", "5-10", ">10"],
        ["< 25", "< 25", "< 25", "[26; 40]", "> 60"],
        ["18 to 24", "65+", "65+", "65+"],
        ["12A", "12B", "14K", "3C"],
        ["1B", "2B", "3B"],
        ["3M", "6M", "12M"],
        ["14K", "18K", "24K"],
        ["13+", "16+", "18+"],
        [f"{floor}{door}" for floor in range(1, 9) for door in "BK"],
        ["5k", "800m", "10k"],
    ],
)
def test_classes_and_seats_stay_categories(classes):
    column = table_of(*classes * 6)["v"]
    assert (column.kind, column.values) == (Kind.CATEGORY, None)


def test_meters_are_not_millions():
    assert table_of("5m", "12m", "7.5m")["v"].values.tolist() == [5, 12, 7.5]
    assert table_of("5", "12", "7", "9", "3m")["v"].unparsed.tolist() == [4]


@pytest.mark.parametrize(
    ("cells", "reason"),
    [
        (["$10", "¥1,200", "$12"], "mixes $ and ¥"),
        (["10 EUR", "12 USD", "9 EUR"], "mixes EUR and USD"),
        (["C$10", "US$12", "$9"], "mixes $, C$ and US$"),
        (["$10", "12 USD", "9", "US$4"], ""),
        (["R10.50", "R12.00 CR", "9.00 DR"], ""),
        (["$10.50", "$12.00 CR", "9.00 DR"], ""),
        (["¥4,100", "31", "¥5,200", "44", "¥3,900", "28"], "mixes ¥ and amounts with no sign"),
        (["$31", "4100", "$44", "5200", "$28", "3900"], "mixes $ and amounts with no sign"),
        (["¥4,100", "3100", "¥5,200", "4400", "¥3,900", "2800"], ""),
        (["$4,100", "0", "$5,200", "0", "$3,900", "0"], ""),
        (["$1.2k", "950", "$4k", "120", "$31k", "640"], ""),
    ],
)
def test_one_measurement_has_one_currency(cells, reason):
    assert table_of(*cells)["v"].reason == reason


@pytest.mark.parametrize("rows", [1500, 3500])
def test_currencies_that_take_turns_in_a_long_table(rows):
    cells = [f"¥{4000 + row}" if row % 2 else f"{20 + row % 31}" for row in range(rows)]
    assert table_of(*cells)["v"].reason == "mixes ¥ and amounts with no sign"


@pytest.mark.parametrize(
    ("cells", "used"),
    [
        (["1.0", "0.999999999998", "1.000000000001"], False),
        (["100", "99.9999999999", "100.0000000002"], False),
        (["1", "0.99999994", "1.0000001"], False),
        (["0", "2.2e-16", "-1.1e-16"], False),
        (["1.1e-170", "2.5e-170", "-4e-170"], True),
        (["1.6e-19", "3.2e-19", "4.8e-19"], True),
        (["1000000000.001", "1000000000.002", "1000000000.004"], True),
        (["48.8566012", "48.8566031", "48.8566055"], True),
    ],
)
def test_residue_is_constant_and_small_values_are_values(cells, used):
    assert ("v" in table_of(*cells).measurements) == used


def test_part_numbers_are_no_powers_of_ten():
    assert table_of("12E3", "7E21", "29E4")["v"].kind is Kind.ID
    assert table_of("1e3", "2e4", "5e3")["v"].kind is Kind.NUMBER


def test_a_declared_category_keeps_its_words():
    levels = ["2", "3", "4", "5more"] * 5
    rows = "".join(f"{doors}\t{row / 7}\n" for row, doors in enumerate(levels))
    doors = read_text("doors\tx\nd\tc\n\t\n" + rows)["doors"]
    assert (doors.kind, doors.gaps.any()) == (Kind.CATEGORY, False)


@pytest.mark.parametrize(
    ("other", "rate", "used"), [("JPY", 150, ("age",)), ("USD", 1, ("age", "income"))]
)
def test_a_column_may_name_each_rows_currency(other, rate, used):
    rows = [(20 + row, 500 + 7 * row, "USD") for row in range(30)]
    rows += [(25 + row, (520 + row) * rate, other) for row in range(5)]
    table = read_text("age,income,Currency\n" + "".join("{},{},{}\n".format(*row) for row in rows))
    assert table.measurements == used


def test_a_declared_level_called_none_is_an_answer():
    levels = pl.Series(["None", "Primary", None, "College"] * 5, dtype=pl.Categorical)
    assert from_frame(pl.DataFrame({"school": levels}))["school"].gaps.sum() == 5


def test_a_column_of_currencies_may_have_several_in_a_cell_or_none():
    cells = ["EUR; USD", "USD", "", "GBP; EUR", "GBP", "EUR", "USD; GBP"] * 6
    table = read_text("currency,amount\n" + "".join(f"{c},{n}.5\n" for n, c in enumerate(cells)))
    assert table["currency"].answers.options == ("EUR", "GBP", "USD")
