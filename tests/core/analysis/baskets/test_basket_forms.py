import random

import numpy as np
import polars as pl
import pytest

import clusterlab
from clusterlab.base.errors import Refusal

ITEMS = ["bread", "butter", "green tea", "rice", "soap", "eggs", "jam", "salt"]
CODES = [str(code) for code in (3, 14, 15, 92, 65, 35, 8, 979)]
EVERY = {"all": True, "min_support": 0, "min_confidence": 0, "max_items": 2}


def baskets(seed, total, items=ITEMS):
    chance = random.Random(seed)
    return [items[:1], *(chance.sample(items, chance.randint(1, 5)) for _ in range(total))]


def padded(basket):
    return basket + [""] * (5 - len(basket))


def lines(rows):
    return [(number, item) for number, row in enumerate(rows, 1) for item in row]


def flags(yes, no):
    return lambda rows: [
        ["id", *ITEMS],
        *([n, *(yes if own in row else no for own in ITEMS)] for n, row in enumerate(rows)),
    ]


def shuffled(rows):
    return random.Random(0).sample(rows, len(rows))


PLACES = [f"Item {n}" for n in range(1, 6)]
SAVED = {
    "ragged": lambda rows: rows,
    "sorted": lambda rows: [sorted(row) for row in rows],
    "padded": lambda rows: [padded(row) for row in rows],
    "header": lambda rows: [PLACES, *map(padded, rows)],
    "own header": lambda rows: [["first", "second", "third", "fourth", "fifth"], *rows],
    "short header": lambda rows: [["Items"], *rows],
    "numbered": lambda rows: [[n, *row] for n, row in enumerate(rows, 1001)],
    "order and date": lambda rows: [
        ["Order", "Date", *PLACES],
        *([f"A{n}", f"2026-03-{n % 28 + 1:02}", *padded(row)] for n, row in enumerate(rows)),
    ],
    "counted": lambda rows: [["Item(s)", *PLACES], *([len(r), *padded(r)] for r in rows)],
    "total at the end": lambda rows: [[*padded(row), 1.5 * len(row)] for row in rows],
    "repeats": lambda rows: [row + row[:1] for row in rows],
    "spelling": lambda rows: [
        [f" {own.upper()} " if n % 7 == 3 else own for own in row] for n, row in enumerate(rows)
    ],
    "one cell": lambda rows: [[",".join(row)] for row in rows],
    "code and cell": lambda rows: [[f"T{n}", ",".join(row)] for n, row in enumerate(rows)],
    "one named cell": lambda rows: [["Products"], *([", ".join(row)] for row in rows)],
    "order and cell": lambda rows: [
        ["order", "region", "items"],
        *([n, ("east", "west")[n % 2], "; ".join(row)] for n, row in enumerate(rows)),
    ],
    "python": lambda rows: [["id", "bought"], *([n, repr(row)] for n, row in enumerate(rows))],
    "log": lambda rows: [["order_id", "product"], *lines(rows)],
    "shuffled log": lambda rows: [["Invoice No", "what"], *shuffled(lines(rows))],
    "bare log": lines,
    "log in French": lambda rows: [["panier", "libellé"], *lines(rows)],
    "shop's log": lambda rows: [
        ["CustomerID", "Order Date", "InvoiceNo", "StockCode", "Description", "Quantity", "Land"],
        *(
            [n % 5, f"2026-03-{n % 9 + 1:02}", n, len(own), own, n % 3 + 1, ("UK", "FR")[n % 2]]
            for n, own in lines(rows)
        ),
    ],
    "member and day": lambda rows: [
        ["Member_number", "Date", "itemDescription"],
        *shuffled([[1000 + n // 3, f"2026-03-1{n % 3}", own] for n, own in lines(rows)]),
    ],
    "0 and 1": flags(1, 0),
    "yes and no": flags("Yes", "No"),
    "true and false": flags(True, False),
    "ticks": flags("x", ""),
    "quantities": flags(3, 0),
}


@pytest.mark.parametrize("total", [14, 300])
@pytest.mark.parametrize("way", SAVED)
def test_baskets_as_people_save_them(way, total, tmp_path, write_csv):
    rows = baskets(total, total)
    found = clusterlab.rules(write_csv(tmp_path / "a.csv", SAVED[way](rows)), **EVERY)
    assert list(found) == list(clusterlab.rules(rows, **EVERY)), found.notes


@pytest.mark.parametrize("way", ["ragged", "sorted", "header", "numbered", "log", "bare log"])
def test_items_that_are_numbers(way, tmp_path, write_csv):
    rows = baskets(1, 300, CODES)
    found = clusterlab.rules(write_csv(tmp_path / "a.csv", SAVED[way](rows)), **EVERY)
    assert list(found) == list(clusterlab.rules(rows, **EVERY)), found.notes


@pytest.mark.parametrize(
    "text", ["butter,green tea/salt/salt,eggs,rice,butter/salt", "A/A,B/A,C,D,E/F/A,C,G,F,B"]
)
def test_the_few_baskets_of_an_exercise(text, tmp_path, write_csv):
    rows = [line.split(",") for line in text.split("/")]
    found = clusterlab.rules(write_csv(tmp_path / "a.csv", rows), **EVERY)
    assert list(found) == list(clusterlab.rules(rows, **EVERY)), found.notes


def test_a_survey_on_one_scale_is_no_list(tmp_path, write_csv):
    chance, scale = random.Random(0), ["Disagree", "Neutral", "Agree"]
    rows = [[own, own, chance.choice(scale), chance.random()] for own in scale * 40]
    found = clusterlab.rules(write_csv(tmp_path / "a.csv", [["Fast", "Kind", "Cheap", "x"], *rows]))
    assert (["Fast = Agree"], "Kind = Agree") in [(r["if"], r["then"]) for r in found]
    assert found.notes[-2].endswith('120 baskets, one a row, with 9 items. Not used: "x".')


def test_a_category_that_is_named_like_an_order_is_none():
    answers = {"product": ["tea", "jam", "tea"] * 40, "purchase": ["web", "shop", "phone"] * 40}
    assert clusterlab.rules(pl.DataFrame(answers)).settings.form == "table"


def test_a_row_of_flags_that_are_all_off_is_a_basket():
    found = clusterlab.rules(np.array([[1, 1], [1, 1], [0, 0], [0, 0]]))
    assert (found.baskets, found[0]["support"], found[0]["lift"]) == (4, 0.5, 2)


def test_the_form_and_the_columns_can_be_chosen():
    log = pl.DataFrame(
        {
            "order": [1, 1, 2, 2, 3, None],
            "who": ["ann", "ann", "bob", "bob", "bob", "bob"],
            "item": ["tea", "jam", "tea", "jam", "soap", "tea"],
            "aisle": ["drinks", "food", "drinks", "food", "home", "drinks"],
        }
    )
    found = clusterlab.rules(log)
    assert (found.baskets, found.notes[-3]) == (3, 'Left out 1 row with no "order".')
    found = clusterlab.rules(log, order="who", items="aisle", all=True)
    assert (found.baskets, {rule["then"] for rule in found}) == (2, {"drinks", "food"})
    found = clusterlab.rules(log, form="table", items=["item", "aisle"])
    assert (["aisle = food"], "item = jam") in [(r["if"], r["then"]) for r in found]


@pytest.mark.parametrize(
    ("rows", "options", "cause"),
    [
        (np.random.default_rng(0).random((30, 3)), {}, "No baskets were found"),
        (pl.DataFrame({"a": ["x"], "b": ["y"]}), {"order": "c"}, 'no column "c"'),
        (pl.DataFrame({"a": ["x"], "b": ["y"]}), {"order": "a", "items": "a"}, "both"),
        (["tea,jam"], {}, "must be a list of items"),
        ([], {}, "no baskets"),
        ([["a"]], {"min_support": 5}, "from 0 to 1"),
        ([["a"]], {"support": 0.1}, "takes no support"),
        ([["a"]], {"segment": 0}, "needs clusters"),
    ],
)
def test_refusals(rows, options, cause):
    with pytest.raises(Refusal, match=cause):
        clusterlab.rules(rows, **options)
