"""Runs a choice again, where its result on the sample cannot vouch for the whole table."""

from collections.abc import Callable
from functools import cache

import numpy as np

from clusterlab.algorithms.algorithm import Offers
from clusterlab.algorithms.registry import ALGORITHMS
from clusterlab.analysis.auto.entries import Entry
from clusterlab.analysis.auto.preparations import Views
from clusterlab.analysis.auto.request import Request
from clusterlab.analysis.auto.table_sample import part_of, sample_rows
from clusterlab.analysis.auto.vote import ALIKE, divides
from clusterlab.analysis.scores.agreement import adjusted_rand
from clusterlab.base import work
from clusterlab.base.errors import Refusal
from clusterlab.base.parameters import K
from clusterlab.features.matrix import Features, prepare, rows_to_cluster
from clusterlab.features.preparation import Preparation
from clusterlab.geometry.metrics import Metric, metric_of

_MOST_CELLS = 1_000_000
"""Of a larger table, a sample of this size stands for the whole."""
_MOST_LINKED_ROWS, _MOST_RECOUNTED_ROWS = 5_000, 100_000
_MOST_RUNS, _MOST_MIXTURES = 12, 4


def confirmer(request: Request, views: Views, by_vote: bool) -> Callable[[Entry], bool]:
    """Tells whether an entry holds.

    In doubt are mixtures, a graph's cut, the least size, and a count that the method finds itself.
    """
    runs = mixtures = 0

    @cache
    def prepared(preparation: Preparation, metric: Metric) -> Features:
        table, most = request.table, _MOST_CELLS // len(preparation.columns)
        if views.whole_rows <= most:
            return prepare(table, preparation, request.removed, metric)
        rows = rows_to_cluster(table, preparation, request.removed)
        rows = sample_rows(table, preparation.columns, rows, max(most, len(views.main.rows)))
        return prepare(part_of(table, preparation.columns, rows), preparation, None, metric)

    def holds(entry: Entry) -> bool:
        nonlocal runs, mixtures
        is_sampled = by_vote and views.whole_rows > len(entry.labels)
        if is_sampled and Offers.PROBABILITIES in ALGORITHMS[entry.algorithm].offers:
            mixtures += 1
            if mixtures > _MOST_MIXTURES or not _comes_again(entry):
                return False
        # A fixed number of neighbors reaches less far among more rows.
        is_cut = by_vote and entry.algorithm == "spectral"
        if is_cut and views.whole_rows > _MOST_LINKED_ROWS:
            return False
        # A sample of a table with copies is not as dense in the same places.
        counts_itself = K.name not in entry.settings and len(entry.labels) < views.whole_rows
        is_recounted = counts_itself and views.whole_rows <= _MOST_RECOUNTED_ROWS
        if not (request.order.min_share or (is_cut and is_sampled) or is_recounted):
            return True
        if (runs := runs + 1) > _MOST_RUNS:
            return False
        work.report("Checking on all the rows")
        try:
            labels = entry.labels_in(prepared(entry.preparation, metric_of(entry.settings)).space)
        except Refusal:
            return False
        if is_recounted and labels.max() + 1 != entry.clusters:
            return False
        return request.order.is_met_by(labels) and (divides(labels) or not is_cut)

    return holds


def _comes_again(entry: Entry) -> bool:
    """On each half of the sample. A mixture with many optima would end elsewhere on the whole."""
    try:
        return all(
            adjusted_rand(entry.labels[half], entry.labels_in(entry.space.part(half))) >= ALIKE
            for half in np.array_split(np.arange(len(entry.labels)), 2)
        )
    except Refusal:
        return False
