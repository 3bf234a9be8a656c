"""The loops of a Gaussian mixture: memberships, and the sums that the next mixture is made of."""

import math
from typing import NamedTuple

import numpy as np

from clusterlab.algorithms.mixture.share_kernels import BLOCK, record_shares, share_out
from clusterlab.base.arrays import Floats, Labels
from clusterlab.geometry.packed_points import fill_pack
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


class Gaussians(NamedTuple):
    """A mixture in the form that is quick to evaluate."""

    means: Floats
    """(k, d)"""
    whiteners: Floats
    """(k, d, d), lower triangular: each turns offsets from a mean into standard deviations."""
    peaks: Floats
    """(k,) the log of the weighted density at the mean."""
    aligned: bool
    """Whether the whiteners are diagonal."""


def gaussians(weights: Floats, means: Floats, covariances: Floats) -> Gaussians:
    whiteners, peaks = np.zeros(covariances.shape), np.empty(len(weights))
    aligned = _whiten(weights, covariances, whiteners, peaks)
    return Gaussians(means, whiteners, peaks, aligned)


@kernel
def _whiten(weights: Floats, covariances: Floats, whiteners: Floats, peaks: Floats) -> bool:
    """Invert each covariance's Cholesky factor, a row at a time. True if all are diagonal."""
    columns, aligned = covariances.shape[1], True
    for component in range(len(weights)):
        covariance, whitener = covariances[component], whiteners[component]
        peaks[component] = math.log(weights[component]) - columns * math.log(2 * math.pi) / 2
        for row in range(columns):
            variance, whitener[row, row] = covariance[row, row], 1.0
            for earlier in range(row):  # take out what the earlier directions explain
                shared = 0.0
                for column in range(earlier + 1):
                    shared += whitener[earlier, column] * covariance[row, column]
                for column in range(earlier + 1):
                    whitener[row, column] -= shared * whitener[earlier, column]
                variance -= shared * shared
                aligned = aligned and shared == 0
            for column in range(row + 1):
                whitener[row, column] /= math.sqrt(variance)
            peaks[component] -= math.log(variance) / 2
    return aligned


@inner
def _log_densities(pack: Floats, mixture: Gaussians, offsets: Floats, logs: Floats) -> None:
    """Fill (k, 32) `logs` with the log of weight × density."""
    for component in range(len(logs)):
        whitener, distance = mixture.whiteners[component], spread(0)
        for row in range(len(pack)):
            offset = load(pack[row]) - mixture.means[component, row]
            deviation = offset * whitener[row, row]
            if not mixture.aligned:
                store(offsets[row], offset)
                for column in range(row):
                    weight = whitener[row, column]
                    deviation = multiply_add(load(offsets[column]), weight, deviation)
            distance = multiply_add(deviation, deviation, distance)
        store(logs[component], multiply_add(distance, -0.5, mixture.peaks[component]))


@kernel
def moments(packs: Floats, rows: int, mixture: Gaussians, full: bool) -> tuple[Floats, float]:
    """An E step and the sums of an M step in one pass over the packs of `rows` points.

    Returns the log-likelihood too. The sums are (k, d + 1, d + 1): the products of (offset from
    the mean, 1) with itself, weighted by membership. Unless `full`, covariances are left at 0.
    """
    k, columns = mixture.means.shape
    sums, likelihood = np.zeros((k, columns + 1, columns + 1)), 0.0
    shares, offsets = zero_packs(BLOCK, k), zero_packs(columns, BLOCK)
    weighted, scratch = zero_pack(BLOCK), zero_pack(columns)
    for first in range(0, len(packs), BLOCK):
        block = packs[first : first + BLOCK]
        for index in range(len(block)):
            _log_densities(block[index], mixture, scratch, shares[index])
        likelihood += share_out(shares[: len(block)], rows - first * LANES, scratch)
        for component in range(k):
            _add_moments(
                block, mixture.means, shares, component, full, offsets, weighted, sums[component]
            )
    return sums, likelihood


@inner
def _add_moments(
    block: Floats,
    means: Floats,
    shares: Floats,
    component: int,
    full: bool,
    offsets: Floats,
    weighted: Floats,
    sums: Floats,
) -> None:
    columns, size = len(offsets), spread(0)
    for index in range(len(block)):
        size += load(shares[index, component])
    sums[columns, columns] += total(size)
    for row in range(columns):
        first, second = spread(0), spread(0)
        for index in range(len(block)):
            offset = load(block[index, row]) - means[component, row]
            pull = offset * load(shares[index, component])
            store(offsets[row, index], offset)
            store(weighted[index], pull)
            first, second = first + pull, multiply_add(pull, offset, second)
        sums[row, columns] = sums[columns, row] = sums[row, columns] + total(first)
        sums[row, row] += total(second)
        for column in range(row if full else 0):
            mixed = spread(0)
            for index in range(len(block)):
                mixed = multiply_add(load(weighted[index]), load(offsets[column, index]), mixed)
            sums[row, column] = sums[column, row] = sums[row, column] + total(mixed)


@kernel
def memberships(
    points: Floats, mixture: Gaussians, labels: Labels, largest: Floats, table: Floats
) -> None:
    k, columns = mixture.means.shape
    pack, scratch = zero_pack(columns), zero_pack(columns)
    logs, found = zero_pack(k), zero_pack(2)
    for first in range(0, len(points), LANES):
        fill_pack(points, first, pack)
        _log_densities(pack, mixture, scratch, logs)
        record_shares(logs, found, labels[first:], largest[first:], table[first:])
