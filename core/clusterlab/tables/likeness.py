"""Whether a row with few cells is like the rows above it, or is a remark under them."""

import re

from clusterlab.tables.rows import Rows

ENOUGH_ROWS = 5
"""With fewer, what the rows have in common may be chance."""


def is_plainly_a_row(rows: Rows, row: int) -> bool:
    """It has an ID like the others', or mostly answers that full rows have too."""
    if has_a_like_id(rows, row):
        return True
    words = rows.words[row]
    same = rows.codes[:row, words] == rows.codes[row, words]
    known = same[2 * rows.filled[:row, rows.core].sum(axis=1) > rows.core.sum()].any(axis=0)
    return bool(known.any() and 2 * known.sum() >= len(known))


def is_unlike(rows: Rows, row: int, end: int) -> bool:
    """Whether a row begins as none of the first `end` rows does."""
    first = int(rows.filled[:end].sum(axis=0).argmax())
    labels = [cells[first] for cells in rows.cells[:end]]
    if not rows.words[:end, first].any() and rows.words[row, first]:
        return True
    if not rows.filled[row, first]:
        return all(labels)
    if len(labels) >= 4 * ENOUGH_ROWS and (rows.in_column[:end, first] > 2).all():
        return True  # a few categories, and it is none of them
    traits = zip(_traits(rows.cells[row][first]), *map(_traits, filter(None, labels)), strict=True)
    words = rows.cells[row][first].count(" ")
    return any(own not in others for own, *others in traits) or all(
        words > label.count(" ") + 1 for label in labels
    )


def _traits(label: str) -> tuple[bool, ...]:
    """Whether it has a digit, a small first letter, and the punctuation of a remark."""
    return (
        bool(re.search(r"\d", label)),
        label[0].islower(),
        bool(re.search(r"^\W|[!?:]$|\w{4}\.$", label)),
    )


def has_a_like_id(rows: Rows, row: int) -> bool:
    """As "R17" under "R9", and as a number under numbers if no word stands in a number's place."""
    if (key := rows.key) is None or rows.words[row, rows.numeric].any():
        return False
    if not re.search(r"\d", label := rows.cells[row][key]):
        return False
    if rows.values[row, key] and rows.filled[row].sum() == 1:
        return False  # a count of the rows, or the date of the export
    pattern = re.compile(r"\d+".join(map(re.escape, re.split(r"\d+", label[:100]))))
    return 2 * sum(bool(pattern.fullmatch(cells[key])) for cells in rows.cells[:row]) > row
