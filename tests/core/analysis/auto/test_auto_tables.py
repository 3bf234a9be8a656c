import json
from dataclasses import replace

import numpy as np
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats
from sklearn import datasets
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.metrics import adjusted_rand_score
from sklearn.model_selection import LeaveOneOut, cross_val_predict

import clusterlab
from clusterlab.analysis.auto import table_sample
from clusterlab.analysis.auto.confirmation import confirmer
from clusterlab.analysis.auto.entries import entries_for
from clusterlab.analysis.auto.informative_columns import column_evidence
from clusterlab.analysis.auto.preparations import views_of
from clusterlab.analysis.auto.recommendation import recommend
from clusterlab.analysis.auto.request import Order
from clusterlab.analysis.auto.vote import crispness
from clusterlab.api.clustering import request_of
from clusterlab.base.errors import Refusal
from clusterlab.cli import main
from clusterlab.document.document import Document
from clusterlab.document.storage.project_file import open_project
from clusterlab.tables.import_options import AUTOMATIC
from clusterlab.tables.sources import as_table

COLORS = np.array(["red", "green", "blue"])


def frame(cells, prefix="m"):
    return pl.DataFrame({f"{prefix}{place}": own for place, own in enumerate(np.transpose(cells))})


def advice(cells, order=(), **choices):
    cells = cells if isinstance(cells, pl.DataFrame) else frame(cells)
    request = request_of(as_table(cells, AUTOMATIC), **choices)
    return recommend(replace(request, order=Order.of(dict(order))))


def blobs(rows=400, columns=8, k=4):
    return datasets.make_blobs(rows, columns, centers=k, random_state=0)


def habits(rows=450):
    truth = np.arange(rows) % 3
    chances = np.where(np.arange(12) % 3 == truth[:, None], 0.9, 0.08)
    return np.where(np.random.default_rng(0).random((rows, 12)) < chances, "yes", "no"), truth


def among_noise():
    truth = np.arange(600) % 4
    corners = 6 * np.array([[0, 0, 0], [1, 1, 0], [1, 0, 1], [0, 1, 1]])
    noise = np.random.default_rng(0).normal(size=(600, 33))
    return noise + np.pad(corners[truth], ((0, 0), (0, 30))), truth


def long_tails():
    points, truth = blobs()
    return np.exp(points / 2), truth


@pytest.mark.parametrize(
    "make", [blobs, habits, among_noise, long_tails, lambda: blobs(1500, 12, 27)]
)
def test_finds_the_groups_of_a_table(make):
    cells, truth = make()
    assert adjusted_rand_score(truth, clusterlab.cluster(frame(cells), "auto").labels) > 0.9


def test_finds_most_of_the_handwritten_digits():
    cells, truth = datasets.load_digits(return_X_y=True)
    assert adjusted_rand_score(truth, clusterlab.cluster(cells, "auto").labels) > 0.5


def test_says_what_it_chose():
    best = advice(among_noise()[0]).best
    assert {"m0", "m1", "m2"} <= set(best.preparation.columns)
    assert f"{33 - len(best.preparation.columns)} columns of noise left out" in best.reason
    best = advice(long_tails()[0]).best
    assert f"logarithms of {len(best.preparation.log)} long-tailed columns" in best.reason


def test_keeps_what_the_user_has_set():
    cells = frame(np.exp(among_noise()[0] / 2))
    found = advice(cells, columns=cells.columns, log=["m5"], scale="robust", components=0)
    for candidate in found.best, *found.runners_up:
        own = candidate.preparation
        assert (list(own.columns), own.log) == (cells.columns, ("m5",))
        assert (own.scale, own.components) == ("robust", 0)


@pytest.mark.parametrize("metric", ["manhattan", "cosine", "gower"])
def test_keeps_the_users_distance(metric):
    cells, truth = blobs()
    result = clusterlab.cluster(cells, "auto", metric=metric)
    assert result.features.metric.name == metric
    assert adjusted_rand_score(truth, result.labels) > 0.95


@pytest.mark.parametrize("components", [2, 5])
def test_keeps_the_users_components(components):
    cells, truth = blobs()
    result = clusterlab.cluster(cells, "auto", components=components)
    assert result.features.points.shape[1] == components
    assert adjusted_rand_score(truth, result.labels) > 0.95


def test_of_a_sampled_table_a_mixture_holds_only_if_it_comes_again():
    clear, cloud = blobs(2500, 5)[0], np.random.default_rng(0).normal(size=(2500, 5))
    for cells, wanted in (clear, True), (cloud, False):
        views = views_of(request := request_of(as_table(cells, AUTOMATIC)))
        mixture = next(e for e in entries_for(views, [4], True) if e.algorithm == "gmm")
        assert confirmer(request, views, by_vote=True)(mixture) == wanted


