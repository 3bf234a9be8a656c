"""The numbers as a student reads them, against numpy, scipy and scikit-learn on the raw values."""

import re

import numpy as np
import polars as pl
import pytest
from scipy.cluster import hierarchy
from scipy.spatial.distance import cdist
from scipy.stats import multivariate_normal
from sklearn.datasets import make_blobs
from sklearn.metrics import silhouette_samples
from sklearn.metrics.pairwise import haversine_distances

import clusterlab
from clusterlab.algorithms.registry import ALGORITHMS
from clusterlab.algorithms.worked_arithmetic import MOST_ROWS, Grid, Group, Sum
from clusterlab.teaching.explain.result_step import ResultStep, explain_step
from clusterlab.teaching.explain.silhouette_arithmetic import explain_silhouette

POINTS = make_blobs(60, centers=3, cluster_std=1.6, random_state=3)[0] * [1, 2] + [40, -7]
STANDARD = (POINTS - POINTS.mean(axis=0)) / POINTS.std(axis=0)


def run(algorithm, points=POINTS, scale="none", **settings):
    return clusterlab.cluster(points, algorithm, scale=scale, **settings)


def ending(result):
    return ResultStep(result, len(result.frames) - 1)


def about(expected):
    return pytest.approx(expected, rel=6e-3, abs=6e-3)


def value(text):
    return float(text.replace("−", "-").replace(",", "").rstrip("%").split("= ")[-1])


def table(working):
    grid = next(part for part in working.parts if isinstance(part, Grid))
    return {row.name: [value(cell) for cell in row.cells] for row in grid.rows}


def words(working):
    return " ".join(part for part in working.parts if isinstance(part, str))


def sums(working):
    return [part for part in working.parts if isinstance(part, Sum)]


def groups(working):
    return [set(mark.points.tolist()) for mark in working.marks if isinstance(mark, Group)]


def on_a_calculator(terms):
    text = re.sub(r" from \d+ more columns|.*[=:] |,(?! )", "", terms)
    text = re.sub(r"\|(.*?)\|", r"abs(\1)", re.sub(r" \(\w+ (differs|is the same)\)", "", text))
    for sign, python in (("−", "-"), ("×", "*"), ("²", "**2"), ("√", "sqrt")):
        text = text.replace(sign, python)
    return eval(text, {"sqrt": np.sqrt})


def test_kmeans_by_hand():
    result = run("kmeans", [(0, 0), (3, 4), (10, 0), (12, 0)], centroids=[(0, 0), (9, 12)])
    assigning = explain_step(ResultStep(result, 1), 1)
    assert table(assigning) == {"Cluster 0": [5], "Cluster 1": [10]}
    assert sums(assigning) == [Sum("√((3 − 0)² + (4 − 0)²)", "5")]


@pytest.mark.parametrize(("scale", "space"), [("none", POINTS), ("standard", STANDARD)])
def test_kmeans_follows_lloyds_steps_in_the_numbers_on_show(scale, space):
    result = run("kmeans", scale=scale, centroids=POINTS[:3].tolist()).numbered([2, 0, 1])
    titles, centers = ["Ann", "Bo", "Cy"], space[:3]
    names = [titles[number] for number in result.numbers]
    for index in range(1, len(result.frames) - 1, 2):
        distances = cdist(space, centers)
        labels = distances.argmin(axis=1)
        centers = np.array([space[labels == own].mean(axis=0) for own in range(3)])
        for point in (7, 30):
            assigning = explain_step(ResultStep(result, index, titles), point)
            assert [table(assigning)[name][0] for name in names] == about(distances[point])
            assert next(iter(table(assigning))) == names[labels[point]]
            assert ("scaled units" in assigning.units) == (scale == "standard")

            moving, members = (
                explain_step(ResultStep(result, index + 1), point),
                labels == labels[point],
            )
            _, totals, means = np.array([*table(moving).values()]).T
            assert totals == about(POINTS[members].sum(axis=0))
            assert means == about(POINTS[members].mean(axis=0))
            assert groups(moving) == [set(np.flatnonzero(members))]


def test_a_mended_cluster_is_named():
    result = run("kmeans", centroids=[POINTS[0].tolist(), (900, 900)])
    assert result.frames[2].step == "mend"
    assert "Far had no points" in words(explain_step(ResultStep(result, 2, ["Near", "Far"]), 0))


@pytest.mark.parametrize("covariance", ["full", "diagonal", "tied", "spherical"])
def test_gmm_shares_and_refits(covariance):
    result = run("gmm", scale="standard", k=3, covariance=covariance)
    mixture = result.frames[1].mixture
    shapes = zip(mixture.means, mixture.covariances, strict=True)
    densities = np.array([multivariate_normal(*shape).pdf(STANDARD) for shape in shapes]).T
    shares = densities * mixture.weights / (densities @ mixture.weights)[:, None]
    point = int(shares.max(axis=1).argmin())

    sharing = table(explain_step(ResultStep(result, 1), point))
    for own in range(3):
        weight, density, share = sharing[f"Cluster {own}"]
        assert [weight, density] == pytest.approx(
            [mixture.weights[own], densities[point, own]], 6e-3
        )
        assert share == pytest.approx(100 * shares[point, own], abs=0.06)

    refit, weights = explain_step(ResultStep(result, 2), point), shares[:, shares[point].argmax()]
    _, totals, means = np.array([*table(refit).values()]).T
    assert totals == about(weights @ POINTS)
    assert means == about(weights @ POINTS / weights.sum())
    assert value(sums(refit)[0].outcome) == about(weights.mean())


