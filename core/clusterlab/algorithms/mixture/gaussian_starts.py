"""Where a Gaussian mixture starts: equal circles on k-means centers."""

from collections.abc import Iterator
from itertools import chain, islice
from typing import NamedTuple

import numpy as np

from clusterlab.algorithms.kmeans.relocation import relocated
from clusterlab.algorithms.kmeans.search import cluster_means, directions_for, projected
from clusterlab.algorithms.kmeans.starts import random_rows
from clusterlab.algorithms.mixture.expectation_maximization import (
    has_distinct,
    partitions,
    start_rows,
)
from clusterlab.base.arrays import Floats

_LEAST_DIRECTIONS = 16
"""A start may be rougher than an answer."""


class Circles(NamedTuple):
    weights: Floats
    centers: Floats
    variance: float


def circles(points: Floats, k: int, most: int, random: np.random.Generator) -> Iterator[Circles]:
    """From one to `most` starts."""
    sample = random_rows(points, start_rows(k), random)
    if not has_distinct(sample, k):
        sample = points
    if directions := directions_for(sample, k, _LEAST_DIRECTIONS):
        narrow = projected(sample, directions, random)
        if has_distinct(narrow.astype(np.float32).astype(np.float64), k):  # by more than rounding
            yield from _of_many_columns(sample, narrow, k, most, random)
            return
    supply = islice(partitions(sample, k, random), most)
    for descent in chain([relocated(next(supply), random)], supply):
        weights = np.bincount(descent.labels, minlength=k) / len(sample)
        yield Circles(weights, descent.centers, descent.inertia / sample.size)


def _of_many_columns(
    sample: Floats, narrow: Floats, k: int, most: int, random: np.random.Generator
) -> Iterator[Circles]:
    """There EM moves few rows, so each start is a finished k-means. Repeats are skipped."""
    squares, tried = np.einsum("ij,ij->", sample, sample) / len(sample), set()
    for _ in range(most):
        labels = relocated(next(partitions(narrow, k, random)), random).labels
        firsts = np.unique(labels, return_index=True)[1]
        if (partition := firsts[labels].tobytes()) not in tried:
            tried.add(partition)
            weights, centers = np.bincount(labels) / len(labels), cluster_means(sample, labels, k)
            within = squares - weights @ np.square(centers).sum(axis=1)
            yield Circles(weights, centers, max(within, 0.0) / sample.shape[1])
