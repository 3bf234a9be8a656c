"""HDBSCAN (Campello, Moulavi and Sander 2013): the dense regions that last over many radii.

scikit-learn's takes quadratic time, and cannot count a row several times.
"""

from collections.abc import Iterator

import numpy as np

from clusterlab.algorithms.algorithm import Algorithm
from clusterlab.algorithms.density.excess_of_mass import condense, most_stable
from clusterlab.algorithms.mixture.covariances import rating_step
from clusterlab.algorithms.models import NearestRow
from clusterlab.algorithms.outcome import OutcomeFrame
from clusterlab.algorithms.trees.merge_frames import Tree
from clusterlab.base.arrays import NOISE, Floats, Ints
from clusterlab.base.errors import Refusal
from clusterlab.base.parameters import Integer, Settings
from clusterlab.base.wording import count
from clusterlab.geometry.distinct_rows import Sites, among_nearest, remembered, sites_of
from clusterlab.geometry.space import Space
from clusterlab.geometry.spanning_tree import spanning_tree

_MOST_DEFAULT_SAMPLES = 100
_MOST_NEIGHBORS = 500_000_000


def estimate(space: Space, settings: Settings) -> Settings:
    """Clusters of at least half the root of the row count, so that specks do not count."""
    rows = len(space.points)
    size = settings["min_cluster_size"] or max(5, round(rows**0.5 / 2))
    samples = settings["min_samples"] or max(
        min(size, rows, _MOST_DEFAULT_SAMPLES), _largest_tie(space) + 1
    )
    return {"min_cluster_size": size, "min_samples": samples}


def _largest_tie(space: Space) -> int:
    """On ratings, identical rows are a matter of rounding, and must not be infinitely dense."""
    if not all(rating_step(column) or not np.ptp(column) for column in space.points.T):
        return 0
    sites = sites_of(space)
    # A few spots are true piles, and so is one with a quarter of the rows.
    is_grid = len(sites) > 2 * (space.points.shape[1] + 1)
    return int(sites.counts[4 * sites.counts < len(space.points)].max()) if is_grid else 0


def frames(space: Space, *, min_cluster_size: int, min_samples: int) -> Iterator[OutcomeFrame]:
    tree, cores = _reachability_tree(space, min_samples)
    with np.errstate(divide="ignore"):  # a pile of identical rows is infinitely dense
        densities = 1 / np.concatenate([cores, tree.heights])
    homes, parents, stabilities = condense(
        tree.children, densities, tree.node_sizes, min_cluster_size
    )
    site_labels = most_stable(parents, stabilities)[homes]
    labels = site_labels[tree.leaf_of_row].astype(np.int32)
    clusters, noise = int(labels.max()) + 1, int((labels == NOISE).sum())
    if clusters:
        caption = f"Found {count(clusters, 'cluster')} and left {count(noise, 'row')} as noise."
    else:
        caption = f"Found no separate dense groups of {min_cluster_size:,} rows, so all is noise."
    reach = _reach(tree, site_labels)
    yield OutcomeFrame(caption=caption, rows=NearestRow(space.points, labels, reach))


@remembered
def _reachability_tree(space: Space, min_samples: int) -> tuple[Tree, Floats]:
    """Single linkage on mutual reachability distances, and the (m,) core distances."""
    sites = sites_of(space)
    if min_samples > len(space.points):
        raise Refusal(
            f"Cannot count {min_samples:,} neighbors among {count(len(space.points), 'row')}. "
            "Lower min_samples or add points."
        )
    if len(sites) * min(min_samples, len(sites)) > _MOST_NEIGHBORS:
        raise Refusal(
            f"Finding {min_samples:,} neighbors for each of {len(sites):,} distinct rows would "
            "take many minutes. Lower min_samples, or use k-means.",
            mend={"algorithm": "kmeans"},
        )
    sites.require_searchable("HDBSCAN", passes=4)
    cores = core_distances(sites, min_samples)
    return Tree.along(spanning_tree(sites.points, cores), sites), cores


def core_distances(sites: Sites, min_samples: int) -> Floats:
    """(m,) the radius around each site that holds `min_samples` rows, its own included."""

    def radius(distances: Floats, indices: Ints) -> Floats:
        enough = (sites.counts[indices].cumsum(axis=1) >= min_samples).argmax(axis=1)
        return np.take_along_axis(distances, enough[:, None], axis=1)[:, 0]

    return np.concatenate(among_nearest(sites.points, min(min_samples, len(sites)), radius))


def _reach(tree: Tree, site_labels: Ints) -> float:
    """The longest link inside a cluster."""
    positions = tree.positions().astype(np.int64)  # rounded down, a node's x is one of its leaves
    labels = np.empty_like(site_labels)
    labels[positions[: tree.leaves]] = site_labels
    left, right = labels[positions[tree.children]].T
    return float(tree.heights[(left == right) & (left != NOISE)].max(initial=0.0))


ALGORITHM = Algorithm(
    name="hdbscan",
    title="HDBSCAN",
    summary="Finds dense groups of any shape and density, and leaves stray points as noise.",
    parameters=(
        Integer(
            name="min_cluster_size",
            label="Smallest cluster (min size)",
            help="The fewest rows that count as a cluster. "
            "The estimate is half the square root of the number of rows, and at least 5.",
            default=None,
            low=2,
            slider_high=100,
        ),
        Integer(
            name="min_samples",
            label="Neighbors (min samples)",
            help="How many rows, itself included, measure the density around a row. More gives "
            "smoother clusters and more noise. It follows the smallest cluster, up to 100; on "
            "ratings it is more than the largest set of identical rows.",
            default=None,
            slider_high=50,
            rare=True,
        ),
    ),
    frames=frames,
    estimate=estimate,
    stepped=False,
    new_rows="A new row takes the label of the nearest clustered row, or is noise if that is "
    "farther away than the longest link inside a cluster.",
)
