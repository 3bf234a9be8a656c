"""Distances as a metric gives them, from packs of embedded points. A *form* says how."""

import math

import numpy as np

from clusterlab.base.arrays import Floats
from clusterlab.geometry.globe import EARTH_RADIUS
from clusterlab.geometry.packed_points import powered_distances
from clusterlab.jit.compiler import eager_kernel, inner
from clusterlab.jit.lanes import LANES, Lanes, minimum, spread, sqrt, store, where

LINE, BLOCKS, HALF_SQUARE, ARC = range(4)

_ARCSINE = tuple(math.comb(2 * n, n) / 4**n / (2 * n + 1) for n in range(22, -1, -1))
"""Its Taylor series over x, in powers of x²; exact to a float's last digit up to 1/2."""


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
