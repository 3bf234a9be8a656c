import json

import numpy as np
import polars as pl
import pytest
from scipy.stats import multivariate_normal

import clusterlab
from clusterlab.algorithms.registry import ALGORITHMS
from clusterlab.base.arrays import NOISE
from clusterlab.base.errors import Refusal
from clusterlab.cli import main
from clusterlab.document.project import Project
from clusterlab.document.storage.project_file import save_project
from clusterlab.export.labeled_file import label_file
from clusterlab.results.probe import probe
from clusterlab.tables import reading


def at(result, *position):
    return result.features.encoder.encode(np.array([position], float))[0]


def reversed_numbers(result):
    return result.numbered(list(range(result.clusters))[::-1])


@pytest.fixture(scope="module")
def project(shop):
    document = shop.with_preparation(columns=("Age", "Spend", "Zone"), log=("Spend",))
    return Project(document, reversed_numbers(document.run()))


def test_the_retail_customer_joins_cluster_1(data):
    starts = [(5.39, 2.27), (5.53, 3.34)]
    result = clusterlab.cluster(data / "retail.csv", scale="none", centroids=starts)
    found = probe(result, at(result, 6.5, 3.1))
    distances = np.hypot(*(result.centers - [6.5, 3.1]).T)
    assert (found.cluster, found.are_chances) == (1, False)
    assert found.values == pytest.approx(distances)
    assert found.sentence == (
        f"Joins Cluster 1: its centroid is {distances[1]:.4g} data units away. "
        f"Next is Cluster 0, at {distances[0]:.4g}."
    )


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_every_model_gives_its_own_rows_their_shown_numbers(data, algorithm):
    result = reversed_numbers(clusterlab.cluster(data / "blobs.csv", algorithm))
    points = result.features.points
    assert np.array_equal(result.label_points(points), result.point_labels)
    for point, label in zip(points[::50], result.point_labels[::50], strict=True):
        found = probe(result, point)
        best = found.values.argmax() if found.are_chances else found.values.argmin()
        assert found.cluster == label
        assert label in (best, NOISE)


def test_probabilities_follow_bayes_rule():
    result = clusterlab.cluster(np.random.default_rng(0).normal(size=(200, 2)), "gmm", k=2)
    model, point = result.final.model(), np.array([0.3, -0.2])
    parts = zip(model.weights, model.means, model.covariances, strict=True)
    joint = np.array([w * multivariate_normal(m, c).pdf(point) for w, m, c in parts])
    assert probe(reversed_numbers(result), point).values == pytest.approx(joint[::-1] / joint.sum())


def test_beyond_eps_is_noise():
    result = clusterlab.cluster([0, 1, 2, 10, 11, 12], "dbscan", eps=1, min_samples=2, scale="none")
    found = probe(result, at(result, 5), ["Low", "High"])
    assert (found.cluster, found.values.tolist()) == (NOISE, [3, 5])
    assert found.sentence == (
        "Noise: the nearest core point, in Low, is 3 data units away, beyond the reach of 1."
    )
    assert probe(result, at(result, 3)).cluster == 0


def test_with_no_cluster_everything_is_noise():
    result = clusterlab.cluster([0, 5, 10], "dbscan", eps=0.1)
    assert probe(result, at(result, 5)).cluster == NOISE


def test_places_are_probed_in_km():
    places = [[0, 179.99], [0, 179.98], [40, 0], [40, 0.01]]
    result = clusterlab.cluster(places, "dbscan", metric="haversine", eps=5, min_samples=2)
    found = probe(result, at(result, 0, -179.99))
    assert found.cluster == result.labels[0]
    assert found.values[found.cluster] == pytest.approx(2.224, abs=0.001)


@pytest.mark.parametrize("whole_bytes", [2**25, 0], ids=["whole", "streamed"])
def test_the_source_gets_its_own_labels_again(
    project, tmp_path, labels_in, monkeypatch, whole_bytes
):
    monkeypatch.setattr(reading, "WHOLE_BYTES", whole_bytes)
    result = project.result
    done = label_file(project, result.features.table.source, tmp_path / "out.csv")
    assert labels_in(tmp_path / "out.csv") == result.row_labels.tolist()
    assert (done.rows, done.left_out, done.noise) == (240, result.left_out, 0)
    assert done.sizes.tolist() == result.sizes.tolist()


