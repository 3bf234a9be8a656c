import datetime
import math

import numpy as np
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from clusterlab.base.errors import Refusal
from clusterlab.tables.import_options import AUTOMATIC
from clusterlab.tables.reading import from_frame, read_text
from clusterlab.tables.step_forms import Compute, Where
from clusterlab.tables.steps.formula_syntax import Mistake
from clusterlab.tables.steps.step_runner import StepRefusal, apply_steps
from clusterlab.tables.table import Kind

ROWS = [
    "Peru,10,40,2026-01-31 18:30,Agree,00501",
    "peru ,6,0,2026-02-01,Strongly agree,00502",
    "Chad,,8,2025-12-25,Disagree,00503",
    ",-7,2,,Strongly disagree,00504",
]
TEXT = "\n".join(["country,spend,Annual income,joined,happy,zip", *ROWS * 3])
TABLE = read_text(TEXT, AUTOMATIC)


def computed(formula, table=TABLE):
    return apply_steps(table, [Compute("new", formula)])["new"].cells.to_list()[:4]


def kept(condition):
    return np.flatnonzero(apply_steps(TABLE, [Where(condition)]).kept_rows()[:4]).tolist()


def mistake(formula, step=lambda text: Compute("new", text)):
    with pytest.raises(StepRefusal) as caught:
        apply_steps(TABLE, [step(formula)])
    cause = caught.value.cause
    assert isinstance(cause, Mistake)
    return formula[slice(*cause.span)], str(cause)


@pytest.mark.parametrize(
    ("formula", "values"),
    [
        ('spend / "Annual income"', [0.25, None, None, -3.5]),
        ("SPEND / annual income", [0.25, None, None, -3.5]),
        ("spend + [Annual income] * 2", [90, 6, None, -3]),
        ("-spend ^ 2", [-100, -36, None, -49]),
        ("=spend * 20%", [2, 1.2, None, -1.4]),
        ("NULLIF(country, 'PERU')", [None, None, "Chad", None]),
        ("spend % 4", [2, 2, None, -3]),
        ("SUM(spend, Annual income)", [50, 6, 8, -5]),
        ("AVG(spend, Annual income)", [25, 3, 8, -2.5]),
        ("GREATEST(spend, 7)", [10, 7, 7, 7]),
        ("COALESCE(spend, 0)", [10, 6, 0, -7]),
        ("ROUND(spend / 4)", [3, 2, None, -2]),
        ("CAST(spend / 4 AS INT)", [2, 1, None, -1]),
        ("LN(spend)", [math.log(10), math.log(6), None, None]),
        ("(spend > 0) + (country = 'Peru')", [2, 2, None, None]),
        ("DATE '2026-02-01' - joined", [1, 0, 38, None]),
        ("DAYS_SINCE(joined, '2026-02-01')", [1, 0, 38, None]),
        ("EXTRACT(YEAR FROM joined) + MONTH(joined)", [2027, 2028, 2037, None]),
        (
            "CASE WHEN spend > 7 THEN 'high' WHEN spend > 0 THEN 'low' END",
            ["high", "low", None, None],
        ),
        ("CASE country WHEN 'Chad' THEN 1 ELSE 0 END", [0, 0, 1, 0]),
        ("IF(spend IS NULL, 'none', 'some')", ["some", "some", "none", "some"]),
        ("spend > 7", ["yes", "no", None, "no"]),
        ("UPPER(LEFT(country, 2)) || '-' || zip", ["PE-00501", "PE-00502", "CH-00503", None]),
    ],
)
def test_a_formula_gives(formula, values):
    assert computed(formula) == pytest.approx(values)


@pytest.mark.parametrize(
    ("condition", "rows"),
    [
        ("country = 'PERU'", [0, 1]),
        ("country != 'Peru'", [2]),
        ("country NOT IN ('Chad', 'Mali') OR country IS NULL", [0, 1, 3]),
        ("country LIKE 'p_r%' AND NOT spend > 7", [1]),
        ("spend BETWEEN -7 AND 6 AND spend <> 0", [1, 3]),
        ("joined <= '2026-01-31'", [0, 2]),
        ("joined >= 2026-01-01", [0, 1]),
        ("happy >= 'agree'", [0, 1]),
        ("zip = '00503'", [2]),
        ("zip IN (501, 504)", [0, 3]),
        ("country = \u2018Chad\u2019", [2]),
    ],
)
def test_a_condition_keeps(condition, rows):
    assert kept(condition) == rows


@pytest.mark.parametrize(
    ("formula", "pointed_at", "words"),
    [
        ("spend / Anual", "Anual", "no column"),
        ("spnd * 2", "spnd", "Did you mean spend?"),
        ("country = Japan", "Japan", "single quotes: 'Japan'"),
        ("spend +", "", "missing at the end"),
        ("(spend + 1", "", "closing )"),
        ("spend + 1)", ")", "closes nothing"),
        ("spend zip", "zip", "An operator"),
        ("spend * 0,5", ",", "decimal point"),
        ("country = 'Peru", "'", "never closed"),
        ("country * 2", "country", "is text, but a number"),
        ("country > 2", "country", "is text, but a number"),
        ("joined - 'soon'", "'soon'", "Write dates as"),
        ("31/12/2026 - joined", "31/12/2026", "Write dates as"),
        ('DATEDIF(joined, TODAY, "d")', "DATEDIF", "later - earlier"),
        ("joined > 5", "5", "a date is needed"),
        ("happy = 'Agre'", "'Agre'", "'Strongly agree'"),
        ("spend / AVG(spend)", "AVG(spend)", "one row at a time"),
        ("SQT(spend)", "SQT(spend)", "Did you mean SQRT?"),
        ("ABS(spend, 2)", "ABS(spend, 2)", "takes 1"),
        ("1 + 1", "1 + 1", "names no column"),
    ],
)
def test_a_mistake_is_pointed_at(formula, pointed_at, words):
    where, message = mistake(formula)
    assert where == pointed_at
    assert words in message


