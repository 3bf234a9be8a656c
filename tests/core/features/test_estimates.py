"""Gaps are estimated from what the row does have, and never pass for data."""

import json

import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.impute import KNNImputer
from sklearn.metrics import adjusted_rand_score

import clusterlab
from clusterlab.api.clustering import request_of
from clusterlab.base.errors import Refusal
from clusterlab.document.document import Document
from clusterlab.document.project import Project
from clusterlab.document.storage.project_file import open_project, save_project
from clusterlab.export import labels
from clusterlab.export.copied_code import as_python
from clusterlab.export.labeled_file import label_file
from clusterlab.geometry.metrics import METRICS
from clusterlab.tables.import_options import AUTOMATIC
from clusterlab.tables.reading import from_frame, read_table
from clusterlab.tables.table import Table

TRUTH = np.arange(300) % 3


def in_a_line(seed=0, columns=5):
    """Three groups, of which the median is in the middle one."""
    return np.random.default_rng(seed).normal(size=(300, columns)) + 8.0 * TRUTH[:, None] + 5


def punched(points, gaps=2, seed=0):
    """Every other row has as many gaps."""
    points, random = points.copy(), np.random.default_rng(seed)
    for row in points[::2]:
        row[random.choice(len(row), gaps, replace=False)] = np.nan
    return points


def table_of(points):
    return Table.of_numbers({f"x{j}": column.copy() for j, column in enumerate(points.T)})


@pytest.mark.parametrize(
    "options",
    [
        *({"scale": scale} for scale in ("standard", "minmax", "robust", "none")),
        {"components": 2},
        {"algorithm": "gmm"},
        {"algorithm": "kmedoids", "metric": "manhattan"},
        {"algorithm": "kmedoids", "metric": "gower"},
    ],
)
def test_a_row_with_gaps_joins_its_own_group(options):
    result = clusterlab.cluster(punched(in_a_line()), k=3, **options)
    assert (result.left_out, result.estimated) == (0, 150)
    assert adjusted_rand_score(TRUTH, result.labels) == 1


def test_a_direction_is_estimated_at_the_size_of_its_row():
    random = np.random.default_rng(0)
    mixes = np.array([[9, 1, 5, 2, 7], [1, 8, 2, 7, 4], [5, 5, 9, 1, 1]])[TRUTH]
    points = (mixes + 0.2 * random.normal(size=mixes.shape)) * random.lognormal(0, 2, (300, 1))
    result = clusterlab.cluster(punched(points, 1), k=3, metric="cosine", scale="none")
    assert adjusted_rand_score(TRUTH, result.labels) == 1
    assert (
        np.median(np.abs(result.features.points / points - 1)[np.isnan(punched(points, 1))]) < 0.1
    )


def test_a_category_is_estimated_from_numbers_and_a_number_from_categories():
    words = np.array(["red", "green", "blue"], object)[TRUTH]
    size = in_a_line()[:, 0]
    frame = pl.DataFrame({"a": [None] * 3 + [*words[3:]], "b": [*words], "size": size})
    frame[[3, 4, 5], "size"] = None
    features = request_of(from_frame(frame), columns=frame.columns).features()
    positions, titles = features.encoder.decode(features.points), features.encoder.titles
    assert [titles[place] for place in positions[:3, :3].argmax(axis=1)] == [
        f"a={word}" for word in words[:3]
    ]
    assert positions[3:6, -1] == pytest.approx([5, 13, 21], abs=1)


def test_estimates_are_as_close_as_those_of_the_nearest_neighbors():
    random = np.random.default_rng(0)
    points = random.normal(size=(900, 2)) @ random.normal(size=(2, 8))
    points += 0.5 * random.normal(size=points.shape)
    holed = punched(points)
    features = request_of(table_of(holed), scale="none").features()
    ours, theirs = features.encoder.decode(features.points), KNNImputer().fit_transform(holed)
    assert ours[~np.isnan(holed)] == pytest.approx(points[~np.isnan(holed)])
    assert np.linalg.norm(ours - points) < 1.05 * np.linalg.norm(theirs - points)


@given(
    seed=st.integers(0, 10_000),
    rows=st.integers(1, 40),
    columns=st.integers(1, 7),
    levels=st.sampled_from([1, 2, 1000]),
    metric=st.sampled_from(list(METRICS.values())[:4]),
)
def test_more_than_half_must_be_present_in_any_order(seed, rows, columns, levels, metric):
    random = np.random.default_rng(seed)
    points = random.integers(1, levels + 1, (rows, columns)).astype(float)
    points[1:][random.random((rows - 1, columns)) < 0.35] = np.nan
    features = request_of(table_of(points), metric=metric.name).features()
    present = (~np.isnan(points)).sum(axis=1)
    assert features.rows.tolist() == np.flatnonzero(2 * present > columns).tolist()
    assert features.estimated.tolist() == (present[features.rows] < columns).tolist()
    assert np.isfinite(features.points).all()
    backward = request_of(table_of(points[::-1]), metric=metric.name).features()
    assert np.array_equal(backward.points[::-1], features.points)


