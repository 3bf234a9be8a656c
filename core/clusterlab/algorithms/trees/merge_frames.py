"""The frames that play a dendrogram's merges."""

from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np

from clusterlab.algorithms.frame import Frame, Merges, Stop
from clusterlab.algorithms.models import NearestRow
from clusterlab.base.arrays import UNLABELED, Labels
from clusterlab.base.wording import count, number
from clusterlab.geometry.dendrogram import Dendrogram
from clusterlab.geometry.space import Space

_MOST_MERGE_FRAMES = 200
_LAST_SINGLE_MERGES = 30


@dataclass(frozen=True, eq=False, kw_only=True)
class TreeFrame(Frame):
    merges: Merges
    space: Space = field(repr=False)

    def labels(self) -> Labels:
        labels = self.merges.tree.labels(self.merges.clusters)
        if self.stop is None:
            labels[np.bincount(labels)[labels] == 1] = UNLABELED
        return labels

    def model(self) -> NearestRow:
        return NearestRow(self.space.points, self.labels(), metric=self.space.metric)


def play_merges(tree: Dendrogram, k: int, space: Space) -> Iterator[TreeFrame]:
    """Frames from every leaf alone down to k clusters."""
    before = tree.leaves
    unit = "point" if before == len(space.points) else "distinct point"
    yield TreeFrame(
        step="start",
        action="Start",
        caption=f"Every {unit} starts on its own, which makes {count(before, 'cluster')}.",
        iteration=0,
        stop=Stop.FINISHED if before == k else None,
        merges=Merges(tree, before),
        space=space,
    )
    is_single = tree.node_sizes == 1
    singles_left = is_single.sum() - np.cumsum(is_single[tree.children].sum(axis=1))
    for clusters in _clusters_left(tree.leaves, k):
        merges, last = before - clusters, tree.leaves - clusters - 1
        left = count(clusters, "cluster")
        if clusters > k and (alone := int(singles_left[last])):  # they are gray, and not listed
            left += f", counting {count(alone, 'point')} still alone"
        yield TreeFrame(
            step="merge",
            action="Merge two clusters" if merges == 1 else f"Make {merges:,} merges",
            caption=f"{_describe(tree, last, merges)}, leaving {left}.",
            iteration=last + 1,
            objective=float(tree.heights[last]),
            stop=Stop.FINISHED if clusters == k else None,
            merges=Merges(tree, clusters),
            space=space,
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


def _describe(tree: Dendrogram, last: int, merges: int) -> str:
    height = number(tree.heights[last])
    if merges > 1:
        return f"Made {merges:,} merges up to height {height}"
    smaller, larger = sorted(tree.node_sizes[tree.children[last]].tolist())
    return f"Merged {count(larger, 'point')} with {count(smaller, 'point')} at height {height}"