def test_a_lone_category_only_describes():
    cells, truth = blobs()
    table = frame(cells).with_columns(region=COLORS[truth % 3])
    assert "region" not in advice(table).best.preparation.columns


def test_several_answers_in_a_cell_are_adopted_as_one_column():
    ticks, truth = habits()
    options = np.array([f"Hobby {letter}" for letter in "ABCDEFGHIJKL"])
    table = pl.DataFrame({"pastimes": [";".join(options[row == "yes"]) for row in ticks]})
    result = clusterlab.cluster(table, "auto")
    assert result.features.preparation.columns == ("pastimes",)
    assert adjusted_rand_score(truth, result.row_labels) > 0.85


def with_gaps(rng, points):
    return np.where(rng.random(points.shape) < 0.15, np.nan, points)


NOTHING = {
    "correlated": lambda rng: rng.normal(size=(500, 8)) @ rng.normal(size=(8, 8)),
    "skewed": lambda rng: np.exp(rng.normal(size=(500, 1)) + rng.normal(size=(500, 6))),
    "one attitude": lambda rng: (
        (rng.normal(3, 1, (500, 1)) + rng.normal(size=(500, 9))).round().clip(1, 5)
    ),
    "dice": lambda rng: rng.choice(COLORS, (500, 8)),
    "three columns with gaps": lambda rng: with_gaps(rng, rng.normal(size=(900, 3))),
    "correlated with gaps": lambda rng: with_gaps(rng, NOTHING["correlated"](rng)),
    "copies": lambda rng: rng.normal(size=(150, 6)).repeat(8, axis=0),
}


@pytest.mark.parametrize("name", NOTHING)
def test_one_cloud_is_one_cluster_with_segments_on_offer(name):
    found = advice(NOTHING[name](np.random.default_rng(0)))
    assert (found.verdict, found.best.clusters) == ("none", 1)
    assert min(other.clusters for other in found.runners_up) > 1


@pytest.mark.parametrize(("rows", "columns"), [(900, 6), (4000, 2)])
def test_tells_clear_groups_from_those_that_run_into_each_other(rows, columns):
    noise = np.random.default_rng(0).normal(size=(rows, columns))
    sides = np.arange(rows)[:, None] % 2 / np.sqrt(columns)
    verdicts = [advice(noise + apart * sides).verdict for apart in (8, 3.2)]
    assert verdicts == ["clear", "overlapping"]


def test_neither_the_seed_nor_the_order_of_the_rows_changes_the_advice():
    cells = datasets.load_wine().data
    first, second = (clusterlab.cluster(cells, "auto", seed=seed).labels for seed in (1, 7))
    assert (first == second).all()
    assert advice(cells[::-1]).best == advice(cells).best


@pytest.mark.parametrize("columns", [2, 6])
def test_gives_segments_to_order_and_does_not_call_them_groups(columns):
    cloud = np.random.default_rng(0).normal(size=(600, columns))
    order = {"k_from": 4, "k_to": 6, "min_share": 12}
    sizes = clusterlab.cluster(cloud, "auto", **order).sizes
    assert 4 <= len(sizes) <= 6
    assert sizes.min() >= 72
    found = advice(cloud, order)
    assert "arbitrary" in found.best.reason
    assert all(4 <= other.clusters <= 6 for other in found.runners_up)


def test_an_upper_limit_joins_groups():
    assert clusterlab.cluster(blobs(k=6)[0], "auto", k_to=3).clusters in (2, 3)


@pytest.mark.parametrize(
    "order",
    [{"k_from": 5, "k_to": 4}, {"k_from": 5, "min_share": 25}, {"k_from": 2, "min_share": 45}],
)
def test_an_order_that_cannot_be_met_is_refused(order):
    cells = datasets.make_blobs([300, 60], 5, random_state=0)[0]
    with pytest.raises(Refusal, match="segments"):
        clusterlab.cluster(cells, "auto", **order)


def test_the_command_saves_ordinary_settings_that_give_its_labels(tmp_path, capsys):
    frame(long_tails()[0]).write_csv(source := tmp_path / "in.csv")
    words = "--algorithm auto --from 3 --to 5 --min-share 5 --scale robust --json --save"
    assert main(["run", str(source), *words.split(), str(tmp_path / "p")]) == 0
    summary = json.loads(capsys.readouterr().out)
    again = clusterlab.cluster(
        source, summary["algorithm"], **summary["auto"]["preparation"], **summary["parameters"]
    )
    project = open_project(tmp_path / "p.clusterlab")
    assert (again.labels == project.result.labels).all()
    assert (project.document.settled, project.document.order.k_to) == (("scale",), 5)


