"""Lists of items, one list a line, which seldom have a header and never have a margin."""

import re
from collections.abc import Sequence

import numpy as np

from clusterlab.tables.cells.answers.several_answers import SEPARATORS
from clusterlab.tables.locate.row_shapes import Rows

_LIST_NAME = re.compile(
    r"(?:item|product|article|basket|transaction|order|tag|list)(?:s|\(s\))?[ _]?(?:id|0?1)?",
    re.IGNORECASE,
)
_BETWEEN_ITEMS = re.compile(rf"\s*[{SEPARATORS}]\s*")
_ENOUGH_ROWS = 10


def are_lists(rows: Rows) -> bool:
    """Whether the rows fill up from the left to any length, or have any item in any place."""
    if _lists_in_cells(rows):
        return True
    lengths = rows.filled.sum(axis=1)
    packed = (rows.filled[:, 1:] <= rows.filled[:, :-1]).all(axis=1)
    if lengths.max() < 2:
        return False
    times = np.bincount(lengths)
    if len(rows) >= _ENOUGH_ROWS:
        is_ragged = (times[1:] > 1).sum() >= 3
    else:  # as in an exercise: then an item must come up again, and no number may follow one
        is_ragged = np.count_nonzero(times) >= 3 and rows.in_other_rows.any()
        is_ragged = is_ragged and not rows.values[:, 1:].any()
    if is_ragged and packed.mean() >= 0.95 and times.max() < 0.6 * len(rows):
        return True
    # Answers on one scale move between columns too, but then a row repeats them.
    moving = rows.in_other_rows >= rows.in_column
    repeats = rows.in_row > 1
    return bool(3 * (moving & rows.words).sum() > lengths.sum() > 10 * repeats.sum())


def come_in_any_place(lists: Sequence[Sequence[str]]) -> bool:
    """In "Paris, France" each part has its own place, while an item may come first or later."""
    first, later = {own[0] for own in lists}, {item for own in lists for item in own[1:]}
    return 3 * len(first & later) >= len(first) > 0


def is_heading(rows: Rows, row: int) -> bool:
    """Whether a row names the places in the lists, rather than being a list."""
    over_numbers = rows.words[row] & rows.numeric & ~rows.words[row + 1 :].any(axis=0)
    if 2 * over_numbers.sum() > rows.filled[row].sum() > 2:
        return True
    if any(_has_items(rows, above) for above in range(row + 1)):
        return False
    over_values = rows.words[row] & rows.values[row + 1 :].all(axis=0)
    longer = rows.filled[row + 1 :, np.flatnonzero(rows.filled[row])[-1] + 1 :].any(axis=1)
    return bool(over_values.any() or longer.sum() <= longer.size // 100)


def is_called_a_list(rows: Rows, row: int) -> bool:
    """As a row such as "Items" or "Order, Product 1" is, however short it is."""
    return not _has_items(rows, row) and any(map(_LIST_NAME.fullmatch, rows.cells[row]))


def first_list(rows: Rows) -> int:
    """The first row past comments, and past titles that an empty row sets apart."""
    first = 0
    for row in range(1, len(rows) // 2 + 1):
        if rows.is_remark(row - 1):
            first = row
        elif _has_items(rows, row - 1) or rows.is_complete(row - 1):
            break
        elif rows.follows_blank(row):
            first = row
    return first


def _lists_in_cells(rows: Rows) -> list[list[str]]:
    """Each row's items, if they share one cell, with at most an order's number before it."""
    if rows.filled.shape[1] > 2 or rows.numeric[-1]:
        return []
    lists = [_BETWEEN_ITEMS.split(cell.lower()) for cell in rows.cells.column(len(rows.core) - 1)]
    return lists if come_in_any_place(lists) else []


def _has_items(rows: Rows, row: int) -> bool:
    """Whether many of a row's words come up in other rows, which are not copies of a header."""
    if lists := _lists_in_cells(rows):
        others = set().union(*lists[:row], *lists[row + 1 :])
        return 3 * len(others.intersection(lists[row])) >= len(lists[row])
    copies = rows.cells.count(rows.cells[row]) - 1 if rows.filled[row].all() else 0
    known = rows.words[row] & (rows.in_other_rows[row] > copies)
    return bool(3 * known.sum() >= rows.filled[row].sum())
