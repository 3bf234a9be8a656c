"""Each distance, from the table to the silhouette, against scipy and scikit-learn."""

import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.cluster import hierarchy
from scipy.spatial.distance import cdist, squareform
from sklearn.cluster import DBSCAN, HDBSCAN
from sklearn.metrics import adjusted_rand_score, silhouette_samples
from sklearn.metrics.pairwise import haversine_distances
from sklearn.preprocessing import normalize

import clusterlab
from clusterlab.analysis.cautions import cautions
from clusterlab.analysis.layouts.projections import View, lay_out
from clusterlab.analysis.scores.k_sweep import CRITERIA
from clusterlab.base.errors import Refusal
from clusterlab.geometry.distances.packed_points import packed
from clusterlab.geometry.distances.pairwise import distance_rows
from clusterlab.geometry.globe import EARTH_RADIUS
from clusterlab.geometry.metrics import METRICS
from clusterlab.results.probe import probe
from clusterlab.tables.import_options import AUTOMATIC

seeds, every_metric = st.integers(0, 9999), pytest.mark.parametrize("metric", METRICS)


def some_points(seed, metric, rows=120):
    random = np.random.default_rng(seed)
    if metric == "haversine":
        return random.uniform([-90, -180], [90, 180], (rows, 2))
    return random.normal(1, 2, (rows, random.choice([2, 3, 9]))) * random.uniform(1, 9)


def known_distances(points, metric, others=None):
    others = points if others is None else others
    if metric == "haversine":
        return EARTH_RADIUS * haversine_distances(np.radians(others), np.radians(points))
    if metric == "gower":
        return cdist(others, points, "cityblock", w=1 / np.ptp(points, axis=0)) / points.shape[1]
    table = cdist(others, points, {"manhattan": "cityblock"}.get(metric, metric))
    return np.where(table < 1e-15, 0, table)


def run(points, algorithm, metric, **settings):
    return clusterlab.cluster(points, algorithm, metric=metric, scale="none", **settings)


@every_metric
@given(seed=seeds)
def test_kernels_pairs_and_the_silhouette_measure_as_scipy_does(metric, seed):
    points = some_points(seed, metric)
    known, result = known_distances(points, metric), run(points, "genie", metric, k=4)
    space = result.features.space
    table = distance_rows(space.embedded, packed(space.embedded), space.metric.form)
    np.testing.assert_allclose(table[:, : len(points)], known, rtol=1e-8, atol=1e-11)
    np.testing.assert_allclose(space.distances_from(space.points[0]), known[0], 1e-8, 1e-11)
    wanted = silhouette_samples(known, result.labels, metric="precomputed")
    np.testing.assert_allclose(result.score.values, wanted, atol=1e-8)
    np.testing.assert_allclose(
        clusterlab.silhouette(points, result.labels, metric), wanted, 0, 1e-8
    )


@every_metric
@given(seed=seeds, linkage=st.sampled_from(["single", "complete", "average"]))
def test_trees_are_scipys(metric, seed, linkage):
    points = some_points(seed, metric)
    known = hierarchy.linkage(squareform(known_distances(points, metric), checks=False), linkage)
    result = run(points, "hierarchical", metric, k=5, linkage=linkage)
    np.testing.assert_allclose(result.final.merges.tree.heights, known[:, 2], 1e-5, 1e-11)
    assert adjusted_rand_score(result.labels, hierarchy.fcluster(known, 5, "maxclust")) == 1


@every_metric
@given(seed=seeds)
def test_dbscan_is_scikit_learns_and_new_rows_join_the_nearest_core_point(metric, seed):
    points, new = np.split(some_points(seed, metric, 340), [300])
    known = known_distances(points, metric)
    eps = 1.0001 * float(np.quantile(known, 0.02))
    peer = DBSCAN(eps, min_samples=5, metric="precomputed").fit(known)
    result, cores = run(points, "dbscan", metric, eps=eps, min_samples=5), peer.core_sample_indices_
    assert (result.labels[cores] == peer.labels_[cores]).all()
    assert ((result.labels < 0) == (peer.labels_ < 0)).all()
    to_cores = known_distances(points, metric, new)[:, cores]
    wanted = np.where(to_cores.min(axis=1) <= eps, peer.labels_[cores][to_cores.argmin(axis=1)], -1)
    assert (result.predict(new, force=True) == wanted).all()


