"""The gap statistic: k-means groups that are tighter than those of any structureless look-alike."""

from collections.abc import Callable

import numpy as np
from numpy.random import Generator

from clusterlab.algorithms.frame import Frame
from clusterlab.algorithms.kmeans import kmeans
from clusterlab.analysis.auto.shapes.point_sample import main_components
from clusterlab.analysis.auto.shapes.steady_mixtures import sizable_groups
from clusterlab.base import work
from clusterlab.base.arrays import Floats, Ints
from clusterlab.geometry.silhouettes.silhouette import silhouette
from clusterlab.geometry.space import Space

_MOST_ROWS = 1_000
_MOST_GROUPS = 8
_ROWS_PER_GROUP = 5
_DRAWS = 12
_DEVIATIONS = 3.5
_LEAST_GAP = 0.05
"""The groups must also be this much tighter: among many rows, any trifle is significant."""

LookAlike = Callable[[Generator], Floats]


def compact_groups(columns: Floats, seed: int) -> Ints | None:
    """(n,) labels of (n, d) shuffled rows: the best silhouette among those that beat chance."""
    points = main_components(columns)
    chosen = _ordinary_rows(points)[:_MOST_ROWS]
    rows = points[chosen]
    ks = range(2, min(_MOST_GROUPS, len(rows) // _ROWS_PER_GROUP) + 1)
    fits = {k: _kmeans(rows, k, seed) for k in ks}
    random = np.random.default_rng(seed)
    for look_alike in _look_alikes(rows, columns[chosen]):
        work.report("Comparing with noise")
        draws = [look_alike(random) for _ in range(_DRAWS)]
        fits = {k: fit for k, fit in fits.items() if _beats(rows, fit, draws, k, seed)}
    labelings = [fit.model().predict(points).astype(np.int64) for fit in fits.values()]
    return max(
        (labels for labels in labelings if len(sizable_groups(labels)) > 1),
        key=lambda labels: silhouette(Space(rows), labels[chosen]).mean(),
        default=None,
    )


def _ordinary_rows(points: Floats) -> Ints:
    """Those inside Tukey's outer fence: setting one far row apart makes any groups look tight."""
    distances = np.linalg.norm(points - np.median(points, axis=0), axis=1)
    low, high = np.quantile(distances, (0.25, 0.75))
    return np.flatnonzero(distances <= high + 3 * (high - low))


def _look_alikes(points: Floats, columns: Floats) -> list[LookAlike]:
    """A Gaussian and a box with the same spreads, and the user's columns shuffled one by one."""
    spreads = points.std(axis=0)
    return [
        lambda random: random.normal(size=points.shape) * spreads,
        lambda random: random.uniform(-1, 1, points.shape) * spreads,
        lambda random: main_components(random.permuted(columns, axis=0)),
    ]


def _beats(points: Floats, fit: Frame, draws: list[Floats], k: int, seed: int) -> bool:
    by_chance = [_looseness(draw, _kmeans(draw, k, seed)) for draw in draws]
    gap = np.mean(by_chance) - _looseness(points, fit)
    return bool(gap > max(_LEAST_GAP, _DEVIATIONS * float(np.std(by_chance, ddof=1))))


def _kmeans(points: Floats, k: int, seed: int) -> Frame:
    return kmeans.ALGORITHM.last_frame(Space(points), k=k, restarts=2, seed=seed)


def _looseness(points: Floats, fit: Frame) -> float:
    """The logarithm of the share of the variance that is left within the groups."""
    return float(np.log((fit.objective or 0.0) / (len(points) * points.var(axis=0).sum())))
