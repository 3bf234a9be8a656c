"""HDBSCAN (Campello, Moulavi and Sander 2013): the dense regions that last over many radii.

scikit-learn's takes quadratic time, and cannot count a row several times.
"""

from collections.abc import Iterator

import numpy as np

from clusterlab.algorithms.algorithm import END, Algorithm, Line, Offers
from clusterlab.algorithms.density import hdbscan_arithmetic
from clusterlab.algorithms.density.excess_of_mass import condensed
from clusterlab.algorithms.density.hdbscan_frames import HdbscanFrame, Reachability, frames_of
from clusterlab.algorithms.work_limits import quickest_method, require_searchable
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


def frames(space: Space, *, min_cluster_size: int, min_samples: int) -> Iterator[HdbscanFrame]:
    own = _reachability(space, min_samples)
    groups = condensed(own.tree, own.cores, min_cluster_size)
    yield from frames_of(space, own, groups, min_cluster_size, min_samples)


@remembered
def _reachability(space: Space, min_samples: int) -> Reachability:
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
    return Reachability(distinct, cores, links.ends, Dendrogram.along(links, distinct))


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
    iterates=False,
    offers=Offers.CONDENSED_TREE,
    new_rows="A new row takes the label of the nearest clustered row, or is noise if that is "
    "farther away than the longest link inside a cluster.",
    explain_point=hdbscan_arithmetic.explain,
    explain_step=hdbscan_arithmetic.explain_choice,
    first_action="Measure density",
    pseudocode=(
        Line("Measure each point's core distance", ("core",)),
        Line("Link the points, sparse ones last", ("link",)),
        Line("Cut links, longest first, to split groups", ("cut",)),
        Line("Keep lasting groups; the rest is noise", (END,)),
    ),
)
