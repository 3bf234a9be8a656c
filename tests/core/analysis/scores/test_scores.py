import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import metrics, mixture

import clusterlab
from clusterlab.algorithms.registry import ALGORITHMS
from clusterlab.analysis.layouts.projections import View, ViewKind, lay_out
from clusterlab.analysis.scores.agreement import adjusted_rand, agreement, differing_rows
from clusterlab.analysis.scores.k_sweep import CRITERIA, Sweep, edge_note
from clusterlab.analysis.scores.run_series import clusters_by_radius
from clusterlab.analysis.scores.stability import HOLDS, stability
from clusterlab.samples import SAMPLES


@pytest.fixture(scope="module")
def blobs():
    return SAMPLES["blobs"].document().features()


@pytest.mark.parametrize("key", [key for key in CRITERIA if key != "aic"])  # AIC overfits
def test_every_criterion_finds_four_blobs(blobs, key):
    criterion = CRITERIA[key]
    sweep = Sweep(blobs, ALGORITHMS["gmm" if criterion.on_request else "kmeans"], {})
    assert criterion.best({k: criterion.measure(r) for k, r in sweep.results(2, 8)}) == 4


@pytest.mark.parametrize(
    ("algorithm", "columns", "metric"),
    [("kmeans", 3, "euclidean"), ("kmeans", 40, "euclidean"), ("hierarchical", 3, "manhattan")],
)
def test_silhouettes_measured_together_are_those_of_each_run(algorithm, columns, metric):
    points = np.random.default_rng(0).exponential(size=(3100, columns)).round(1)
    given = {"metric": metric} | ({"linkage": "single"} if algorithm == "hierarchical" else {})
    features = clusterlab.cluster(points, algorithm, **given).features
    sweep = Sweep(features, ALGORITHMS[algorithm], given)
    rows = dict(sweep.readings(1, 5, [CRITERIA["silhouette"]]))
    assert rows[1] == {"silhouette": None}
    for k, result in sweep.results(2, 5):
        assert "score" not in vars(result)
        assert rows[k]["silhouette"].value == result.silhouette


def test_the_gap_statistic_finds_one_group_in_uniform_noise():
    sweep, gap = (
        Sweep(SAMPLES["uniform"].document().features(), ALGORITHMS["kmeans"], {}),
        CRITERIA["gap"],
    )
    assert gap.best({k: gap.measure(result) for k, result in sweep.results(1, 3)}) == 1


def test_the_indices_are_scikit_learns(blobs):
    ((_, result),) = Sweep(blobs, ALGORITHMS["gmm"], {}).results(4, 4)
    points, labels = blobs.points, result.labels
    theirs = mixture.GaussianMixture(4, random_state=0, tol=1e-8).fit(points)
    for key, value in {
        "calinski_harabasz": metrics.calinski_harabasz_score(points, labels),
        "davies_bouldin": metrics.davies_bouldin_score(points, labels),
        "bic": theirs.bic(points),
        "aic": theirs.aic(points),
    }.items():
        assert CRITERIA[key].measure(result).value == pytest.approx(value, rel=1e-5)


def test_a_best_k_at_the_edge_is_flagged():
    assert "larger" in edge_note(9, 2, 9)
    assert "smaller" in edge_note(4, 4, 9)
    assert not edge_note(4, 2, 9)


def test_real_clusters_hold_up_and_a_split_one_does_not():
    document = SAMPLES["blobs"].document()
    assert list(stability(document.run()))[-1].scores.min() > 0.99
    six = document.with_settings(k=6).run()
    scores = list(stability(six))[-1].scores
    assert scores[six.sizes < 125].max() < HOLDS


def test_agreement_with_known_groups():
    result = SAMPLES["iris"].document().run()
    known, found = result.features.table["species"].cells.to_list(), agreement(result, "species")
    assert found.adjusted_rand == pytest.approx(metrics.adjusted_rand_score(known, result.labels))
    crossed = metrics.cluster.contingency_matrix(known, result.labels)
    assert np.array_equal(found.counts, np.column_stack([crossed, [0, 0, 0]]))


def test_rows_differ_by_their_company_not_by_their_number():
    points = [0, 1, 2, 10, 11, 20, 21, 22]
    three = clusterlab.cluster(points, scale="none", centroids=[[1], [10], [21]])
    assert not len(differing_rows(three, three.numbered([2, 0, 1])))
    two = clusterlab.cluster(points, scale="none", centroids=[[25], [4]])
    assert differing_rows(three, two).tolist() == differing_rows(two, three).tolist() == [3, 4]


def test_four_blobs_last_over_a_range_of_bandwidths(blobs):
    counts = [clusters for _, clusters in clusters_by_radius(blobs, ALGORITHMS["meanshift"], {})]
    assert counts.count(4) >= 4
    assert counts[-1] > 4


@pytest.mark.parametrize("view", [View(), View(ViewKind.COLUMNS, "proline", "hue")])
def test_a_linear_view_puts_shapes_where_it_puts_points(view):
    features = SAMPLES["wine"].document().with_preparation(log=("proline",)).features()
    layout = lay_out(features, view)
    np.testing.assert_allclose(layout.projection(features.points), layout.xy, atol=1e-9)
    shape = layout.projection.shape(np.cov(features.points.T)[None])[0]
    np.testing.assert_allclose(shape, np.cov(layout.xy.T), atol=1e-9)


def test_pca_names_the_variance_that_it_shows():
    axes = lay_out(SAMPLES["iris"].document().features(), View()).axes
    assert [axis.title for axis in axes] == ["PC 1 (73% of variance)", "PC 2 (23% of variance)"]


def test_with_two_columns_what_looks_near_is_near():
    features = SAMPLES["retail"].document().with_preparation(scale="standard").features()
    layout = lay_out(features, View())
    on_screen = (layout.xy - layout.xy[0]) * [layout.aspect, 1]
    ratios = on_screen[1:] / (features.points - features.points[0])[1:]
    np.testing.assert_allclose(ratios, ratios[0, 0])


@given(st.lists(st.tuples(st.integers(-1, 4), st.integers(-1, 4)), min_size=1, max_size=40))
def test_adjusted_rand_is_scikit_learns(pairs):
    some, others = np.array(pairs, np.int32).T
    assert adjusted_rand(some, others) == pytest.approx(metrics.adjusted_rand_score(some, others))
