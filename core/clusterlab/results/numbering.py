"""Keep cluster numbers steady from one result to the next."""

import numpy as np

from clusterlab.base.arrays import Ints, Labels


def overlaps(a: Labels, b: Labels) -> tuple[Ints, Ints, Ints]:
    """Each pair of clusters that share points, and how many; the largest overlap first."""
    both = (a >= 0) & (b >= 0)
    width = int(b.max(initial=0)) + 1
    pairs, shared = np.unique(a[both].astype(np.int64) * width + b[both], return_counts=True)
    order = np.argsort(-shared, kind="stable")
    return pairs[order] // width, pairs[order] % width, shared[order]


def carry_numbers(labels: Labels, earlier: Labels) -> Labels:
    """(k,) a new number in 0..k-1 for each cluster, agreeing with `earlier` where it can."""
    clusters = int(labels.max(initial=-1)) + 1
    numbers = np.full(clusters, -1, np.int32)
    free = np.ones(clusters, bool)
    own, wanted, _ = overlaps(labels, earlier)
    for cluster, number in zip(own.tolist(), wanted.tolist(), strict=True):
        if numbers[cluster] < 0 and number < clusters and free[number]:
            numbers[cluster], free[number] = number, False
    numbers[numbers < 0] = np.flatnonzero(free)
    return numbers


def renumber(labels: Labels, numbers: Labels) -> Labels:
    """Negative labels stay, and so do those beyond `numbers`, which only occur in mid-run."""
    if np.array_equal(numbers, np.arange(len(numbers))):
        return labels
    lookup = np.arange(max(len(numbers), int(labels.max(initial=0)) + 1) + 2, dtype=np.int32)
    lookup[: len(numbers)] = numbers
    lookup[-2:] = -2, -1
    return lookup[labels]
