"""What every algorithm promises, with every distance that it takes."""

import numpy as np
import pytest
import toy_algorithm
from sklearn.datasets import make_blobs

import clusterlab
from clusterlab.algorithms.algorithm import Offers
from clusterlab.algorithms.registry import ALGORITHMS
from clusterlab.base import work
from clusterlab.base.arrays import NOISE, UNLABELED
from clusterlab.base.errors import Refusal, Stopped
from clusterlab.document.document import Document
from clusterlab.document.project import Project
from clusterlab.document.storage.project_file import open_project, save_project
from clusterlab.geometry.metrics import METRICS
from clusterlab.results.probe import probe
from clusterlab.results.running import run
from clusterlab.tables.table import Table
from clusterlab.teaching.explain.result_step import ResultStep, explain_step

# Apart in place and in direction, and good as degrees too.
POINTS = make_blobs(90, centers=[(40, 5), (30, 30), (5, 45)], random_state=0)[0]
EVERY = {**ALGORITHMS, "slices": toy_algorithm.ALGORITHM}
PAIRINGS = [(name, metric) for name, algorithm in EVERY.items() for metric in algorithm.metrics]


@pytest.fixture(autouse=True)
def with_the_toy(monkeypatch):
    monkeypatch.setitem(ALGORITHMS, "slices", toy_algorithm.ALGORITHM)


def document_of(name, metric, points=POINTS):
    """As the window gets there: a default that does not go with the distance gives way."""
    document = Document.of_table(Table.of_numbers({"a": points[:, 0], "b": points[:, 1]}))
    return document.adopting("dbscan", {"metric": metric}).with_algorithm(name)


@pytest.fixture(params=PAIRINGS, ids="-".join)
def document(request):
    document = document_of(*request.param)
    assert document.metric.name == request.param[1]
    return document


def test_frames_tell_of_a_run_that_ends_in_labels(document):
    result = document.run()
    assert [frame.stop is not None for frame in result.frames] == [
        *[False] * (len(result.frames) - 1),
        True,
    ]
    assert len(result.frames) > 1
    first = result.frames[0]
    assert first.action == document.method.first_action or first.chances is not None
    assert set(result.labels) - {NOISE} == set(range(result.clusters))
    assert result.clusters == 3 or not document.method.takes("k")
    for frame in result.frames:
        assert frame.action
        assert frame.caption.endswith(".")
        assert frame.labels().shape == (90,)
        assert frame.labels().min() >= UNLABELED
        assert document.method.lit_lines(frame)
        if frame.center_rows is not None:
            assert (frame.centers == result.features.points[frame.center_rows]).all()


def test_it_offers_what_it_declares(document):
    result = document.run()
    final, points = result.final, result.features.points
    found = {
        Offers.PROBABILITIES: final.model().probabilities(points) is not None,
        Offers.CORE_POINTS: final.core() is not None,
        Offers.MERGES: final.merges is not None,
        Offers.CONDENSED_TREE: final.condensed is not None,
        Offers.DENSITY: final.density() is not None,
        Offers.SKIPPED_GAPS: final.model().skips_gaps,
    }
    assert found == {offer: offer in document.method.offers for offer in found}
    assert bool(document.method.objective) == (final.objective is not None)
    if Offers.NEAREST_CENTERS in document.method.offers:
        distances = [result.features.space.distances_from(center) for center in final.centers]
        assert (np.argmin(distances, axis=0) == final.labels()).all()


def test_steps_run_and_any_number_of_threads_are_one_computation(document, monkeypatch):
    result = document.run()
    monkeypatch.setattr(work, "_threads", 1)
    *_, last = clusterlab.steps(POINTS, document.algorithm, **document.settings)
    assert (last.labels() == result.labels).all()
    assert last.objective == result.final.objective


def test_its_own_rows_get_their_labels_again_also_from_a_saved_project(document, tmp_path):
    result = document.run().numbered_like(np.arange(90, dtype=np.int32) % 2)
    save_project(tmp_path / "p.clusterlab", Project(document, result))
    opened = open_project(tmp_path / "p.clusterlab").result
    assert opened.summary() == result.summary()
    for each in (result, opened):
        assert (each.predict(POINTS) == result.labels).all()
        assert probe(each, each.features.points[7]).cluster == result.labels[7]


def test_every_step_is_explained(document):
    result = document.run()
    for index in range(0, len(result.frames), len(result.frames) // 16 + 1):
        assert explain_step(ResultStep(result, index), 4).parts


def test_it_can_be_stopped(document):
    features, control = document.features(), work.Control()
    control.stop.set()
    with pytest.raises(Stopped), work.controlled_by(control):
        run(features, document.method, document.settings)


@pytest.mark.parametrize(("name", "metric"), [pair for pair in PAIRINGS if pair[0] != "slices"])
@pytest.mark.parametrize("rows", [[0], [0] * 12, [0, 1, 2] * 4], ids=["one", "alike", "three"])
def test_hardly_any_distinct_rows_give_labels_or_a_refusal(name, metric, rows):
    try:
        result = document_of(name, metric, POINTS[rows]).run()
        for index in range(len(result.frames)):
            assert explain_step(ResultStep(result, index), 0).parts
    except Refusal as refusal:
        message = str(refusal)
    else:
        message = ""
        assert len(set(zip(rows, result.labels, strict=True))) == len(set(rows))
    assert not message or "Lower" in message


@pytest.mark.parametrize("name", ALGORITHMS)
def test_a_distance_that_it_does_not_take_is_refused_by_name(name):
    for metric in METRICS.keys() - ALGORITHMS[name].metrics:
        with pytest.raises(Refusal, match=f"{ALGORITHMS[name].title}.* {metric} distance"):
            clusterlab.cluster(POINTS, name, metric=metric)
    with pytest.raises(Refusal, match="metric must be one of"):
        clusterlab.cluster(POINTS, name, metric="chebyshev")