def test_a_meanshift_window_holds_the_points_within_the_bandwidth():
    result, window = run("meanshift", bandwidth=4.0, bin_seeding=False), POINTS[5]
    for index in (1, 2):
        inside = np.linalg.norm(POINTS - window, axis=1) <= 4
        working, window = explain_step(ResultStep(result, index), 5), POINTS[inside].mean(axis=0)
        assert groups(working) == [set(np.flatnonzero(inside))]
        assert [row[-1] for row in table(working).values()] == about(window)
    nearest = cdist(POINTS[[5]], result.centers).min()
    assert next(iter(table(explain_step(ending(result), 5)).values())) == about([nearest])


def test_dbscan_says_why_a_point_is_core_border_or_noise():
    step, near = ending(run("dbscan", eps=2.0, min_samples=5)), cdist(POINTS, POINTS) <= 2
    core, kinds = near.sum(axis=1) >= 5, set()
    for point in range(len(POINTS)):
        kind = "a core point" if core[point] else "a border" if core[near[point]].any() else "noise"
        working = explain_step(step, point)
        assert f"so it is {kind}" in words(working)
        assert groups(working) == [set(np.flatnonzero(near[point]))]
        kinds.add(kind)
    assert len(kinds) == 3


def test_dbscan_counts_a_distance_that_equals_eps():
    result = run("dbscan", [0.1, 0.4, 0.7, 5.0], eps=0.3, min_samples=3)
    assert "3 ≥ 3" in words(explain_step(ending(result), 1))


def test_dbscan_on_the_globe_measures_kilometers():
    places = np.array([(60, 10), (60, 10.1), (60.05, 10), (61, 12)])
    working = explain_step(
        ending(run("dbscan", places, eps=9, min_samples=3, metric="haversine")), 3
    )
    kilometers = 6371.0088 * haversine_distances(np.radians(places))[3, :3].min()
    assert value(re.search(r"is (\S+) away", words(working))[1]) == about(kilometers)
    assert "km" in working.units


@pytest.mark.parametrize("linkage", ["ward", "complete", "average", "single"])
def test_each_merge_is_scipys(linkage):
    result = run("hierarchical", k=2, linkage=linkage)
    members = [{point} for point in range(len(POINTS))]
    for index, (a, b, height, _) in enumerate(hierarchy.linkage(POINTS, linkage)[:-1], start=1):
        working, sides = (
            explain_step(ResultStep(result, index), None),
            [members[int(a)], members[int(b)]],
        )
        assert groups(working) in (sides, sides[::-1])
        assert value(sums(working)[0].outcome) == about(height)
        members.append(sides[0] | sides[1])


def test_genie_shows_the_gini_index_and_the_true_length_of_the_link():
    result = run("genie", k=3)
    sizes = np.bincount(run("genie", k=4).labels)
    gini = np.abs(sizes - sizes[:, None]).sum() / 2 / (3 * len(POINTS))
    working = explain_step(ending(result), 0)
    a, b = (POINTS[list(group)] for group in groups(working))
    assert f"(Gini) is {gini:.3g}" in words(working)
    assert value(sums(working)[0].outcome) == about(cdist(a, b).min())


def test_hdbscan_and_spectral_show_the_neighbors():
    distances = cdist(POINTS, POINTS)[9]
    dense = explain_step(ResultStep(run("hdbscan", min_samples=6), 0), 9)
    assert f"radius of {np.sort(distances)[5]:.4g} " in words(dense)
    linked = explain_step(ending(run("spectral", k=3, neighbors=8)), 9)
    ranks = cdist(POINTS, POINTS).argsort().argsort()
    assert groups(linked) == [set(np.flatnonzero((ranks[9] <= 8) | (ranks[:, 9] <= 8))) - {9}]


def test_hdbscan_weighs_each_kept_group_against_its_parts():
    working = explain_step(ending(run("hdbscan", min_cluster_size=4)), None)
    pairs = [row.cells for row in working.parts[0].rows if row.cells[1] != "has none"]
    assert pairs
    assert all(value(own) >= value(parts) for own, parts in pairs)


