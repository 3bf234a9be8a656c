"""The category values that go with each cluster."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import compress
from typing import NamedTuple

import numpy as np

from clusterlab.base.arrays import NOISE
from clusterlab.base.work import report
from clusterlab.features.categories import code_together, groups_of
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
    code_together(columns)
    notable: list[_Pair] = []
    for place, column in enumerate(columns):
        report("Describing the categories", place / len(columns))
        notable += _notable(column, result)
    found: list[list[Association]] = [[] for _ in range(result.clusters)]
    for pair in _beyond_chance(notable, result, len(columns)):
        found[pair.cluster].append(pair.association)
    return [
        tuple(sorted(own, key=lambda a: a.usual_share - a.share)[:MOST_ASSOCIATIONS])
        for own in found
    ]


class _Pair(NamedTuple):
    cluster: int
    association: Association
    together: int
    overall: int
    """The clustered rows with the value."""
    levels: int


def _notable(column: Column, result: Result) -> Iterator[_Pair]:
    groups = groups_of(column)
    codes, labels = groups.codes[result.features.rows], result.point_labels.astype(np.int64)
    levels = len(groups.levels)
    counted = (codes >= 0) & (labels != NOISE)
    if not counted.any():
        return
    pairs, together = np.unique(labels[counted] * levels + codes[counted], return_counts=True)
    clusters, values = np.divmod(pairs, levels)
    overall = np.bincount(codes[codes >= 0])[values]
    shares = together / result.sizes[clusters]
    lifts = shares / (overall / len(codes))
    for at in np.flatnonzero((shares >= LEAST_SHARE) & (lifts >= LEAST_LIFT)):
        value, share, lift = groups.levels[values[at]], float(shares[at]), float(lifts[at])
        association = Association(column.name, value, share, lift)
        yield _Pair(int(clusters[at]), association, int(together[at]), int(overall[at]), levels)


def _beyond_chance(pairs: list[_Pair], result: Result, columns: int) -> Iterable[_Pair]:
    """Fisher's exact test on each pair of a cluster and a value, with Bonferroni's correction."""
    if not pairs:
        return ()
    from scipy.stats import hypergeom

    counts = [(pair.cluster, pair.together, pair.overall, pair.levels) for pair in pairs]
    clusters, together, overall, levels = np.transpose(counts)
    chances = hypergeom.sf(together - 1, len(result.point_labels), overall, result.sizes[clusters])
    return compress(pairs, chances < FALSE_ALARMS / (columns * levels * result.clusters))
