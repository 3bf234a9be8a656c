"""Genie (Gagolewski, Bartoszuk and Cena 2016): single linkage that keeps cluster sizes even."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from clusterlab.algorithms.algorithm import END, Algorithm, Line, Offers
from clusterlab.algorithms.explained_step import ExplainedStep
from clusterlab.algorithms.models import NEAREST_ROW_RULE
from clusterlab.algorithms.trees.genie_kernels import genie_order
from clusterlab.algorithms.trees.merge_arithmetic import explain_merge
from clusterlab.algorithms.trees.merge_frames import TreeFrame, play_merges
from clusterlab.algorithms.work_limits import require_searchable
from clusterlab.algorithms.worked_arithmetic import Working
from clusterlab.base import work
from clusterlab.base.arrays import Ints
from clusterlab.base.parameters import K, Number
from clusterlab.base.wording import figure
from clusterlab.geometry.dendrogram import Dendrogram
from clusterlab.geometry.distinct_rows import distinct_rows, shortest_links
from clusterlab.geometry.links import Links
from clusterlab.geometry.metrics import METRIC
from clusterlab.geometry.space import Space, remembered


def frames(space: Space, *, k: int, gini_threshold: float) -> Iterator[TreeFrame]:
    space.require_distinct(k)
    yield from play_merges(dendrogram_of(space, gini_threshold), k, space)


@remembered
def dendrogram_of(space: Space, gini_threshold: float) -> Dendrogram:
    distinct = distinct_rows(space)
    require_searchable(distinct, "Genie")
    links = shortest_links(space)
    work.report("Merging clusters")
    order = genie_order(links.ends, distinct.counts, gini_threshold)
    work.checkpoint()
    # Genie takes links out of turn, so their own lengths would not rise. Drawing the i-th merge
    # at the i-th shortest length gives every k a level of its own for the cut line.
    return Dendrogram.along(Links(links.ends[order], links.lengths), distinct)


def _explain(step: ExplainedStep, point: int | None = None) -> Working:
    return explain_merge(step, point, "single", partial(_evenness, step.settings["gini_threshold"]))


def _evenness(threshold: float, sizes: Ints) -> str:
    """Gini's index: the mean difference between two sizes, as a share of the largest possible."""
    ranks = np.arange(len(sizes))
    gini = np.sort(sizes) @ (ranks - ranks[::-1]) / ((len(sizes) - 1) * sizes.sum())
    rule = (
        f"above {figure(threshold)}, so a smallest cluster has to merge"
        if gini > threshold
        else f"within {figure(threshold)}, so the closest two merge"
    )
    return f"The unevenness of the sizes (Gini) is {figure(gini, 3)}: {rule}."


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
        METRIC,
    ),
    frames=frames,
    objective="Merge height",
    new_rows=NEAREST_ROW_RULE,
    offers=Offers.MERGES,
    explain_point=_explain,
    explain_step=_explain,
    pseudocode=(
        Line("Make each point a cluster", ("start",)),
        Line("Measure how uneven the sizes are (Gini)", ("merge",)),
        Line("If even enough, merge the closest two", ("merge",)),
        Line("If not, merge a smallest with its closest", ("merge",)),
        Line("Repeat from 2 until k clusters are left", (END,)),
    ),
)
