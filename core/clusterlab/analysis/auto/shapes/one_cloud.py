"""How likely the rows are as one cloud that is no Gaussian: groups must do better than that."""

from collections.abc import Iterator
from itertools import product

import numpy as np

from clusterlab.base.arrays import Floats

GAIN_OF_FLATNESS = float(np.log(np.pi * np.e / 6) / 2)
"""The most likelihood that can be gained on uniform noise over a Gaussian, a row and column."""

_POWERS = (0.0, 0.25, 0.5)
_SHIFTS = (0.001, 0.01, 0.1, 1.0)
"""How far the least value lies from zero, in standard deviations."""
_WIDTHS = (0.25, 0.5, 1.0)
"""How far from the median the tails begin, in standard deviations."""


def gain_of_skew(columns: Floats) -> float:
    """The log-likelihood for each row that a Gaussian gains when long tails are drawn in."""
    varying = columns[:, np.ptp(columns, axis=0) > 0]
    standard = (varying - varying.mean(axis=0)) / varying.std(axis=0)
    unbent, gains = zip(*map(_unbend, standard.T), strict=True)
    return max(0.0, sum(gains) + _log_volume(standard) - _log_volume(np.column_stack(unbent)))


def _unbend(values: Floats) -> tuple[Floats, float]:
    """The likeliest transform of standardized values, and its gain for each of them."""
    options = (
        (new / new.std(), np.log(slopes / new.std()).mean()) for new, slopes in _bends(values)
    )
    return max(options, key=lambda option: option[1])


def _bends(values: Floats) -> Iterator[tuple[Floats, Floats]]:
    """Transformed values with their slopes: Box-Cox for one long tail, and arsinh for two."""
    from scipy.special import boxcox

    yield values, np.ones_like(values)
    tail_up = values if (values**3).sum() > 0 else -values
    for shift, power in product(_SHIFTS, _POWERS):
        positive = tail_up - tail_up.min() + shift
        yield boxcox(positive, power), positive ** (power - 1)
    centered = values - np.median(values)
    for width in _WIDTHS:
        yield np.arcsinh(centered / width), 1 / np.hypot(centered, width)


def _log_volume(standard: Floats) -> float:
    """Of the covariance ellipsoid: the more the columns correlate, the less."""
    covariance = np.cov(standard.T, bias=True) + 1e-9 * np.eye(standard.shape[1])
    return float(np.linalg.slogdet(covariance)[1] / 2)
