from dataclasses import replace

import numpy as np
import pytest
from sklearn.cluster import KMeans
from sklearn.metrics import adjusted_rand_score, silhouette_score

import clusterlab
from clusterlab.algorithms.registry import ALGORITHMS
from clusterlab.analysis.scores.stability import stability
from clusterlab.base.errors import Refusal
from clusterlab.document.cluster_edits import with_merge, with_split, without_outdated_edits
from clusterlab.document.cluster_names import ClusterName, given_titles, renamed
from clusterlab.document.step_changes import with_steps
from clusterlab.tables.step_forms import Compute

CENTERS = np.array([[0, 0, 0], [6, 0, 0], [40, 0, 0], [0, 40, 0], [0, 0, 40]])
TRUTH = np.repeat(range(5), [50, 30, 40, 40, 40])
POINTS = CENTERS[TRUTH] + np.random.default_rng(0).normal(0, 0.7, (200, 3)) + 5


def four():
    return clusterlab.cluster(POINTS, k=4, scale="none")


def test_a_split_is_k_means_inside_the_cluster_and_moves_no_other_number():
    result = four()
    own = result.labels[0]
    split, inside = result.split(own), result.labels == own
    peer = KMeans(2, n_init=10, random_state=0).fit_predict(POINTS[inside])
    assert adjusted_rand_score(peer, split.labels[inside]) == 1
    assert (split.labels[0], split.labels[60]) == (own, 4)
    assert np.array_equal(split.labels[~inside], result.labels[~inside])
    assert split.silhouette == pytest.approx(silhouette_score(POINTS, split.labels))
    np.testing.assert_allclose(split.centers[4], POINTS[TRUTH == 1].mean(axis=0))


@pytest.mark.parametrize(("pair", "numbers"), [((2, 0), [0, 1, 0, 2]), ((1, 3), [0, 1, 2, 1])])
def test_after_a_merge_the_last_cluster_fills_the_gap(pair, numbers):
    result = four()
    assert np.array_equal(result.merge(*pair).labels, np.array(numbers)[result.labels])


@pytest.mark.parametrize("name", ALGORITHMS)
def test_new_rows_follow_the_edits_of_every_method(name):
    points = POINTS.copy()
    points[::9, 2] = np.nan
    options = {"k": 4} if ALGORITHMS[name].takes("k") else {}
    result = clusterlab.cluster(points, name, **options)
    edited = result.split(0).merge(1, 2).split(1)
    same = result.predict(points) == result.labels
    assert edited.clusters == result.clusters + 1
    assert np.array_equal(edited.predict(points)[same], edited.labels[same])


@pytest.mark.parametrize("metric", ["manhattan", "cosine", "gower"])
def test_a_split_uses_the_results_distance(metric):
    split = clusterlab.cluster(POINTS, "kmedoids", k=2, metric=metric).split(0)
    assert split.sizes.min() > 0
    assert np.array_equal(split.predict(POINTS), split.labels)


def test_what_cannot_be_edited_is_refused():
    for edit, words in ((lambda r: r.split(4), "0 to 3"), (lambda r: r.merge(1, 1), "different")):
        with pytest.raises(Refusal, match=words):
            edit(four())
    with pytest.raises(Refusal, match="all alike"):
        clusterlab.cluster([[0, 0], [0, 0], [9, 9], [9, 9]], k=2).split(0)


def test_stability_repeats_the_edits():
    result = four()
    edited = result.split(result.labels[0]).merge(result.labels[100], result.labels[150])
    assert list(stability(edited))[-1].scores.min() > 0.95


def test_names_follow(shop):
    result = shop.run()
    names = renamed(renamed((), result, 0, "Savers"), result, 1, "Students")
    document = with_split(replace(shop, names=names), result, 0)
    titles = ["Savers 1", "Students", "Cluster 2", "Cluster 3", "Savers 2"]
    assert given_titles(document.names, document.run()) == titles
    document = with_merge(document, document.run(), 4, 1)
    assert given_titles(document.names, document.run())[:2] == ["Savers 1", "Students + Savers 2"]
    assert given_titles(document.names, result)[:2] == ["Savers", "Students"]


def test_a_name_shows_though_earlier_names_lie_scattered_over_its_cluster(shop):
    result, random = shop.run(), np.random.default_rng(0)
    inside = result.row_labels == 0
    scattered = ClusterName(random.random(len(inside)) < np.where(inside, 0.6, 0.4), "Old")
    assert given_titles(renamed((scattered,), result, 0, "New"), result)[0] == "New"


def test_edits_last_as_long_as_their_run(shop):
    document = with_split(shop, shop.run(), 0)
    described = with_steps(document, [Compute("big", "Spend > 200")]).renaming("Age", "Years")
    assert without_outdated_edits(described, document).edits
    for changed in document.with_settings(k=3), document.with_missing_codes("Visits", ["0"]):
        assert not without_outdated_edits(changed, document).edits
