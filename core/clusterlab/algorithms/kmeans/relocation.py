"""Freeing a run that is stuck, by moving a centroid of little use to a cluster that fits badly."""

from copy import deepcopy

import numpy as np

from clusterlab.algorithms.kmeans.lloyd import SETTLED, Descent
from clusterlab.base import work
from clusterlab.geometry.distances.packed_points import rank_centers

_DEPTH = 3
"""A move is tried if its centroid's rank and its cluster's, from 0, add up to less."""
_SMALL_TABLE = 300
"""So few rows have many near-best solutions, and trying each move several times costs nothing."""


def relocated(descent: Descent, random: np.random.Generator, thorough: bool = False) -> Descent:
    """Keep relocating while that helps."""
    while descent.finish().settled and (better := _improved(descent, random, thorough)):
        descent = better
    return descent


def _improved(descent: Descent, random: np.random.Generator, thorough: bool) -> Descent | None:
    """The first move that helps. Later ones are tried meanwhile, on the other cores."""
    moves = _moves(descent, deepcopy(random), thorough)
    better: dict[int, Descent] = {}

    def attempt(index: int) -> None:
        def needless() -> bool:
            return any(earlier < index for earlier in list(better))

        if not needless():
            work.report("Relocating centroids")
            trial = descent.with_centroid_at(*moves[index]).settle(needless)
            if trial.inertia < descent.inertia * (1 - SETTLED):
                better[index] = trial

    size = descent.assigner.runs_per_chunk
    work.in_chunks(lambda a, b: list(map(attempt, range(a, b))), len(moves), size)
    first = min(better, default=len(moves) - 1)
    random.random(first + 1)  # the moves after it use up no random numbers
    return better.get(first)


def _moves(descent: Descent, random: np.random.Generator, thorough: bool) -> list[tuple[int, int]]:
    """Each a centroid and the row to put it on, the most promising first."""
    k = len(descent.centers)
    if k == 1:
        return []
    labels, best, second = rank_centers(descent.points, descent.centers)
    misfit, use = np.bincount(labels, best, k), np.bincount(labels, second - best, k)
    ones, sizes = np.ones(k), np.bincount(labels, minlength=k).clip(1.0)
    rankings = [(ones, _DEPTH)]
    if thorough:  # two small groups in one cluster, or one large group in two, show only per row
        rankings = [(sizes, _DEPTH + 1), (ones, _DEPTH + 2)]
    tries = [
        (use_rank, fit_rank, divisors)
        for divisors, depth in rankings
        for use_rank in range(min(k, depth))
        for fit_rank in range(min(k - 1, depth - use_rank))
    ]
    tries.sort(key=lambda own: (sum(own[:2]), max(own[:2])))
    moves = []
    for use_rank, fit_rank, divisors in tries * (4 if len(labels) <= _SMALL_TABLE else 1):
        centroid = int((use / divisors).argsort(kind="stable")[use_rank])
        worst_fit = (-misfit / divisors).argsort(kind="stable")
        host = worst_fit[worst_fit != centroid][fit_rank]
        if misfit[host] > 0:
            members = np.flatnonzero(labels == host)
            odds = best[members].cumsum()  # as in k-means++, far points are likelier
            moves.append((centroid, int(members[odds.searchsorted(random.random() * odds[-1])])))
    return moves
