"""The outcome of DBSCAN, and the order in which its clusters grew."""

from dataclasses import dataclass

import numpy as np

from clusterlab.algorithms.density.dbscan_kernels import connect_cores
from clusterlab.base import work
from clusterlab.base.arrays import NOISE, Bools, Ints, Labels
from clusterlab.geometry.search.nearest_point import nearest_eligible
from clusterlab.geometry.search.point_index import PointIndex
from clusterlab.geometry.search.radius_walks import hops_from

_MOST_TRACED = 24_000
"""In a table of more values than this, each cluster grows in a single wave."""


@dataclass(frozen=True, eq=False)
class Growth:
    labels: Labels
    """(n,)"""
    core: Bools
    """(n,)"""
    waves: Labels
    """(n,) the wave that reached each point, counted on from cluster to cluster; -1 for noise."""
    first_waves: Ints
    """(clusters + 1,) the wave that began each cluster, and then the number of waves."""


def grow(index: PointIndex, radius: float, min_samples: int) -> Growth:
    tree, index = index.tree, index.with_all_pairs()
    labels, regions = connect_cores(index, radius, min_samples)
    core, clusters = labels != NOISE, int(labels.max()) + 1

    work.report("Attaching border points")
    border = np.flatnonzero(~core & (regions != 0) & (clusters > 0))
    anchors = nearest_eligible(index, border, radius, core, regions)
    border, anchors = border[anchors >= 0], anchors[anchors >= 0]
    labels[border] = labels[anchors]

    by_row, core_by_row = np.empty_like(labels), np.empty_like(core)
    by_row[tree.rows], core_by_row[tree.rows] = labels, core
    if tree.points.size > _MOST_TRACED or not clusters:
        return Growth(by_row, core_by_row, by_row.copy(), np.arange(clusters + 1))

    # A cluster spreads from its first core row; a border point is one hop past its core point.
    places = np.flatnonzero(core)[tree.rows[core].argsort()]
    hops = hops_from(tree, core, places[np.unique(labels[places], return_index=True)[1]], radius)
    hops[border] = hops[anchors] + 1
    reached, lengths = labels != NOISE, np.zeros(clusters + 1, np.int64)
    np.maximum.at(lengths, labels[reached] + 1, hops[reached] + 1)
    first_waves, waves = lengths.cumsum(), np.empty_like(labels)
    waves[tree.rows] = np.where(reached, first_waves[labels] + hops, -1)
    return Growth(by_row, core_by_row, waves, first_waves)
