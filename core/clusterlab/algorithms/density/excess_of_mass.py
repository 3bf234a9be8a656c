"""HDBSCAN's choice of clusters from a tree of merges (Campello, Moulavi and Sander 2013)."""

import numpy as np

from clusterlab.base.arrays import NOISE, Floats, Ints
from clusterlab.jit.compiler import kernel


@kernel
def condense(
    children: Ints, densities: Floats, sizes: Ints, min_cluster_size: int
) -> tuple[Ints, Ints, Floats]:
    """Follow the clusters from the root down, as the density that they must have rises.

    `densities` and `sizes` are (2m - 1,), leaves first: where each node falls apart, and its rows.
    Returns the (m,) last cluster that each leaf was in, and each cluster's parent and stability.
    Cluster 0 is the root, and a parent comes before its children.
    """
    m = len(children) + 1
    homes = np.zeros(2 * m - 1, np.int64)
    parents, births, stabilities = np.zeros(2 * m, np.int64), np.zeros(2 * m), np.zeros(2 * m)
    clusters = 1
    for node in range(2 * m - 2, -1, -1):
        home, leaving = homes[node], sizes[node]
        if node >= m:
            left, right = children[node - m, 0], children[node - m, 1]
            splits = min(sizes[left], sizes[right]) >= min_cluster_size
            for child in (left, right):
                homes[child] = clusters if splits else home
                if splits:
                    parents[clusters], births[clusters] = home, densities[node]
                    clusters += 1
                elif sizes[child] >= min_cluster_size:
                    leaving -= sizes[child]
        if sizes[node] >= min_cluster_size and densities[node] > births[home]:
            stabilities[home] += leaving * (densities[node] - births[home]) if leaving else 0.0
    return homes[:m], parents[:clusters], stabilities[:clusters]


@kernel
def most_stable(parents: Ints, stabilities: Floats) -> Ints:
    """A label for each cluster: that of the chosen cluster at or above it, or NOISE.

    A cluster is chosen if it is at least as stable as the best choice below it. The root never is.
    """
    below = np.zeros(len(parents))
    for cluster in range(len(parents) - 1, 0, -1):
        below[parents[cluster]] += max(stabilities[cluster], below[cluster])
    labels = np.full(len(parents), NOISE)
    chosen = 0
    for cluster in range(1, len(parents)):
        labels[cluster] = labels[parents[cluster]]
        if labels[cluster] == NOISE and stabilities[cluster] >= below[cluster]:
            labels[cluster] = chosen
            chosen += 1
    return labels
