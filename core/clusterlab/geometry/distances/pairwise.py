"""Distances as a metric gives them, between embedded points. A *form* says how."""

import math

import numpy as np

from clusterlab.base.arrays import Floats
from clusterlab.geometry.distances.packed_points import packed, powered_distances
from clusterlab.geometry.distances.products import powered_distance
from clusterlab.geometry.globe import EARTH_RADIUS
from clusterlab.jit.compiler import eager_kernel, inner, kernel
from clusterlab.jit.lanes import LANES, Lanes, minimum, spread, sqrt, store, where

LINE, BLOCKS, HALF_SQUARE, ARC = range(4)

_ARCSINE = tuple(math.comb(2 * n, n) / 4**n / (2 * n + 1) for n in range(22, -1, -1))
"""Its Taylor series over x, in powers of x²; exact to a float's last digit up to 1/2."""

MANY_COLUMNS = 32
_TRUSTED = 2.0**-12
"""A squared distance from a product is good to 12 digits, down to this share of its terms."""


def distances_between(some: Floats, others: Floats, form: int) -> Floats:
    """(m, n) for (m, d) and (n, d) points, by a matrix product where that is quicker.

    It is quickest near the origin, and its last digits can differ between machines.
    Call it within `one_blas_thread`.
    """
    if not by_products(some.shape[1], form) or min(len(some), len(others)) < LANES:
        return distance_rows(some, packed(others), form)[:, : len(others)]
    table: Floats = some @ others.T
    ours, theirs = np.vecdot(some, some), np.vecdot(others, others)
    _products_to_distances(some, others, ours, theirs, form, table)
    return table


def by_products(columns: int, form: int) -> bool:
    return columns >= MANY_COLUMNS and form in (LINE, HALF_SQUARE)


def distance_rows(queries: Floats, packs: Floats, form: int) -> Floats:
    """(m, 32 * packs) from each of (m, d) queries to each packed point."""
    table = np.empty((len(queries), len(packs) * LANES))
    _fill_rows(np.ascontiguousarray(queries), packs, form, table)
    return table


@inner
def pack_distances(pack: Floats, target: Floats, form: int) -> Lanes:
    powered = powered_distances(pack, target, 1 if form == BLOCKS else 2)
    if form == LINE:
        return sqrt(powered)
    if form == BLOCKS:
        return powered
    if form == HALF_SQUARE:
        return powered * 0.5
    return _arcsine(minimum(sqrt(powered) / (2 * EARTH_RADIUS), 1.0)) * (2 * EARTH_RADIUS)


@inner
def _arcsine(sine: Lanes) -> Lanes:
    """For 0 to 1. Above 1/2, the half-angle formula brings it within the series' reach."""
    small = where(sine <= 0.5, sine, sqrt((1 - sine) * 0.5))
    square, series = small * small, spread(0)
    for coefficient in _ARCSINE:
        series = series * square + coefficient
    return where(sine <= 0.5, series * small, math.pi / 2 - 2 * series * small)


@eager_kernel
def _fill_rows(queries: Floats, packs: Floats, form: int, table: Floats) -> None:
    for index in range(len(packs)):
        for query in range(len(queries)):
            store(table[query][index * LANES :], pack_distances(packs[index], queries[query], form))


@kernel
def _products_to_distances(
    some: Floats, others: Floats, ours: Floats, theirs: Floats, form: int, table: Floats
) -> None:
    """`ours` and `theirs` are the squared lengths. Pairs that lose too many digits are measured."""
    for row in range(len(table)):
        squares, doubts = table[row], 0
        for column in range(len(squares)):
            terms = ours[row] + theirs[column]
            squares[column] = terms - 2 * squares[column]
            doubts += not squares[column] > _TRUSTED * terms
        for column in range(len(squares) if doubts else 0):
            if not squares[column] > _TRUSTED * (ours[row] + theirs[column]):
                squares[column] = powered_distance(some[row], others[column], 2)
        for column in range(len(squares)):
            squares[column] = math.sqrt(squares[column]) if form == LINE else squares[column] / 2
