import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import cdist
from scipy.special import softmax
from scipy.stats import multivariate_normal

from clusterlab.algorithms.mixture.mixture import Mixture
from clusterlab.algorithms.models import NearestCenter, NearestRow
from clusterlab.base.arrays import NOISE
from clusterlab.base.errors import Refusal

seeds, widths = st.integers(0, 9999), st.sampled_from([1, 2, 7, 8])
MODELS = [
    NearestCenter(np.zeros((1, 2))),
    Mixture(np.ones(1), np.zeros((1, 2)), np.eye(2)[None]),
    NearestRow(np.zeros((1, 2)), np.zeros(1, np.int32)),
]


@given(seeds, widths)
def test_nearest_center(seed, columns):
    centers, points = np.split(np.random.default_rng(seed).normal(size=(110, columns)), [9])
    wanted = cdist(points, centers).argmin(axis=1)
    np.testing.assert_array_equal(NearestCenter(centers).predict(points), wanted)


def test_a_tie_goes_to_the_first_center_whatever_the_rounding():
    assert NearestCenter(np.array([[0.1], [0.3]])).predict(np.array([[0.2]])) == [0]


@given(seeds, widths)
def test_mixture(seed, columns):
    random = np.random.default_rng(seed)
    means, points = np.split(random.normal(size=(80, columns)) * 3, [4])
    factors, weights = random.normal(size=(4, columns, columns + 2)), random.dirichlet(np.ones(4))
    mixture = Mixture(weights, means, factors @ factors.mT)
    logs = [multivariate_normal(means[j], mixture.covariances[j]).logpdf(points) for j in range(4)]
    wanted = softmax(np.transpose(logs) + np.log(weights), axis=1)
    np.testing.assert_allclose(mixture.probabilities(points), wanted, atol=1e-10)
    np.testing.assert_array_equal(mixture.predict(points), wanted.argmax(axis=1))


def test_a_far_row_still_has_memberships():
    mixture = Mixture(np.full(2, 0.5), np.array([[0.0], [1.0]]), np.ones((2, 1, 1)))
    shares = mixture.probabilities(np.array([[1e6], [1e200]]))
    assert shares[0].tolist() == [0, 1]
    assert shares[1].sum() == 1


@given(seeds, widths, st.sampled_from([None, 0.3, 1.5]))
def test_nearest_row(seed, columns, reach):
    known, points = np.split(np.random.default_rng(seed).normal(size=(500, columns)), [333])
    distances = cdist(points, known)
    wanted = np.where(distances.min(axis=1) <= (reach or np.inf), distances.argmin(axis=1), NOISE)
    model = NearestRow(known, np.arange(333, dtype=np.int32), reach)
    np.testing.assert_array_equal(model.predict(points), wanted)


def test_nearest_row_among_many_duplicates():
    labels = np.arange(3000, dtype=np.int32) % 3
    model = NearestRow(labels[:, None] * 1.0, labels)
    assert model.predict(np.array([[-4.0], [0.5], [1.0], [1.6]])).tolist() == [0, 0, 1, 2]


@pytest.mark.parametrize("model", MODELS)
def test_any_layout_and_number_of_rows_is_taken(model):
    assert model.predict(np.ones((2, 3), int).T).tolist() == [0, 0, 0]
    assert model.predict(np.empty((0, 2))).shape == (0,)


@pytest.mark.parametrize("model", MODELS)
def test_rows_of_another_width_are_refused(model):
    with pytest.raises(Refusal, match="cannot label"):
        model.predict(np.zeros((4, 3)))


@given(seeds, widths)
def test_variances_mean_the_same_as_the_matrices_that_format_1_has_for_them(seed, columns):
    random = np.random.default_rng(seed)
    means, points = np.split(random.normal(size=(80, columns)), [4])
    weights, variances = random.dirichlet(np.ones(4)), random.uniform(1, 9, means.shape)
    matrices = Mixture(weights, means, variances[:, :, None] * np.eye(columns))
    wanted = Mixture(weights, means, variances).probabilities(points)
    np.testing.assert_array_equal(matrices.probabilities(points), wanted)
