"""Where latent classes start: many short climbs, paired off until one is left."""

from dataclasses import replace
from itertools import islice

import numpy as np

from clusterlab.algorithms.latent.class_fit import ClassFit
from clusterlab.algorithms.latent.latent_classes import LatentClasses
from clusterlab.algorithms.latent.variables import Variables, variables_of
from clusterlab.algorithms.mixture.expectation_maximization import (
    Climb,
    has_distinct,
    partitions,
    start_rows,
)
from clusterlab.base import work
from clusterlab.base.arrays import Floats
from clusterlab.geometry.even_samples import evenly, in_slanted_order
from clusterlab.geometry.space import Space

_ROUGH = 3e-3
"""A start climbs until it gains less than this a point, and a blend of two until a third of it."""
_SETTLED = 1e-5
"""Climbs that differ by less than this a point are on one summit."""
_AGREEING = 5
"""If the first so many starts all end on one summit, no more are tried."""
_LEAST_SHARE = 1e-15


def best_climb(
    space: Space, k: int, restarts: int, max_iter: int, tol: float, seed: int
) -> Climb[LatentClasses]:
    points, variables = space.observed, variables_of(space)
    order = in_slanted_order(points if points is space.points else np.nan_to_num(points, nan=np.e))
    sample = points[evenly(order, start_rows(k))]
    if not has_distinct(spots := _standardized(sample, variables), k):
        sample = points[order]
        spots = _standardized(sample, variables)
    fit, random = ClassFit(sample, variables, sample), np.random.default_rng(seed)

    def climbed(start: LatentClasses, gain: float) -> Climb[LatentClasses]:
        climb = Climb(fit, start, max_iter)
        climb.until(max(gain, tol))
        return climb

    def heir(better: Climb[LatentClasses], worse: Climb[LatentClasses]) -> Climb[LatentClasses]:
        if not better.beats(worse, _SETTLED):  # they are on one summit
            return better
        blend = climbed(_best_of_both(better.mixture, worse.mixture, sample), _ROUGH / 3)
        return max(better, blend, key=_height)

    climbs: list[Climb[LatentClasses]] = []
    for descent in islice(partitions(spots, k, random), restarts if k > 1 else 1):
        work.report("Trying starts", len(climbs) / restarts / 2)
        climbs.append(climbed(fit.start_from(descent.labels, k), _ROUGH))
        if len(climbs) == _AGREEING and np.ptp([*map(_height, climbs)]) < _SETTLED * len(sample):
            break
    first = climbs[0]
    while pairs := len(climbs) // 2:
        work.report("Trying starts", 1 - pairs / restarts)
        climbs.sort(key=_height, reverse=True)
        climbs = [*map(heir, climbs[:pairs], climbs[pairs : 2 * pairs]), *climbs[2 * pairs :]]
    # Where the plain k-means start gets as far, its steps are the ones worth watching.
    for climb in first, climbs[0]:
        climb.until(max(_SETTLED, tol))
    best = climbs[0] if climbs[0].beats(first, 10 * max(_SETTLED, tol)) else first
    if len(sample) == len(points):
        return best
    return Climb(ClassFit(points, variables, sample), best.mixture, max_iter)


def _height(climb: Climb[LatentClasses]) -> float:
    return climb.likelihoods[-1]


def _best_of_both(one: LatentClasses, other: LatentClasses, points: Floats) -> LatentClasses:
    """Pool two sets of k classes, and k times drop the class that the points would miss least."""
    pool = replace(
        one,
        weights=np.concatenate([one.weights, other.weights]) / 2,
        chances=np.vstack([one.chances, other.chances]),
        means=np.vstack([one.means, other.means]),
        variances=np.vstack([one.variances, other.variances]),
    )
    kept, weights = np.arange(len(pool.weights)), pool.weights
    fits = (pool.probabilities(points).T + _LEAST_SHARE) / weights[:, None]
    while len(kept) > len(one.weights):
        shares = fits[kept] * weights[:, None]
        shares /= shares.sum(axis=0)
        weights = shares.mean(axis=1)
        left = np.log(1 + _LEAST_SHARE - shares).mean(axis=1) - np.log(1 + _LEAST_SHARE - weights)
        kept, weights = np.delete(kept, left.argmax()), np.delete(weights, left.argmax())
    return replace(pool.components(kept), weights=weights / weights.sum())


def _standardized(points: Floats, variables: Variables) -> Floats:
    """For k-means: each column has a variance of 1 whatever its scaling, and a gap is its mean."""
    gaps, columns = np.isnan(points), np.arange(points.shape[1])
    centered = points.copy()
    centered[gaps] = 0
    centered -= centered.sum(axis=0) / (len(points) - np.count_nonzero(gaps, axis=0)).clip(min=1)
    centered[gaps] = 0
    columns[variables.coordinates] = variables.columns
    variances = np.einsum("ij,ij->j", centered, centered) / len(points)
    spreads = np.sqrt(np.bincount(columns, variances))[columns]
    centered /= np.where(spreads > 0, spreads, 1)
    return centered
