import numpy as np
import pytest
from sklearn.datasets import make_blobs

import clusterlab
from clusterlab.algorithms.registry import ALGORITHMS
from clusterlab.teaching.explain.guess_questions import Where, can_be_guessed, question_about
from clusterlab.teaching.explain.result_step import ResultStep

POINTS = make_blobs(120, centers=6, cluster_std=2.0, random_state=1)[0]


@pytest.mark.parametrize("name", ["kmeans", "gmm", "latent"])
def test_each_answer_is_what_the_step_shows(name):
    result = clusterlab.cluster(POINTS, name, k=6, max_iter=6).numbered([3, 5, 0, 1, 4, 2])
    own_of, kinds = np.argsort(result.numbers), set()
    for index, frame in enumerate(result.frames):
        if not can_be_guessed(result.algorithm, frame):
            continue
        question = question_about(ResultStep(result, index))
        kinds.add(type(question))
        if isinstance(question, Where):
            assert np.array_equal(question.end, frame.centers[own_of[question.cluster]])
        else:
            assert question.cluster == result.numbers[frame.labels()[question.point]]
            assert question.cluster in question.choices
            assert np.array_equal(question.centers, frame.centers[own_of])
    assert len(kinds) == 2


def test_nothing_is_asked_that_has_one_possible_answer_or_none():
    steps = clusterlab.steps(POINTS, "kmeans", k=1)
    assert {frame.step for frame in steps if can_be_guessed(ALGORITHMS["kmeans"], frame)} == {
        "move"
    }
    assert not any(
        can_be_guessed(ALGORITHMS["dbscan"], f) for f in clusterlab.steps(POINTS, "dbscan")
    )
