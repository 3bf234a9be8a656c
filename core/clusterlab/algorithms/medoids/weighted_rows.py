"""What the searches for medoids take and give."""

from typing import NamedTuple

import numpy as np

from clusterlab.base import work
from clusterlab.base.arrays import Floats, Ints
from clusterlab.geometry.metrics import Metric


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


def drawn(weights: Floats, random: np.random.Generator) -> tuple[Ints, Floats]:
    """A random order in which heavy rows tend to come first, and their falling priorities.

    The first s rows are a fair sample if none weighs less than the priority of the next one
    (priority sampling: Duffield, Lund and Thorup, 2007).
    """
    priorities = weights / (1 - random.random(len(weights)))
    order = np.argsort(-priorities)
    return order, priorities[order]


def gathered(points: Floats, rows: Ints) -> Floats:
    """`points[rows]`, in a way that can be stopped."""
    taken = np.empty((len(rows), points.shape[1]))
    work.in_chunks(
        lambda start, stop: points.take(rows[start:stop], 0, taken[start:stop], "clip"),
        len(rows),
        work.chunk_size(100 * points.shape[1]),
    )
    return taken
