"""Which rows have gaps, and which of those still get a label."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from clusterlab.base.arrays import UNLABELED, Bools, Ints, Labels
from clusterlab.features.preparation import Preparation
from clusterlab.tables.answer_forms import Tick
from clusterlab.tables.table import Table

if TYPE_CHECKING:
    import polars as pl

GAPS_ESTIMATED = "gaps_estimated"
"""The column that marks such rows in an export."""


@dataclass(frozen=True, eq=False)
class RowGaps:
    """Each array is (rows,)."""

    counts: Ints
    usable: Bools
    """Never a row that a filter leaves out."""
    estimated: Bools

    def marks(self, labels: Labels) -> "pl.Series":
        """How many estimates each of the (rows,) `labels` rests on; null for a left-out row."""
        import polars as pl

        return pl.Series(self.counts).scatter(np.flatnonzero(labels == UNLABELED), None)


def gap_counts(table: Table, names: Sequence[str]) -> Ints:
    """(rows,) in how many of these columns each row has a gap."""
    counts = np.zeros(table.rows, np.int64)
    for column in table.with_gaps(names):
        counts += column.gaps
    return counts


def most_gaps(preparation: Preparation) -> int:
    """That a row may have in the clustered columns."""
    columns = len(preparation.columns)
    return {"skip": 0, "estimate": (columns - 1) // 2, "median": columns}[preparation.missing]


def estimates_gaps(preparation: Preparation) -> bool:
    """Never with one or two columns, where a gap is half of the row."""
    return preparation.missing == "estimate" and most_gaps(preparation) > 0


def row_gaps(table: Table, preparation: Preparation) -> RowGaps:
    """For any table with the clustered columns."""
    counts = gap_counts(table, preparation.columns)
    usable = (counts <= most_gaps(preparation)) & table.kept_rows()
    if not estimates_gaps(preparation):
        return RowGaps(counts, usable, np.zeros(table.rows, bool))
    if counts.any():
        usable &= ~_blank_rows(table, preparation.columns, counts)
    return RowGaps(counts, usable, usable & (counts > 0))


def usable_rows(table: Table, preparation: Preparation) -> Bools:
    """(rows,)"""
    return row_gaps(table, preparation).usable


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