def test_a_very_wide_table_is_judged_on_some_columns_and_clustered_on_all(monkeypatch):
    monkeypatch.setattr(table_sample, "_MOST_COORDINATES", 20)
    cells, truth = blobs(columns=60)
    result = clusterlab.cluster(cells, "auto")
    assert len(result.features.preparation.columns) == 60
    assert adjusted_rand_score(truth, result.labels) == 1


def test_a_pair_of_categories_is_tested_by_chi_square():
    first, second = np.random.default_rng(3).integers(0, 3, (2, 2000))
    evidence = column_evidence(
        request_of(as_table(frame(COLORS[[first, second]].T), AUTOMATIC)).features()
    )
    wanted = stats.chi2_contingency(stats.contingency.crosstab(first, second).count).pvalue
    assert evidence.chance == pytest.approx([2 * wanted] * 2, rel=0.01)


def test_crispness_is_near_scikit_learns_left_out_probability():
    cells, truth = datasets.load_iris(return_X_y=True)
    whitened = np.linalg.svd(cells - cells.mean(axis=0), full_matrices=False)[0] * np.sqrt(150)
    labels = np.where(np.arange(150) % 5, truth, (truth + 1) % 3)
    chances = cross_val_predict(
        LinearDiscriminantAnalysis(), whitened, labels, cv=LeaveOneOut(), method="predict_proba"
    )
    assert crispness(whitened, labels) == pytest.approx(
        chances[np.arange(150), labels].mean(), abs=0.015
    )


@settings(max_examples=25)
@given(seed=st.integers(0, 1000), rows=st.integers(2, 40), columns=st.integers(1, 7))
def test_any_small_table_of_words_numbers_and_gaps_gets_settings_that_run(seed, rows, columns):
    rng = np.random.default_rng(seed)
    cells = {"whole": rng.normal(size=rows)}
    for place in range(columns):
        own = rng.choice(COLORS, rows) if rng.random() < 0.5 else rng.poisson(3, rows) ** 3
        cells[f"m{place}"] = [None if rng.random() < 0.1 else cell for cell in own.tolist()]
    table = pl.DataFrame(cells)
    assert clusterlab.cluster(table, "auto").clusters == advice(table).best.clusters


def test_a_small_count_beside_the_measurements_slices_no_group():
    cells, truth = blobs(900, 4)
    table = frame(cells).with_columns(returns=np.random.default_rng(0).poisson(1, 900))
    assert adjusted_rand_score(truth, clusterlab.cluster(table, "auto").labels) > 0.95


def test_groups_that_the_limits_rule_out_are_not_called_one_cloud():
    with pytest.raises(Refusal, match="Loosen the limits"):
        clusterlab.cluster(
            datasets.make_blobs([300, 60], 5, random_state=0)[0], "auto", min_share=45
        )


def test_autos_components_stay_with_its_method_and_the_users_go_along():
    document = Document.of_table(as_table(blobs()[0], AUTOMATIC))
    advised = document.advised(replace(document.preparation, components=3), "gmm", {"k": 4})
    assert advised.with_algorithm("latent").preparation.components == 0
    own = advised.with_preparation(components=2)
    assert own.with_algorithm("latent").preparation.components == 2


@pytest.mark.parametrize(("times", "left_out"), [(3, ()), (100, (5,)), (1e7, (5,))])
def test_a_far_row_does_not_change_the_other_groups(times, left_out):
    points, truth = datasets.make_blobs(600, 6, centers=4, center_box=(20, 60), random_state=3)
    points[5] *= times
    labels = clusterlab.cluster(points, "auto").labels
    assert tuple(np.flatnonzero(np.ma.getmaskarray(labels))) == left_out
    assert adjusted_rand_score(truth[6:], labels[6:]) == 1


def test_a_far_row_is_named_and_the_advice_repeats_without_auto(tmp_path, capsys):
    points = blobs()[0] + 20
    points[[2, 7]] *= 1000
    frame(points).write_csv(source := tmp_path / "in.csv")
    run = ["run", str(source), "--json", "--out"]
    main([*run, str(tmp_path / "auto.csv"), "--algorithm", "auto", "--leave-out", "2"])
    record = json.loads(capsys.readouterr().out)["auto"]
    assert record["leave_out"] == [7]
    assert "Left out 1 row far from all others in most columns (Row 8)." in record["reason"]
    main([*run, str(tmp_path / "plain.csv"), "-k", "4", "--leave-out", "2", "7"])
    assert (tmp_path / "auto.csv").read_text() == (tmp_path / "plain.csv").read_text()


def test_a_long_tail_keeps_its_rows():
    random = np.random.default_rng(0)
    amounts = np.exp(2 * random.normal(size=(500, 1)) + 0.3 * random.normal(size=(500, 8)))
    assert advice(amounts).best.leave_out == ()