def test_a_sample_of_a_long_table_does_not_depend_on_the_order():
    random = np.random.default_rng(0)
    points, order = punched(random.integers(0, 3, (9000, 5)) * 1.0), random.permutation(9000)
    whole, shuffled = (
        request_of(table_of(own)).features().points for own in (points, points[order])
    )
    assert np.array_equal(whole[order], shuffled)


def test_a_column_that_only_left_out_rows_have_is_named():
    points = in_a_line()
    points[1:, 0] = points[0, 1:] = np.nan
    with pytest.raises(Refusal, match='"x0" has values only in rows that are mostly gaps'):
        request_of(table_of(points)).features()


@pytest.mark.parametrize("missing", ["estimate", "median"])
def test_no_estimate_is_exported(missing):
    points = punched(in_a_line(columns=7))
    points[TRUTH == 2, 0] = np.nan
    document = Document.of_table(table_of(points)).with_preparation(missing=missing)
    result = document.with_settings(k=3).run()
    rows = labels.labeled_rows(document, result).frame()
    assert np.array_equal(rows[:, :7].to_numpy(), points, equal_nan=True)
    assert ("gaps_estimated" in rows.columns) == (missing == "estimate")
    means = rows.group_by("cluster").mean().sort("cluster")[:, 1:8].to_numpy()
    assert result.centers == pytest.approx(means, nan_ok=True)
    said = json.loads(json.dumps(result.summary(), allow_nan=False))["centers"]
    assert np.array_equal(np.array(said, float), result.centers, equal_nan=True)
    assert labels.centers(document, result)["x0"].null_count() == np.isnan(means).sum()
    medoids = document.adopting("kmedoids", {"k": 3}).run()
    assert np.array_equal(medoids.centers, points[medoids.center_rows], equal_nan=True)


def test_the_marks_count_the_gaps_and_are_not_clustered_again(tmp_path):
    points = punched(in_a_line())
    points[1, :3] = np.nan
    document = Document.of_table(table_of(points))
    result = document.run()
    for rows in labels.labeled_rows(document, result).frame(), result.to_frame():
        assert rows["gaps_estimated"][:4].to_list() == [2, None, 2, 0]
    rows.write_csv(tmp_path / "out.csv")
    assert read_table(tmp_path / "out.csv").default_columns == document.preparation.columns


def test_gaps_that_only_next_month_s_rows_have(tmp_path):
    document = Document.of_table(table_of(in_a_line())).with_settings(k=3)
    result, new = document.run(), punched(in_a_line(seed=1))
    assert result.features.encoder.typical is None
    assert "gaps_estimated" not in labels.labeled_rows(document, result).frame().columns
    save_project(tmp_path / "p.clusterlab", Project(document, result))
    for own in result, open_project(tmp_path / "p.clusterlab").result:
        assert own.predict(new).tolist() == result.labels.tolist()


def test_a_gap_at_the_end_of_a_long_file_is_marked(tmp_path):
    document = Document.of_table(table_of(in_a_line())).with_settings(k=3)
    project, new = Project(document, document.run()), np.tile(in_a_line(), (4000, 1))
    new[-1, 0] = np.nan
    pl.DataFrame(new, document.dataset.source.names).write_parquet(path := tmp_path / "new.parquet")
    assert len(list(project.result.new_rows(path, AUTOMATIC, False).batches())) > 1
    done = label_file(project, path, tmp_path / "out.parquet")
    marks = pl.read_parquet(tmp_path / "out.parquet")["gaps_estimated"]
    assert (done.rows, done.estimated, marks.sum(), marks[-1]) == (len(new), 1, 1, 1)


@pytest.mark.parametrize("missing", ["estimate", "skip", "median"])
def test_a_project_and_copied_code_keep_the_choice(shop, tmp_path, missing):
    document = shop.with_preparation(missing=missing)
    result = document.run()
    save_project(tmp_path / "p.clusterlab", Project(document, result))
    opened = open_project(tmp_path / "p.clusterlab").result
    assert np.array_equal(opened.features.points, result.features.points)
    assert opened.predict(shop.dataset.source.source).tolist() == result.labels.tolist()
    exec(as_python(document, result), scope := {})
    assert scope["result"].labels.tolist() == result.labels.tolist()


def test_the_estimator_takes_gaps():
    model = clusterlab.Clusterer(n_clusters=3).fit(punched(in_a_line()))
    assert adjusted_rand_score(TRUTH, model.labels_) == 1
    assert model.predict(punched(in_a_line(1), seed=1)).tolist() == model.labels_.tolist()
    assert model.predict(np.full((1, 5), np.nan)).tolist() == [-1]
