"""Compile the kernels before anybody has to wait for them."""

from collections.abc import Iterator

import numpy as np

from clusterlab.algorithms.algorithm import Algorithm
from clusterlab.algorithms.registry import ALGORITHMS
from clusterlab.base import work
from clusterlab.base.parameters import Choice, Settings
from clusterlab.geometry.metrics import METRIC
from clusterlab.geometry.silhouette import score
from clusterlab.geometry.space import Space
from clusterlab.jit.compiler import interpreting

_ROWS = 2_100
"""Enough for the methods that take another path on large tables."""


def warm_up() -> None:
    """Run every algorithm on three blobs, k-means first. Real jobs may run meanwhile."""
    spots = np.array([[-5.0, 0.0], [5.0, 0.0], [0.0, 8.0]]).repeat(_ROWS // 3, axis=0)
    points = spots + np.random.default_rng(0).normal(size=spots.shape)
    space = Space(points - points.mean(axis=0))
    with interpreting(False):
        for algorithm, given in _trials():
            work.checkpoint()
            last = algorithm.last_frame(space, **given)
            score(space, last.labels())
            last.model().predict(space.points)


def _trials() -> Iterator[tuple[Algorithm, Settings]]:
    """The defaults first, then each other choice, which may have kernels of its own."""
    yield from ((algorithm, {}) for algorithm in ALGORITHMS.values())
    for algorithm in ALGORITHMS.values():
        for choice in algorithm.parameters:
            if isinstance(choice, Choice) and choice.name != METRIC.name:
                others = (option for option in choice.options if option != choice.default)
                yield from ((algorithm, {choice.name: option}) for option in others)