def test_columns_go_by_name_and_nothing_is_refitted(project, tmp_path, write_csv, read_csv):
    source = read_csv(project.result.features.table.source)
    rows = [[f"00{j}", source[j]["Zone"], source[j]["Spend"], source[j]["Age"]] for j in (1, 2, 3)]
    new = write_csv(tmp_path / "new.csv", [["Code", "Zone", "Spend", "Age"], *rows], delimiter=";")
    label_file(project, new, tmp_path / "out.csv")
    written = [list(row.values()) for row in read_csv(tmp_path / "out.csv", delimiter=";")]
    assert written == [[*row, str(project.result.row_labels[j])] for j, row in enumerate(rows, 1)]


def test_parquet_in_many_batches(opened, data, tmp_path):
    document = opened(data / "retail.csv")
    result = document.run()
    pl.concat([pl.read_csv(data / "retail.csv")] * 40_000).write_parquet(tmp_path / "new.parquet")
    done = label_file(Project(document, result), tmp_path / "new.parquet", tmp_path / "out.parquet")
    labels = pl.read_parquet(tmp_path / "out.parquet")["cluster"]
    assert np.array_equal(labels, np.tile(result.labels, 40_000))
    assert np.array_equal(done.sizes, 40_000 * result.sizes)


def test_a_text_category_stays_text_among_numbers(opened, tmp_path, write_csv, labels_in):
    rooms = [["Rooms"], *[["1"], ["2"], ["3+"], ["loft"], ["villa"]] * 8]
    document = opened(write_csv(tmp_path / "old.csv", rooms)).with_preparation(columns=("Rooms",))
    result = document.with_settings(k=5).run()
    new = write_csv(tmp_path / "new.csv", [["Rooms"], *[["1"], ["2"]] * 9, ["3+"]])
    label_file(Project(document, result), new, tmp_path / "out.csv")
    assert labels_in(tmp_path / "out.csv")[-3:] == result.labels[:3].tolist()


def test_rows_that_cannot_be_measured_are_left_out(project, tmp_path, write_csv, labels_in):
    rows = [["Age", "Spend", "Zone"], [30, "", ""], [1e300, 5, ""], [-99, 5, ""]]
    done = label_file(project, write_csv(tmp_path / "new.csv", rows), tmp_path / "out.csv")
    assert (done.left_out, labels_in(tmp_path / "out.csv")) == (3, [-2] * 3)


def test_missing_columns_are_named_and_nothing_is_written(project, tmp_path, write_csv):
    new = write_csv(tmp_path / "new.csv", [["Age", "Other"], [30, 1], [40, 2]])
    with pytest.raises(Refusal, match='"Spend" and "Zone"'):
        label_file(project, new, tmp_path / "out.csv")
    assert list(tmp_path.iterdir()) == [new]


def test_neither_the_new_file_nor_the_clustered_one_is_written_over(project, tmp_path):
    clustered, new = project.result.features.table.source, tmp_path / "new.csv"
    new.write_bytes(before := clustered.read_bytes())
    for target in new, clustered:
        with pytest.raises(Refusal, match="another name"):
            label_file(project, new, target)
        assert target.read_bytes() == before


def test_awkward_names_stay_text(awkward, tmp_path, read_csv):
    document, result = awkward
    label_file(Project(document, result), document.dataset.source.source, tmp_path / "out.csv")
    rows = read_csv(tmp_path / "out.csv")
    assert not any(cell.startswith("=") for row in rows for cell in [*row, *row.values()])
    names = [document.names[label].text for label in result.labels]
    assert [row["cluster_name"].removeprefix("'") for row in rows] == names


def test_the_command(project, tmp_path, capsys, labels_in):
    saved, out = tmp_path / "shop.clusterlab", tmp_path / "out.csv"
    save_project(saved, project)
    words = ["predict", str(saved), str(project.result.features.table.source), "--out"]
    assert main([*words, str(out), "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["sizes"] == project.result.sizes.tolist()
    assert labels_in(out) == project.result.row_labels.tolist()
    assert main([*words, str(out)]) == 0
    assert "Wrote 240 rows" in capsys.readouterr().out
    assert main([*words, str(saved)]) == 1
    save_project(saved, Project(project.document))
    assert main([*words, str(out)]) == 1
    assert "holds no result" in capsys.readouterr().err
