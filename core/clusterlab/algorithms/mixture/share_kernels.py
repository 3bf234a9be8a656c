"""The E step of any mixture: from each component's log density to its share of a point."""

import math
from collections.abc import Callable

import numpy as np

from clusterlab.base import work
from clusterlab.base.arrays import Floats, Labels
from clusterlab.jit.compiler import inner
from clusterlab.jit.lanes import (
    LANES,
    Lanes,
    bits,
    first_lanes,
    load,
    maximum,
    multiply_add,
    power_of_two,
    spread,
    store,
    total,
    where,
)

BLOCK = 8
"""Packs that are summed in their lanes before the lanes are added up."""
TILE = 64
"""Rows of a pack that stay in the nearest cache while they are used again and again."""
_NEGLIGIBLE = -37.0
"""A density this far below the best, in logs, is lost in rounding beside it, and counts as 0."""
_LEAST_LOG = -1e300
_TAYLOR = tuple(1 / math.factorial(power) for power in range(11, -1, -1))
_LOG_2 = math.log(2)
_ROUNDER = 1.5 * 2.0**52
"""Adding this and taking it away rounds to a whole number."""


def summed(
    tally: Callable[[slice, int], tuple[Floats, float]], rows: int, cost: int
) -> tuple[Floats, float]:
    """The total of `tally(which packs, the rows from there on)`: sums, and a log-likelihood."""
    parts = work.in_chunks(
        lambda start, stop: tally(slice(start, stop), rows - start * LANES),
        -(-rows // LANES),
        BLOCK * work.chunk_size(10 * BLOCK * LANES * cost, most=64),
    )
    sums, likelihood = parts[0]
    for more_sums, more_likelihood in parts[1:]:
        sums += more_sums
        likelihood += more_likelihood
    return sums, likelihood


@inner
def share_out(shares: Floats, rows: int, scratch: Floats) -> float:
    """Turn (packs, k, 32) log densities into memberships, and return the log-likelihood."""
    logs, product = spread(0), spread(1)  # one logarithm serves the product of a whole block
    for index in range(len(shares)):
        largest, whole = _over_largest(shares[index])
        real = first_lanes(rows - index * LANES)
        logs += where(real, largest, 0.0)
        product *= where(real, whole, 1.0)
        scale = where(real, 1 / whole, 0.0)
        for component in range(shares.shape[1]):
            store(shares[index, component], load(shares[index, component]) * scale)
    store(scratch[0], product)
    likelihood = total(logs)
    for lane in range(0, LANES, 4):
        four = scratch[0, lane : lane + 4]
        likelihood += math.log(four[0] * four[1] * four[2] * four[3])
    return likelihood


@inner
def record_shares(
    logs: Floats, found: Floats, labels: Labels, largest: Floats, table: Floats
) -> None:
    """From (k, 32) log densities, fill the first 32 rows of the last three. `found` is scratch."""
    whole, winner = _over_largest(logs)[1], spread(0)
    for component in range(len(logs) - 1, -1, -1):
        winner = where(load(logs[component]) == 1.0, component, winner)
    store(found[0], winner)
    store(found[1], 1 / whole)
    for lane in range(min(LANES, len(labels))):
        labels[lane], largest[lane] = int(found[0, lane]), found[1, lane]
        for component in range(table.shape[1]):
            table[lane, component] = logs[component, lane] * found[1, lane]


@inner
def _over_largest(logs: Floats) -> tuple[Lanes, Lanes]:
    """Turn (k, 32) logs into densities over the largest. Returns that one's log, and their sum."""
    largest, whole = spread(-np.inf), spread(0)
    for component in range(len(logs)):
        largest = maximum(largest, maximum(load(logs[component]), _LEAST_LOG))
    for component in range(len(logs)):
        log = maximum(load(logs[component]), _LEAST_LOG)
        density = _exp(log - largest) if bits(largest + _NEGLIGIBLE <= log) else spread(0)
        store(logs[component], density)
        whole += density
    return largest, whole


@inner
def _exp(x: Lanes) -> Lanes:
    """For x up to 0, to 14 digits."""
    twos = multiply_add(x, 1 / _LOG_2, _ROUNDER) - _ROUNDER
    rest, series = multiply_add(twos, -_LOG_2, x), spread(0)
    for coefficient in _TAYLOR:
        series = multiply_add(series, rest, coefficient)
    return where(x < _NEGLIGIBLE, 0.0, series * power_of_two(twos))
