"""Text among and under the data: notes, comments, repeated headers, a second table."""

import re
from itertools import compress, islice
from operator import itemgetter

import polars as pl

from clusterlab.tables.cells.notations.numbers import MISSING
from clusterlab.tables.grid import positions
from clusterlab.tables.locate import remarks
from clusterlab.tables.locate.row_shapes import Rows

COMMENT = r"^(?:#|//)"
_MOST_NOTES = 20
_NOTE = re.compile(
    r"(?:sources?|notes?|quelle|fuente|copyright|generated|exported|created|printed|prepared"
    r"|last updated|data (?:from|as of)|end of|confidential)\b|[*©†¹²³%]|# |//|```|\+?[-=_]{3}"
    r"|[(\[]?\d+ (?:rows?|records?)\b|\(\w\) |page \d|[^:]*[^\d:]:(?: |$)",
    re.IGNORECASE,
)


def footer_start(tail: Rows, header: list[str], *, lists: bool) -> int:
    """The first of the table's last rows that is not part of it; `len(tail)` if all are."""
    if lists and not any(header):  # any few words may be a list
        end = len(tail)
        while end > 1 and _NOTE.match(tail.text(end - 1)) and _is_note(tail, end - 1):
            end -= 1
        return end
    end = _end_of_first_table(tail, header)
    while end > 1 and _is_note(tail, end - 1):
        end -= 1
    return end if lists else _start_of_loose_notes(tail, end)


def interruptions(body: pl.DataFrame, head: Rows, headings: list[list[str]]) -> pl.Expr:
    """True for comment lines, and for the rows of the header where they are repeated."""
    if not head.numeric.any():
        return pl.lit(False)
    repeats = [_repeats(body, cells) for cells in headings]
    return pl.any_horizontal(_comments(body, head), *repeats).fill_null(False)


def _repeats(body: pl.DataFrame, heading: list[str]) -> pl.Expr:
    if not any(re.search(r"[^\W\d]", name) for name in heading):
        return pl.lit(False)
    cells = zip(positions(body), heading, strict=True)
    named = [pl.col(at) == name for at, name in islice(filter(itemgetter(1), cells), 8)]
    if not heading[0]:
        named.append(pl.col("0").str.strip_chars().fill_null("") == "")
    return pl.all_horizontal(named)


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
    starts = list(filter(tail.follows_blank, range(len(tail))))
    if 2 * len(starts) > max(len(tail), 10):  # double-spaced
        return len(tail)
    for start in starts:
        titled = tail.filled[start].sum() == 1 and start + 1 < len(tail)
        if start >= asides or _heads_another_table(tail, start + titled, header):
            return start
    return len(tail)


def _heads_another_table(tail: Rows, row: int, header: list[str]) -> bool:
    names = set(tail.words_over_numbers(row))
    return len(names) >= 2 and not tail.has_values(row) and tail.cells[row] != header


def _is_aside(tail: Rows, row: int) -> bool:
    """Text that is not shaped like a row."""
    if remarks.has_a_like_id(tail, row):
        return False
    label = tail.cells[row][0]
    if re.fullmatch(r"[^\W\d][\D]*", label) and remarks.has_a_like_id(tail, len(tail) // 2):
        return True  # words where the rows have an ID
    if tail.words[row].any():
        return not (tail.is_wide(row) and tail.has_values(row))
    return not (tail.is_wide(row) or tail.has_values(row))


def _is_prose(tail: Rows, row: int) -> bool:
    """A sentence that was split at its blanks, over the columns of numbers."""
    words = tail.words_over_numbers(row)
    return tail.is_heading(row) and len(set(filter(str.isalpha, words))) >= 4


def _is_note(tail: Rows, row: int) -> bool:
    """A remark, as opposed to a real row that has nothing but its name."""
    text, first = tail.text(row), int(tail.filled[row].argmax())
    if not tail.words[row].any():
        return text.startswith("---") and not tail.has_values(row)
    misplaced = bool(tail.words[row, tail.numeric].any())  # as when a sentence is split up
    if _is_prose(tail, row):
        return True
    if remarks.is_plainly_a_row(tail, row):
        return False
    if tail.has_values(row):
        misplaced |= _has_a_stray_date(tail, row)
        return tail.is_remark(row) or (misplaced and bool(_NOTE.match(text)))
    if _NOTE.match(text):
        return misplaced or not tail.is_wide(row)
    if tail.core.sum() == 1:
        return bool(tail.numeric[first]) and text.count(" ") >= 3
    if tail.numeric[first]:
        spills = tail.filled[row, ~tail.core].any()
        return bool(tail.words[row, first] and (spills or not tail.is_wide(row)))
    above, cell = list(filter(tail.is_wide, range(row))), tail.cells[row][first]
    if tail.is_wide(row) or (tail.key is None and remarks.is_open_question(tail, first, above)):
        return False
    longest = max((len(tail.cells[other][first]) for other in above), default=0)
    return len(cell) > 1.5 * longest and cell.count(" ") >= 3 and not remarks.is_name(cell)


def _start_of_loose_notes(tail: Rows, end: int) -> int:
    """Where the short remarks begin that end the first `end` rows, however they are worded."""
    start = end
    while start > max(2, end - _MOST_NOTES) and (
        _is_bare(tail, start - 1) or _is_a_detail(tail, start - 1)
    ):
        start -= 1
    odd = [
        row
        for row in range(start, end)
        if (_is_bare(tail, row) or _has_a_stray_date(tail, row) or _has_a_phrase(tail, row))
        and remarks.is_unlike(tail, row, range(start))
    ]
    loose = odd + [row for row in range(end, len(tail)) if not _NOTE.match(tail.text(row))]
    # A name alone may be a row, but hardly among several remarks in a table that has no such rows.
    if len(loose) > 1 and not any(_is_bare(tail, row) for row in range(start)):
        return start
    return min(odd, default=end)


def _is_bare(tail: Rows, row: int) -> bool:
    """It has a few words, and nothing that shows it to be a row."""
    if tail.has_values(row) or not tail.words[row].any():
        return False
    misplaced = tail.core.sum() > 1 and tail.words[row, tail.numeric].any()
    return bool(misplaced or not tail.is_wide(row)) and not remarks.is_plainly_a_row(tail, row)


def _is_a_detail(tail: Rows, row: int) -> bool:
    """As "Rate used, 1.08" is: one value, under a name that is unlike those of the rows."""
    words = tail.words[row]
    pair = words.sum() == tail.values[row].sum() == 1 and words[tail.core.argmax()]
    return bool(pair) and not tail.is_wide(row) and remarks.is_unlike(tail, row, range(row))


def _has_a_phrase(tail: Rows, row: int) -> bool:
    label = tail.cells[row][int(tail.core.argmax())]
    return label.count(" ") >= 2 and not remarks.is_name(label)


def _has_a_stray_date(tail: Rows, row: int) -> bool:
    return bool((tail.dates[row] & (tail.dates.sum(axis=0) == 1)).any())