@pytest.mark.parametrize(
    "formula",
    [
        "spend IN (SELECT spend FROM read_csv('other.csv'))",
        "read_csv('other.csv')",
        "__import__('os').system('true')",
        "spend; DROP TABLE t",
        "SUM(spend) OVER ()",
        "(" * 5000 + "spend" + ")" * 5000,
        "-" * 5000 + "spend",
        "+".join(["spend"] * 3000),
        "spend" + " " * 30_000,
    ],
    ids=lambda formula: formula[:20],
)
def test_a_formula_reaches_only_its_row(formula):
    assert mistake(formula)[1]


def test_a_long_sum_and_a_long_list_are_taken():
    assert computed("+".join(["spend"] * 200))[0] == 2000
    assert kept(f"spend IN ({', '.join(map(str, range(7, 2000)))})") == [0]


def test_a_filter_needs_a_condition():
    assert "Compare it" in mistake("spend + 1", Where)[1]


def test_a_value_that_no_row_has_is_named():
    with pytest.raises(Refusal, match="No row has 'Pru' in \"country\""):
        kept("country = 'Pru'")
    notes = apply_steps(TABLE, [Where("country IN ('Peru', 'Chda')")]).notes
    assert "No row has 'Chda' in \"country\"." in notes


def test_today_is_kept_with_the_step_and_renewed_for_a_later_file():
    step = Compute("new", "DAYS_SINCE(joined)", today=20_485)  # 2026-02-01
    assert apply_steps(TABLE, [step])["new"].values[0] == 1
    passed = (datetime.date.today() - datetime.date(2026, 1, 31)).days
    assert apply_steps(TABLE, [step], again=True)["new"].values[0] == passed


@pytest.mark.parametrize("days", [[20260131, 20260201], [46053, 46054], [1769860000, 1769950000]])
def test_dates_that_are_written_as_numbers_are_dates(days):
    table = from_frame(pl.DataFrame({"order date": days * 6}), AUTOMATIC)
    assert computed("DATE '2026-02-01' - order date", table) == [1, 0, 1, 0]


def test_a_formula_is_kept_under_the_files_own_names():
    from clusterlab.tables.rereading import renamed

    table = apply_steps(renamed(TABLE, "spend", "outlay"), [Compute("x", "outlay / annual income")])
    assert table.steps[0].formula == 'spend / "Annual income"'


def test_a_computed_column_never_replaces_one():
    with pytest.raises(Refusal, match="already"):
        apply_steps(TABLE, [Compute("Spend", "spend * 2")])


def test_what_a_filter_leaves_constant_or_empty_is_not_clustered():
    table = apply_steps(TABLE, [Where("country = 'Chad'")])
    assert (table["spend"].kind, table["Annual income"].kind) == (Kind.EMPTY, Kind.CONSTANT)
    assert "spend" not in table.default_columns


PIECES = [
    "spend",
    "country",
    "joined",
    "happy",
    "zip",
    "1",
    "0",
    "2.5",
    "'Peru'",
    "'2026-01-01'",
    "NULL",
    "TRUE",
    "TODAY",
]
PIECES += [
    "(",
    ")",
    ",",
    "+",
    "-",
    "*",
    "/",
    "%",
    "^",
    "||",
    "=",
    "<",
    "AND",
    "OR",
    "NOT",
    "IN",
    "BETWEEN",
    "LIKE",
    "IS",
    "CASE",
    "WHEN",
    "THEN",
    "ELSE",
    "END",
    "::",
]
PIECES += [
    "IF(",
    "SUM(",
    "MAX(",
    "ROUND(",
    "LEFT(",
    "COALESCE(",
    "NULLIF(",
    "YEAR(",
    "DAYS_SINCE(",
    "CAST(",
    "AS",
    "TEXT",
]
ATOMS = st.sampled_from(PIECES[:13])
SOUND = st.recursive(
    ATOMS,
    lambda inner: (
        st.tuples(
            inner, st.sampled_from(["+", "-", "/", "^", "||", "=", "<", "AND", "LIKE"]), inner
        ).map(" ".join)
        | st.tuples(
            st.sampled_from([piece for piece in PIECES if piece.endswith("(")]),
            st.lists(inner, min_size=1, max_size=3).map(", ".join),
            st.just(")"),
        ).map("".join)
    ),
    max_leaves=6,
)


@settings(max_examples=600, derandomize=True, deadline=None)
@given(SOUND | st.lists(st.sampled_from(PIECES), max_size=8).map(" ".join))
def test_any_text_gives_a_column_or_a_refusal(formula):
    try:
        table = apply_steps(TABLE, [Compute("new", formula)])
    except Refusal as refusal:
        outcome = str(refusal)
    else:
        outcome = len(table["new"].cells) == TABLE.rows
    assert outcome
