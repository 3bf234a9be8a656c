"""The silhouette: how much nearer each point is to its own cluster than to the next one."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from clusterlab.base import work
from clusterlab.base.arrays import Floats, Ints
from clusterlab.geometry.distances.packed_points import gathered, packed
from clusterlab.geometry.distances.pairwise import (
    HALF_SQUARE,
    MANY_COLUMNS,
    by_products,
    distance_rows,
)
from clusterlab.geometry.even_samples import evenly
from clusterlab.geometry.silhouettes.silhouette_kernels import mean_distances, rival_centroids
from clusterlab.geometry.silhouettes.silhouette_tiles import tiled_means
from clusterlab.geometry.space import Space
from clusterlab.jit.lanes import LANES

EXACT_ROWS = 50_000
_SAMPLED_PAIRS, _LEAST_SAMPLE = 1.5e8, 1_000
"""A sample is as large as this many distances allow, and has at least this many rows."""
_PROBES = 64
_PRODUCTS_COST = 0.55
"""Of a pair in a tile, where one in a pack costs 1."""


@dataclass(frozen=True, eq=False)
class Silhouette:
    mean: float
    values: Floats
    """(n,) each exact; NaN for a row that is noise, or that the sample passed over."""
    estimated: bool
    """Whether the mean comes from a sample."""


def silhouette(space: Space, labels: NDArray[np.integer[Any]]) -> Floats:
    """(n,) exact values. Negative labels take no part and get NaN, as all do with one cluster."""
    values = np.full(len(labels), np.nan)
    if clusters := _Clusters.of(space, labels):
        values[clusters.rows] = clusters.values(np.arange(len(clusters.rows)))
    return values


def score(space: Space, labels: NDArray[np.integer[Any]]) -> Silhouette | None:
    """The silhouette of a clustering, or None if it has under two clusters."""
    clusters = _Clusters.of(space, labels)
    if clusters is None:
        return None
    estimated = len(clusters.rows) > EXACT_ROWS
    chosen = clusters.sample() if estimated else np.arange(len(clusters.rows))
    values = np.full(len(labels), np.nan)
    values[clusters.rows[chosen]] = found = clusters.values(chosen)
    own = clusters.labels[chosen]
    weights = (clusters.sizes / np.bincount(own))[own]  # the rows that each one stands for
    return Silhouette(mean_of(found, weights), values, estimated)


def widths(within: Floats, between: Floats, sizes: Ints) -> Floats:
    """(m,) silhouettes, from each point's two mean distances and the size of its cluster."""
    scale = np.maximum(within, between)
    defined = (scale > 0) & (sizes > 1)
    values: Floats = np.divide(between - within, scale, np.zeros(len(scale)), where=defined)
    return values


def mean_of(values: Floats, weights: Floats | None = None) -> float:
    """Without the last digits, which depend on the order in which distances were added."""
    return round(float(np.average(values, weights=weights)), 12)


