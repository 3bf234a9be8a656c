"""Agglomerative clustering with Ward's, complete, average or single linkage."""

from collections.abc import Iterator

from clusterlab.algorithms.algorithm import Algorithm
from clusterlab.algorithms.trees.merge_frames import NEAREST_ROW_RULE, Tree, TreeFrame, play_merges
from clusterlab.algorithms.trees.pairwise_linkage import pairwise_links
from clusterlab.algorithms.trees.ward import ward_links
from clusterlab.base.errors import Refusal
from clusterlab.base.parameters import Choice, K
from clusterlab.geometry.distinct_rows import remembered, shortest_links, sites_for, sites_of
from clusterlab.geometry.space import Space

MOST_PAIRWISE_ROWS = 20_000
"""All their distances take 1.6 GB."""


def frames(space: Space, *, k: int, linkage: str) -> Iterator[TreeFrame]:
    sites_for(space, k)
    yield from play_merges(build_tree(space, linkage), k, space.points)


@remembered
def build_tree(space: Space, linkage: str) -> Tree:
    sites = sites_of(space)
    if linkage in ("complete", "average") and len(sites) > MOST_PAIRWISE_ROWS:
        raise Refusal(
            f"{linkage.capitalize()} linkage keeps every distance in memory, which is "
            f"{4e-9 * len(sites) ** 2:,.1f} GB for {len(sites):,} distinct rows; its limit is "
            f"{MOST_PAIRWISE_ROWS:,} rows. Use Ward or single linkage, or k-means.",
            mend={"linkage": "ward"},
        )
    sites.require_searchable("Hierarchical clustering")
    if linkage == "ward":
        links = ward_links(sites.points, sites.counts)
    elif linkage == "single":
        links = shortest_links(space)
    else:
        links = pairwise_links(sites.points, sites.counts, average=linkage == "average")
    return Tree.along(links, sites)


ALGORITHM = Algorithm(
    name="hierarchical",
    title="Hierarchical",
    summary="Merges the two closest groups again and again, which builds a tree.",
    parameters=(
        K,
        Choice(
            name="linkage",
            label="Closeness (linkage)",
            help="How the distance between two groups is measured. Ward finds compact groups; "
            "single follows chains of points, and is easily misled by noise.",
            default="ward",
            options={
                "ward": "Least spread (Ward)",
                "complete": "Farthest pair (complete)",
                "average": "All pairs (average)",
                "single": "Nearest pair (single)",
            },
        ),
    ),
    frames=frames,
    objective="Merge height",
    new_rows=NEAREST_ROW_RULE,
)
