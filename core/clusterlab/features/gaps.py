"""Which rows have gaps, and which of those still get a label."""

from collections.abc import Sequence

import numpy as np

from clusterlab.base.arrays import Bools, Ints
from clusterlab.features.preparation import Preparation
from clusterlab.tables.answer_forms import Tick
from clusterlab.tables.table import Table

GAPS_ESTIMATED = "gaps_estimated"
"""The column that marks such rows in an export."""


def gap_counts(table: Table, names: Sequence[str]) -> Ints:
    """(rows,) in how many of these columns each row has a gap."""
    counts = np.zeros(table.rows, np.int64)
    for name in names:
        if (gaps := table[name].gaps).any():
            counts += gaps
    return counts


def most_gaps(preparation: Preparation) -> int:
    """That a row may have in the clustered columns."""
    columns = len(preparation.columns)
    return {"skip": 0, "estimate": (columns - 1) // 2, "median": columns}[preparation.missing]


def estimates_gaps(preparation: Preparation) -> bool:
    """Never with one or two columns, where a gap is half of the row."""
    return preparation.missing == "estimate" and most_gaps(preparation) > 0


def usable_rows(table: Table, preparation: Preparation) -> Bools:
    """(rows,)"""
    counts = gap_counts(table, preparation.columns)
    usable = counts <= most_gaps(preparation)
    if estimates_gaps(preparation):
        usable &= ~_blank_rows(table, preparation.columns, counts)
    return usable


def ticks_among(table: Table, names: Sequence[str]) -> list[str]:
    """The boxes and the options of lists. A blank in them is "no", and never a gap."""
    return [name for name in table.split(names) if isinstance(table[name].answers, Tick)]


def _blank_rows(table: Table, names: Sequence[str], counts: Ints) -> Bools:
    """Only gaps and nothing ticked. Where there are only ticks, that is "none of these"."""
    ticks = ticks_among(table, names)
    blank: Bools = counts == max(len(table.split(names)) - len(ticks), 1)
    for name in ticks:
        blank &= table[name].values == 0
    return blank
