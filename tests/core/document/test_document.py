from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import clusterlab
from clusterlab.document import history
from clusterlab.document.cluster_names import cluster_titles, match_names, renamed
from clusterlab.document.document import Document
from clusterlab.document.history import History
from clusterlab.document.palette import cluster_colors
from clusterlab.export import labels
from clusterlab.results.numbering import carry_numbers, renumber
from clusterlab.samples import SAMPLES
from clusterlab.tables.reading import read_table, read_text


def with_point(document, x=1.0):
    return document.with_dataset(document.dataset.adding(["x", "y"], np.array([[x, 2.0]])))


def test_a_gesture_is_one_undo_and_a_new_change_drops_the_redo():
    steps, drag = History(Document()), object()
    for x in range(3):
        steps.record(with_point(steps.current, x), "Spray", drag)
    steps.record(with_point(steps.current), "Add")
    steps.undo()
    assert (steps.current.dataset.rows, steps.redo_label) == (3, "Add")
    steps.undo()
    assert (steps.current.dataset.rows, steps.undo_label) == (0, "")
    steps.record(with_point(steps.current), "Other")
    assert steps.redo_label == ""


def test_the_oldest_steps_go_when_edits_take_too_much_memory(monkeypatch):
    monkeypatch.setattr(history, "MOST_EDIT_BYTES", 400)
    steps = History(Document())
    for _ in range(10):
        steps.record(with_point(steps.current), "Add")
    while steps.undo_label:
        steps.undo()
    assert steps.current.dataset.rows == 9


def test_edits_change_only_their_own_cells_and_deleted_rows_stay_in_the_export():
    table = read_text("id;x;y\n001;1,50;2\n002;8,25;9\n003;1,75;2,5\n004;8,5;9,5\n")
    document = Document.of_table(table).with_settings(k=2)
    dataset = document.dataset.moving(np.array([0]), ["x"], np.array([[1.25]]))
    dataset = dataset.adding(["x", "y"], np.array([[9.0, 9.5], [0.0, 0.0]])).removing([1, 5])
    document = document.with_dataset(dataset)
    rows = labels.labeled_rows(document, document.run()).frame().rows()
    assert [row[:3] for row in rows] == [
        ("001", "1,25", "2"),
        ("002", "8,25", "9"),
        ("003", "1,75", "2,5"),
        ("004", "8,5", "9,5"),
        (None, "9", "9,5"),
    ]
    low, gone, also_low, high, also_high = (row[3] for row in rows)
    assert (gone, {low, high}) == (None, {0, 1})
    assert (also_low, also_high) == (low, high)
    assert table["x"].cells[0] == "1,50"


def test_erased_points_of_a_drawing_leave_no_row():
    document = SAMPLES["retail"].document()
    document = document.with_dataset(document.dataset.removing([0, 1]))
    assert len(labels.labeled_rows(document, document.run()).frame()) == 28


def test_centroids_do_not_outlive_their_columns_or_a_new_k():
    document = Document().with_settings(centroids=[[0, 0], [1, 1]])
    assert document.settings["k"] == 2
    assert "centroids" not in document.with_settings(k=4).settings
    assert "centroids" not in document.with_preparation(columns=("x",)).settings
    assert "centroids" in document.with_preparation(scale="standard").settings


def test_a_name_follows_its_group_and_never_lands_on_another():
    document = SAMPLES["blobs"].document()
    four = document.run()
    names = renamed((), four, 2, "Regulars", "#123456")
    row = int(np.argmax(four.labels == 2))

    for seed in range(1, 5):
        again = document.with_settings(seed=seed).run()
        assert list(match_names(names, again)) == [again.labels[row]]
    assert not match_names(names, document.with_settings(k=1).run())
    assert not match_names(names, document.with_settings(k=30).run())

    matched = match_names(names, four)
    assert cluster_titles(matched, 4)[1:3] == ["Cluster 1", "Regulars"]
    assert cluster_colors(4, matched)[2] == "#123456"
    assert renamed(names, four, 2, "", "") == ()


def test_a_cluster_that_took_in_another_named_group_has_no_name():
    points = np.repeat([0.0, 3, 100], [90, 10, 50])
    three, two = (clusterlab.cluster(points, k=k) for k in (3, 2))
    names = renamed(renamed((), three, three.labels[0], "Loyal"), three, three.labels[95], "Gone")
    assert not match_names(names, two)
    names = renamed(names, two, two.labels[0], "Both")
    assert [name.text for name in match_names(names, two).values()] == ["Both"]
    assert {name.text for name in match_names(names, three).values()} == {"Loyal", "Gone"}


def test_names_reach_the_exports():
    document = SAMPLES["retail"].document()
    result = document.run()
    document = replace(document, names=renamed((), result, 1, "Big"))
    rows = labels.labeled_rows(document, result).frame()
    assert set(rows.select("cluster", "cluster_name").rows()) == {(0, "Cluster 0"), (1, "Big")}
    assert labels.centers(document, result)["cluster_name"].to_list() == ["Cluster 0", "Big"]


@given(st.lists(st.tuples(st.integers(-1, 5), st.integers(-2, 7)), min_size=1))
def test_carried_numbers_never_change_the_partition(pairs):
    labels, earlier = np.array(pairs, np.int32).T
    numbers = carry_numbers(labels, earlier)
    assert sorted(numbers) == list(range(labels.max() + 1))
    assert np.array_equal(renumber(renumber(labels, numbers), np.argsort(numbers)), labels)


def test_colors_do_not_run_out():
    assert len(set(cluster_colors(120))) == 120


@pytest.mark.parametrize("name", SAMPLES)
def test_every_sample_clusters(name):
    assert SAMPLES[name].document().run().clusters == SAMPLES[name].k


def test_the_blobs_sample_is_make_blobs_and_takes_options(data):
    ours, known = SAMPLES["blobs"].document().dataset.source, read_table(data / "blobs.csv")
    np.testing.assert_allclose(ours["y"].values, known["y"].values, rtol=1e-14)
    other = SAMPLES["moons"].document(size=40, noise=0, seed=3).dataset.source
    assert other.rows == 40
    assert other["y"].values.max() <= 1


def test_a_setting_meant_for_another_algorithm_can_be_passed_over():
    document = Document().with_algorithm("hdbscan")
    assert document.with_settings_if_taken(k=2) is document
    assert document.with_settings_if_taken(min_samples=2).settings == {"min_samples": 2}


def test_a_distance_goes_along_to_another_method_but_undoes_nothing_that_was_set_there():
    chosen = Document().adopting("dbscan", {"eps": 0.4}).adopting("kmedoids", {"metric": "gower"})
    assert chosen.with_algorithm("dbscan").settings == {"eps": 0.4}
    assert chosen.with_algorithm("gmm").metric.name == "euclidean"
    tree = chosen.with_algorithm("hierarchical")
    assert tree.settings == {"k": 3, "metric": "gower", "linkage": "average"}
    assert tree.with_settings(metric="cosine").with_algorithm("kmedoids").metric.name == "gower"
    ward = chosen.adopting("hierarchical", {"linkage": "ward"}).with_algorithm("kmedoids")
    assert ward.with_algorithm("hierarchical").metric.name == "euclidean"


def test_clearing_drops_the_globe_and_its_radius_only():
    places = Document().adopting("dbscan", {"metric": "haversine", "eps": 300, "min_samples": 7})
    assert places.cleared().settings == {"min_samples": 7}
