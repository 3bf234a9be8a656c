"""Principal components, without the wait for scikit-learn to load."""

import numpy as np

from clusterlab.base.arrays import Floats

_FEW_COLUMNS = 500


def principal_axes(points: Floats, origin: Floats | None = None) -> tuple[Floats, Floats]:
    """(m, d) directions, one a row, and the (m,) share of variance on each; largest first.

    m is d, unless there are fewer rows: those span no more directions than they are.
    The variance is about `origin`, or else about the mean.
    """
    centered = points - (points.mean(axis=0) if origin is None else origin)
    is_wide = points.shape[1] > max(len(points), _FEW_COLUMNS)
    variances, vectors = np.linalg.eigh(centered @ centered.T if is_wide else centered.T @ centered)
    variances, axes = variances[::-1].clip(min=0), vectors.T[::-1]
    if is_wide:
        spanned = max(1, np.count_nonzero(variances > 1e-12 * variances[0]))
        variances = variances[:spanned]
        axes = axes[:spanned] @ centered / np.sqrt(np.where(variances, variances, 1))[:, None]
    # A fixed sign keeps the picture from flipping between edits.
    strongest = axes[np.arange(len(axes)), np.abs(axes).argmax(axis=1)]
    return axes * np.sign(strongest)[:, None], variances / (variances.sum() or 1.0)
