"""Small jobs that compile the kernels before anybody has to wait for them."""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

from clusterlab.algorithms.algorithm import Algorithm
from clusterlab.algorithms.registry import ALGORITHMS
from clusterlab.base import work
from clusterlab.base.parameters import Choice, Settings
from clusterlab.geometry.metrics import METRIC
from clusterlab.geometry.silhouette import score
from clusterlab.geometry.space import Space
from clusterlab.jit.compiler import interpreting

Trial = Callable[[], object]

_ROWS = 2_100
"""Enough for the methods that take another path on large tables."""
_FLAT, _WIDE = 2, 96
"""Columns: few enough for a tree, and enough for matrix products."""


def common_trials() -> list[Trial]:
    """On two columns: k-means, the silhouette, the other methods, and then their other choices."""
    first, *others = (partial(_try, *each, _FLAT) for each in _settings())
    return [first, partial(_try_score, _FLAT), *others]


def rare_trials() -> list[Trial]:
    """The same on many columns."""
    return [partial(_try_score, _WIDE), *(partial(_try, *each, _WIDE) for each in _settings())]


def warm_up() -> None:
    for trial in (*common_trials(), *rare_trials()):
        trial()


def _settings() -> Iterator[tuple[Algorithm, Settings]]:
    """The defaults first, then each other choice, which may have kernels of its own."""
    yield from ((algorithm, {}) for algorithm in ALGORITHMS.values())
    for algorithm in ALGORITHMS.values():
        for choice in algorithm.parameters:
            if isinstance(choice, Choice) and choice.name != METRIC.name:
                others = (option for option in choice.options if option != choice.default)
                yield from ((algorithm, {choice.name: option}) for option in others)


def _try(algorithm: Algorithm, given: Settings, columns: int) -> None:
    work.checkpoint()
    space = _three_blobs(columns)
    with interpreting(False):
        last = algorithm.last_frame(space, **given)
        last.labels()
        last.model().predict(space.points)


def _try_score(columns: int) -> None:
    with interpreting(False):
        score(_three_blobs(columns), np.arange(_ROWS) % 3)


def _three_blobs(columns: int) -> Space:
    """Row i is in blob i % 3."""
    points = np.random.default_rng(0).normal(size=(_ROWS, columns))
    points[:, :2] += np.tile([[-5.0, 0.0], [5.0, 0.0], [0.0, 8.0]], (_ROWS // 3, 1))
    return Space(points - points.mean(axis=0))
