import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from point_clouds import clouds
from scipy.cluster import hierarchy
from scipy.spatial.distance import cdist
from sklearn.metrics import adjusted_rand_score

from clusterlab.algorithms.trees.hierarchical import MOST_PAIRWISE_ROWS, dendrogram_of
from clusterlab.base.errors import Refusal
from clusterlab.geometry.space import Space

LINKAGES = ["ward", "complete", "average", "single"]


@pytest.mark.parametrize("linkage", LINKAGES)
@given(
    seed=st.integers(0, 10_000), rows=st.integers(2, 400), columns=st.sampled_from([1, 2, 5, 40])
)
def test_matches_scipy_with_repeated_rows(linkage, seed, rows, columns):
    rng = np.random.default_rng(seed)
    points = np.repeat(rng.normal(size=(rows, columns)), rng.integers(1, 4, rows), axis=0)
    tree = dendrogram_of(Space(points), linkage)
    expected = hierarchy.linkage(points, linkage)
    np.testing.assert_allclose(tree.heights, expected[1 - rows :, 2], atol=1e-8)
    assert tree.sizes.tolist() == expected[1 - rows :, 3].tolist()
    k = min(rows, 5)
    assert adjusted_rand_score(tree.labels(k), hierarchy.fcluster(expected, k, "maxclust")) == 1


@pytest.mark.parametrize("linkage", LINKAGES)
def test_children_are_scipys_on_sorted_rows(linkage):
    points = np.random.default_rng(0).normal(size=(3000, 2))
    points = points[np.argsort(points[:, 0])]
    tree = dendrogram_of(Space(points), linkage)
    assert (tree.children == hierarchy.linkage(points, linkage)[:, :2]).all()


@pytest.mark.parametrize("linkage", LINKAGES)
def test_a_grid_full_of_ties_gives_a_valid_tree(linkage):
    tree = dendrogram_of(Space(np.indices((30, 30)).reshape(2, -1).T / 10), linkage)
    assert hierarchy.is_valid_linkage(np.c_[tree.children, tree.heights, tree.sizes])
    assert tree.sizes[-1] == 900


@pytest.mark.usefixtures("each_search")
@given(clouds())
def test_ward_merges_the_cheapest_pair_at_each_step_even_among_ties(points):
    points = np.unique(points, axis=0)[:200]
    tree = dendrogram_of(Space(points), "ward")
    groups = dict(enumerate(points[:, None]))
    for merge, (a, b) in enumerate(tree.children):
        sizes = np.array([len(group) for group in groups.values()])
        centers = np.array([group.mean(axis=0) for group in groups.values()])
        costs = cdist(centers, centers) * np.sqrt(2 / np.add.outer(1 / sizes, 1 / sizes))
        np.fill_diagonal(costs, np.inf)
        chosen = costs[list(groups).index(a), list(groups).index(b)]
        assert (chosen, tree.heights[merge]) == pytest.approx((costs.min(),) * 2)
        groups[len(points) + merge] = np.vstack([groups.pop(a), groups.pop(b)])


def test_ward_heights_add_up_to_the_inertia_of_many_rows():
    points = np.random.default_rng(0).normal(size=(30_000, 2))
    heights = dendrogram_of(Space(points), "ward").heights
    assert (heights**2).sum() / 2 == pytest.approx(points.var(axis=0).sum() * len(points))


def test_the_memory_limit_counts_distinct_rows():
    values = np.arange(MOST_PAIRWISE_ROWS + 1.0)[:, None]
    with pytest.raises(Refusal, match=r"20,001 distinct rows.*Ward"):
        dendrogram_of(Space(values), "average")
    assert dendrogram_of(Space(values % 10), "average").leaves == 10
