"""Unusual rows, by the local outlier factor: how much emptier it is here than next door."""

import math
from dataclasses import dataclass

import numpy as np

from clusterlab.algorithms.work_limits import search_terms
from clusterlab.analysis.profiles.members import sample
from clusterlab.base.arrays import Bools, Floats, Ints
from clusterlab.base.work import report
from clusterlab.features.matrix import Features
from clusterlab.geometry.search.neighbors import nearest_neighbors, neighbor_table
from clusterlab.geometry.search.point_index import PointIndex

NEIGHBORS = 20
MOST_FLAGGED = 0.1
"""Under a long tail a third of the rows can have high factors, and so many are not unusual."""
METHOD = "Local outlier factor"

_FEWEST_ROWS = 8
_COMPARISONS = 3e10
"""Rows × reference rows × (columns + `_OVERHEAD`) that take about a second."""
_OVERHEAD = 80
_SEARCH_TERMS, _LEAST_SEARCH = 2e9, 10_000
"""The same through a tree of all the rows, which in few columns is quicker."""
_AT_ONCE = 16_384
_FEWEST_REFERENCES, _MOST_REFERENCES = 500, 10_000


@dataclass(frozen=True, eq=False)
class Outliers:
    scores: Floats
    """(n,) about 1 for an ordinary point; higher is odder."""
    flagged: Bools
    """(n,)"""
    method: str


def outliers(features: Features) -> Outliers:
    """For the clustered points. Identical rows share a score, and row order does not matter."""
    report("Looking for unusual rows")
    points, power = features.space.embedded, features.metric.power
    width = points.shape[1]
    # Copies would make a density infinite, so each distinct row is scored once. One number a
    # row sorts far faster than the rows, and einsum gives identical rows the same number.
    keys = np.einsum("nd,d->n", points, np.random.default_rng(0).normal(size=width))
    _, first, inverse, copies = np.unique(
        keys, return_index=True, return_inverse=True, return_counts=True
    )
    if len(first) < _FEWEST_ROWS:
        return Outliers(np.ones(len(points)), np.zeros(len(points), bool), METHOD)
    distinct = points[first]
    distinct /= np.ptp(distinct, axis=0).max()  # so that 1e-10 is next to nothing
    affordable = _COMPARISONS / (len(distinct) * (width + _OVERHEAD))
    references = int(np.clip(affordable, _FEWEST_REFERENCES, _MOST_REFERENCES))
    by_tree = len(distinct) * max(search_terms(*distinct.shape), _LEAST_SEARCH)
    if len(distinct) <= references or by_tree <= _SEARCH_TERMS:
        everyone = np.arange(len(distinct))
        neighbors = min(NEIGHBORS, len(distinct) // 4)
        factors, method = _factors(distinct, everyone, everyone, neighbors, power), METHOD
    else:
        factors, method = _estimated_factors(distinct, references, power), f"{METHOD}, estimated"
    # What many rows say is not unusual, however far it is from the rest.
    rarity = (1 - (copies - 1) / NEIGHBORS).clip(min=0)
    scores = (1 + (factors - 1) * rarity)[inverse]
    threshold = max(_threshold(width), np.quantile(scores, 1 - MOST_FLAGGED))
    return Outliers(scores, scores > threshold, method)


def _estimated_factors(points: Floats, sample_size: int, power: int) -> Floats:
    """Against a sample. A small cluster is rare in that, so the suspects get a second look."""
    everyone = np.arange(len(points))
    references = sample(everyone, sample_size)
    factors = _factors(points, everyone, references, NEIGHBORS // 2, power)
    suspects = np.flatnonzero(factors > (1 + _threshold(points.shape[1])) / 2)
    if len(suspects) > NEIGHBORS:
        references = np.union1d(references, sample(suspects, 4 * _FEWEST_REFERENCES))
        factors[suspects] = _factors(points, suspects, references, NEIGHBORS, power)
    return factors


def _factors(points: Floats, wanted: Ints, references: Ints, neighbors: int, power: int) -> Floats:
    """One for each of the `wanted` points, whose neighbors are sought among the `references`."""
    known = points[references]
    lengths, nearest = neighbor_table(known, neighbors + 1, power)
    radii = lengths[:, -1]

    def sparseness(lengths: Floats, nearest: Ints) -> Floats:
        return np.asarray(np.maximum(lengths, radii[nearest]).mean(axis=1) + 1e-10)

    densities = 1 / sparseness(lengths[:, 1:], nearest[:, 1:])
    factors = np.empty(len(points))
    factors[references] = densities[nearest[:, 1:]].mean(axis=1) / densities
    rest, index = wanted[~np.isin(wanted, references, kind="table")], None
    for start in range(0, len(rest), _AT_ONCE):
        report("Looking for unusual rows", start / len(rest))
        chunk, index = rest[start : start + _AT_ONCE], index or PointIndex.of(known, power)
        lengths, nearest = nearest_neighbors(index, points[chunk], neighbors)
        factors[chunk] = densities[nearest].mean(axis=1) * sparseness(lengths, nearest)
    return factors[wanted]


def _threshold(width: int) -> float:
    """The tail of a plain bell curve has high factors too, the more so the fewer its columns."""
    return max(2.0, 1 + 3.5 / math.sqrt(width))
