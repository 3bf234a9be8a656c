"""Which column of a log is the customer, the date, the order and the amount."""

import re
from collections.abc import Iterable, Sequence
from itertools import chain

import numpy as np

from clusterlab.base.arrays import Bools
from clusterlab.tables.cells.column_names import free_name, hints, words_of
from clusterlab.tables.step_forms import Compute, Per, Step, Summary, Where
from clusterlab.tables.steps.column_values import days_of
from clusterlab.tables.steps.formula_syntax import quoted_name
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
_FEW_REFUNDED = 0.1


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
    steps: list[Step] = []
    likely = [name for name in numbers if not _NO_AMOUNT.fullmatch(words_of(name))]
    amounts = next((found[:1] for own in _AMOUNTS if (found := _called(own, likely))), [])
    quantity, price = _called(_QUANTITY, numbers), _called(_PRICE, numbers)
    if not amounts and quantity and price:
        amounts = [free_name("amount", set(table.names))]
        steps.append(Compute(amounts[0], f"{quoted_name(quantity[0])} * {quoted_name(price[0])}"))
    amounts = amounts or [name for name in numbers if "money" in hints(name)][:1] or numbers[:3]
    summaries = [Summary("recency", date) for date in [_date_of(table)] if date and date != key]
    summaries.append(Summary("count"))
    summaries += [Summary(how, name) for name in amounts for how in ("total", "mean")]
    orders = [c for c in others if c.reason and ORDER.fullmatch(words_of(c.name))]
    fewest = table[key].cells.n_unique() // 2 if orders else 0  # or it is a kind of order
    order = next((c.name for c in orders if _repeats(c, fewest, lines_each=1)), "")
    return [*steps, Per(key, tuple(summaries), order)]


def returned_lines(log: Table) -> Bools:
    """(lines,) those whose quantity or amount is below zero, if they are the exception."""
    numbers = (log[name].values for name in _called(f"{_QUANTITY}|{_AMOUNTS[0]}", log.measurements))
    below = [own < 0 for own in numbers if own is not None and np.mean(own < 0) <= MOST_REFUNDS]
    return np.asarray(np.any([np.zeros(log.rows, bool), *below], axis=0))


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
