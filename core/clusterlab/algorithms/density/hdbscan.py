"""HDBSCAN (Campello, Moulavi and Sander 2013): the dense regions that last over many radii.

scikit-learn's takes quadratic time, and cannot count a row several times.
"""

from collections.abc import Iterator

import numpy as np

from clusterlab.algorithms.algorithm import END, Algorithm, Line
from clusterlab.algorithms.density import density_arithmetic
from clusterlab.algorithms.density.excess_of_mass import condense, most_stable
from clusterlab.algorithms.frame import OutcomeFrame
from clusterlab.algorithms.models import NearestRow
from clusterlab.algorithms.work_limits import quickest_method, require_searchable
from clusterlab.base.arrays import NOISE, Floats, Ints
from clusterlab.base.errors import Refusal
from clusterlab.base.parameters import Integer, Settings
from clusterlab.base.wording import count
from clusterlab.geometry.dendrogram import Dendrogram
from clusterlab.geometry.distinct_rows import distinct_rows
from clusterlab.geometry.metrics import METRIC
from clusterlab.geometry.ratings import rating_steps
from clusterlab.geometry.space import Space, remembered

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
    if np.ptp(space.points, axis=0)[rating_steps(space.points) == 0].any():
        return 0
    distinct = distinct_rows(space)
    # A few spots are true piles, and so is one with a quarter of the rows.
    is_grid = len(distinct) > 2 * (space.points.shape[1] + 1)
    return int(distinct.counts[4 * distinct.counts < len(space.points)].max()) if is_grid else 0


def frames(space: Space, *, min_cluster_size: int, min_samples: int) -> Iterator[OutcomeFrame]:
    tree, cores = _reachability_tree(space, min_samples)
    with np.errstate(divide="ignore"):  # a pile of identical rows is infinitely dense
        densities = 1 / np.concatenate([cores, tree.heights])
    homes, parents, stabilities = condense(
        tree.children, densities, tree.node_sizes, min_cluster_size
    )
    distinct_labels = most_stable(parents, stabilities)[homes]
    labels = distinct_labels[tree.leaf_of_row].astype(np.int32)
    clusters, noise = int(labels.max()) + 1, int((labels == NOISE).sum())
    if clusters:
        caption = f"Found {count(clusters, 'cluster')} and left {count(noise, 'row')} as noise."
    else:
        caption = f"Found no separate dense groups of {min_cluster_size:,} rows, so all is noise."
    rule = NearestRow(space.points, labels, _reach(tree, distinct_labels), space.metric)
    yield OutcomeFrame(caption=caption, final_labels=labels, rule=rule)


@remembered
def _reachability_tree(space: Space, min_samples: int) -> tuple[Dendrogram, Floats]:
    """Single linkage on mutual reachability distances, and the (m,) core distances."""
    distinct = distinct_rows(space)
    if min_samples > len(space.points):
        raise Refusal(
            f"Cannot count {min_samples:,} neighbors among {count(len(space.points), 'row')}. "
            "Lower min_samples or add points."
        )
    if len(distinct) * min(min_samples, len(distinct)) > _MOST_NEIGHBORS:
        raise Refusal(
            f"Finding {min_samples:,} neighbors for each of {len(distinct):,} distinct rows would "
            "take many minutes. Lower min_samples, or use k-means.",
            mend=quickest_method(space.metric),
        )
    require_searchable(distinct, "HDBSCAN", passes=4)
    links, cores = distinct.links(min_samples)
    return Dendrogram.along(links, distinct), cores


def _reach(tree: Dendrogram, distinct_labels: Ints) -> float:
    """The longest link inside a cluster."""
    positions = tree.positions().astype(np.int64)  # rounded down, a node's x is one of its leaves
    labels = np.empty_like(distinct_labels)
    labels[positions[: tree.leaves]] = distinct_labels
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
        METRIC,
    ),
    frames=frames,
    estimate=estimate,
    stepped=False,
    new_rows="A new row takes the label of the nearest clustered row, or is noise if that is "
    "farther away than the longest link inside a cluster.",
    explain_point=density_arithmetic.explain_hdbscan,
    pseudocode=(
        Line("Measure each point's core distance"),
        Line("Link the points, sparse ones last"),
        Line("Cut links, longest first, to split groups"),
        Line("Keep lasting groups; the rest is noise", (END,)),
    ),
)
