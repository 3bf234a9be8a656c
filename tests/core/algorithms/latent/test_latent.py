from itertools import pairwise

import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import logsumexp, softmax
from scipy.stats import norm
from sklearn.datasets import make_blobs
from sklearn.metrics import adjusted_rand_score
from sklearn.mixture import GaussianMixture

import clusterlab
from clusterlab.algorithms.latent.latent import ALGORITHM, last_fit
from clusterlab.algorithms.worked_arithmetic import Grid
from clusterlab.analysis.scores.k_sweep import CRITERIA
from clusterlab.base import work
from clusterlab.cli import main
from clusterlab.geometry.space import Space
from clusterlab.results.probe import probe
from clusterlab.teaching.explain.result_step import ResultStep, explain_step

# Seven pathologists' verdicts on 118 slides: Agresti, Categorical Data Analysis (2002), Table 13.1.
CARCINOMA = {
    "0000000": 34, "0000100": 2, "0100000": 6, "0100001": 1, "0100100": 4, "0100101": 5,
    "1000000": 2, "1010101": 1, "1100000": 2, "1100001": 1, "1100100": 2, "1100101": 7,
    "1100111": 1, "1101001": 1, "1101101": 2, "1101111": 3, "1110101": 13, "1110111": 5,
    "1111101": 10, "1111111": 16,
}  # fmt: skip


def slides(no="no", yes="yes"):
    patterns = [pattern for pattern, times in CARCINOMA.items() for _ in range(times)]
    rows = [[yes if verdict == "1" else no for verdict in pattern] for pattern in patterns]
    return pl.DataFrame(rows, [f"Doctor {letter}" for letter in "ABCDEFG"], orient="row")


def customers(seed=0, rows=400, gaps=0.1):
    random = np.random.default_rng(seed)
    truth = random.integers(3, size=rows)

    def mostly(values):
        own = np.where(random.random(rows) < 0.85, truth, random.integers(3, size=rows))
        return np.array(values)[own]

    columns = {
        "plan": mostly(["basic", "plus", "family"]),
        "channel": mostly(["web", "store", "phone"]),
        "car": mostly(["yes", "no", "no"]),
        "liking": mostly([1, 3, 5]),
        "spend": random.normal(100 + 30 * truth, 10),
        "age": random.normal(60 - 12 * truth, 3 + 2 * truth),
    }
    return truth, pl.DataFrame(
        pl.Series(name, values).scatter(np.flatnonzero(random.random(rows) < gaps), None)
        for name, values in columns.items()
    )


def fit(frame, **given):
    return clusterlab.cluster(frame, "latent", columns=frame.columns, **given)


def shares_of(result):
    model = result.final.model()
    return model.probabilities(model.points_of(result.features.space))


@pytest.mark.parametrize("answers", [("no", "yes"), (1, 2)])
@pytest.mark.parametrize(
    ("k", "likelihood", "parameters"), [(2, -317.2568, 15), (3, -293.705, 23), (4, -289.2858, 31)]
)
def test_reaches_the_fits_in_the_manual_of_polca(answers, k, likelihood, parameters):
    for seed in range(3):
        final = fit(slides(*answers), k=k, seed=seed).final
        assert likelihood - 0.1 < final.objective < likelihood  # the prior costs a little
        assert final.free_parameters == parameters


def test_a_sweep_starts_from_one_class_and_goes_by_bic(tmp_path, capsys):
    slides().write_csv(path := tmp_path / "slides.csv")
    main(["sweep", str(path), "--algorithm", "latent", "--to", "4"])
    lines = capsys.readouterr().out.splitlines()
    assert lines[1].split()[:2] == ["1", "1,082"]
    assert lines[-1] == "Best by BIC: k = 3."


@given(st.integers(0, 999), st.sampled_from([1, 2, 40]))
def test_on_numbers_it_is_a_diagonal_gaussian_mixture(seed, columns):
    centers = np.random.default_rng(seed).normal(size=(3, columns)) + np.arange(3)[:, None] * 6
    points = make_blobs(600, centers=centers, cluster_std=[1, 1.5, 2], random_state=seed)[0]
    last = last_fit(Space(points))
    classes = last.mixture
    peer = GaussianMixture(
        3,
        covariance_type="diag",
        tol=1e-6,
        weights_init=classes.weights,
        means_init=classes.centers,
        precisions_init=1 / classes.variances,
    ).fit(points)
    bic = last.free_parameters * np.log(600) - 2 * last.objective
    assert bic == pytest.approx(peer.bic(points), abs=0.2)
    np.testing.assert_allclose(last.probabilities(points), peer.predict_proba(points), atol=0.02)


