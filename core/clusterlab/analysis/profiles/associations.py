"""The category values that go with each cluster."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from clusterlab.base.arrays import NOISE
from clusterlab.base.work import report
from clusterlab.features.categories import groups_of
from clusterlab.features.encoder import Category
from clusterlab.results.result import Result
from clusterlab.tables.table import Column, Kind

LEAST_SHARE = 0.1
LEAST_LIFT = 1.2
FALSE_ALARMS = 0.01
"""The chance that a table of unrelated categories shows any association at all."""
MOST_ASSOCIATIONS = 6


@dataclass(frozen=True)
class Association:
    column: str
    value: str
    share: float
    """Of the cluster's rows."""
    lift: float
    """`share` over the value's share of all clustered rows."""

    @property
    def usual_share(self) -> float:
        return self.share / self.lift


def associations(result: Result) -> list[tuple[Association, ...]]:
    """For each cluster; the value that most exceeds its usual share comes first."""
    features = result.features
    clustered = {part.name for part in features.encoder.parts if isinstance(part, Category)}
    columns = [
        c for c in features.table.split_columns if c.kind is Kind.CATEGORY or c.name in clustered
    ]
    found: list[list[Association]] = [[] for _ in range(result.clusters)]
    for place, column in enumerate(columns):
        report("Describing the categories", place / len(columns))
        for cluster, association in _beyond_chance(column, result, FALSE_ALARMS / len(columns)):
            found[cluster].append(association)
    return [
        tuple(sorted(own, key=lambda a: a.usual_share - a.share)[:MOST_ASSOCIATIONS])
        for own in found
    ]


def _beyond_chance(
    column: Column, result: Result, false_alarms: float
) -> Iterator[tuple[int, Association]]:
    """Fisher's exact test on each pair of a cluster and a value, with Bonferroni's correction."""
    from scipy.stats import hypergeom

    groups = groups_of(column)
    codes, labels = groups.codes[result.features.rows], result.point_labels.astype(np.int64)
    levels = len(groups.levels)
    counted = (codes >= 0) & (labels != NOISE)
    if not counted.any():
        return
    pairs, together = np.unique(labels[counted] * levels + codes[counted], return_counts=True)
    clusters, values = np.divmod(pairs, levels)
    sizes, overall = result.sizes[clusters], np.bincount(codes[codes >= 0])[values]
    shares = together / sizes
    lifts = shares / (overall / len(codes))
    notable = np.flatnonzero((shares >= LEAST_SHARE) & (lifts >= LEAST_LIFT))
    chances = hypergeom.sf(together[notable] - 1, len(codes), overall[notable], sizes[notable])
    for pair in notable[chances < false_alarms / (levels * result.clusters)]:
        value, share, lift = groups.levels[values[pair]], float(shares[pair]), float(lifts[pair])
        yield int(clusters[pair]), Association(column.name, value, share, lift)
