"""HDBSCAN's choice of clusters from a tree of merges (Campello, Moulavi and Sander 2013)."""

import numpy as np

from clusterlab.base.arrays import NOISE, Floats, Ints
from clusterlab.geometry.condensed_tree import CondensedTree
from clusterlab.geometry.dendrogram import Dendrogram
from clusterlab.jit.compiler import kernel


def condensed(tree: Dendrogram, cores: Floats, min_cluster_size: int) -> CondensedTree:
    """`cores` is (m,): where a pile of identical rows falls apart."""
    heights = np.concatenate([cores, tree.heights])
    with np.errstate(divide="ignore"):  # such a pile can be infinitely dense
        densities = 1 / heights
    homes, exits, parents, lasts, stabilities = condense(
        tree.children, densities, tree.node_sizes, min_cluster_size
    )
    deaths = heights[lasts]
    return CondensedTree(
        parents=parents,
        births=np.append(np.inf, deaths[parents[1:]]),
        deaths=deaths,
        stabilities=stabilities,
        clusters=most_stable(parents, stabilities, stability_below(parents, stabilities)),
        homes=homes,
        exits=heights[exits],
        counts=tree.node_sizes[: tree.leaves],
    )


@kernel
def condense(
    children: Ints, densities: Floats, sizes: Ints, min_cluster_size: int
) -> tuple[Ints, Ints, Ints, Ints, Floats]:
    """Follow the clusters from the root down, as the density that they must have rises.

    `densities` and `sizes` are (2m - 1,), leaves first: where each node falls apart, and its rows.
    Returns the (m,) last cluster that each leaf was in and the node where it left, and each
    cluster's parent, last node and stability. Cluster 0 is the root, and a parent comes first.
    """
    m = len(children) + 1
    homes, exits = np.zeros(2 * m - 1, np.int64), np.full(2 * m - 1, 2 * m - 2)
    parents, births, stabilities = np.zeros(2 * m, np.int64), np.zeros(2 * m), np.zeros(2 * m)
    lasts, clusters = np.full(2 * m, 2 * m - 2), 1
    for node in range(2 * m - 2, -1, -1):
        home, leaving = homes[node], sizes[node]
        if sizes[node] >= min_cluster_size:
            lasts[home] = exits[node] = node
        if node >= m:
            left, right = children[node - m, 0], children[node - m, 1]
            splits = min(sizes[left], sizes[right]) >= min_cluster_size
            for child in (left, right):
                homes[child], exits[child] = clusters if splits else home, exits[node]
                if splits:
                    parents[clusters], births[clusters] = home, densities[node]
                    clusters += 1
                elif sizes[child] >= min_cluster_size:
                    leaving -= sizes[child]
        if sizes[node] >= min_cluster_size and densities[node] > births[home]:
            stabilities[home] += leaving * (densities[node] - births[home]) if leaving else 0.0
    kept = parents[:clusters].copy(), lasts[:clusters], stabilities[:clusters].copy()
    return homes[:m].copy(), exits[:m], *kept


@kernel
def stability_below(parents: Ints, stabilities: Floats) -> Floats:
    """For each cluster, that of the best choice among its parts."""
    below = np.zeros(len(parents))
    for cluster in range(len(parents) - 1, 0, -1):
        below[parents[cluster]] += max(stabilities[cluster], below[cluster])
    return below


@kernel
def most_stable(parents: Ints, stabilities: Floats, below: Floats) -> Ints:
    """A label for each cluster: that of the chosen cluster at or above it, or NOISE.

    A cluster is chosen if it is at least as stable as the best choice below it. The root never is.
    """
    labels = np.full(len(parents), NOISE)
    chosen = 0
    for cluster in range(1, len(parents)):
        labels[cluster] = labels[parents[cluster]]
        if labels[cluster] == NOISE and stabilities[cluster] >= below[cluster]:
            labels[cluster] = chosen
            chosen += 1
    return labels
