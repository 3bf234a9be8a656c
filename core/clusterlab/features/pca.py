"""Principal components, without the wait for scikit-learn to load."""

from collections.abc import Callable
from contextlib import suppress

import numpy as np

from clusterlab.base import work
from clusterlab.base.arrays import Floats
from clusterlab.base.blas import one_blas_thread

_FEW_COLUMNS = 500
_MOST_FOUND_WHOLE = 200
"""The side of a matrix whose eigenvectors are all found about as quickly as a few."""
_MOST_DECOMPOSED = 600
"""Past this side, a search is quicker than LAPACK."""
_MOST_MULTIPLIED = 2_000
"""With more rows and more columns than this, their products cost more than the whole search."""
_LEAST_BLOCK = 16
_MOST_PARTS = 4
"""Of a sum that is spread over the cores. Each holds a whole matrix."""
_SLAB_VALUES, _LEAST_SLAB_ROWS = 2**18, 256


@one_blas_thread()
def principal_axes(
    points: Floats, origin: Floats | None = None, most: int | None = None
) -> tuple[Floats, Floats]:
    """(m, d) directions, one a row, and the (m,) share of variance on each; largest first.

    m is `most` or d, unless there are fewer rows: those span no more directions than they are.
    The variance is about `origin`, or else about the mean.
    """
    centered = _centered(points, points.mean(axis=0) if origin is None else origin)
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


def _centered(points: Floats, origin: Floats) -> Floats:
    if (np.abs(origin) <= 1e-12 * np.abs(points[:8]).max(axis=0)).all():  # as after standardizing
        return points
    centered = np.empty(points.shape)
    work.in_chunks(
        lambda start, stop: np.subtract(points[start:stop], origin, out=centered[start:stop]),
        len(points),
        max(_SLAB_VALUES // points.shape[1], 1),
    )
    return centered


def _leading(tall: Floats, most: int) -> tuple[Floats, Floats]:
    """The largest eigenvalues of `tall.T @ tall`, and their eigenvectors as rows."""
    side = tall.shape[1]
    is_small = side <= max(_MOST_DECOMPOSED, 20 * most)
    if not is_small and side > _MOST_MULTIPLIED:
        return _searched(
            lambda block: _summed(tall, lambda rows: block @ rows.T @ rows, _SLAB_VALUES // side),
            side,
            most,
        )
    products = _summed(tall, lambda rows: rows.T @ rows, work.chunk_size(side * side / 4))
    if is_small:
        return _decomposed(products, most)
    return _searched(lambda block: block @ products, side, most)


def _summed(tall: Floats, term: Callable[[Floats], Floats], slab: int) -> Floats:
    """The sum of `term` over slabs of rows, in an order that no number of cores changes."""
    step = max(_LEAST_SLAB_ROWS, slab)
    size = max(_LEAST_SLAB_ROWS, _SLAB_VALUES // tall.shape[1], -(-len(tall) // _MOST_PARTS))

    def part(start: int, stop: int) -> Floats:
        whole = term(tall[start : min(start + step, stop)])
        for first in range(start + step, stop, step):
            work.checkpoint()
            whole += term(tall[first : min(first + step, stop)])
        return whole

    first, *others = work.in_chunks(part, len(tall), size)
    return sum(others, first)


def _decomposed(symmetric: Floats, most: int) -> tuple[Floats, Floats]:
    side, values = len(symmetric), np.empty(0)
    if side > max(_MOST_FOUND_WHOLE, 10 * most):
        from scipy.linalg import eigh  # it loads slowly

        with one_blas_thread(), suppress(np.linalg.LinAlgError):
            values, vectors = eigh(symmetric, subset_by_index=(side - most, side - 1))
    if len(values) < most:  # LAPACK may find too few, where many are equal
        values, vectors = np.linalg.eigh(symmetric)
    return values[::-1][:most], vectors.T[::-1][:most]


def _searched(times: Callable[[Floats], Floats], side: int, most: int) -> tuple[Floats, Floats]:
    """Block Lanczos, to nine digits, for the matrix that `times` multiplies rows by.

    Unlike ARPACK's single vector, a block finds each of several equal eigenvalues, and passes
    over the matrix far less often.
    """
    block = _orthonormal(np.random.default_rng(0).normal(size=(max(most, _LEAST_BLOCK), side)))
    basis, reduced, examined = block, np.empty((0, 0)), 0
    while True:
        work.checkpoint()
        image, reduced = times(block), np.pad(reduced, (0, len(block)))
        reduced[-len(block) :] = image @ basis.T  # eigh reads only the lower half
        rest = image - reduced[-len(block) :] @ basis
        if len(basis) >= min(side, 1.2 * examined):
            values, mixes = _decomposed(reduced, most)
            errors, examined = np.linalg.norm(mixes[:, -len(block) :] @ rest, axis=1), len(basis)
            if examined == side or (errors <= 1e-9 * values + 1e-14 * values[0]).all():
                return values, mixes @ basis
        block = _orthonormal(rest[: side - len(basis)])
        block = _orthonormal(block - block @ basis.T @ basis)  # takes out what rounding left
        basis = np.vstack([basis, block])


def _orthonormal(rows: Floats) -> Floats:
    return np.ascontiguousarray(np.linalg.qr(rows.T)[0].T)