@every_metric
def test_hdbscan_is_scikit_learns(metric):
    random = np.random.default_rng(3)
    points = random.normal(np.repeat([(40, 5), (30, 30), (5, 45)], 60, axis=0), 4)
    peer = HDBSCAN(10, min_samples=1, metric="precomputed", copy=True)
    labels = run(points, "hdbscan", metric, min_cluster_size=10, min_samples=1).labels
    assert adjusted_rand_score(peer.fit_predict(known_distances(points, metric)), labels) == 1


@given(seeds)
def test_cosine_kmeans_ends_where_each_row_is_nearest_to_its_mean_direction(seed):
    points = some_points(seed, "cosine")
    result, unit = run(points, "kmeans", "cosine", k=4), normalize(points)
    directions = [unit[result.labels == cluster].sum(axis=0) for cluster in range(4)]
    distances = cdist(points, directions, "cosine")
    assert (distances.argmin(axis=1) == result.labels).all()
    np.testing.assert_allclose(result.distances(), distances.min(axis=1), atol=1e-9)
    assert result.final.objective == pytest.approx(2 * distances.min(axis=1).sum())
    assert CRITERIA["inertia"].measure(result).value == pytest.approx(result.final.objective)
    np.testing.assert_allclose(result.centers, result.means(points), atol=1e-9)


@pytest.mark.parametrize("preparation", [{}, {"scale": "minmax"}, {"components": 3}])
def test_cosine_keeps_the_true_origin_through_any_preparation(preparation):
    random = np.random.default_rng(0)
    truth = np.arange(150) % 3
    points = (np.eye(3)[truth] + random.uniform(0, 0.2, (150, 3))) * random.lognormal(
        0, 1, (150, 1)
    )
    result = clusterlab.cluster(points, metric="cosine", **preparation)
    assert adjusted_rand_score(truth, result.labels) == 1
    assert (result.predict(points * 50, force=True) == result.labels).all()


def test_under_cosine_a_logarithm_keeps_zero_at_zero_in_any_unit():
    counts = np.vstack(
        [[0, 0, 0], [1, 1, 1], np.random.default_rng(0).poisson([3, 9, 30], (60, 3))]
    )
    ones, hundreds = (
        run(counts / unit, "genie", "cosine", log=["x0", "x1", "x2"]) for unit in (1, 100)
    )
    assert np.flatnonzero(ones.labels.mask).tolist() == [0]
    np.testing.assert_allclose(ones.features.points, hundreds.features.points)


def test_under_cosine_nothing_that_is_measured_depends_on_a_rows_size():
    points = some_points(1, "cosine")
    resized = points * np.random.default_rng(0).lognormal(size=(len(points), 1))
    plain, other = (run(each, "genie", "cosine") for each in (points, resized))
    np.testing.assert_allclose(plain.distances(), other.distances(), atol=1e-9)
    with pytest.raises(Refusal, match="One of the centroids is zero"):
        run(points[:, :2], "kmeans", "cosine", centroids=[[0, 0], [1, 2]])


def test_cosine_centroids_stay_where_they_were_placed_and_end_among_their_points():
    points = np.random.default_rng(0).normal(np.repeat([[90, 9], [0.1, 1]], 20, axis=0), 0.01)
    frames = run(points, "kmeans", "cosine", centroids=[[5, 1], [1, 7]]).frames
    assert frames[0].centers.tolist() == frames[1].centers.tolist() == [[5, 1], [1, 7]]
    np.testing.assert_allclose(frames[-1].centers, [[90, 9], [0.1, 1]], atol=0.02)