@pytest.mark.parametrize(("name", "settings"), [("kmeans", {"k": 4}), ("dbscan", {"eps": 0.35})])
def test_the_silhouette_is_scikit_learns_without_noise(name, settings):
    result = run(name, scale="standard", **settings)
    labels = result.labels
    scored = np.flatnonzero(labels >= 0)
    for point, expected in zip(
        scored, silhouette_samples(STANDARD[scored], labels[scored]), strict=True
    ):
        working = explain_silhouette(ending(result), int(point))
        own, rival = groups(working)
        assert own == set(np.flatnonzero(labels == labels[point])) - {point}
        a, b = (cdist(STANDARD[[point]], STANDARD[list(group)]).mean() for group in (own, rival))
        assert (b - a) / max(a, b) == pytest.approx(expected)
        assert value(sums(working)[0].outcome) == about(expected)


@pytest.mark.parametrize(
    ("result", "why"),
    [
        (lambda: run("kmeans", k=1), "undefined"),
        (lambda: run("kmeans", [99, 1, 2, 3], k=2), "alone"),
        (lambda: run("dbscan", eps=1e-3), "noise"),
    ],
)
def test_a_silhouette_without_a_or_b_says_why(result, why):
    assert why in words(explain_silhouette(ending(result()), 0))


@pytest.mark.parametrize("name", ALGORITHMS)
@pytest.mark.parametrize(
    ("points", "preparation"),
    [
        (POINTS * 1e-4, {}),
        (POINTS + 1e9, {}),
        (np.repeat(POINTS[:12], 3, axis=0), {"scale": "robust"}),
        (POINTS[:, 0], {"scale": "standard", "log": ["x0"]}),
        (np.random.default_rng(0).normal(size=(40, 6)), {"scale": "standard", "components": 5}),
    ],
)
def test_every_step_lights_a_line_and_its_sums_come_out_on_a_calculator(name, points, preparation):
    result = run(name, points, **preparation)
    assert len(result.algorithm.lines_for([])) in (4, 5)
    for index, frame in list(enumerate(result.frames))[:: len(result.frames) // 12 + 1]:
        working = explain_step(ResultStep(result, index), 4)
        assert result.algorithm.lit_lines(frame)
        assert working.parts
        for line in sums(working) + sums(explain_silhouette(ending(result), 4)):
            expected = value(line.outcome) / (100 if "%" in line.outcome else 1)
            assert on_a_calculator(line.terms) == pytest.approx(expected, rel=0.04)


def test_dbscan_lights_starting_apart_from_growing():
    frames = run("dbscan", eps=2.0).frames
    lit = {frame.action: ALGORITHMS["dbscan"].lit_lines(frame) for frame in frames}
    assert (lit["Start a cluster"], lit["Grow the cluster"]) == tuple(
        [line] for line in ALGORITHMS["dbscan"].pseudocode[1:3]
    )


@pytest.mark.parametrize("name", ["kmeans", "gmm"])
def test_many_columns_and_clusters_stay_short(name):
    points = np.random.default_rng(0).normal(size=(300, 64)) * 1e6
    result = run(name, points, k=100, restarts=1, max_iter=2)
    start = [frame.step for frame in result.frames].index("start")
    for index in (start + 1, start + 2):
        working = explain_step(ResultStep(result, index), 0)
        grid = next(part for part in working.parts if isinstance(part, Grid))
        assert len(grid.rows) == MOST_ROWS
        assert grid.rest
        assert all(len(line.terms) < 160 for line in sums(working))
        assert not re.search(r"\b(nan|inf)\b", str(working.parts))


@pytest.mark.parametrize("metric", ["manhattan", "cosine", "gower"])
@pytest.mark.parametrize("scale", ["none", "standard"])
@pytest.mark.parametrize("weights", [{}, {"a": 3, "plan": 0.5}])
def test_another_distance_is_written_out_in_its_own_way(metric, scale, weights):
    plans = np.array(["basic", "plus", "family"])[np.arange(60) % 3]
    frame = pl.DataFrame({"a": POINTS[:, 0], "plan": plans, "b": POINTS[:, 1]})
    result = run("kmedoids", frame, scale, metric=metric, columns=frame.columns, weights=weights)
    step = ResultStep(result, [frame.step for frame in result.frames].index("assign"))
    for point in range(0, 60, 7):
        (line,) = sums(explain_step(step, point))
        nearest = step.space.metric.paired(step.frame.centers, step.points[[point]]).min()
        assert value(line.outcome) == about(nearest)
        assert on_a_calculator(line.terms) == pytest.approx(nearest, rel=0.04, abs=2e-3)


def test_the_note_on_units_shows_the_weight():
    note = ending(run("kmeans", scale="standard", weights={"x0": 4})).units_note(0)
    terms, outcome = note.removesuffix(".").split("becomes ")[1].split(" = ")
    assert terms.startswith("2 × (")
    assert on_a_calculator(terms) == about(2 * STANDARD[0, 0]) == value(outcome)


def test_a_cosine_centroid_moves_to_the_sum_of_its_points_directions():
    result = run("kmeans", metric="cosine")
    labels, moving = result.frames[4].labels(), explain_step(ResultStep(result, 4), 0)
    unit = POINTS / np.linalg.norm(POINTS, axis=1, keepdims=True)
    assert [cells[1] for cells in table(moving).values()] == about(unit[labels == labels[0]].sum(0))
