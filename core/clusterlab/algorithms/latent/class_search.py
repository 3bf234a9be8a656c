"""Where latent classes start: the winner among many short climbs."""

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

_ROUNDS = 3e-3, 3e-4, 3e-5
"""Starts climb until they gain less than this a point, and then the best third go on."""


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
    climbs: list[Climb[LatentClasses]] = []
    for descent in islice(partitions(spots, k, random), restarts if k > 1 else 1):
        work.report("Trying starts", len(climbs) / restarts)
        climbs.append(Climb(fit, fit.start_from(descent.labels, k), max_iter))
    for gain in _ROUNDS:
        for climb in climbs:
            climb.until(max(gain, tol))
        climbs = sorted(climbs, key=lambda climb: -climb.likelihoods[-1])[: -(-len(climbs) // 3)]
    best = climbs[0]
    start = best.mixtures[0] if len(sample) == len(points) else best.mixture
    return Climb(ClassFit(points, variables, sample), start, max_iter)


def _standardized(points: Floats, variables: Variables) -> Floats:
    """For k-means: each column has a variance of 1 whatever its scaling, and a gap is its mean."""
    known = ~np.isnan(points)
    means = np.nansum(points, axis=0) / known.sum(axis=0).clip(min=1)
    centered, columns = np.where(known, points - means, 0), np.arange(points.shape[1])
    columns[variables.coordinates] = variables.columns
    spreads = np.sqrt(np.bincount(columns, np.square(centered).mean(axis=0)))[columns]
    return centered / np.where(spreads > 0, spreads, 1)