def test_degrees_whose_names_do_not_tell_can_be_swapped():
    result = run(np.array([[10.0, 50], [11, 51], [12, 52]]), "kmedoids", "haversine")
    assert cautions(result.features)[0].mends[0].changes == {"columns": ("x1", "x0")}


def test_rows_that_differ_only_in_size_are_one_row_to_cosine():
    points = np.array([[0.1, 0.7], [0.3, 2.1], [1e-9, 7e-9], [3, 1]])
    with pytest.raises(Refusal, match="3 clusters from 2 distinct rows"):
        run(points, "kmeans", "cosine", k=3)


def test_a_row_of_zeros_has_no_direction_and_is_left_out_with_a_reason():
    points = np.array([[0, 0], [1, 0.1], [2, 0.1], [0.1, 1], [0.1, 3]])
    result = run(points, "kmeans", "cosine", k=2)
    assert result.labels.mask.tolist() == result.predict(points).mask.tolist() == [1, 0, 0, 0, 0]
    assert "1 row is left out: it is zero in every" in cautions(result.features)[0].message
    assert "no direction" in probe(result, np.zeros(2)).sentence
    with pytest.raises(Refusal, match="Every row is zero"):
        run(np.zeros((4, 2)), "kmeans", "cosine")


@pytest.fixture
def mixed():
    random = np.random.default_rng(0)
    towns = [f"Town {town}" for town in random.integers(0, 70, 400)]
    plans = random.choice(["basic", "plus", "family"], 400)
    return pl.DataFrame({"town": towns, "plan": plans, "age": random.uniform(18, 80, 400)})


def test_gower_counts_every_mismatch_as_one_also_among_many_and_unseen_values(mixed):
    result = clusterlab.cluster(
        mixed, "genie", metric="gower", columns=mixed.columns, scale="robust"
    )
    town, plan, age = (mixed[name].to_numpy() for name in mixed.columns)
    alike = (plan[0] != plan) + abs(age[0] - age) / np.ptp(age)
    space, encoder = result.features.space, result.features.encoder
    np.testing.assert_allclose(
        space.distances_from(space.points[0]), (alike + (town[0] != town)) / 3
    )
    (batch,) = result.new_rows(
        mixed[:1].with_columns(town=pl.lit("Elsewhere")), AUTOMATIC, False
    ).batches()
    unseen = encoder.encode_rows(batch, np.arange(1))[0]
    np.testing.assert_allclose(space.distances_from(unseen), (alike + 1) / 3)


def test_gower_offers_the_categories_and_refuses_what_it_cannot_weigh(mixed):
    result = clusterlab.cluster(mixed.drop("town"), "genie", metric="gower")
    (caution,) = cautions(result.features, result)
    assert caution.mends[0].changes == {"columns": ("age", "plan")}
    with pytest.raises(Refusal, match="gower distance needs the columns themselves"):
        clusterlab.cluster(mixed, "genie", metric="gower", components=1)
    named = mixed.with_columns(town=pl.Series([f"Town {row}" for row in range(400)]))
    with pytest.raises(Refusal, match='"town" has 400 different values'):
        clusterlab.cluster(named, "genie", metric="gower", columns=["town", "age"])


def test_ward_measures_straight_lines_only():
    with pytest.raises(Refusal, match=r"Ward.* manhattan distance"):
        run(some_points(0, ""), "hierarchical", "manhattan")


@every_metric
def test_a_ring_on_the_canvas_is_at_the_radius_all_around(metric):
    points = np.random.default_rng(0).normal([50, 10], [1, 3], (50, 2))
    features = clusterlab.cluster(points, "dbscan", metric=metric).features
    layout, space = lay_out(features, View()), features.space
    radius = float(np.median(space.distances_from(space.points[0]))) / 4
    outline = layout.ring(space.points[0], radius)
    on_ring = features.encoder.encode(outline[:, space.metric.across_first([0, 1])])
    measured = space.metric.paired(on_ring, space.points[:1])
    assert np.isclose(measured, radius, rtol=0.01).mean() > 0.8  # a wedge is open at one end
    assert measured.max() < 1.01 * radius
