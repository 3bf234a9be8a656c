"""The forces of t-SNE: neighbors pull, and all points push (Barnes and Hut's tree)."""

import numpy as np
from numpy.typing import NDArray

from clusterlab.base.arrays import Floats, Ints
from clusterlab.geometry.search.kd_tree import ROOT, STACK
from clusterlab.jit.compiler import inner, kernel
from clusterlab.jit.lanes import (
    LANES,
    first_lanes,
    load,
    multiply_add,
    spread,
    store,
    total,
    where,
    zero_pack,
)

_MEAN, _LOW, _HIGH = range(3)
_SMALL = 0.7**2
"""A node pushes as one point if its diagonal, squared, is under this share of 1 + distance²."""


@kernel
def node_shapes(placed: Floats, spans: Ints) -> Floats:
    """(nodes, 3, 2) the mean and two corners of each node, of (2, n) points in the tree's order."""
    shapes = np.zeros((len(spans), 3, 2))
    for node in range(len(spans) - 1, 0, -1):
        start, stop = spans[node, 0], spans[node, 1]
        for axis in range(2 if stop > start else 0):
            if stop - start <= LANES:
                whole, low, high = 0.0, np.inf, -np.inf
                for place in range(start, stop):
                    value = placed[axis, place]
                    whole, low, high = whole + value, min(low, value), max(high, value)
            else:
                left, right, middle = 2 * node, 2 * node + 1, spans[2 * node, 1]
                whole = (middle - start) * shapes[left, _MEAN, axis]
                whole += (stop - middle) * shapes[right, _MEAN, axis]
                low = min(shapes[left, _LOW, axis], shapes[right, _LOW, axis])
                high = max(shapes[left, _HIGH, axis], shapes[right, _HIGH, axis])
            shapes[node, _MEAN, axis] = whole / (stop - start)
            shapes[node, _LOW, axis], shapes[node, _HIGH, axis] = low, high
    return shapes


@kernel
def push(placed: Floats, spans: Ints, shapes: Floats, leaves: Ints, pushes: Floats) -> float:
    """Fill these leaves' part of `pushes`. It and `placed` are (2, n), padded to whole packs.

    Returns their sum of 1 / (1 + distance²) to the other points, which the pushes are shares of.
    """
    stack, sums, closeness = np.empty(STACK, np.int64), zero_pack(3), 0.0
    sources = np.empty((spans[ROOT, 1], 3))
    for leaf in leaves:
        first, size = spans[leaf, 0], spans[leaf, 1] - spans[leaf, 0]
        count = _list_sources(placed, spans, shapes, leaf, stack, sources)
        _add_pushes(placed[0][first:], placed[1][first:], sources[:count], sums)
        store(pushes[0][first:], load(sums[0]))
        store(pushes[1][first:], load(sums[1]))
        closeness += total(where(first_lanes(size), load(sums[2]) - 1.0, 0.0))
    return closeness


@inner
def _list_sources(
    placed: Floats, spans: Ints, shapes: Floats, leaf: int, stack: Ints, sources: Floats
) -> int:
    """Fill `sources` with the x, y and mass of all that pushes a leaf, and count them."""
    stack[0], height, count = ROOT, 1, 0
    while height:
        height -= 1
        node, diagonal, gap = stack[height], 0.0, 1.0
        start, stop = spans[node, 0], spans[node, 1]
        for axis in range(2):
            mean = shapes[node, _MEAN, axis]
            diagonal += (shapes[node, _HIGH, axis] - shapes[node, _LOW, axis]) ** 2
            gap += max(shapes[leaf, _LOW, axis] - mean, mean - shapes[leaf, _HIGH, axis], 0.0) ** 2
        if diagonal < _SMALL * gap and node != leaf:
            sources[count, 0], sources[count, 1] = shapes[node, _MEAN, 0], shapes[node, _MEAN, 1]
            sources[count, 2], count = stop - start, count + 1
        elif stop - start > LANES:
            stack[height], stack[height + 1], height = 2 * node, 2 * node + 1, height + 2
        else:
            for place in range(start, stop):
                sources[count, 0], sources[count, 1] = placed[0, place], placed[1, place]
                sources[count, 2], count = 1.0, count + 1
    return count


@inner
def _add_pushes(xs: Floats, ys: Floats, sources: Floats, sums: Floats) -> None:
    across, up, closeness = spread(0), spread(0), spread(0)
    for source in range(len(sources)):
        dx, dy = load(xs) - sources[source, 0], load(ys) - sources[source, 1]
        near = 1 / multiply_add(dx, dx, multiply_add(dy, dy, 1.0))
        weighted = near * sources[source, 2]
        closeness += weighted
        across, up = (
            multiply_add(weighted * near, dx, across),
            multiply_add(weighted * near, dy, up),
        )
    store(sums[0], across)
    store(sums[1], up)
    store(sums[2], closeness)


@kernel
def pull(
    xy: Floats,
    first: int,
    bounds: Ints,
    neighbors: NDArray[np.int32],
    affinities: Floats,
    pulls: Floats,
) -> None:
    """Fill (m, 2) `pulls` for the points from `first` on, whose links lie between `bounds`."""
    for index in range(len(pulls)):
        x, y, across, up = xy[first + index, 0], xy[first + index, 1], 0.0, 0.0
        for link in range(np.uint64(bounds[index]), np.uint64(bounds[index + 1])):
            other = np.uint64(neighbors[link])
            dx, dy = xy[other, 0] - x, xy[other, 1] - y
            weight = affinities[link] / (1 + dx * dx + dy * dy)
            across, up = across + weight * dx, up + weight * dy
        pulls[index, 0], pulls[index, 1] = across, up
