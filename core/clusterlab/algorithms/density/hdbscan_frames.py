"""The steps of HDBSCAN: core distances, the spanning tree, a falling threshold, the choice."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import partial

import numpy as np

from clusterlab.algorithms.frame import MOST_LINKS, Condensed, Frame, Stop
from clusterlab.algorithms.models import NearestRow
from clusterlab.base.arrays import NOISE, UNLABELED, Floats, Ints, Labels
from clusterlab.base.wording import count, number
from clusterlab.geometry.condensed_tree import CondensedTree
from clusterlab.geometry.dendrogram import Dendrogram
from clusterlab.geometry.distinct_rows import DistinctRows
from clusterlab.geometry.even_samples import evenly
from clusterlab.geometry.space import Space

_MOST_SPLITS = 8
_SHARES_KEPT = np.array([0.95, 0.8, 0.6, 0.4, 0.2])
"""Of the links. Between the splits, these thresholds show the groups shrink."""


@dataclass(frozen=True, eq=False)
class Reachability:
    """Single linkage on mutual reachability distances, over m distinct rows."""

    distinct: DistinctRows
    cores: Floats
    """(m,) the core distances."""
    ends: Ints
    """(m - 1, 2) of the link behind each of the tree's merges."""
    tree: Dendrogram


@dataclass(frozen=True, eq=False, kw_only=True)
class HdbscanFrame(Frame):
    """A "core", "link", "cut" or "result" step."""

    condensed: Condensed
    reachability: Reachability = field(repr=False)
    space: Space = field(repr=False)
    final_labels: Labels | None = field(default=None, repr=False)

    def labels(self) -> Labels:
        tree, threshold = self.condensed
        if self.final_labels is not None:
            return self.final_labels
        if threshold is None or np.isinf(threshold):
            return np.full(len(self.space.points), UNLABELED, np.int32)
        groups = tree.groups_at(threshold)
        numbers = np.where(groups == NOISE, NOISE, tree.numbers[groups]).astype(np.int32)
        return numbers[self.reachability.distinct.of_row]

    def core_distances(self) -> Floats | None:
        own = self.reachability
        return own.cores[own.distinct.of_row] if self.step == "core" else None

    def links(self) -> Ints | None:
        """Of very many, the longest: the others are too short to be seen."""
        own, threshold = self.reachability, self.condensed.threshold
        if threshold is None or self.step == "core":
            return None
        kept = own.ends[: np.searchsorted(own.tree.heights, threshold, side="right")]
        return own.distinct.first_rows()[kept[-MOST_LINKS:]]

    def model(self) -> NearestRow:
        groups = self.condensed.tree
        reach = _longest_inner_link(self.reachability.tree, groups.clusters[groups.homes])
        return NearestRow(self.space.points, self.labels(), reach, self.space.metric)


def frames_of(
    space: Space, own: Reachability, groups: CondensedTree, size: int, min_samples: int
) -> Iterator[HdbscanFrame]:
    """`size` is that of the smallest cluster."""
    frame = partial(HdbscanFrame, reachability=own, space=space, iteration=1)
    heights, whole = own.tree.heights, Condensed(groups, np.inf)
    least, most = (number(end, 3) for end in (own.cores.min(), own.cores.max()))
    yield frame(
        step="core",
        action="Measure density",
        caption=f"The core distances, each a radius that holds {count(min_samples, 'point')}, "
        f"go from {least} to {most}.",
        condensed=whole,
    )
    yield frame(
        step="link",
        action="Link the points",
        caption=f"Joined all the points by {count(len(heights), 'link')}, as short as the core "
        "distances allow.",
        condensed=whole,
    )
    for kept in _links_kept(heights, groups) if len(space.points) >= size else ():
        threshold = float(heights[kept - 1 : kept + 1].mean())
        yield frame(
            step="cut",
            action="Lower the threshold",
            caption=f"Cut the {count(len(heights) - kept, 'link')} over {number(threshold, 3)}, "
            f"which leaves {count(groups.count_at(threshold), 'group')} of {size:,} rows or more.",
            condensed=Condensed(groups, threshold),
        )
    labels = groups.clusters[groups.homes].astype(np.int32)[own.distinct.of_row]
    yield frame(
        step="result",
        action="Choose clusters",
        caption=_outcome(labels, size),
        stop=Stop.FINISHED,
        condensed=Condensed(groups, None),
        final_labels=labels,
    )


def _links_kept(heights: Floats, groups: CondensedTree) -> list[int]:
    """After each cut. Links of one length go together, and there is no cut after the last group."""
    if not len(heights):
        return []
    splits = evenly(np.unique(np.searchsorted(heights, groups.births[1:])), _MOST_SPLITS)
    shares = np.searchsorted(heights, heights[(_SHARES_KEPT * len(heights)).astype(int)])
    fewest = np.searchsorted(heights, groups.deaths.min(), side="right")
    return sorted(
        {kept for kept in (*splits.tolist(), *shares.tolist()) if kept >= max(fewest, 1)}
    )[::-1]


def _outcome(labels: Labels, size: int) -> str:
    clusters, noise = int(labels.max()) + 1, int(np.count_nonzero(labels == NOISE))
    if not clusters:
        return f"Found no separate dense groups of {size:,} rows: all is noise. Lower the min size."
    kept = f"Kept the {count(clusters, 'group')} that lasted best"
    return f"{kept}, and left {count(noise, 'row')} as noise."


def _longest_inner_link(tree: Dendrogram, distinct_labels: Ints) -> float:
    positions = tree.positions().astype(np.int64)  # rounded down, a node's x is one of its leaves
    labels = np.empty_like(distinct_labels)
    labels[positions[: tree.leaves]] = distinct_labels
    left, right = labels[positions[tree.children]].T
    return float(tree.heights[(left == right) & (left != NOISE)].max(initial=0.0))
