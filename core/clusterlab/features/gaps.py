"""Which rows have gaps, and which of those still get a label."""

from collections.abc import Sequence

import numpy as np

from clusterlab.base.arrays import Bools, Ints
from clusterlab.features.preparation import Preparation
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
    return gap_counts(table, preparation.columns) <= most_gaps(preparation)
