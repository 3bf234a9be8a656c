"""Genie (Gagolewski, Bartoszuk and Cena 2016): single linkage that keeps cluster sizes even."""

from collections.abc import Iterator

from clusterlab.algorithms.algorithm import Algorithm
from clusterlab.algorithms.trees.genie_kernels import genie_order
from clusterlab.algorithms.trees.merge_frames import NEAREST_ROW_RULE, Tree, TreeFrame, play_merges
from clusterlab.base import work
from clusterlab.base.parameters import K, Number
from clusterlab.geometry.distinct_rows import remembered, shortest_links, sites_for, sites_of
from clusterlab.geometry.links import Links
from clusterlab.geometry.space import Space


def frames(space: Space, *, k: int, gini_threshold: float) -> Iterator[TreeFrame]:
    sites_for(space, k)
    yield from play_merges(build_tree(space, gini_threshold), k, space.points)


@remembered
def build_tree(space: Space, gini_threshold: float) -> Tree:
    sites = sites_of(space)
    sites.require_searchable("Genie")
    links = shortest_links(space)
    work.report("Merging clusters")
    order = genie_order(links.ends, sites.counts, gini_threshold)
    work.checkpoint()
    # Genie takes links out of turn, so their own lengths would not rise. Drawing the i-th merge
    # at the i-th shortest length gives every k a level of its own for the cut line.
    return Tree.along(Links(links.ends[order], links.lengths), sites)


ALGORITHM = Algorithm(
    name="genie",
    title="Genie",
    summary="Links nearest points into groups of any shape, and keeps their sizes fairly even.",
    parameters=(
        K,
        Number(
            name="gini_threshold",
            label="Unevenness (Gini threshold)",
            help="How unequal the cluster sizes may get before the smallest cluster must merge. "
            "Low values give even sizes; 1 is single linkage.",
            default=0.3,
            high=1.0,
        ),
    ),
    frames=frames,
    objective="Merge height",
    new_rows=NEAREST_ROW_RULE,
)
