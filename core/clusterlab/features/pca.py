"""Principal components, without the wait for scikit-learn to load."""

from collections.abc import Callable

import numpy as np

from clusterlab.base import work
from clusterlab.base.arrays import Floats

_FEW_COLUMNS = 500
_MOST_DECOMPOSED = 600
"""The side of a matrix whose eigenvectors are all found as quickly as a few are searched for."""
_MOST_MULTIPLIED = 2_000
"""With more rows and more columns than this, their products cost more than the whole search."""
_LEAST_BLOCK = 16
_STRETCH = 2e9
"""Multiplications between two chances to stop."""


def principal_axes(
    points: Floats, origin: Floats | None = None, most: int | None = None
) -> tuple[Floats, Floats]:
    """(m, d) directions, one a row, and the (m,) share of variance on each; largest first.

    m is `most` or d, unless there are fewer rows: those span no more directions than they are.
    The variance is about `origin`, or else about the mean.
    """
    centered = points - (points.mean(axis=0) if origin is None else origin)
    is_wide = points.shape[1] > max(len(points), _FEW_COLUMNS)
    variances, axes = _leading(centered.T if is_wide else centered, most or points.shape[1])
    variances = variances.clip(min=0)
    if is_wide:
        spanned = max(1, np.count_nonzero(variances > 1e-12 * variances[0]))
        variances = variances[:spanned]
        axes = axes[:spanned] @ centered / np.sqrt(np.where(variances, variances, 1))[:, None]
    # A fixed sign keeps the picture from flipping between edits.
    strongest = axes[np.arange(len(axes)), np.abs(axes).argmax(axis=1)]
    whole = np.einsum("ij,ij->", centered, centered)
    return axes * np.sign(strongest)[:, None], variances / (whole or 1.0)


def _leading(tall: Floats, most: int) -> tuple[Floats, Floats]:
    """The largest eigenvalues of `tall.T @ tall`, and their eigenvectors as rows."""
    side = tall.shape[1]
    if side <= max(_MOST_DECOMPOSED, 20 * most):
        return _decomposed(_products(tall), most)
    if side <= _MOST_MULTIPLIED:
        products = _products(tall)
        return _searched(lambda block: block @ products, side, most)
    return _searched(lambda block: block @ tall.T @ tall, side, most)


def _products(tall: Floats) -> Floats:
    side = tall.shape[1]
    products, step = np.zeros((side, side)), max(1_000, int(_STRETCH / side**2))
    for start in range(0, len(tall), step):
        work.checkpoint()
        rows = tall[start : start + step]
        products += rows.T @ rows
    return products


def _decomposed(symmetric: Floats, most: int) -> tuple[Floats, Floats]:
    values, vectors = np.linalg.eigh(symmetric)
    return values[::-1][:most], vectors.T[::-1][:most]


def _searched(times: Callable[[Floats], Floats], side: int, most: int) -> tuple[Floats, Floats]:
    """Block Lanczos, to nine digits, for the matrix that `times` multiplies rows by.

    Unlike ARPACK's single vector, a block finds each of several equal eigenvalues, and passes
    over the matrix far less often.
    """
    block = np.random.default_rng(0).normal(size=(max(most, _LEAST_BLOCK), side))
    basis = images = np.empty((0, side))
    while True:
        for _ in range(max(2, len(basis) // len(block) // 4)):
            work.checkpoint()
            block = block[: side - len(basis)]
            for _ in range(2):  # the second time takes out what rounding left
                block = np.linalg.qr((block - block @ basis.T @ basis).T)[0].T
            basis, block = np.vstack([basis, block]), times(block)
            images = np.vstack([images, block])
        values, mixes = _decomposed(basis @ images.T, most)
        vectors = mixes @ basis
        errors = np.linalg.norm(mixes @ images - values[:, None] * vectors, axis=1)
        if len(basis) == side or (errors <= 1e-9 * values + 1e-14 * values[0]).all():
            return values, vectors