class _Clusters:
    """The scored rows, cluster after cluster. A member is a position in that order."""

    def __init__(self, space: Space, rows: Ints, starts: Ints) -> None:
        points, self._form = space.embedded, space.metric.form
        self.rows, self.starts, self.sizes = rows, starts, np.diff(starts)
        self.labels = np.arange(len(self.sizes)).repeat(self.sizes)
        self.points = gathered(points, rows)
        self.centroids = np.add.reduceat(self.points, starts[:-1]) / self.sizes[:, None]

        def rivals(start: int, stop: int) -> Floats:
            own = self.labels[start:stop, None].astype(np.float64)
            return rival_centroids(self.points[start:stop], own, self.centroids)

        size = work.chunk_size(3 * self.centroids.size, most=32_768)
        self.rivals, home, away = np.hstack(work.in_chunks(rivals, len(rows), size))
        self.variances = np.add.reduceat(home, starts[:-1]) / self.sizes
        # With its cluster's radius added, the way to a centroid is close to a mean distance.
        radii = np.square(np.add.reduceat(np.sqrt(home), starts[:-1]) / self.sizes)
        home, away = home + radii[self.labels], away + radii[self.rivals.astype(np.int64)]
        self.leanings = home / (home + away + 1e-300)

    @staticmethod
    def of(space: Space, labels: NDArray[np.integer[Any]]) -> "_Clusters | None":
        if len(labels) != len(space.points):
            raise ValueError(f"Got {len(labels):,} labels for {len(space.points):,} points.")
        work.report("Scoring the silhouette")
        rows = np.flatnonzero(labels >= 0)
        keys = labels[rows]
        keys = keys.astype(np.min_scalar_type(int(keys.max(initial=0))))  # short keys sort quicker
        order = keys.argsort(kind="stable")
        steps = np.flatnonzero(np.diff(keys[order])) + 1
        if not len(steps):
            return None
        starts = np.concatenate([[0], steps, [len(rows)]])
        return _Clusters(space, rows[order], starts)

    def sample(self) -> Ints:
        """Members of every cluster, spread evenly from its heart to its rim."""
        affordable = _SAMPLED_PAIRS / (len(self.rows) * max(1, self.points.shape[1] / 4))
        wanted = max(affordable, _LEAST_SAMPLE)
        shares = np.maximum(self.sizes / len(self.rows), 1 / (4 * len(self.sizes)))
        counts = np.minimum(np.ceil(wanted * shares).astype(np.int64), self.sizes)
        own = np.arange(len(counts)).repeat(counts)
        ranks = np.arange(len(own)) - (counts.cumsum() - counts)[own]
        offsets = (2 * ranks + 1) * self.sizes[own] // (2 * counts[own])
        work.checkpoint()
        return np.sort(np.argsort(2 * self.labels + self.leanings)[self.starts[own] + offsets])

    def values(self, members: Ints) -> Floats:
        if self._needs_most_pairs(members):
            within, between = tiled_means(self.points, self.labels, members, self._form)
        else:
            within, between = self._of_near_clusters(members)
        return widths(within, between, self.sizes[self.labels[members]])

    def _needs_most_pairs(self, members: Ints) -> bool:
        """Whether the centroids rule out so little for a few members that tiles are quicker."""
        k, columns = self.centroids.shape
        if self._form == HALF_SQUARE or columns < MANY_COLUMNS or k > 4 * columns:
            return False
        probes = evenly(members, _PROBES)
        gaps = distance_rows(self.points[probes], packed(self.centroids), self._form)[:, :k]
        each = np.arange(len(probes))
        radius = gaps[each, self.labels[probes]].mean()
        reach = np.hypot(gaps[each, self.rivals[probes].astype(np.int64)], radius)
        share = ((gaps < reach[:, None]) @ self.sizes).mean() / len(self.rows)
        tiles_cost = _PRODUCTS_COST if by_products(columns, self._form) else 1
        return bool(share > tiles_cost / (2 if len(members) == len(self.rows) else 1))

    def _of_near_clusters(self, members: Ints) -> Floats:
        # Points that share a pack should need the same clusters, and be as sure of it.
        rivals, own = self.rivals[members], self.labels[members]
        order = np.argsort(2 * (own * len(self.sizes) + rivals) + self.leanings[members])
        hints = np.column_stack([own, rivals])[order]
        queries = self.points.take(members[order], axis=0)
        clusters = self.points, self.starts, self.centroids, self.variances

        def chunk(start: int, stop: int) -> Floats:
            work.report("Scoring the silhouette", start / len(members))
            return mean_distances(queries[start:stop], hints[start:stop], *clusters, self._form)

        size = LANES * work.chunk_size(LANES * (self.points.size + 4 * len(self.rows)), most=32)
        means = np.empty((2, len(members)))
        means[:, order] = np.hstack(work.in_chunks(chunk, len(members), size))
        return means
