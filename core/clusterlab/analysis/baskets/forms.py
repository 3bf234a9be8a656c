"""Which form a table holds its baskets in: lists of items, a log, or flags and categories."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl

from clusterlab.analysis.baskets.item_cells import is_fit_for_items, separator_in, split, texts
from clusterlab.analysis.baskets.rule_settings import LISTS, LOG, TABLE, RuleSettings
from clusterlab.base.arrays import Ints
from clusterlab.base.errors import Refusal
from clusterlab.base.work import checkpoint
from clusterlab.tables.cells.column_names import words_of
from clusterlab.tables.cells.notations.numbers import MISSING
from clusterlab.tables.locate.baskets import come_in_any_place
from clusterlab.tables.step_forms import Per
from clusterlab.tables.steps.purchase_logs import CUSTOMER, NUMBERED, ORDER
from clusterlab.tables.table import Column, Kind, Table

_THING = (
    r"(?:\w+ )?(?:(?:line)?item|product|article|artikel|produkt|produit|producto"
    r"|dish|movie|book|tag)s?"
)
_ITEMS = [
    re.compile(rf"{_THING}(?: ?(?:name|description|title))?|description|bezeichnung"),
    re.compile(rf"{_THING}{NUMBERED}|sku|stock ?code|ean|upc|isbn"),
]
"""A name reads better in a rule than a code does."""
_PLACE_IN_A_LIST = re.compile(rf"(?:{_THING}|column|unnamed) \d+|\d+")
_GAPS = frozenset(MISSING)
_SAMPLE_ROWS, _SAMPLE_CELLS = 1000, 50_000
_ENOUGH_ROWS, _NARROW = 20, 4
_FEW_ORDERS, _LONG_ORDER = 50, 10
"""So few values, with more lines each than that, are a category's."""


@dataclass(frozen=True)
class Form:
    name: str
    order: tuple[str, ...]
    """Empty if each row is a basket."""
    items: tuple[str, ...]


def find_form(table: Table, settings: RuleSettings, per: Per | None = None) -> Form:
    """With what the user has set, and the rest as it is found. `per` is how it was grouped."""
    order, items = settings.order, settings.items
    if per and per.order and not order and settings.form in (None, LOG) and per.order not in items:
        order = (per.order,)
    chosen = [table[name] for name in items]
    if both := [name for name in order if table[name] in chosen]:
        raise Refusal(f'"{both[0]}" cannot hold both the orders and the items.')
    columns = [c for c in table.columns if c.kind is not Kind.EMPTY and c.name not in order]
    name = settings.form
    if name in (None, LISTS) and (lists := _lists(chosen or columns, insist=name == LISTS)):
        return Form(LISTS, order, items or lists)
    if name in (None, LOG) and (log := _log(columns, order, items, per, insist=name == LOG)):
        return log
    items = items or tuple(column.name for column in columns if is_fit_for_items(column))
    if name in (None, TABLE) and (name or len(table.split(items)) > 1 or order) and items:
        return Form(TABLE, order, items)
    if name is None and len(columns) == 1 and (lists := _lists(columns, insist=True)):
        return Form(LISTS, order, lists)
    raise Refusal(
        "No baskets were found. Rules need lists of items, a log with a column of orders and one "
        "of items, or columns of flags and categories. Say which form it is, and which columns."
    )


