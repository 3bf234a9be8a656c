"""Samples that depend neither on chance nor on the order of the rows."""

import numpy as np

from clusterlab.base.arrays import Floats, Ints


def in_slanted_order(points: Floats) -> Ints:
    """The rows in order along a line at an odd angle, on which only equal points tie.

    The order depends neither on that of the rows nor on where the origin is.
    """
    slant = 0.5 + np.random.default_rng(0).random(int(points.shape[1]))
    slant[0] *= 1000  # nearly the order of the first column, by which scikit-learn breaks ties
    return np.argsort(np.einsum("ij,j->i", points, slant))


def evenly(rows: Ints, most: int) -> Ints:
    """All the rows, or `most` of them at even intervals."""
    if len(rows) <= most:
        return rows
    return rows[(2 * np.arange(most) + 1) * len(rows) // (2 * most)]
