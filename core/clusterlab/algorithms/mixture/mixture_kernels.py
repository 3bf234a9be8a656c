"""The loops of a Gaussian mixture: memberships, and the sums that the next mixture is made of."""

from typing import NamedTuple

import numpy as np

from clusterlab.algorithms.mixture.share_kernels import BLOCK, TILE, record_shares, share_out
from clusterlab.base.arrays import Floats, Labels
from clusterlab.geometry.distances.packed_points import fill_pack
from clusterlab.jit.compiler import inner, kernel
from clusterlab.jit.lanes import (
    LANES,
    load,
    multiply_add,
    spread,
    store,
    total,
    zero_pack,
    zero_packs,
)

SIZE, FIRSTS, SQUARES, PRODUCTS = range(4)
"""The rows of a component's sums. The products take d rows, if they are there."""


class Gaussians(NamedTuple):
    """A mixture in the form that is quick to evaluate."""

    means: Floats
    """(k, d)"""
    scales: Floats
    """(k, d) one over the standard deviation that the earlier columns leave unexplained."""
    factors: Floats
    """(m, d, d) the covariances' Cholesky factors: one each, one for all, or none if upright."""
    shifts: Floats
    """(k, d) each mean, whitened, from that of the first component that has its factor."""
    peaks: Floats
    """(k,) the log of the weighted density at the mean."""


@inner
def _log_densities(block: Floats, mixture: Gaussians, scratch: Floats, logs: Floats) -> None:
    """Fill (packs, k, 32) `logs` with the log of weight × density. `scratch` is a pack."""
    k, tilts = len(mixture.means), len(mixture.factors)
    # In each case, the loop over what is larger goes outside, so that it is fetched once.
    for tilt in range(tilts):
        for index in range(len(block)):
            _whiten(block[index], mixture, tilt, scratch)
            for component in range(tilt, tilt + 1 + k - tilts):
                distance = spread(0)
                for row in range(len(scratch)):
                    deviation = load(scratch[row]) - mixture.shifts[component, row]
                    distance = multiply_add(deviation, deviation, distance)
                store(
                    logs[index, component], multiply_add(distance, -0.5, mixture.peaks[component])
                )
    for index in range(0 if tilts else len(block)):
        _upright_log_densities(block[index], mixture, logs[index])


@inner
def _upright_log_densities(pack: Floats, mixture: Gaussians, logs: Floats) -> None:
    means, scales = mixture.means, mixture.scales
    for first in range(0, len(pack), TILE):
        for component in range(len(means)):
            distance = load(logs[component]) if first else spread(0)
            for row in range(np.uint64(first), np.uint64(min(first + TILE, len(pack)))):
                deviation = (load(pack[row]) - means[component, row]) * scales[component, row]
                distance = multiply_add(deviation, deviation, distance)
            if first + TILE >= len(pack):
                distance = multiply_add(distance, -0.5, mixture.peaks[component])
            store(logs[component], distance)


@inner
def _whiten(pack: Floats, mixture: Gaussians, component: int, rests: Floats) -> None:
    """Fill `rests` with what the earlier columns leave unexplained, in standard deviations."""
    for first in range(0, len(pack), TILE):
        tile = rests[first:]
        for row in range(first, len(pack)):
            factor = mixture.factors[component, row][first:]
            rest = load(rests[row]) if first else mixture.means[component, row] - load(pack[row])
            for earlier in range(min(row - first, TILE)):
                rest = multiply_add(load(tile[earlier]), factor[earlier], rest)
            store(
                rests[row], rest * (-mixture.scales[component, row] if row < first + TILE else 1.0)
            )


@kernel
def moments(
    packs: Floats, rows: int, mixture: Gaussians, with_products: bool, kept: Floats
) -> tuple[Floats, float]:
    """An E step and the sums of an M step in one pass over the packs of `rows` points.

    Returns the log-likelihood too. The sums are (k, 3, d), or (k, 3 + d, d) `with_products`: of
    offsets from the mean, weighted by membership. Unless it is empty, (packs, k, 32) `kept` gets
    the memberships.
    """
    k, columns = mixture.means.shape
    sums, likelihood = np.zeros((k, PRODUCTS + with_products * columns, columns)), 0.0
    passing, scratch = zero_packs(BLOCK, k), zero_pack(columns)
    offsets, weighted = zero_packs(with_products * columns, BLOCK), zero_pack(BLOCK)
    tile = columns if with_products else TILE
    for first in range(0, len(packs), BLOCK):
        block = packs[first : first + BLOCK]
        shares = kept[first : first + BLOCK] if len(kept) else passing[: len(block)]
        _log_densities(block, mixture, scratch, shares)
        likelihood += share_out(shares, rows - first * LANES, scratch)
        for left in range(0, columns, tile):
            for own in range(k):
                stop = min(left + tile, columns)
                _add_moments(
                    block, mixture.means[own], shares, own, left, stop, offsets, weighted, sums[own]
                )
    return sums, likelihood


@inner
def _add_moments(
    block: Floats,
    mean: Floats,
    shares: Floats,
    component: int,
    left: int,
    right: int,
    offsets: Floats,
    weighted: Floats,
    sums: Floats,
) -> None:
    """For the columns from `left` up to `right`."""
    size = spread(0)
    for index in range(len(block)):
        size += load(shares[index, component])
    whole = total(size)
    sums[SIZE, 0] += 0.0 if left else whole
    for row in range(left, right if whole else 0):
        first, second = spread(0), spread(0)
        for index in range(len(block)):
            offset = load(block[index, row]) - mean[row]
            pull = offset * load(shares[index, component])
            first, second = first + pull, multiply_add(pull, offset, second)
            if len(offsets):
                store(offsets[row, index], offset)
                store(weighted[index], pull)
        sums[FIRSTS, row] += total(first)
        sums[SQUARES, row] += total(second)
        if len(offsets):
            sums[PRODUCTS + row, row] = sums[SQUARES, row]
        for column in range(min(row, len(offsets))):
            mixed = spread(0)
            for index in range(len(block)):
                mixed = multiply_add(load(weighted[index]), load(offsets[column, index]), mixed)
            sums[PRODUCTS + row, column] += total(mixed)
            sums[PRODUCTS + column, row] = sums[PRODUCTS + row, column]


@kernel
def memberships(
    points: Floats, mixture: Gaussians, labels: Labels, largest: Floats, table: Floats
) -> None:
    k, columns = mixture.means.shape
    size = min(BLOCK, -(-len(points) // LANES))
    packs, scratch = zero_packs(size, columns), zero_pack(columns)
    logs, found = zero_packs(size, k), zero_pack(2)
    for start in range(0, len(points), BLOCK * LANES):
        firsts = range(start, min(start + BLOCK * LANES, len(points)), LANES)
        for index, first in enumerate(firsts):
            fill_pack(points, first, packs[index])
        _log_densities(packs[: len(firsts)], mixture, scratch, logs)
        for index, first in enumerate(firsts):
            record_shares(logs[index], found, labels[first:], largest[first:], table[first:])
