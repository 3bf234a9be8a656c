"""Lists of items, one list a line, which seldom have a header and never have a margin."""

import re

import numpy as np

from clusterlab.tables.locate.row_shapes import Rows

_LIST_NAME = re.compile(
    r"(?:item|product|article|basket|transaction|order|tag|list)(?:s|\(s\))?[ _]?(?:id|0?1)?",
    re.IGNORECASE,
)
_ENOUGH_ROWS = 10


def are_lists(rows: Rows) -> bool:
    """Whether the rows fill up from the left, to any length or with any item in any place."""
    lengths = rows.filled.sum(axis=1)
    packed = (rows.filled[:, 1:] <= rows.filled[:, :-1]).all(axis=1)
    if packed.mean() < 0.95 or lengths.max() < 2:
        return False
    times = np.bincount(lengths)
    if len(rows) >= _ENOUGH_ROWS and (times[1:] > 1).sum() >= 3 and times.max() < 0.6 * len(rows):
        return True
    # Answers on one scale move between columns too, but then a row repeats them.
    moving = rows.in_other_rows >= rows.in_column
    repeats = rows.in_row > 1
    return bool(3 * (moving & rows.words).sum() > lengths.sum() > 10 * repeats.sum())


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


def _has_items(rows: Rows, row: int) -> bool:
    """Whether many of a row's words come up in other rows, which are not copies of a header."""
    copies = rows.cells.count(rows.cells[row]) - 1 if rows.filled[row].all() else 0
    known = rows.words[row] & (rows.in_other_rows[row] > copies)
    return bool(3 * known.sum() >= rows.filled[row].sum())
