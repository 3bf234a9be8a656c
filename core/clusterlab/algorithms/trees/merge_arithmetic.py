"""A hierarchy: the two groups that have just merged, and how close they were."""

from collections.abc import Callable

import numpy as np

from clusterlab.algorithms.explained_step import ExplainedStep
from clusterlab.algorithms.trees.merge_frames import TreeFrame
from clusterlab.algorithms.worked_arithmetic import Group, Link, Sum, Working
from clusterlab.base import work
from clusterlab.base.arrays import Floats, Ints
from clusterlab.base.wording import count, figure
from clusterlab.geometry.distances.packed_points import packed
from clusterlab.geometry.distances.pairwise import distance_rows
from clusterlab.geometry.metrics import Metric
from clusterlab.geometry.search.neighbors import nearest_neighbors
from clusterlab.geometry.search.point_index import PointIndex


def explain_merge(
    step: ExplainedStep, point: int | None, linkage: str, why: Callable[[Ints], str] | None = None
) -> Working:
    """`why` gives a sentence on why these two were next, from the sizes of all clusters."""
    frame, before = step.own_frames(TreeFrame)
    tree, clusters = frame.merges
    if frame.objective is None:
        return Working(("Nothing has merged yet. Step, to merge the two closest points.",))
    apart, merged = tree.labels(clusters + 1), tree.labels(clusters)
    smaller = np.flatnonzero(apart == clusters)  # it has the highest number in use
    larger = np.flatnonzero(apart == merged[smaller[0]])
    merges = before.merges.clusters - clusters
    opening = f"In the last of {merges:,} merges, group" if merges > 1 else "Group"
    verdict = (
        f"{opening} A ({count(len(larger), 'point')}) and group B "
        f"({count(len(smaller), 'point')}) become {step.title(int(step.labels[larger[0]]))}."
    )
    groups = Group(larger, "A"), Group(smaller, "B")
    working = Working((verdict,), groups, step.units_note(point))
    if why:
        working += Working((why(np.bincount(apart)),))
    working += _closeness(step, frame, linkage, larger, smaller)
    if point is not None:
        working += Working((_whereabouts(step, point, larger, smaller),))
    return working


def _closeness(step: ExplainedStep, frame: TreeFrame, linkage: str, a: Ints, b: Ints) -> Working:
    height = frame.objective or 0.0
    if linkage == "ward":
        means = step.points[a].mean(axis=0), step.points[b].mean(axis=0)
        gap = figure(float(np.linalg.norm(means[0] - means[1])))
        sizes = f"√(2 × {len(a):,} × {len(b):,} / ({len(a):,} + {len(b):,}))"
        rule = f"Their means are {gap} apart. Ward's height weighs that by their sizes:"
        return Working((rule, Sum(f"{gap} × {sizes}", figure(height))), (Link(*means, gap),))
    if linkage == "average":
        pairs = len(a) * len(b)
        rule = "The height is the mean distance over all pairs, one point from each:"
        terms = f"{figure(height * pairs, 6)} / ({len(a):,} × {len(b):,})"
        return Working((rule, Sum(terms, figure(height))))
    # Identical rows would only add pairs to search.
    a, b = (
        side[np.unique(frame.merges.tree.leaf_of_row[side], return_index=True)[1]]
        for side in (a, b)
    )
    find, word = (_nearest_pair, "nearest") if linkage == "single" else (_farthest_pair, "farthest")
    in_a, in_b = find(step.space.embedded[a], step.space.embedded[b], step.space.metric)
    start, end = int(a[in_a]), int(b[in_b])
    distance = step.distance_sum(step.points[start], step.points[end])
    rule = f"They are as close as their {word} pair, {step.name(start)} and {step.name(end)}:"
    return Working((rule, distance), (Link(start, end, distance.outcome),))


def _nearest_pair(a: Floats, b: Floats, metric: Metric) -> tuple[int, int]:
    lengths, partners = nearest_neighbors(PointIndex.of(a, metric.power), b, 1)
    in_b = int(lengths.argmin())
    return int(partners[in_b, 0]), in_b


def _farthest_pair(a: Floats, b: Floats, metric: Metric) -> tuple[int, int]:
    packs = packed(b)

    def chunk(start: int, stop: int) -> tuple[float, int, int]:
        gaps = distance_rows(a[start:stop], packs, metric.form)[:, : len(b)]
        in_a, in_b = divmod(int(gaps.argmax()), len(b))
        return gaps[in_a, in_b], start + in_a, in_b

    return max(work.in_chunks(chunk, len(a), work.chunk_size(20 * b.size)))[1:]


def _whereabouts(step: ExplainedStep, point: int, a: Ints, b: Ints) -> str:
    name, cluster = step.name(point), int(step.labels[point])
    if point in a or point in b:
        return f"{name} is in group {'A' if point in a else 'B'}."
    if cluster < 0:
        return f"{name} is in neither: it is still on its own."
    size = count(len(step.members(cluster)), "point")
    return f"{name} is in neither: it is in {step.title(cluster)}, which has {size}."
