"""The two columns whose plot shows the clusters best."""

import numpy as np

from clusterlab.analysis.layouts.axis_order import across_first
from clusterlab.analysis.profiles.members import largest, members_of, sample
from clusterlab.base.arrays import Floats, Ints, Labels
from clusterlab.base.errors import Refusal
from clusterlab.base.work import checkpoint, report
from clusterlab.features.encoder import Measure
from clusterlab.geometry.search.neighbors import neighbor_table
from clusterlab.results.result import Result

_COLUMNS_PAIRED = 1000
_POINTS_TRIED, _CLUSTERS_TRIED, _PAIRS_TRIED = 3_000, 100, 45
_NEIGHBORS = 5


def best_pair(result: Result) -> tuple[str, str]:
    """The clustered columns in whose plot most points have neighbors of their own cluster."""
    features = result.features
    measures = list(features.encoder.measures.values())
    if len(measures) < 2:
        raise Refusal("Best pair needs two clustered columns of numbers. Try Columns or PCA.")
    if result.clusters < 2:
        raise Refusal("There is nothing to separate: the result has fewer than two clusters.")
    members, clusters = members_of(result), largest(result.sizes, _CLUSTERS_TRIED)
    points = np.concatenate([sample(members[j], _POINTS_TRIED // len(clusters)) for j in clusters])
    labels, values = result.point_labels[points], _standard_values(result, measures, points)
    pairs = _promising_pairs(values, labels)
    agreements = []
    for place, pair in enumerate(pairs):
        report("Comparing pairs of columns", place / len(pairs))
        agreements.append(_neighbor_agreement(values[:, pair], labels))
    x, y = across_first([measures[at].name for at in pairs[np.argmax(agreements)]], features.metric)
    return x, y


def _standard_values(result: Result, measures: list[Measure], points: Ints) -> Floats:
    """(points, measures) as a plot shows them: each column fills its axis."""
    features, encoder = result.features, result.features.encoder
    rows, places = np.unique(features.rows[points], return_inverse=True)
    wanted = [encoder.spans[part.name].start for part in measures]
    values = encoder.filled_rows(features.table, rows)[np.ix_(places, wanted)]
    deviations = values.std(axis=0)
    standard: Floats = (values - values.mean(axis=0)) / np.where(deviations > 0, deviations, 1)
    return standard


def _promising_pairs(values: Floats, labels: Labels) -> Ints:
    """(pairs, 2) by Pillai's trace, which gives no credit for saying the same thing twice."""
    checkpoint()
    groups = [values[labels == label] for label in np.unique(labels)]
    means = np.array([group.mean(axis=0) * np.sqrt(len(group) / len(values)) for group in groups])
    telling = np.sort(np.argsort(-(means**2).sum(axis=0), kind="stable")[:_COLUMNS_PAIRED])
    values, means = values[:, telling], means[:, telling]
    x, y = np.triu_indices(values.shape[1], 1)
    between, correlation = means.T @ means, (values.T @ values)[x, y] / len(values)
    explained = between[x, x] + between[y, y] - 2 * correlation * between[x, y]
    traces = explained / (1 - correlation**2).clip(min=1e-9)
    return telling[np.column_stack([x, y])[np.argsort(-traces, kind="stable")[:_PAIRS_TRIED]]]


def _neighbor_agreement(xy: Floats, labels: Labels) -> float:
    xy = np.ascontiguousarray(xy)
    _, neighbors = neighbor_table(xy, min(_NEIGHBORS + 1, len(xy)))
    return float((labels[neighbors] == labels[:, None]).mean())
