"""Columns in which a cell is ticked or blank."""

from collections.abc import Mapping, Sequence

import numpy as np

from clusterlab.tables.answer_forms import Tick
from clusterlab.tables.cells.answers.spellings import plain
from clusterlab.tables.table import Column

UNTICKED = ("0", "0.0", "no", "n", "false", "unchecked", "not selected", "nein", "non")
"""What a later file may have in place of a blank."""
_MARKS = {"x", "1", "1.0", "y", "yes", "true", "checked", "selected", "✓", "✔", "ja", "oui", "sí"}
_SELDOM_BLANK = 0.1


def ticks(columns: Sequence[Column], answers: Mapping[str, Mapping[str, int]]) -> dict[str, Tick]:
    """`answers` has the counts of the filled cells, by column."""
    marks = {name: next(iter(own)) for name, own in answers.items() if len({*map(plain, own)}) == 1}
    found = {}
    for at, column in enumerate(columns):
        if column.name in marks:
            beside = [other for other in columns[max(at - 1, 0) : at + 2] if other.name in marks]
            if _is_a_box(
                column, plain(marks[column.name]), sum(answers[column.name].values()), beside
            ):
                found[column.name] = Tick(marks[column.name])
    return found


def _is_a_box(column: Column, mark: str, filled: int, beside: Sequence[Column]) -> bool:
    """Rather than a constant with gaps. It takes two signs."""
    if filled == len(column.gaps) or mark in UNTICKED:
        return False
    is_word = column.values is None and mark != "none"
    is_a_mark = mark in _MARKS or (len(mark) > 2 and mark in plain(column.name))
    is_often_blank = 1 < filled <= (1 - _SELDOM_BLANK) * len(column.gaps)
    has_neighbors = any(o.gaps.any() and not np.array_equal(o.gaps, column.gaps) for o in beside)
    return is_word + is_a_mark + is_often_blank + has_neighbors >= 2