@given(st.integers(0, 999), st.sampled_from([0, 0.15]))
def test_the_fit_is_a_fixed_point_of_em_on_what_the_rows_have(seed, gaps):
    frame = customers(seed, gaps=gaps)[1]
    result = fit(frame, scale="none", tol=1e-10, restarts=2)
    frame, shares = frame[result.features.rows], shares_of(result)
    logs = np.tile(np.log(shares.mean(axis=0)), (len(frame), 1))
    for column in frame:
        known, values = column.is_not_null().to_numpy(), column.drop_nulls().to_numpy()
        weights = shares[known] / shares[known].sum(axis=0)
        if column.dtype.is_float():
            offsets = values[:, None] - values @ weights
            logs[known] += norm.logpdf(offsets, 0, np.sqrt((weights * offsets**2).sum(axis=0)))
        else:
            logs[known] += np.log((values[:, None] == values) @ weights + 1e-300)
    assert result.final.objective == pytest.approx(logsumexp(logs, axis=1).sum(), abs=0.05)
    np.testing.assert_allclose(shares, softmax(logs, axis=1), atol=0.02)
    assert result.final.free_parameters == 2 + 3 * (2 + 2 + 1 + 2 + 2 + 2)


def test_every_step_tells_the_truth():
    result = fit(customers()[1])
    points = result.features.space.observed
    assert "4 columns with a few answers and 2 columns of numbers" in result.frames[0].caption
    for before, frame in pairwise(result.frames):
        shares = frame.probabilities(points)
        np.testing.assert_array_equal(frame.labels(), shares.argmax(axis=1))
        np.testing.assert_array_equal(frame.shares_of(7), shares[7])
        if frame.step == "maximize":
            means = shares.T @ np.nan_to_num(points) / (shares.T @ ~np.isnan(points))
            np.testing.assert_allclose(frame.centers, means, atol=1e-3)
            assert frame.objective > before.objective - 1e-3


@pytest.mark.parametrize("rows", [400, 20_000])
def test_seed_scaling_row_order_and_threads_change_nothing(rows, monkeypatch):
    truth, frame = customers(rows=rows)
    result, order = fit(frame), np.random.default_rng(0).permutation(rows)
    assert adjusted_rand_score(truth, result.row_labels) > 0.9
    for other in fit(frame, seed=5), fit(frame, scale="none"):
        assert adjusted_rand_score(result.row_labels, other.row_labels) > 0.99
    np.testing.assert_array_equal(fit(frame[order]).row_labels, result.row_labels[order])
    monkeypatch.setattr(work, "_threads", 1)
    assert fit(frame).final.objective == result.final.objective


def test_blending_starts_finds_many_groups_on_any_seed():
    random = np.random.default_rng(0)
    truth = random.integers(25, size=1500)
    space = Space(random.normal(np.column_stack(np.divmod(truth, 5)), 0.12))
    for seed in range(3):
        assert adjusted_rand_score(truth, last_fit(space, k=25, seed=seed).labels()) > 0.99


def test_the_last_fit_is_the_last_frame_also_of_a_part():
    space = fit(customers()[1]).features.space
    part = space.part(np.arange(0, 300, 2))
    np.testing.assert_array_equal(part.observed, space.observed[:300:2])
    quick, last = last_fit(part), ALGORITHM.last_frame(part)
    assert (quick.objective, quick.iteration) == (last.objective, last.iteration)
    np.testing.assert_array_equal(quick.labels(), last.labels())


def test_no_class_shrinks_onto_the_zeros_of_a_count():
    random, truth = np.random.default_rng(0), np.arange(600) % 2
    columns = {name: random.normal(3 * truth) for name in ("height", "weight")}
    claims = np.where(random.random(600) < 0.6, 0, random.geometric(0.1, 600))
    result = fit(pl.DataFrame({**columns, "claims": claims}), k=4)
    assert result.final.mixture.variances.min() > 0.01  # of a column's 1


