"""The points of each cluster, found once."""

import numpy as np

from clusterlab.base.arrays import Ints
from clusterlab.results.result import Result


def members_of(result: Result) -> list[Ints]:
    """For each cluster, its points in ascending order."""
    order = np.argsort(result.point_labels, kind="stable")[result.noise :]
    return np.split(order, np.cumsum(result.sizes))[:-1]


def largest(sizes: Ints, most: int) -> list[int]:
    """The numbers of the `most` largest clusters, ascending."""
    return sorted(np.argsort(-sizes, kind="stable")[:most].tolist())


def sample(points: Ints, most: int) -> Ints:
    """At most `most` of `points`, the same ones every time."""
    if len(points) <= most:
        return points
    return np.random.default_rng(0).choice(points, most, replace=False)
