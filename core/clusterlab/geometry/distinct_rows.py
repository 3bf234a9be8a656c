"""The distinct rows of a space, and what the tree and graph methods work out from them once."""

from dataclasses import dataclass

import numpy as np

from clusterlab.base import work
from clusterlab.base.arrays import Bools, Floats, Ints
from clusterlab.geometry.even_samples import evenly
from clusterlab.geometry.links import Links
from clusterlab.geometry.metrics import Metric
from clusterlab.geometry.search.neighbors import neighbor_table
from clusterlab.geometry.search.point_index import PointIndex
from clusterlab.geometry.search.spanning_tree import spanning_tree
from clusterlab.geometry.space import Space, remembered

_DROPPED_BITS = 17
_SAMPLED_VALUES = 100_000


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

    def links(self, min_samples: int = 1) -> tuple[Links, Floats]:
        """`spanning_tree`, in the metric's distances."""
        index = PointIndex.of(self.points, self.metric.power)
        (ends, lengths), cores = spanning_tree(index, self.counts, min_samples)
        return Links(ends, self.metric.distances(lengths)), self.metric.distances(cores)

    def nearest(self, k: int) -> tuple[Floats, Ints]:
        """(m, k) each: the distances and indices of the k nearest to each, itself first."""
        lengths, indices = neighbor_table(self.points, k, self.metric.power)
        return self.metric.distances(lengths), indices


@remembered
def distinct_rows(space: Space) -> DistinctRows:
    order, is_new = in_sorted_order(space.embedded)
    of_row = np.empty(len(order), np.int64)
    of_row[order] = np.cumsum(is_new) - 1
    points = _without_residue(space.embedded, order[is_new])
    return DistinctRows(points, space.metric, np.bincount(of_row), of_row)


@remembered
def shortest_links(space: Space) -> Links:
    return distinct_rows(space).links()[0]


def in_sorted_order(points: Floats) -> tuple[Ints, Bools]:
    """(n,) each: the rows sorted column by column, and which differ from the one before."""
    work.report("Finding identical rows")
    order, tied = np.arange(len(points)), np.arange(len(points))
    is_new = order == 0
    for column in points.T:
        work.checkpoint()
        values, starts = column[order[tied]], is_new[tied]
        if not (values[1:] != values[:-1])[~starts[1:]].any():
            continue
        by_value, runs = np.argsort(values), starts.cumsum(dtype=np.min_scalar_type(starts.sum()))
        work.checkpoint()
        by_value = by_value[np.argsort(runs[by_value], kind="stable")]
        order[tied], values = order[tied[by_value]], values[by_value]
        starts[1:] |= values[1:] != values[:-1]
        is_new[tied] = starts
        if not len(tied := tied[~(starts & np.append(starts[1:], True))]):
            break
    return order, is_new


def _without_residue(points: Floats, rows: Ints) -> Floats:
    """Drop the last bits, where scaling leaves a trace of the row order that would break ties."""
    sample = points[evenly(rows, max(_SAMPLED_VALUES // points.shape[1], 9))]
    middle = np.partition(sample, len(sample) // 2, axis=0)[len(sample) // 2]
    rounded = np.empty((len(rows), points.shape[1]))

    def round_off(start: int, stop: int) -> None:
        shifted = points.take(rows[start:stop], axis=0) - middle
        enlarged = shifted * (2.0**_DROPPED_BITS + 1)  # Veltkamp's split
        np.subtract(enlarged, enlarged - shifted, out=rounded[start:stop])

    work.in_chunks(round_off, len(rows), work.chunk_size(4000 * points.shape[1]))
    return rounded