def _lists(columns: Sequence[Column], insist: bool) -> tuple[str, ...]:
    """The columns that hold lists: across the row, or else within a cell."""
    if not columns:
        return ()
    rows = len(columns[0].gaps)
    some = np.arange(0, rows, rows // min(_SAMPLE_ROWS, _SAMPLE_CELLS // len(columns)) + 1)
    cells = {column: _keys(column, some) for column in columns}
    across = _without_labels(cells)
    if len(across) > 1 and _are_lists(across):
        return tuple(column.name for column in across)
    within = [
        column
        for column in columns
        if column.kind is not Kind.NUMBER and _holds_lists(cells[column])
    ]
    others = sum(column not in within and is_fit_for_items(column) for column in columns)
    named = [column for column in within if _is_called(column, *_ITEMS, ORDER)]
    # Beside other questions, a cell with several answers is one more question.
    if within and (named or not others or insist):
        return ((named or within)[0].name,)
    return tuple(column.name for column in across or columns) if insist else ()


def _keys(column: Column, rows: Ints) -> list[str]:
    """Empty for a gap."""
    checkpoint()
    keys = ((text or "").strip().lower() for text in texts(column, rows).to_list())
    return ["" if key in _GAPS else key for key in keys]


def _without_labels(cells: dict[Column, list[str]]) -> dict[Column, list[str]]:
    """Without an order number, a date or a total: in every row, and unlike the other columns."""
    distinct = {column: set(own) - {""} for column, own in cells.items()}
    homes = Counter(text for own in distinct.values() for text in own)

    def is_label(column: Column) -> bool:
        own, keys = distinct[column], cells[column]
        if 10 * keys.count("") > len(keys):
            return False
        has_digits = all(re.search(r"\d", text) for text in own)
        if has_digits and len(own) == len(keys) >= _ENOUGH_ROWS:
            return True  # even if the items are numbers too
        is_shared = 5 * sum(homes[text] > 1 for text in own) > len(own)
        return not is_shared and (has_digits or not _is_called(column, _PLACE_IN_A_LIST))

    return {column: own for column, own in cells.items() if not is_label(column)}


def _are_lists(cells: dict[Column, list[str]]) -> bool:
    """The same items turn up in several columns. Answers on one scale do too, but repeat in a row.

    The more else points to lists, the more repeats are allowed.
    """
    whole = list(zip(*cells.values(), strict=True))
    rows = [[key for key in row if key] for row in whole]
    columns = [set(own) - {""} for own in cells.values()]
    items = set.union(*columns)
    if len(items) < 3 or any(map(_is_measured, cells)):
        return False
    packed = sum(all(row[: len(own)]) for row, own in zip(whole, rows, strict=True))
    is_ragged = max(Counter(map(len, rows)).values()) < 0.9 * len(rows) <= packed
    is_shared = sum(map(len, columns)) > 1.1 * len(items)
    repeats = 1 - sum(len(set(row)) for row in rows) / sum(map(len, rows))
    if all(_is_called(column, _PLACE_IN_A_LIST) for column in cells):
        return (is_ragged and repeats < 0.5) or (is_shared and repeats < 0.1)
    are_words = not all(map(str.isdigit, items))
    return is_shared and are_words and repeats < (0.2 if is_ragged else 0.01)


def _is_measured(column: Column) -> bool:
    """No item's code has decimals."""
    values = column.values if column.kind is Kind.NUMBER else None
    return values is not None and bool((values > np.floor(values)).any())


def _holds_lists(keys: list[str]) -> bool:
    cells = pl.Series(list(filter(None, keys)), dtype=pl.String)
    separator = separator_in(cells)
    return bool(separator) and come_in_any_place(split(cells, separator).to_list())


def _log(
    columns: Sequence[Column],
    order: tuple[str, ...],
    items: tuple[str, ...],
    per: Per | None,
    insist: bool,
) -> Form | None:
    """By the columns' names, or else by a column of codes that repeat."""
    free = [column for column in columns if column.name not in items]
    named = [c for name in _ITEMS for c in free if _is_called(c, name) and not _is_measured(c)]
    others = [column for column in free if column not in named]
    is_plain = bool(insist or order or named or items)
    order = order or _order_among(others, is_plain, per.key if per else "")
    if not order:
        return None
    words = [c for c in free if c.name not in order and c.kind is not Kind.DATE]
    words = [c for c in words if c.values is None] or [c for c in words if not _is_measured(c)]
    if not (items or named or (words and (insist or len(words) == 1))):
        return None
    items = items or ((named or [max(words, key=_distinct)])[0].name,)
    return Form(LOG, order, items) if insist or len(items) == 1 else None


def _order_among(columns: Sequence[Column], is_plain: bool, buyer: str) -> tuple[str, ...]:
    """`is_plain` if all else says that this is a log, so that the likeliest column will do."""

    def repeats(*keys: Column) -> bool:
        orders = pl.DataFrame([key.cells for key in keys]).n_unique()
        rows = len(keys[0].gaps)
        return min(max(rows / _LONG_ORDER, 2), _FEW_ORDERS) < orders <= 0.95 * rows

    def are_many(column: Column) -> bool:
        return is_plain or column.kind is Kind.ID or _distinct(column) > _FEW_ORDERS

    keys = [column for column in columns if not _is_measured(column) or column.kind is Kind.DATE]
    if named := [c for c in keys if _is_called(c, ORDER) and are_many(c)]:
        return next(((column.name,) for column in named if repeats(column)), ())
    buyers = [c for c in keys if c.name == buyer or (_is_called(c, CUSTOMER) and are_many(c))]
    days = [column for column in keys if column.kind is Kind.DATE]
    tries = [[own, *day] for own in buyers for day in (days[:1], [])]
    if len(columns) <= _NARROW:  # then also a code, or any value whose lines stand together
        tries += [[c] for c in keys[:2] if c.kind is Kind.ID or len(c.cells.rle()) == _distinct(c)]
    return next((tuple(key.name for key in own) for own in tries if repeats(*own)), ())


def _distinct(column: Column) -> int:
    return column.cells.n_unique()


def _is_called(column: Column, *names: re.Pattern[str]) -> bool:
    return any(name.fullmatch(words_of(column.name)) for name in names)
