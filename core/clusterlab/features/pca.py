"""Principal components, without the wait for scikit-learn to load."""

import numpy as np

from clusterlab.arrays import Floats


def principal_axes(points: Floats) -> tuple[Floats, Floats]:
    """(d, d) directions, one a row, and the (d,) share of variance on each; largest first."""
    centered = points - points.mean(axis=0)
    variances, vectors = np.linalg.eigh(centered.T @ centered)
    variances, axes = variances[::-1].clip(min=0), vectors.T[::-1]
    # A fixed sign keeps the picture from flipping between edits.
    strongest = axes[np.arange(len(axes)), np.abs(axes).argmax(axis=1)]
    return axes * np.sign(strongest)[:, None], variances / (variances.sum() or 1.0)
