"""Where the centroids of k-means begin."""

import math
from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

from clusterlab.algorithms.kmeans.lloyd_kernels import add_centroid
from clusterlab.base import work
from clusterlab.base.arrays import Floats
from clusterlab.geometry.packed_points import distance_table, packed
from clusterlab.jit.lanes import zero_pack

STARTS = {
    "k-means++": "k-means++",
    "points": "Random points",
    "positions": "Random positions",
    "farthest": "Farthest point",
}
MOST_ROWS = 100_000
"""Starts are drawn from a random sample of a larger table, and compared on it."""

Plan = Callable[[], Floats]
"""Works out (k, d) centroids. Its random numbers are drawn already, so any thread may call it."""


def starts(points: Floats, k: int, method: str, random: np.random.Generator) -> Iterator[Floats]:
    """An endless supply of (k, d) starts."""
    return (plan() for plan in planned_starts(points, k, method, random))


def planned_starts(
    points: Floats, k: int, method: str, random: np.random.Generator
) -> Iterator[Plan]:
    draw = {
        "k-means++": _plus_plus,
        "points": _random_points,
        "positions": _random_positions,
        "farthest": _farthest_points,
    }[method]
    return draw(points, k, random)


def random_rows(points: Floats, most: int, random: np.random.Generator) -> Floats:
    """All the points, or `most` of them if there are more."""
    if len(points) <= most:
        return points
    return points.take(random.choice(len(points), most, replace=False, shuffle=False), axis=0)


def _plus_plus(points: Floats, k: int, random: np.random.Generator) -> Iterator[Plan]:
    points = random_rows(points, MOST_ROWS, random)
    packs = packed(points)

    def place(draws: Floats) -> Floats:
        rows, gaps = [int(draws[0, 0] * len(points))], zero_pack(len(packs))
        gaps[:] = distance_table(packs, points[rows]).reshape(gaps.shape)
        gaps.flat[len(points) :] = 0
        pack_gaps = gaps.sum(axis=1)
        for trials in draws[1:]:
            work.checkpoint()
            rows.append(add_centroid(points, packs, gaps, pack_gaps, trials))
        return points[rows]

    while True:
        yield partial(place, random.random((k, 2 + int(math.log(k)))))


def _random_points(points: Floats, k: int, random: np.random.Generator) -> Iterator[Plan]:
    while True:
        yield points[random.choice(len(points), k, replace=False)].copy


def _random_positions(points: Floats, k: int, random: np.random.Generator) -> Iterator[Plan]:
    low, high = np.array([(column.min(), column.max()) for column in points.T]).T
    while True:
        yield random.uniform(low, high, (k, points.shape[1])).copy


def _farthest_points(points: Floats, k: int, random: np.random.Generator) -> Iterator[Plan]:
    packs = packed(points)

    def place(first: int) -> Floats:
        rows, gaps = [first], np.full(len(points), np.inf)
        while len(rows) < k:
            work.checkpoint()
            np.minimum(gaps, distance_table(packs, points[rows[-1:]])[0, : len(points)], out=gaps)
            rows.append(int(gaps.argmax()))
        return points[rows]

    while True:
        yield partial(place, int(random.integers(len(points))))
