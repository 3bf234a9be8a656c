"""What the methods that search within a radius share."""

from weakref import WeakKeyDictionary

import numpy as np

from clusterlab.base import work
from clusterlab.base.arrays import Floats, Ints
from clusterlab.geometry.globe import on_sphere
from clusterlab.geometry.kd_tree import KdTree, build_tree
from clusterlab.geometry.space import Space

_SLACK = 1e-9
"""A distance that exceeds a radius by this share has only missed it by rounding."""

_trees: WeakKeyDictionary[Space, dict[str, KdTree]] = WeakKeyDictionary()


def tree_of(space: Space, metric: str = "euclidean") -> KdTree:
    """The tree of a space, built once: an estimate, a run and each move of a slider all use it."""
    trees = _trees.setdefault(space, {})
    if metric not in trees:
        work.report("Indexing the points")
        trees[metric] = build_tree(
            on_sphere(space.points) if metric == "haversine" else space.points
        )
    return trees[metric]


def forgiving(radius: float, space: Space) -> float:
    """`radius`, widened to take in distances that equal it but for rounding."""
    return radius * (1 + _SLACK) + space.rounding


def in_slanted_order(points: Floats) -> Ints:
    """The rows in order along a line at an odd angle, on which only equal points tie.

    The order depends neither on that of the rows nor on where the origin is.
    """
    slant = 0.5 + np.random.default_rng(0).random(int(points.shape[1]))
    slant[0] *= 1000  # nearly the order of the first column, by which scikit-learn breaks ties
    return np.argsort(np.einsum("ij,j->i", points, slant))


def evenly(rows: Ints, most: int) -> Ints:
    """All the rows, or `most` of them at even intervals."""
    if len(rows) <= most:
        return rows
    return rows[(2 * np.arange(most) + 1) * len(rows) // (2 * most)]
