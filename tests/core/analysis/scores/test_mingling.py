import numpy as np
import pytest
from sklearn import datasets

import clusterlab
from clusterlab.analysis.scores.mingling import are_surely_apart
from clusterlab.analysis.scores.silhouette_words import describe_separation


def headline(points, *method, **settings):
    result = clusterlab.cluster(points, *method, **settings)
    return describe_separation(result, are_surely_apart(result.features.space, result.point_labels))


def test_rings_are_apart_though_their_silhouette_is_low():
    rings = datasets.make_circles(3000, noise=0.03, factor=0.4, random_state=0)[0]
    assert headline(rings, "dbscan", eps=0.25) == "2 clusters, mostly apart"
    assert headline(rings, k=2) == "2 clusters, close together"


@pytest.mark.parametrize("columns", [2, 3, 10])
@pytest.mark.parametrize("method", ["kmeans", "hierarchical"])
def test_cuts_through_one_cloud_are_not(columns, method):
    cloud = np.random.default_rng(0).normal(size=(1000, columns))
    for points in (cloud, cloud.round()):
        settings = {"linkage": "single"} if method == "hierarchical" else {}
        result = clusterlab.cluster(points, method, k=3, **settings)
        assert not are_surely_apart(result.features.space, result.point_labels)


def test_cuts_through_a_tail_are_not_far_apart():
    random = np.random.default_rng(0)
    amounts = np.append(random.normal(20, 2, 3000), random.uniform(100, 400, 300))[:, None]
    assert clusterlab.cluster(amounts, k=4).silhouette > 0.85
    assert headline(amounts, k=4) == "4 clusters, mostly apart"
    assert headline(datasets.make_blobs(300, random_state=8)[0], k=3) == "3 clusters, far apart"
