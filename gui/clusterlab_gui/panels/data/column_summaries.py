"""What the list of columns shows of each one's values. Worked out in the background."""

from dataclasses import dataclass

import numpy as np

from clusterlab.analysis.cautions import skewed_among
from clusterlab.base.arrays import Floats, Ints
from clusterlab.base.work import checkpoint
from clusterlab.features.categories import groups_of
from clusterlab.tables.answer_forms import Scale
from clusterlab.tables.table import Column, Kind, Table

_BINS = 14


@dataclass(frozen=True, eq=False)
class ColumnSummary:
    bars: Floats
    gaps: int
    skewed: bool


def summarize(table: Table) -> list[ColumnSummary]:
    skewed, summaries = set(skewed_among(table.columns)), []
    for column in table.columns:
        checkpoint()
        counts, gaps = _counts(column), int(np.count_nonzero(column.gaps))
        summaries.append(ColumnSummary(counts / counts.max(initial=1), gaps, column.name in skewed))
    return summaries


def _counts(column: Column) -> Ints:
    """The heights of a small histogram."""
    if column.flags:
        return np.sort([np.count_nonzero(flag.values == 1) for flag in column.flags])[::-1][:_BINS]
    if isinstance(column.answers, Scale):
        return np.array([np.count_nonzero(column.values == own) for own in column.answers.levels])
    if column.kind is Kind.CATEGORY:
        codes = groups_of(column).codes
        return np.sort(np.bincount(codes[codes >= 0]))[::-1][:_BINS]
    if column.values is None or not len(values := column.values[~column.gaps]):
        return np.empty(0, np.int64)
    values = values[:: len(values) // 100_000 + 1] / 2  # halved, so that the range is finite
    values -= values.min()
    bins = (values / (values.max() or 1.0) * _BINS).astype(np.int64)
    return np.bincount(np.minimum(bins, _BINS - 1), minlength=_BINS)
