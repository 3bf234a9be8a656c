"""A hierarchy: the two groups that have just merged, and how close they were."""

import numpy as np

from clusterlab.algorithms.scene import Scene
from clusterlab.algorithms.trees.merge_frames import TreeFrame
from clusterlab.algorithms.working import Group, Link, Sum, Working
from clusterlab.base import work
from clusterlab.base.arrays import Floats, Ints
from clusterlab.base.wording import count
from clusterlab.teaching.explain.notation import figure


def explain(scene: Scene, point: int | None) -> Working:
    """A merge is worth seeing with no point chosen, too."""
    frame, before = scene.frame, scene.before
    assert isinstance(frame, TreeFrame)
    assert isinstance(before, TreeFrame)
    if frame.objective is None:
        return Working(("Nothing has merged yet. Step, to merge the two closest points.",))
    apart, merged = frame.tree.labels(frame.clusters + 1), frame.tree.labels(frame.clusters)
    smaller = np.flatnonzero(apart == frame.clusters)  # it has the highest number in use
    larger = np.flatnonzero(apart == merged[smaller[0]])
    merges = before.clusters - frame.clusters
    opening = f"In the last of {merges:,} merges, group" if merges > 1 else "Group"
    verdict = (
        f"{opening} A ({count(len(larger), 'point')}) and group B "
        f"({count(len(smaller), 'point')}) become {scene.title(int(scene.labels[larger[0]]))}."
    )
    groups = Group(larger, "A"), Group(smaller, "B")
    working = Working((verdict,), groups, scene.ruler.note(point))
    if "gini_threshold" in scene.result.parameters:
        working += _evenness(np.bincount(apart), scene.result.parameters["gini_threshold"])
    working += _closeness(scene, frame, larger, smaller)
    if point is not None:
        working += Working((_whereabouts(scene, point, larger, smaller),))
    return working


def _evenness(sizes: Ints, threshold: float) -> Working:
    """Gini's index: the mean difference between two sizes, as a share of the largest possible."""
    ranks = np.arange(len(sizes))
    gini = np.sort(sizes) @ (ranks - ranks[::-1]) / ((len(sizes) - 1) * sizes.sum())
    rule = (
        f"above {figure(threshold)}, so a smallest cluster has to merge"
        if gini > threshold
        else f"within {figure(threshold)}, so the closest two merge"
    )
    return Working((f"The unevenness of the sizes (Gini) is {figure(gini, 3)}: {rule}.",))


def _closeness(scene: Scene, frame: TreeFrame, a: Ints, b: Ints) -> Working:
    linkage, height = scene.result.parameters.get("linkage", "single"), frame.objective or 0.0
    if linkage == "ward":
        means = scene.points[a].mean(axis=0), scene.points[b].mean(axis=0)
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
    a, b = (side[np.unique(frame.tree.leaf_of_row[side], return_index=True)[1]] for side in (a, b))
    find, word = (_nearest_pair, "nearest") if linkage == "single" else (_farthest_pair, "farthest")
    in_a, in_b = find(scene.points[a], scene.points[b])
    start, end = int(a[in_a]), int(b[in_b])
    distance = scene.ruler.distance(scene.points[start], scene.points[end])
    rule = f"They are as close as their {word} pair, {scene.name(start)} and {scene.name(end)}:"
    return Working((rule, distance), (Link(start, end, distance.outcome),))


def _nearest_pair(a: Floats, b: Floats) -> tuple[int, int]:
    from scipy.spatial import KDTree

    tree, best = KDTree(a, balanced_tree=False), (np.inf, 0, 0)
    for start in range(0, len(b), 256):
        work.checkpoint()
        gaps, partners = tree.query(b[start : start + 256], distance_upper_bound=best[0])
        place = int(gaps.argmin())
        best = min(best, (gaps[place], int(partners[place]), start + place))
    return best[1:]


def _farthest_pair(a: Floats, b: Floats) -> tuple[int, int]:
    from scipy.spatial.distance import cdist

    def chunk(start: int, stop: int) -> tuple[float, int, int]:
        gaps = cdist(a[start:stop], b)
        in_a, in_b = divmod(int(gaps.argmax()), len(b))
        return gaps[in_a, in_b], start + in_a, in_b

    return max(work.in_chunks(chunk, len(a), work.chunk_size(20 * b.size)))[1:]


def _whereabouts(scene: Scene, point: int, a: Ints, b: Ints) -> str:
    name, cluster = scene.name(point), int(scene.labels[point])
    if point in a or point in b:
        return f"{name} is in group {'A' if point in a else 'B'}."
    if cluster < 0:
        return f"{name} is in neither: it is still on its own."
    size = count(len(scene.members(cluster)), "point")
    return f"{name} is in neither: it is in {scene.title(cluster)}, which has {size}."
