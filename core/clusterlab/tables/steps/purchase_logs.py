"""Which column of a log is the customer, the date, the order and the amount."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain

import numpy as np
import polars as pl

from clusterlab.base.arrays import Bools
from clusterlab.tables.cells.column_names import free_name, hints, words_of
from clusterlab.tables.step_forms import Compute, Per, Step, Summary, Where
from clusterlab.tables.steps.column_values import days_of, texts_of
from clusterlab.tables.steps.formula_syntax import quoted_name, quoted_text
from clusterlab.tables.steps.grouping import MOST_REFUNDS
from clusterlab.tables.table import Column, Kind, Table

NUMBERED = r"(?: ?(?:id|no|nr|num|number|nummer|code|key|ref|#))?"
CUSTOMER = re.compile(
    r"(?:.* )?(?:cust|customer|client|user|member|account|buyer|shopper|household|donor|guest"
    rf"|subscriber|patient|card|e ?mail|kunden?|cliente|klant)(?: name|{NUMBERED})"
)
ORDER = re.compile(
    r"(?:\w+ )?(?:order|invoice|transaction|trans|txn|basket|cart|receipt|ticket|bill|session|visit"
    rf"|sale|purchase|tid|bon|beleg|bestell(?:ung)?|rechnungs?|commande|facture|pedido){NUMBERED}"
)
_MONEY = (
    r"(?:amount|amt|revenue|sales|spend|spent|total|turnover|paid|value|betrag|umsatz|montant"
    r"|importe|valor|bedrag)"
)
_AMOUNTS = (
    rf"(?:(?:line|net|total|sales?|purchase) )*{_MONEY}(?: [a-z]{{3}})?",
    rf".*\b{_MONEY}\b.*",
)
"""The likeliest first."""
_NO_AMOUNT = re.compile(
    r".*\b(?:tax|vat|unit|discount|shipping|freight|delivery|fee|tip|refund|cost|items?|qty"
    r"|quantity|units|count|points|weight|lifetime)\b.*"
)
_QUANTITY = r"(?:.* )?(?:quantity|qty|units|menge|quantite|cantidad)(?: .*)?"
_PRICE = r"(?:.* )?(?:price|unitprice|preis|prix|precio)(?: .*)?"
_OF_A_PURCHASE = r".*(?:order|invoice|purchase|transaction|sale|visit).*|date(?: ?time)?"
_LEAST_CUSTOMERS, _LEAST_LINES_EACH = 20, 1.3
_FEW_REFUNDED, _NEARLY_ALL = 0.1, 0.95
_LINES_EXAMINED, _LEAST_REPEATS = 50_000, 10
_NOBODY = (
    r"(?i)^(?:(?:guest|walk.?in|anon(?:ymous)?|cash|counter|unknown|unregistered|non.?member|gast"
    r"|no (?:card|customer|id))(?: (?:customer|sales?|checkout|user))?|0+|9{4,}|-1)$"
)
_BUSIER_IF_A_NUMBER = 5


def customer_of(table: Table) -> str | None:
    """The column to group by, if the table looks like a log of purchases."""
    if table.grouping or not _date_of(table):
        return None
    candidates = (c for c in table.columns if CUSTOMER.fullmatch(words_of(c.name)))
    by_preference = sorted(candidates, key=lambda column: column.kind is not Kind.ID)
    return next((c.name for c in by_preference if _repeats(c, _LEAST_CUSTOMERS)), None)


def likely_key(table: Table) -> str:
    """For a user who wants to group a table, whatever it looks like."""
    named = (c.name for c in table.columns if CUSTOMER.fullmatch(words_of(c.name)))
    labels = (c.name for c in table.columns if c.kind in (Kind.ID, Kind.TEXT) and _repeats(c, 2))
    return next(chain(named, labels, table.categories, table.names))


def usual_steps(table: Table, key: str) -> list[Step]:
    """Recency, frequency and amounts, as far as the log has them. The last is a `Per`."""
    table[key]  # refuses a misspelled name
    others = [column for column in table.columns if column.name != key]
    numbers = [column.name for column in others if not column.reason and not column.answers]
    steps: list[Compute] = []
    likely = [name for name in numbers if not _NO_AMOUNT.fullmatch(words_of(name))]
    amounts = next((found[:1] for own in _AMOUNTS if (found := _called(own, likely))), [])
    quantity, price = _called(_QUANTITY, numbers), _called(_PRICE, numbers)
    if quantity and price:
        product = f"{quoted_name(quantity[0])} * {quoted_name(price[0])}"
        if not amounts:
            steps.append(Compute(free_name("amount", set(table.names)), product))
        elif _fills_gaps(table[amounts[0]], table[quantity[0]], table[price[0]]):
            name = free_name(f"{amounts[0]} (filled in)", set(table.names))
            steps.append(Compute(name, f"COALESCE({quoted_name(amounts[0])}, {product})"))
        amounts = [step.name for step in steps] or amounts
    date = _date_of(table)
    order = _order_of(table, key, date, [c for c in others if c.name not in (date, *amounts)])
    numbers = [name for name in numbers if name != order]
    amounts = amounts or [name for name in numbers if "money" in hints(name)][:1] or numbers[:3]
    summaries = [Summary("recency", date)] if date and date != key else []
    summaries.append(Summary("count"))
    summaries += [Summary(how, name) for name in amounts for how in ("total", "mean")]
    return [*steps, Per(key, tuple(summaries), order)]


def _fills_gaps(amount: Column, quantity: Column, price: Column) -> bool:
    """Whether the amount is their product where it is known, and lacking where they are."""
    if amount.values is None or quantity.values is None or price.values is None:
        return False
    product = quantity.values * price.values
    known, agree = ~np.isnan(product), np.isclose(amount.values, product, atol=0.011)
    checked = np.count_nonzero(known & ~amount.gaps)
    return bool((known & amount.gaps).any() and agree.sum() > _NEARLY_ALL * checked)


def _order_of(table: Table, key: str, date: str | None, columns: Sequence[Column]) -> str:
    """By its name; or else because the lines that share a value have one customer and day."""
    named = [column for column in columns if ORDER.fullmatch(words_of(column.name))]
    fewest = table[key].cells.n_unique() // 2 if named else 0  # or it is a kind of order
    by_name = (c.name for c in named if c.reason and _repeats(c, fewest, lines_each=1))
    days = days_of(table[date]) if date else None
    visits = [table[key].cells[:_LINES_EXAMINED].alias("customer")]
    visits += [] if days is None else [pl.Series("day", days[:_LINES_EXAMINED])]

    def follows_visits(column: Column) -> bool:
        lines = pl.DataFrame([column.cells[:_LINES_EXAMINED].alias("order"), *visits])
        lines = lines.filter(~column.gaps[:_LINES_EXAMINED]).drop_nulls()
        repeats = len(lines) - lines["order"].n_unique()
        return repeats >= _LEAST_REPEATS and len(lines) - lines.n_unique() > _NEARLY_ALL * repeats

    # Without dates, a customer's name or phone number would pass.
    codes = [c for c in columns if c.kind is Kind.ID and days is not None]
    return next(chain(by_name, (c.name for c in (*named, *codes) if follows_visits(c))), "")


def returned_lines(log: Table) -> Bools:
    """(lines,) those whose quantity or amount is below zero, if they are the exception."""
    numbers = (log[name].values for name in _called(f"{_QUANTITY}|{_AMOUNTS[0]}", log.measurements))
    below = [own < 0 for own in numbers if own is not None and np.mean(own < 0) <= MOST_REFUNDS]
    return np.asarray(np.any([np.zeros(log.rows, bool), *below], axis=0))


def usual_filters(grouped: Table) -> Iterator[Where]:
    """For the rows that would spoil the picture of all the others."""
    yield from _without_nobody(grouped)
    yield from without_refunded(grouped)


def _without_nobody(grouped: Table) -> Iterator[Where]:
    """A till books every sale to a stranger under one ID, such as Guest or 0."""
    step = grouped.grouping
    if not step or Summary("count") not in step.summaries:
        return
    ids, purchases = texts_of(grouped[step.key]), grouped[Summary("count").name].values
    assert purchases is not None
    is_suspect = ids.str.contains(_NOBODY).fill_null(False).to_numpy()
    factor = np.where(ids.str.contains(r"\d").fill_null(False), _BUSIER_IF_A_NUMBER, 1)
    usual = purchases[~is_suspect]
    if len(usual) >= _LEAST_CUSTOMERS:
        nobody = ids.filter(is_suspect & (purchases > factor * np.quantile(usual, 0.99)))
        if listed := ", ".join(map(quoted_text, nobody)):
            yield Where(f"{quoted_name(step.key)} NOT IN ({listed})")


def without_refunded(grouped: Table) -> list[Where]:
    """A few totals below zero would undo the logarithm that all the others need."""
    step = grouped.grouping
    names = [own.name for own in (step.summaries if step else ()) if own.how == "total"]
    values = grouped[names[0]].values if names else None
    if values is None or not 0 < np.mean((values < 0) & grouped.kept_rows()) <= _FEW_REFUNDED:
        return []
    return [Where(f"{quoted_name(names[0])} >= 0")]


def _called(pattern: str, names: Iterable[str]) -> list[str]:
    return [name for name in names if re.fullmatch(pattern, words_of(name))]


def _date_of(table: Table) -> str | None:
    """Of the purchase, rather than of a birth or a delivery."""
    dates = {c.name: days for c in table.columns if (days := days_of(c)) is not None}
    latest: Sequence[str] = sorted(dates, key=lambda name: -np.nanmean(dates[name]))
    return next(iter(_called(_OF_A_PURCHASE, dates) or latest), None)


def _repeats(column: Column, fewest: int, lines_each: float = _LEAST_LINES_EACH) -> bool:
    distinct = column.cells.filter(~column.gaps).n_unique()
    return fewest <= distinct < int(np.count_nonzero(~column.gaps)) / lines_each
