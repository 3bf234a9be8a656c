"""Points to search, and the full table of distances to check a search against."""

import numpy as np
from hypothesis import strategies as st
from scipy.spatial.distance import cdist


@st.composite
def clouds(draw):
    """Points at random, or on a grid with many ties and twins."""
    random = np.random.default_rng(draw(st.integers(0, 9999)))
    rows = draw(st.sampled_from([1, 2, 31, 32, 33, 65, 200, 700]))
    points = random.normal(0, 3, (rows, draw(st.sampled_from([1, 2, 3, 7, 20, 40]))))
    return points.round() if draw(st.booleans()) else points


def table(a, b, power):
    return cdist(a, b, "minkowski", p=power)


def radius_in(distances, share):
    """No distance equals it, so rounding decides nothing."""
    return float(np.quantile(distances, share)) + 1e-6


shares = st.floats(0, 0.2)