@pytest.mark.parametrize("components", [0, 3])
def test_new_rows_with_gaps_get_what_the_old_ones_got(components):
    frame = customers(gaps=0.2)[1]
    result = fit(frame, components=components)
    assert result.predict(frame).tolist() == result.labels.tolist()


def test_a_gap_or_an_unknown_answer_in_a_new_row_counts_for_nothing():
    frame = customers(gaps=0)[1]
    result = fit(frame)
    blank, unknown = (frame.with_columns(plan=pl.lit(plan, str)) for plan in (None, "gold"))
    points = result.features.points.copy()
    points[:, result.features.encoder.spans["plan"]] = np.nan
    assert result.predict(blank).tolist() == result.label_points(points).tolist()
    assert result.predict(unknown).tolist() == result.predict(blank).tolist()


def test_a_project_labels_the_same_and_exports_the_probabilities(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (frame := customers()[1]).write_csv("in.csv")
    columns = f"--columns {' '.join(frame.columns)} --extras probabilities"
    main(f"run in.csv --algorithm latent {columns} --out old.csv --save p.clusterlab".split())
    assert "gaps, which the fit skips" in capsys.readouterr().out
    main(["predict", "p.clusterlab", "in.csv", "--out", "new.csv"])
    main(["report", "p.clusterlab", "--out", "report.html"])
    assert "since the fit skips them" in (tmp_path / "report.html").read_text("utf-8")
    old = pl.read_csv("old.csv")
    assert pl.read_csv("new.csv")["cluster"].equals(old["cluster"])
    exported = old.select("^probability_.*$").drop_nulls().to_numpy()
    np.testing.assert_allclose(exported, shares_of(fit(frame)), atol=1e-6)


def test_a_probe_at_a_center_joins_its_class():
    result = fit(slides())
    assert [probe(result, center).cluster for center in result.space_centers] == [0, 1, 2]


def test_explain_multiplies_the_columns_that_a_row_has():
    frame = customers()[1]
    result = fit(frame)
    gaps = np.array([row.count(None) for row in frame[result.features.rows].rows()])
    point = int(np.flatnonzero(gaps == 1)[0])
    parts = explain_step(ResultStep(result, 1), point).parts
    classes, columns = (part for part in parts if isinstance(part, Grid))
    row = frame.row(int(result.features.rows[point]), named=True)
    cells = dict(line.name.split("=") for line in columns.rows)
    assert cells.keys() == {name for name, value in row.items() if value is not None}
    assert all(cells[name] == row[name] for name in cells if isinstance(row[name], str))
    product = np.prod([float(line.cells[0]) for line in columns.rows])
    assert product == pytest.approx(float(classes.rows[0].cells[1]), rel=0.02)


def test_explain_gives_a_worded_answer_in_its_words():
    scale = ["Strongly disagree", "Disagree", "Neutral", "Agree", "Strongly agree"]
    answers = np.random.default_rng(0).choice(scale, (200, 3)).tolist()
    result = fit(pl.DataFrame(answers, ["Fast", "Cheap", "Kind"], orient="row"))
    columns = explain_step(ResultStep(result, 1), 0).parts[-1]
    assert [line.name.split("=")[1] for line in columns.rows] == answers[0]


@pytest.mark.parametrize("seed", range(3))
def test_random_answers_are_one_class(seed):
    answers = np.random.default_rng(seed).choice(["red", "green", "blue"], (500, 6))
    frame = pl.DataFrame(answers.tolist(), orient="row")
    assert np.argmin([CRITERIA["bic"].measure(fit(frame, k=k)).value for k in (1, 2, 3)]) == 0


@pytest.mark.parametrize("times", [1e4, 1e9])
def test_a_far_row_does_not_blur_the_other_classes(times):
    points, truth = make_blobs(600, 3, centers=4, center_box=(-20, 20), random_state=3)
    points[0], truth[0] = points[0] * times, 4
    found = clusterlab.cluster(points, "latent", k=5).labels
    assert adjusted_rand_score(truth, found) > 0.99
