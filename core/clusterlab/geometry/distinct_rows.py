"""The distinct rows of a space, and what the tree and graph methods work out from them once."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

import numpy as np

from clusterlab.base import work
from clusterlab.base.arrays import Floats, Ints
from clusterlab.geometry.kd_tree import build_tree
from clusterlab.geometry.links import Links
from clusterlab.geometry.metrics import Metric
from clusterlab.geometry.neighbors import nearest_neighbors, searches_per_slice
from clusterlab.geometry.space import Space, remembered
from clusterlab.geometry.spanning_tree import spanning_tree

T = TypeVar("T")

_KEPT_BITS = 36


@dataclass(frozen=True, eq=False)
class DistinctRows:
    """The m distinct rows, sorted, so that nothing computed from them depends on the row order."""

    points: Floats
    """(m, e), embedded and shifted: good for distances, not for positions."""
    metric: Metric
    counts: Ints
    """(m,) how often each occurs."""
    of_row: Ints
    """(n,) which of them each row is."""

    def __len__(self) -> int:
        return len(self.counts)

    def first_rows(self) -> Ints:
        """(m,) where each first occurs."""
        rows = np.empty(len(self), np.int64)
        rows[self.of_row[::-1]] = np.arange(len(self.of_row))[::-1]
        return rows

    def links(self, core_lengths: Floats | None = None) -> Links:
        """The minimum spanning tree, with the metric's distances. See `spanning_tree`."""
        links = spanning_tree(self.points, core_lengths, self.metric.power)
        return Links(links.ends, self.metric.distances(links.lengths))

    def among_nearest(self, k: int, digest: Callable[[Floats, Ints], T]) -> list[T]:
        """`digest(lengths, indices)` of the k nearest (itself too), for each chunk of them.

        Both arguments are (chunk, k), nearest first; the whole (m, k) is never held at once.
        """
        work.report("Finding nearest neighbors")
        tree = build_tree(self.points, self.metric.power)
        return work.in_chunks(
            lambda start, stop: digest(*nearest_neighbors(tree, self.points[start:stop], k)),
            len(self),
            max(1, searches_per_slice(*self.points.shape) // k),
        )

    def core_lengths(self, min_samples: int) -> Floats:
        """(m,) how far around each one `min_samples` rows reach, its own included."""

        def radius(lengths: Floats, indices: Ints) -> Floats:
            enough = (self.counts[indices].cumsum(axis=1) >= min_samples).argmax(axis=1)
            return np.take_along_axis(lengths, enough[:, None], axis=1)[:, 0]

        return np.concatenate(self.among_nearest(min(min_samples, len(self)), radius))


@remembered
def distinct_rows(space: Space) -> DistinctRows:
    work.report("Finding identical rows")
    points = space.embedded
    order = np.argsort(points[:, 0])
    if not np.diff(points[order, 0]).all():  # else the first column settles the order
        for column in points.T[::-1]:
            work.checkpoint()
            order = order[np.argsort(column[order], kind="stable")]
    rows = points[order]
    is_new = np.concatenate([[True], (rows[1:] != rows[:-1]).any(axis=1)])
    of_row = np.empty(len(rows), np.int64)
    of_row[order] = np.cumsum(is_new) - 1
    return DistinctRows(_without_residue(rows[is_new]), space.metric, np.bincount(of_row), of_row)


@remembered
def shortest_links(space: Space) -> Links:
    return distinct_rows(space).links()


def _without_residue(points: Floats) -> Floats:
    """Drop the last bits, where scaling leaves a trace of the row order that would break ties."""
    middle = len(points) // 2
    fractions, exponents = np.frexp(points - np.partition(points, middle, axis=0)[middle])
    rounded: Floats = np.ldexp(np.rint(np.ldexp(fractions, _KEPT_BITS)), exponents - _KEPT_BITS)
    return rounded
