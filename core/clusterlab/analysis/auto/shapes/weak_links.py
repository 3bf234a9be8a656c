"""The graph of neighbors: where rows that no valley divides are linked most loosely."""

import numpy as np

from clusterlab.algorithms.spectral import spectral
from clusterlab.base.arrays import Floats, Ints
from clusterlab.geometry.distinct_rows import distinct_rows
from clusterlab.geometry.search.neighbors import neighbor_table
from clusterlab.geometry.space import Space

_CLOSE_NEIGHBORS = 6
_LINKS = 15
_MOST_GROUPS = 12

LEAST_LINKED_ROWS = 4 * _LINKS


def parted_neighbors(points: Floats, *labelings: Ints) -> list[int]:
    """For each labeling of (n, d) points, how many close neighbors it puts in different groups."""
    _, near = neighbor_table(points, min(_CLOSE_NEIGHBORS + 1, len(points)))
    return [int((labels[near] != labels[:, None]).sum()) for labels in labelings]


def loosely_linked_groups(points: Floats, seed: int) -> Ints:
    """(n,) spectral clusters, as many as a random walk has slow modes (the eigengap)."""
    from scipy.sparse.csgraph import connected_components

    space = Space(points)
    distinct = distinct_rows(space)
    graph = spectral.neighbor_graph(distinct, _LINKS)
    k, islands = connected_components(graph, directed=False)
    if k == 1:
        modes = spectral.slowest_modes(graph, islands, _MOST_GROUPS + 1, points.shape[1])
        staying = (modes * (graph @ modes)).sum(axis=0) / (graph.sum(axis=1) @ modes**2)
        rates = np.sort(1 - staying)[1:]
        k = 2 + int((rates[1:] / rates[:-1]).argmax())
    frame = spectral.ALGORITHM.last_frame(space, k=k, neighbors=_LINKS, seed=seed)
    return frame.labels().astype(np.int64)
