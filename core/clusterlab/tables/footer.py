"""Text among and under the data: notes, comments, repeated headers, a second table."""

import re
from itertools import compress

import polars as pl

from clusterlab.tables.grid import positions
from clusterlab.tables.numbers import MISSING
from clusterlab.tables.rows import Rows

COMMENT = r"^(?:#|//)"
_NOTE = re.compile(
    r"(?:sources?|notes?|quelle|fuente|copyright|generated|exported|created|printed|prepared"
    r"|last updated|data (?:from|as of)|end of|confidential)\b|[*©†¹²³%]|# |//|```|\+?[-=_]{3}"
    r"|[(\[]?\d+ (?:rows?|records?)\b|\(\w\) |page \d|[^:]*[^\d:]:(?: |$)",
    re.IGNORECASE,
)


def footer_start(tail: Rows, header: list[str]) -> int:
    """The first of the table's last rows that is not part of it; `len(tail)` if all are."""
    end = _end_of_first_table(tail, header)
    while end > 1 and _is_note(tail, end - 1):
        end -= 1
    return end


def interruptions(body: pl.DataFrame, head: Rows, header: list[str]) -> pl.Expr:
    """True for comment lines, and for the header where it is repeated."""
    if not head.numeric.any():
        return pl.lit(False)
    named = [pl.col(at) == name for at, name in zip(positions(body), header, strict=True) if name]
    wordy = any(re.search(r"[^\W\d]", name) for name in header)
    repeated = pl.all_horizontal(named[:8]) if wordy else pl.lit(False)
    return (_comments(body, head) | repeated).fill_null(False)


def _comments(body: pl.DataFrame, head: Rows) -> pl.Expr:
    first = pl.col("0")
    if not body["0"].str.contains(COMMENT).any():
        return pl.lit(False)
    if head.numeric[0]:  # Excel's error cells begin as comments do
        is_error = first.str.to_lowercase().is_in(MISSING) | first.str.contains("^#(?:N[^a-z]|##)")
        return first.str.contains(COMMENT) & ~is_error
    # "# 12" may be a label, but then numbers follow it.
    measures = list(compress(positions(body), head.numeric))[:8]
    numbers = pl.all_horizontal(pl.col(at).fill_null("").str.contains(r"\d") for at in measures)
    return first.str.contains("^(?:# |//)") & ~numbers


def _end_of_first_table(tail: Rows, header: list[str]) -> int:
    """Where, after an empty row, notes or another table take over."""
    if not tail.numeric.any():
        return len(tail)
    asides = len(tail)
    while asides > 1 and (_is_note(tail, asides - 1) or _is_aside(tail, asides - 1)):
        asides -= 1
    for start in filter(tail.follows_blank, range(len(tail))):
        titled = tail.filled[start].sum() == 1 and start + 1 < len(tail)
        if start >= asides or _heads_another_table(tail, start + titled, header):
            return start
    return len(tail)


def _heads_another_table(tail: Rows, row: int, header: list[str]) -> bool:
    names = set(compress(tail.cells[row], tail.words[row] & tail.numeric))
    return len(names) >= 2 and not tail.has_values(row) and tail.cells[row] != header


def _is_aside(tail: Rows, row: int) -> bool:
    """Text that is not shaped like a row."""
    if tail.words[row].any():
        return not (tail.is_wide(row) and tail.has_values(row))
    return not (tail.is_wide(row) or tail.has_values(row))


def _is_prose(tail: Rows, row: int) -> bool:
    """A sentence that was split at its blanks, over the columns of numbers."""
    words = compress(tail.cells[row], tail.words[row] & tail.numeric)
    return tail.is_heading(row) and len(set(filter(str.isalpha, words))) >= 4


def _is_note(tail: Rows, row: int) -> bool:
    """A remark, as opposed to a real row that has nothing but its name."""
    text, first = tail.text(row), int(tail.filled[row].argmax())
    if not tail.words[row].any():
        return text.startswith("---") and not tail.has_values(row)
    misplaced = bool(tail.words[row, tail.numeric].any())  # as when a sentence is split up
    if _is_prose(tail, row):
        return True
    if tail.has_values(row):
        return tail.is_remark(row) or (misplaced and bool(_NOTE.match(text)))
    if _NOTE.match(text):
        return misplaced or not tail.is_wide(row)
    if tail.core.sum() == 1:
        return bool(tail.numeric[first]) and text.count(" ") >= 3
    if tail.numeric[first]:
        spills = tail.filled[row, ~tail.core].any()
        return bool(tail.words[row, first] and (spills or not tail.is_wide(row)))
    longest = max((len(tail.cells[r][first]) for r in range(row) if tail.is_wide(r)), default=0)
    return not tail.is_wide(row) and len(text) > 1.5 * longest and text.count(" ") >= 3
