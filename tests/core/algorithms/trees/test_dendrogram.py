import gc
import weakref
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from clusterlab.algorithms.trees import hierarchical
from clusterlab.base.arrays import UNLABELED
from clusterlab.geometry.space import Space


def play(points, k, linkage="ward"):
    return list(hierarchical.frames(Space(np.array(points, float)), k=k, linkage=linkage))


def test_a_small_run_merge_by_merge():
    frames = play([[0], [1], [3], [10], [14], [40]], k=2, linkage="single")
    alone = UNLABELED
    assert [frame.labels().tolist() for frame in frames] == [
        [alone] * 6,
        [0, 0, alone, alone, alone, alone],
        [0, 0, 0, alone, alone, alone],
        [0, 0, 0, 2, 2, alone],
        [0, 0, 0, 0, 0, 1],
    ]
    assert [frame.step for frame in frames] == ["start"] + ["merge"] * 4
    assert [frame.objective for frame in frames] == [None, 1, 2, 4, 7]
    assert frames[-1].caption == "Merged 3 points with 2 points at height 7, leaving 2 clusters."
    for frame in frames[1:-1]:
        alone = int((frame.labels() < 0).sum())
        assert (f"counting {alone} point" in frame.caption) == bool(alone)


@given(st.integers(0, 10_000))
def test_the_larger_side_keeps_its_number(seed):
    tree = play(np.random.default_rng(seed).integers(0, 9, (50, 2)), k=1)[-1].merges.tree
    for clusters in range(tree.leaves, 1, -1):
        before, after = tree.labels(clusters), tree.labels(clusters - 1)
        moved = before != after
        (winner,) = set(after[moved])
        assert set(before[moved]) == {clusters - 1}
        assert moved.sum() <= (before == winner).sum()


@pytest.mark.parametrize("rows", [150, 204, 3000])
def test_long_runs_are_batched_and_end_singly(rows):
    frames = play(np.random.default_rng(0).random((rows, 2)), k=3)
    clusters = [frame.merges.clusters for frame in frames]
    assert len(frames) <= 201
    assert clusters[0] == rows
    assert clusters[-31:] == list(range(33, 2, -1))
    assert all(a > b for a, b in pairwise(clusters))


@given(st.integers(0, 10_000))
def test_branches_do_not_cross(seed):
    tree = play(np.random.default_rng(seed).random((40, 2)), k=1)[-1].merges.tree
    x = tree.positions()
    spans = [(place, place) for place in x[: tree.leaves]]
    for merge, children in enumerate(tree.children):
        left, right = sorted(spans[child] for child in children)
        assert left[1] + 1 == right[0]
        assert x[tree.leaves + merge] == x[children].mean()
        spans.append((left[0], right[1]))
    assert spans[-1] == (0, 39)


def test_a_very_deep_tree_is_laid_out():
    tree = play(np.arange(5000.0)[:, None] ** 2, k=1, linkage="single")[-1].merges.tree
    assert tree.positions()[:5000].tolist() == list(range(5000))


def test_another_k_reuses_the_tree_until_the_space_is_gone():
    space = Space(np.random.default_rng(0).random((30, 2)))
    first, second = (
        next(hierarchical.frames(space, k=k, linkage="ward")).merges.tree for k in (2, 5)
    )
    assert first is second
    watched = weakref.ref(first)
    del space, first, second
    gc.collect()
    assert watched() is None


def test_there_is_no_cut_into_more_clusters_than_leaves():
    with pytest.raises(ValueError, match="no cut"):
        play([[0], [1]], k=1)[-1].merges.tree.labels(3)
