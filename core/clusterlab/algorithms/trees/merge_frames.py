"""A dendrogram, and the frames that play its merges."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from clusterlab.algorithms.algorithm import Frame, Stop
from clusterlab.algorithms.models import NearestRow
from clusterlab.base.arrays import UNLABELED, Floats, Ints, Labels
from clusterlab.base.wording import count, number
from clusterlab.geometry.distinct_rows import Sites
from clusterlab.geometry.links import Links, lay_out, merge_along

NEAREST_ROW_RULE = "A new row joins the cluster of the nearest clustered row."

_MOST_MERGE_FRAMES = 200
_LAST_SINGLE_MERGES = 30


@dataclass(frozen=True, eq=False)
class Tree:
    """The m - 1 merges of m leaves, which are the distinct rows."""

    children: Ints
    """(m - 1, 2): nodes 0 to m - 1 are the leaves, and merge i makes node m + i, as in scipy."""
    heights: Floats
    """(m - 1,), never decreasing."""
    sizes: Ints
    """(m - 1,) the rows under each merge."""
    leaf_of_row: Ints
    """(n,)"""

    @classmethod
    def along(cls, links: Links, sites: Sites) -> "Tree":
        """The tree that results from using `links` in their order."""
        children, sizes = merge_along(links.ends, sites.counts)
        return cls(children, links.lengths, sizes, sites.of_row)

    @property
    def leaves(self) -> int:
        return len(self.heights) + 1

    @cached_property
    def node_sizes(self) -> Ints:
        """(2m - 1,) the rows under every node, leaves first."""
        return np.concatenate([np.bincount(self.leaf_of_row), self.sizes])

    def positions(self) -> Floats:
        """(2m - 1,) the x of every node, leaves first, at 0 to m - 1. No branches cross."""
        return self._layout[0]

    def labels(self, clusters: int) -> Labels:
        """(n,) labels 0 to `clusters` - 1. On a merge, the larger side keeps its number."""
        if not 1 <= clusters <= self.leaves:
            raise ValueError(f"A tree of {self.leaves} leaves has no cut into {clusters} clusters.")
        # The smaller side of a merge lies right of its seam, and has the highest number in use.
        seams = self._layout[1]
        open_seams = np.flatnonzero(seams >= self.leaves - clusters)
        numbers = np.concatenate([[0], self.leaves - 1 - seams[open_seams]]).astype(np.int32)
        widths = np.diff(open_seams, prepend=-1, append=self.leaves - 1)
        return np.repeat(numbers, widths)[self._place_of_row]

    @cached_property
    def _layout(self) -> tuple[Floats, Ints]:
        positions, seams = lay_out(self.children, self.node_sizes)
        positions.flags.writeable = False
        return positions, seams

    @cached_property
    def _place_of_row(self) -> Ints:
        return self.positions()[self.leaf_of_row].astype(np.int64)


@dataclass(frozen=True, eq=False, kw_only=True)
class TreeFrame(Frame):
    tree: Tree
    clusters: int
    """How many are left."""
    points: Floats
    """(n, d), shared with the space."""

    def labels(self) -> Labels:
        labels = self.tree.labels(self.clusters)
        if self.stop is None:
            labels[np.bincount(labels)[labels] == 1] = UNLABELED
        return labels

    def model(self) -> NearestRow:
        return NearestRow(self.points, self.labels())


def play_merges(tree: Tree, k: int, points: Floats) -> Iterator[TreeFrame]:
    """Frames from every leaf alone down to k clusters."""
    before = tree.leaves
    unit = "row" if before == len(points) else "distinct row"
    yield TreeFrame(
        step="start",
        action="Start",
        caption=f"Every {unit} starts on its own, which makes {count(before, 'cluster')}.",
        iteration=0,
        stop=Stop.FINISHED if before == k else None,
        tree=tree,
        clusters=before,
        points=points,
    )
    for clusters in _clusters_left(tree.leaves, k):
        merges, last = before - clusters, tree.leaves - clusters - 1
        yield TreeFrame(
            step="merge",
            action="Merge two clusters" if merges == 1 else f"Make {merges:,} merges",
            caption=f"{_describe(tree, last, merges)}, leaving {count(clusters, 'cluster')}.",
            iteration=last + 1,
            objective=float(tree.heights[last]),
            stop=Stop.FINISHED if clusters == k else None,
            tree=tree,
            clusters=clusters,
            points=points,
        )
        before = clusters


def _clusters_left(leaves: int, k: int) -> list[int]:
    """The clusters after each frame. A batch merges a fixed share of what is left."""
    if leaves - k <= _MOST_MERGE_FRAMES:
        return list(range(leaves - 1, k - 1, -1))
    batches = _MOST_MERGE_FRAMES - _LAST_SINGLE_MERGES
    to_go = np.geomspace(leaves - k, _LAST_SINGLE_MERGES, batches + 1).round().astype(int)
    stations = {*to_go.tolist(), *range(_LAST_SINGLE_MERGES)} - {leaves - k}
    return [k + merges for merges in sorted(stations, reverse=True)]


def _describe(tree: Tree, last: int, merges: int) -> str:
    height = number(tree.heights[last])
    if merges > 1:
        return f"Made {merges:,} merges up to height {height}"
    smaller, larger = sorted(tree.node_sizes[tree.children[last]].tolist())
    return f"Merged {count(larger, 'row')} with {count(smaller, 'row')} at height {height}"
