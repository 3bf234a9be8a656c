"""The loops of latent classes.

A class's log density is a weighted sum of terms of the row, and an M step needs only each class's
sum of each term. A gap makes the terms of its column 0, which leaves it out of both.
"""

from typing import NamedTuple

import numpy as np

from clusterlab.algorithms.mixture.share_kernels import BLOCK, TILE, record_shares, share_out
from clusterlab.base.arrays import Floats, Ints, Labels
from clusterlab.geometry.distances.packed_points import fill_pack
from clusterlab.jit.compiler import inner, kernel
from clusterlab.jit.lanes import (
    LANES,
    Lanes,
    load,
    multiply_add,
    spread,
    store,
    total,
    where,
    zero_pack,
    zero_packs,
)


class Terms(NamedTuple):
    """(t,) each. Of power 0, a term is 1 if low < x <= high. Else it is (x - low) ** power."""

    coordinates: Ints
    powers: Ints
    lows: Floats
    highs: Floats


@kernel
def term_sums(
    packs: Floats, rows: int, terms: Terms, factors: Floats, given: Floats
) -> tuple[Floats, float]:
    """An E step and the (k, t + 1) sums of an M step, with the log-likelihood.

    `factors` are (k, t + 1) too: the last term is the constant 1. (packs, k, 32) log densities
    that are `given`, unless empty, stand in for theirs.
    """
    sums, likelihood = np.zeros(factors.shape), 0.0
    shares, scratch = zero_packs(BLOCK, len(factors)), zero_pack(TILE)
    for first in range(0, len(packs), BLOCK):
        block = packs[first : first + BLOCK]
        for index in range(len(block)):
            if len(given):
                for own in range(len(factors)):
                    store(shares[index, own], load(given[first + index, own]))
            else:
                _log_densities(block[index], terms, factors, scratch, shares[index])
        likelihood += share_out(shares[: len(block)], rows - first * LANES, scratch)
        _add_sums(block, terms, shares, scratch, sums)
    return sums, likelihood


@kernel
def class_memberships(
    points: Floats, terms: Terms, factors: Floats, labels: Labels, largest: Floats, table: Floats
) -> None:
    pack, scratch, logs = zero_pack(points.shape[1]), zero_pack(TILE), zero_pack(len(factors))
    for first in range(0, len(points), LANES):
        fill_pack(points, first, pack)
        _log_densities(pack, terms, factors, scratch, logs)
        record_shares(logs, scratch, labels[first:], largest[first:], table[first:])


@inner
def _term(pack: Floats, terms: Terms, term: int) -> Lanes:
    values, low = load(pack[terms.coordinates[term]]), terms.lows[term]
    if terms.powers[term] == 0:
        return where((low < values) & (values <= terms.highs[term]), 1.0, 0.0)
    offsets = where(values == values, values - low, 0.0)  # NaN equals nothing
    return offsets if terms.powers[term] == 1 else offsets * offsets


@inner
def _log_densities(pack: Floats, terms: Terms, factors: Floats, tile: Floats, logs: Floats) -> None:
    count = len(terms.powers)
    for own in range(len(logs)):
        store(logs[own], spread(factors[own, count]))
    for first in range(0, count, TILE):
        size = min(TILE, count - first)
        for place in range(size):
            store(tile[place], _term(pack, terms, first + place))
        for own in range(len(logs)):
            log, some = load(logs[own]), factors[own, first:]
            for place in range(size):
                log = multiply_add(load(tile[place]), some[place], log)
            store(logs[own], log)


@inner
def _add_sums(block: Floats, terms: Terms, shares: Floats, values: Floats, sums: Floats) -> None:
    count = len(terms.powers)
    for term in range(count + 1):
        for index in range(len(block)):
            store(values[index], _term(block[index], terms, term) if term < count else spread(1))
        for own in range(len(sums)):
            weighted = spread(0)
            for index in range(len(block)):
                weighted = multiply_add(load(values[index]), load(shares[index, own]), weighted)
            sums[own, term] += total(weighted)
