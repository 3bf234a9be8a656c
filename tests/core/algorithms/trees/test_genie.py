import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse.csgraph import minimum_spanning_tree
from scipy.spatial.distance import cdist
from sklearn.datasets import make_moons
from sklearn.metrics import adjusted_rand_score

from clusterlab.algorithms.trees import genie, hierarchical
from clusterlab.geometry.space import Space


def partitions_by_the_definition(points, counts, threshold):
    tree = minimum_spanning_tree(cdist(points, points)).tocoo()
    links = [(a, b) for _, a, b in sorted(zip(tree.data, tree.row, tree.col, strict=True))]
    labels = np.arange(len(points))
    while links:
        by_label = np.bincount(labels, counts)
        sizes = by_label[by_label > 0]
        gini = np.abs(sizes[:, None] - sizes).sum() / 2 / ((len(sizes) - 1) * sizes.sum())
        a, b = next(
            link
            for link in links
            if gini <= threshold or by_label[labels[list(link)]].min() == sizes.min()
        )
        links.remove((a, b))
        labels = np.where(labels == labels[a], labels[b], labels)
        yield labels


@given(st.integers(0, 10_000), st.sampled_from([0.0, 0.1001, 0.3001, 0.5001]), st.integers(1, 4))
def test_every_level_follows_the_definition(seed, threshold, most_repeats):
    rng = np.random.default_rng(seed)
    points, counts = rng.normal(size=(50, 2)), rng.integers(most_repeats, size=50) + 1
    tree = genie.dendrogram_of(Space(np.repeat(points, counts, axis=0)), threshold)
    expected = partitions_by_the_definition(points, counts, threshold)
    for clusters, labels in zip(range(49, 0, -1), expected, strict=True):
        pairs = set(zip(tree.labels(clusters), np.repeat(labels, counts), strict=True))
        assert len(pairs) == clusters
    assert (np.diff(tree.heights) > 0).all()


def test_a_threshold_of_one_is_single_linkage():
    space = Space(np.random.default_rng(0).normal(size=(500, 3)))
    single = hierarchical.dendrogram_of(space, "single")
    assert (genie.dendrogram_of(space, 1.0).children == single.children).all()


def test_outliers_do_not_become_clusters():
    moons, truth = make_moons(400, noise=0.05, random_state=0)
    space = Space(np.vstack([moons, [[9, 9], [-9, 5]]]))
    assert adjusted_rand_score(truth, genie.dendrogram_of(space, 0.3).labels(2)[:400]) == 1
