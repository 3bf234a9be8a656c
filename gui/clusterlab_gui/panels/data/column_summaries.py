"""What the Data page shows of each column's values. Worked out in the background."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from itertools import compress

import numpy as np

from clusterlab.analysis.cautions import skewed_among
from clusterlab.base.arrays import Floats, Ints
from clusterlab.base.wording import listing
from clusterlab.base.work import checkpoint
from clusterlab.document.dataset import Dataset
from clusterlab.features.categories import coded
from clusterlab.features.fitting import fit_log
from clusterlab.tables.answer_forms import Choices, Scale
from clusterlab.tables.row_titles import value_text
from clusterlab.tables.table import Column, Kind
from clusterlab_gui.state.cell_text import cell_text

_BINS, _MOST_BINNED, _MOST_LISTED = 20, 100_000, 6


@dataclass(frozen=True, eq=False)
class ColumnSummary:
    """Of the rows that are not left out."""

    made_from: tuple[Column, int, bool]
    bars: Floats
    values: str
    """Their range, or the commonest."""
    gaps: int
    skewed: bool


def summarize(
    dataset: Dataset, logged: Collection[str], earlier: Mapping[str, ColumnSummary]
) -> dict[str, ColumnSummary]:
    """By name. Those of `earlier` that still hold are not worked out again."""
    gone = dataset.left_out
    rows = dataset.remaining_rows() if len(gone) else slice(None)
    left_out, summaries = hash(gone.tobytes()), dict(earlier)
    sources = {c.name: (c, left_out, c.name in logged) for c in dataset.table().columns}
    due = [
        own
        for name, own in sources.items()
        if name not in earlier or earlier[name].made_from != own
    ]
    skewed = set(skewed_among((column for column, *_ in due), rows=rows))
    for column, _, is_logged in due:
        checkpoint()
        counts, values = _distribution(column, rows, is_logged)
        summaries[column.name] = ColumnSummary(
            sources[column.name],
            counts / counts.max(initial=1),
            values,
            int(np.count_nonzero(column.gaps[rows])),
            column.name in skewed,
        )
    return {name: summaries[name] for name in sources}


def _distribution(column: Column, rows: Ints | slice, is_logged: bool) -> tuple[Ints, str]:
    """The heights of a small histogram, and the values in words."""
    if isinstance(column.answers, Choices):
        counts = np.array(
            [np.count_nonzero(f.values[rows]) for f in column.flags if f.values is not None]
        )
        return _commonest(counts, column.answers.options)
    if column.kind is Kind.CATEGORY:
        levels, codes = coded(column)
        return _commonest(np.bincount(codes[rows] + 1, minlength=len(levels) + 1)[1:], levels)
    if column.values is None or column.kind is Kind.ID:
        first = (cell_text(column, row) for row in np.flatnonzero(~column.gaps)[:3].tolist())
        return np.empty(0, np.int64), ", ".join(dict.fromkeys(first))
    values = column.values[rows]
    if isinstance(column.answers, Scale):
        counts = np.array([np.count_nonzero(values == own) for own in column.answers.levels])
        given = list(compress(column.answers.levels.values(), counts))
        return counts, " to ".join(dict.fromkeys(given[:1] + given[-1:]))
    if not len(values := values[~column.gaps[rows]]):
        return np.empty(0, np.int64), ""
    ends = dict.fromkeys(value_text(column, end) for end in (values.min(), values.max()))
    values = values[:: len(values) // _MOST_BINNED + 1]
    values = fit_log(values).apply(values) if is_logged else values / 2  # halved: a finite range
    values -= values.min()
    bins = (values / (values.max() or 1.0) * _BINS).astype(np.int64)
    return np.bincount(np.minimum(bins, _BINS - 1), minlength=_BINS), " to ".join(ends)


def _commonest(counts: Ints, levels: tuple[str, ...]) -> tuple[Ints, str]:
    order = np.argsort(-counts, kind="stable")
    return counts[order[:_BINS]], listing([levels[at] for at in order], _MOST_LISTED)
