"""Runs a choice on the whole table, where the sample cannot vouch for it."""

from collections.abc import Callable
from functools import cache

from clusterlab.analysis.auto.entries import Entry
from clusterlab.analysis.auto.preparations import Views
from clusterlab.analysis.auto.request import Request
from clusterlab.analysis.auto.table_sample import part_of, sample_rows
from clusterlab.analysis.auto.vote import divides
from clusterlab.base import work
from clusterlab.base.errors import Refusal
from clusterlab.features.matrix import Features, prepare, rows_to_cluster
from clusterlab.features.preparation import Preparation
from clusterlab.geometry.metrics import Metric, metric_of

_MOST_CELLS = 1_000_000
"""Of a larger table, a sample of this size stands for the whole."""
_MOST_LINKED_ROWS = 5_000
_MOST_RUNS = 12


def confirmer(request: Request, views: Views, by_vote: bool) -> Callable[[Entry], bool]:
    """Tells whether an entry holds. Only the size of a segment, and a graph's cut, are in doubt."""
    runs = 0

    @cache
    def prepared(preparation: Preparation, metric: Metric) -> Features:
        table, most = request.table, _MOST_CELLS // len(preparation.columns)
        if views.whole_rows <= most:
            return prepare(table, preparation, request.removed, metric)
        rows = rows_to_cluster(table, preparation, request.removed)
        rows = sample_rows(table, preparation.columns, rows, max(most, len(views.main.rows)))
        return prepare(part_of(table, preparation.columns, rows), preparation, None, metric)

    def holds(entry: Entry) -> bool:
        nonlocal runs
        # A fixed number of neighbors reaches less far among more rows.
        is_cut = by_vote and entry.algorithm == "spectral"
        if is_cut and views.whole_rows > _MOST_LINKED_ROWS:
            return False
        if not request.order.min_share and not (is_cut and views.whole_rows > len(entry.labels)):
            return True
        if (runs := runs + 1) > _MOST_RUNS:
            return False
        work.report("Checking on all the rows")
        try:
            labels = entry.labels_in(prepared(entry.preparation, metric_of(entry.settings)).space)
        except Refusal:
            return False
        return request.order.is_met_by(labels) and (divides(labels) or not is_cut)

    return holds
