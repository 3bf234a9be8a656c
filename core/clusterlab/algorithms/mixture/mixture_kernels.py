"""The loops of a Gaussian mixture: memberships, and the sums that the next mixture is made of."""

import math
from typing import NamedTuple

import numpy as np

from clusterlab.base import work
from clusterlab.base.arrays import Floats, Labels
from clusterlab.geometry.packed_points import fill_pack
from clusterlab.jit.compiler import inner, kernel
from clusterlab.jit.lanes import (
    LANES,
    Lanes,
    first_lanes,
    load,
    maximum,
    multiply_add,
    power_of_two,
    spread,
    store,
    total,
    where,
    zero_pack,
    zero_packs,
)

_BLOCK = 8
"""Packs that are summed in their lanes before the lanes are added up."""
_NEGLIGIBLE = -100.0
"""A density this far below the best, in logs, counts as 0: tiny numbers are slow to multiply."""
_TAYLOR = tuple(1 / math.factorial(power) for power in range(11, -1, -1))
_LOG_2 = math.log(2)
_ROUNDER = 1.5 * 2.0**52
"""Adding this and taking it away rounds to a whole number."""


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


def moments(packs: Floats, rows: int, mixture: Gaussians, full: bool) -> tuple[Floats, float]:
    """An E step and the sums of an M step in one pass over the packs of `rows` points.

    Returns the log-likelihood too. The sums are (k, d + 1, d + 1): the products of (offset from
    the mean, 1) with itself, weighted by membership. Unless `full`, covariances are left at 0.
    """
    parts = work.in_chunks(
        lambda start, stop: _moments(packs[start:stop], rows - start * LANES, mixture, full),
        len(packs),
        _BLOCK * work.chunk_size(_BLOCK * LANES * _cost(mixture), most=64),
    )
    sums, likelihood = parts[0]
    for more_sums, more_likelihood in parts[1:]:
        sums += more_sums
        likelihood += more_likelihood
    return sums, likelihood


def memberships(
    points: Floats, mixture: Gaussians, table: Floats | None = None
) -> tuple[Labels, Floats]:
    """(n,) each: the likeliest component and its membership. Fills an (n, k) `table` with all."""
    labels, largest = np.empty(len(points), np.int32), np.empty(len(points))
    shares = np.empty((len(points), 0)) if table is None else table
    work.in_chunks(
        lambda a, b: _memberships(points[a:b], mixture, labels[a:b], largest[a:b], shares[a:b]),
        len(points),
        work.chunk_size(_cost(mixture), most=32_768),
    )
    return labels, largest


def _cost(mixture: Gaussians) -> int:
    return mixture.whiteners.size + 20 * len(mixture.means)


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
def _exp(x: Lanes) -> Lanes:
    """For x up to 0, to 14 digits."""
    twos = multiply_add(x, 1 / _LOG_2, _ROUNDER) - _ROUNDER
    rest, series = multiply_add(twos, -_LOG_2, x), spread(0)
    for coefficient in _TAYLOR:
        series = multiply_add(series, rest, coefficient)
    return where(x < _NEGLIGIBLE, 0.0, series * power_of_two(twos))


@inner
def _densities(
    pack: Floats, mixture: Gaussians, offsets: Floats, densities: Floats
) -> tuple[Lanes, Lanes]:
    """Fill (k, 32) `densities`, each over the largest. Returns the largest's log, and their sum."""
    largest = spread(-np.inf)
    for component in range(len(densities)):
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
        log_density = maximum(multiply_add(distance, -0.5, mixture.peaks[component]), -1e300)
        store(densities[component], log_density)
        largest = maximum(largest, log_density)
    whole = spread(0)
    for component in range(len(densities)):
        density = _exp(load(densities[component]) - largest)
        store(densities[component], density)
        whole += density
    return largest, whole


@kernel
def _moments(packs: Floats, rows: int, mixture: Gaussians, full: bool) -> tuple[Floats, float]:
    k, columns = mixture.means.shape
    sums, likelihood = np.zeros((k, columns + 1, columns + 1)), 0.0
    shares, offsets = zero_packs(_BLOCK, k), zero_packs(columns, _BLOCK)
    weighted, scratch = zero_pack(_BLOCK), zero_pack(columns)
    for first in range(0, len(packs), _BLOCK):
        block = packs[first : first + _BLOCK]
        likelihood += _expect(block, rows - first * LANES, mixture, scratch, shares)
        for component in range(k):
            _add_moments(
                block, mixture.means, shares, component, full, offsets, weighted, sums[component]
            )
    return sums, likelihood


@inner
def _expect(block: Floats, rows: int, mixture: Gaussians, scratch: Floats, shares: Floats) -> float:
    """Fill (packs, k, 32) `shares` with memberships, and return the log-likelihood."""
    logs, product = spread(0), spread(1)  # one logarithm serves the product of a whole block
    for index in range(len(block)):
        largest, whole = _densities(block[index], mixture, scratch, shares[index])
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
def _memberships(
    points: Floats, mixture: Gaussians, labels: Labels, largest: Floats, table: Floats
) -> None:
    k, columns = mixture.means.shape
    pack, scratch = zero_pack(columns), zero_pack(columns)
    densities, found = zero_pack(k), zero_pack(2)
    for first in range(0, len(points), LANES):
        fill_pack(points, first, pack)
        whole, winner = _densities(pack, mixture, scratch, densities)[1], spread(0)
        for component in range(k - 1, -1, -1):
            winner = where(load(densities[component]) == 1.0, component, winner)
        store(found[0], winner)
        store(found[1], 1 / whole)
        for lane in range(min(LANES, len(points) - first)):
            labels[first + lane], largest[first + lane] = int(found[0, lane]), found[1, lane]
            for component in range(table.shape[1]):
                table[first + lane, component] = densities[component, lane] * found[1, lane]
