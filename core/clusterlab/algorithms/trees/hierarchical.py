"""Agglomerative clustering with Ward's, complete, average or single linkage."""

from collections.abc import Iterator

from clusterlab.algorithms.algorithm import END, Algorithm, Line, Offers
from clusterlab.algorithms.explained_step import ExplainedStep
from clusterlab.algorithms.models import NEAREST_ROW_RULE
from clusterlab.algorithms.trees.merge_arithmetic import explain_merge
from clusterlab.algorithms.trees.merge_frames import TreeFrame, play_merges
from clusterlab.algorithms.trees.pairwise_linkage import pairwise_links
from clusterlab.algorithms.trees.ward import ward_links
from clusterlab.algorithms.work_limits import require_searchable
from clusterlab.algorithms.worked_arithmetic import Working
from clusterlab.base.errors import Refusal
from clusterlab.base.parameters import Choice, K, Settings
from clusterlab.geometry.dendrogram import Dendrogram
from clusterlab.geometry.distinct_rows import distinct_rows, shortest_links
from clusterlab.geometry.metrics import EUCLIDEAN, METRIC, metric_of
from clusterlab.geometry.space import Space, remembered

MOST_PAIRWISE_ROWS = 20_000
"""All their distances take 1.6 GB."""


def frames(space: Space, *, k: int, linkage: str) -> Iterator[TreeFrame]:
    space.require_distinct(k)
    yield from play_merges(dendrogram_of(space, linkage), k, space)


@remembered
def dendrogram_of(space: Space, linkage: str) -> Dendrogram:
    distinct = distinct_rows(space)
    if linkage in ("complete", "average") and len(distinct) > MOST_PAIRWISE_ROWS:
        raise Refusal(
            f"{linkage.capitalize()} linkage keeps every distance in memory, which is "
            f"{4e-9 * len(distinct) ** 2:,.1f} GB for {len(distinct):,} distinct rows; "
            f"its limit is {MOST_PAIRWISE_ROWS:,} rows. Use Ward or single linkage, or k-means.",
            mend={"linkage": "ward" if space.metric is EUCLIDEAN else "single"},
        )
    require_searchable(distinct, "Hierarchical clustering")
    if linkage == "ward":
        links = ward_links(distinct.points, distinct.counts)
    elif linkage == "single":
        links = shortest_links(space)
    else:
        links = pairwise_links(distinct, average=linkage == "average")
    return Dendrogram.along(links, distinct)


def _check(settings: Settings) -> None:
    if settings["linkage"] == "ward" and (metric := metric_of(settings)) is not EUCLIDEAN:
        raise Refusal(
            f"Ward linkage does not work with {metric.name} distance, only with euclidean. "
            "Choose average, complete or single linkage.",
            mend={"linkage": "average"},
        )


def _explain(step: ExplainedStep, point: int | None = None) -> Working:
    return explain_merge(step, point, step.settings["linkage"])


ALGORITHM = Algorithm(
    name="hierarchical",
    title="Hierarchical",
    summary="Merges the two closest groups again and again, which builds a tree.",
    parameters=(
        K,
        Choice(
            name="linkage",
            label="Closeness (linkage)",
            help="How the distance between two groups is measured. Ward finds compact groups, "
            "by straight lines only; single follows chains of points, and is misled by noise.",
            default="ward",
            options={
                "ward": "Least spread (Ward)",
                "complete": "Farthest pair (complete)",
                "average": "All pairs (average)",
                "single": "Nearest pair (single)",
            },
        ),
        METRIC,
    ),
    frames=frames,
    objective="Merge height",
    new_rows=NEAREST_ROW_RULE,
    check=_check,
    offers=Offers.MERGES,
    explain_point=_explain,
    explain_step=_explain,
    pseudocode=(
        Line("Make each point a cluster", ("start",)),
        Line("Find the two closest clusters", ("merge",)),
        Line("Merge them", ("merge",)),
        Line("Repeat from 2 until k clusters are left", (END,)),
    ),
)
