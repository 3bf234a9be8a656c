import numpy as np
import pytest

from clusterlab.analysis.layouts.projections import Projection
from clusterlab.geometry.metrics import METRICS


@pytest.mark.parametrize("columns", [3, 1000])
@pytest.mark.parametrize("name", ["euclidean", "manhattan", "cosine"])
def test_a_ring_lies_at_its_radius(name, columns):
    random, metric = np.random.default_rng(0), METRICS[name]
    projection = Projection(random.normal(size=(columns, 2)), np.ones(2))
    center = random.normal(size=columns)
    strides, steps = projection.reach(metric, center, 0.01)
    outline = projection(center) + strides * steps[:, None]
    spots = np.array([projection.slide(center, xy) for xy in outline[np.isfinite(steps)]])
    assert len(spots) > 90
    assert metric.paired(spots, center[None]) == pytest.approx(0.01, rel=1e-3)
