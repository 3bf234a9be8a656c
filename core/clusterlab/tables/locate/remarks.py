"""Whether a row with few cells is like the table's rows, or is a remark beside them."""

import re

from clusterlab.tables.locate.row_shapes import Rows
from clusterlab.tables.locate.totals import summary_label

_ENOUGH_ROWS = 4
"""With fewer, what the rows have in common may be chance."""


def is_plainly_a_row(rows: Rows, row: int) -> bool:
    """It has an ID like the others', or mostly answers that full rows have too."""
    if has_a_like_id(rows, row):
        return True
    words = rows.words[row]
    same = rows.codes[:row, words] == rows.codes[row, words]
    known = same[2 * rows.filled[:row, rows.core].sum(axis=1) > rows.core.sum()].any(axis=0)
    return bool(known.any() and 2 * known.sum() >= len(known))


def is_unlike(rows: Rows, row: int, among: range) -> bool:
    """Whether a row begins as none of the full ones `among` these does."""
    full = [at for at in among if rows.is_wide(at) and not summary_label(rows, at)]
    if len(full) < _ENOUGH_ROWS:
        return False
    first = int(rows.filled[row].argmax())
    if rows.key is not None and first > rows.key and rows.filled[full, rows.key].all():
        return True
    if not rows.words[full, first].any():
        return True
    if is_open_question(rows, first, full):
        return False
    if len(full) >= 5 * _ENOUGH_ROWS and (rows.in_column[full, first] > 2).all():
        return True  # a few categories, and it is none of them
    own, others = rows.cells[row][first], [rows.cells[at][first] for at in full]
    traits = zip(_traits(own), *map(_traits, filter(None, others)), strict=True)
    wordier = not is_name(own) and own.count(" ") > 1 + max(other.count(" ") for other in others)
    return wordier or any(trait not in usual for trait, *usual in traits)


def is_name(text: str) -> bool:
    """Most of its words have capitals, as those of a sentence do not."""
    words = text.split()
    return 2 * sum(word[0].isupper() for word in words) > len(words)


def is_open_question(rows: Rows, column: int, full: list[int]) -> bool:
    """Whether a column holds free text, which may read like anything."""
    texts = [rows.cells[at][column] for at in full if rows.words[at, column]]
    phrases = sum(text.count(" ") >= 3 and not text.istitle() for text in texts)
    optional = column > rows.core.argmax() and 0 < len(texts) < 0.8 * len(full)
    return bool(optional or 4 * phrases > len(texts))


def _traits(label: str) -> list[bool]:
    digit, last_digit, punctuation = r"\b\d+\b", r"\d$", r"^\W|[!?:]$|\w{4}\.$"
    return [
        label.islower(),  # not de Vries or eBay
        *(bool(re.search(way, label)) for way in (digit, last_digit, punctuation)),
    ]


def has_a_like_id(rows: Rows, row: int) -> bool:
    """As "R17" under "R9", and as a number under numbers if no word stands in a number's place."""
    first = int(rows.filled[row].argmax())
    label = rows.cells[row][first]
    if not re.search(r"\d", label) or rows.words[row, rows.numeric].any():
        return False
    # A number alone may be a count of the rows, or the date of the export.
    if rows.values[row, first] and (first != rows.key or rows.filled[row].sum() == 1):
        return False
    pattern = re.compile(r"\d+".join(map(re.escape, re.split(r"\d+", label[:100]))))
    return 2 * sum(bool(pattern.fullmatch(cell)) for cell in rows.cells.column(first)[:row]) > row
