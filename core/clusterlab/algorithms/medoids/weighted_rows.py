"""What the searches for medoids take and give."""

from typing import NamedTuple

import numpy as np

from clusterlab.base import work
from clusterlab.base.arrays import Floats, Ints
from clusterlab.geometry.distances.packed_points import gathered
from clusterlab.geometry.distinct_rows import in_sorted_order
from clusterlab.geometry.metrics import Metric
from clusterlab.geometry.space import Space, remembered


class Medoids(NamedTuple):
    rows: Ints
    """(k,) by cluster."""
    total: float
    """Of every row's distance to the nearest one."""


class WeightedRows(NamedTuple):
    """Distinct rows in random order, so that any run of them is a sample."""

    points: Floats
    """(m, e), embedded."""
    weights: Floats
    """(m,) how many rows each stands for."""
    metric: Metric


class Samples:
    """Of a space's distinct rows. None depends on the order of the table."""

    def __init__(self, space: Space, random: np.random.Generator) -> None:
        first_rows, counts = first_rows_and_counts(space)
        priorities = counts / (1 - random.random(len(counts)))
        work.checkpoint()
        order = np.argsort(-priorities)
        work.checkpoint()
        self.origins = first_rows[order]
        """(m,) the point of the space that each row is."""
        self._priorities = priorities[order]
        self.whole = WeightedRows(
            gathered(space.embedded, self.origins), counts[order], space.metric
        )

    def first(self, size: int) -> WeightedRows:
        """Weighted to stand for all (priority sampling: Duffield, Lund and Thorup, 2007)."""
        points, counts, metric = self.whole
        least = self._priorities[size] if size < len(points) else 0
        return WeightedRows(points[:size], counts[:size].clip(min=least), metric)


@remembered
def first_rows_and_counts(space: Space) -> tuple[Ints, Floats]:
    """Where each distinct row first occurs, and how often; `distinct_rows` would copy them."""
    order, is_new = in_sorted_order(space.embedded)
    starts = np.flatnonzero(is_new)
    return np.minimum.reduceat(order, starts), np.diff(starts, append=len(order)).astype(float)
