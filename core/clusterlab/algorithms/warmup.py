"""Small jobs that compile the kernels before anybody has to wait for them."""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

from clusterlab.algorithms.algorithm import DEFAULT, Algorithm
from clusterlab.algorithms.registry import ALGORITHMS
from clusterlab.base import work
from clusterlab.base.parameters import Choice, K, Settings
from clusterlab.geometry.metrics import EUCLIDEAN, METRIC, METRICS, Metric, metric_of
from clusterlab.geometry.silhouettes.joint_silhouettes import joint_silhouettes
from clusterlab.geometry.silhouettes.silhouette import score
from clusterlab.geometry.space import Space
from clusterlab.jit.compiler import interpreting

Trial = Callable[[], object]
Shape = tuple[int, int]

_FLAT = 2_100, 2
"""Enough rows for the methods that take another path on large tables."""
_WIDE = 700, 100
"""Here matrix products take the place of the tree."""
_LARGE, _MANY_CLUSTERS = (8_000, 100), 20
"""k-means and the silhouette have kernels that pay only for this much work."""


def first_trials() -> list[Trial]:
    """What a first Run needs. Each begins at another kernel, so that processes can share them."""
    kmeans = ALGORITHMS[DEFAULT]
    return [
        partial(_try, kmeans, {}, _FLAT),
        partial(_try, kmeans, {"start": "points"}, _FLAT),
        partial(_try_score, _FLAT),
    ]


def common_trials() -> list[Trial]:
    """Every method on two columns, and then their other choices."""
    return [*(partial(_try, *each, _FLAT) for each in _settings()), _try_joint_scores]


def rare_trials() -> list[Trial]:
    """On many columns, and then by city blocks."""
    trials: list[Trial] = [
        partial(_try, ALGORITHMS[DEFAULT], {K.name: _MANY_CLUSTERS, "restarts": 1}, _LARGE),
        partial(_try, ALGORITHMS[DEFAULT], {K.name: _MANY_CLUSTERS, "restarts": 2}, _LARGE),
        partial(_try_score, _WIDE),
        *(partial(_try, *each, _WIDE) for each in _settings()),
        partial(_try_score, _WIDE, METRICS["manhattan"]),
    ]
    for algorithm, given in _settings():
        if algorithm.accepts(by_blocks := {**given, METRIC.name: "manhattan"}):
            trials.append(partial(_try, algorithm, by_blocks, _WIDE))
    return trials


def warm_up() -> None:
    for trial in (*first_trials(), *common_trials(), *rare_trials()):
        trial()


def _settings() -> Iterator[tuple[Algorithm, Settings]]:
    """The defaults first, then each other choice, which may have kernels of its own."""
    yield from ((algorithm, {}) for algorithm in ALGORITHMS.values())
    for algorithm in ALGORITHMS.values():
        for choice in algorithm.parameters:
            if isinstance(choice, Choice) and choice.name != METRIC.name:
                others = (option for option in choice.options if option != choice.default)
                yield from ((algorithm, {choice.name: option}) for option in others)


def _try(algorithm: Algorithm, given: Settings, shape: Shape) -> None:
    work.checkpoint()
    space = _three_blobs(shape, metric_of(given))
    with interpreting(False):
        last = algorithm.last_frame(space, **given)
        last.labels()
        last.model().predict(space.points)


def _try_score(shape: Shape, metric: Metric = EUCLIDEAN) -> None:
    with interpreting(False):
        for clusters in (3, _MANY_CLUSTERS):
            score(_three_blobs(shape, metric), np.arange(shape[0]) % clusters)


def _try_joint_scores() -> None:
    joint_silhouettes(_three_blobs(_FLAT, EUCLIDEAN), [np.arange(_FLAT[0], dtype=np.int32) % 3])


def _three_blobs(shape: Shape, metric: Metric) -> Space:
    points = np.random.default_rng(0).normal(size=shape)
    points[:, :2] += np.resize([[-5.0, 0.0], [5.0, 0.0], [0.0, 8.0]], (len(points), 2))
    return Space(points - points.mean(axis=0), metric=metric)
