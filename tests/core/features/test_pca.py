import numpy as np
import pytest

from clusterlab.features import pca
from clusterlab.features.pca import principal_axes

RANDOM = np.random.default_rng(0)
TABLES = {
    "long noise": RANDOM.normal(size=(300, 130)),
    "wide noise": RANDOM.normal(size=(130, 700)),
    "one huge column": RANDOM.normal(size=(300, 130)) * np.r_[1e4, np.ones(129)],
    "equal variances": np.tile(np.eye(130), (2, 1)),
    "three directions": np.pad(RANDOM.normal(size=(300, 3)), ((0, 0), (0, 127))),
    "no spread": np.ones((300, 130)),
}


@pytest.mark.parametrize("multiplied", [0, 2_000])
@pytest.mark.parametrize("name", TABLES)
def test_a_search_finds_the_components_of_the_singular_values(name, multiplied, monkeypatch):
    monkeypatch.setattr(pca, "_MOST_DECOMPOSED", 0)
    monkeypatch.setattr(pca, "_MOST_MULTIPLIED", multiplied)
    monkeypatch.setattr(pca, "_SLAB_VALUES", 0)
    monkeypatch.setattr(pca, "_LEAST_SLAB_ROWS", 31)
    centered = TABLES[name] - TABLES[name].mean(axis=0)
    variances = np.linalg.svd(centered, compute_uv=False) ** 2
    axes, shares = principal_axes(TABLES[name], most=5)
    assert shares * variances.sum() == pytest.approx(variances[:5], rel=1e-8, abs=1e-8)
    assert axes @ axes.T == pytest.approx(np.eye(5), abs=1e-8)
    assert axes @ centered.T @ centered == pytest.approx(variances[:5, None] * axes, abs=1e-4)


@pytest.mark.parametrize("most", [1, 2, 10])
def test_hundreds_of_equal_variances_still_give_every_component(most):
    for side in range(205, 400, 13):
        axes, shares = pca.principal_axes(np.eye(side), most=most)
        assert np.allclose(axes @ axes.T, np.eye(most))
        assert np.allclose(shares, 1 / (side - 1))
