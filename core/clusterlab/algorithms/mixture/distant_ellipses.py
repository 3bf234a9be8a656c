"""Ellipses that are plainly wrong, from which EM still reaches a known answer: a run to watch."""

from collections.abc import Iterator

import numpy as np

from clusterlab.algorithms.frame import Stop
from clusterlab.algorithms.mixture.expectation_maximization import Climb
from clusterlab.algorithms.mixture.gaussian_fit import GaussianFit
from clusterlab.algorithms.mixture.mixture import Mixture
from clusterlab.base import work
from clusterlab.base.arrays import Floats

_FARNESS = 1.0, 1.0, 0.7, 0.7, 0.45, 0.45, 0.25, 0.1
"""Of each try: the share of the whole shift and turn."""
_SHIFT = 0.45
"""Of the way to the nearest other mean."""
_TURN = np.radians(70)
_THINNEST = 3.0
"""The long axis of a start over its short one, at least: a circle cannot be seen to turn."""
_MOST_ITERATIONS = 80
"""Of a try. Nobody would watch more."""
_MOST_WORK = 30_000_000
"""For all tries together, in rows times a mixture's numbers. A count is the same everywhere."""


def from_afar(
    problem: GaussianFit, answer: Climb[Mixture], max_iter: int, tol: float, seed: int
) -> Climb[Mixture]:
    """A finished run from wrong ellipses to `answer`'s very labels; or else `answer`."""
    points, limit = problem.points, min(max_iter, _MOST_ITERATIONS)
    left = min(_MOST_WORK // (len(points) * answer.mixture.size), 3 * _MOST_ITERATIONS)
    if left < _MOST_ITERATIONS or answer.until(tol) is not Stop.CONVERGED:
        return answer
    labels = answer.mixture.predict(points)
    for start in _starts(problem, answer.mixture, np.random.default_rng(seed)):
        work.checkpoint()
        run = Climb(problem, start, min(limit, left))
        as_good = run.until(tol) is Stop.CONVERGED and not answer.beats(run, 10 * tol)
        if as_good and np.array_equal(run.mixture.predict(points), labels):
            return run
        if (left := left - len(run.likelihoods)) <= 0:
            break
    return answer


def _starts(
    problem: GaussianFit, answer: Mixture, random: np.random.Generator
) -> Iterator[Mixture]:
    means, k = answer.means, len(answer.means)
    gaps = np.linalg.norm(means[:, None] - means, axis=2) + np.diag(np.full(k, np.inf))
    room = np.minimum(gaps.min(axis=1), np.ptp(problem.points, axis=0).max() / 2)
    for farness in _FARNESS:
        ways = random.normal(size=means.shape)
        ways *= (farness * _SHIFT * room / np.linalg.norm(ways, axis=1))[:, None]
        shapes = answer.covariances
        if shapes.ndim == 3:
            turns = random.choice([-1, 1], 1 if problem.covariance == "tied" else k)
            shapes = _turned(shapes, farness * _TURN * turns)
        elif problem.covariance == "diagonal":
            shapes = shapes ** (1 - farness) * np.roll(shapes, 1, axis=1) ** farness
        yield Mixture(np.full(k, 1 / k), means + ways, shapes * (1 + farness))


def _turned(covariances: Floats, angles: Floats) -> Floats:
    """(k, d, d) made long, and turned in the plane of their two longest axes."""
    if covariances.shape[1] < 2:
        return covariances
    variances, axes = np.linalg.eigh(covariances)
    stretch = (_THINNEST**2 * variances[:, -2] / variances[:, -1]).clip(min=1)
    variances[:, -1] *= stretch**0.75
    variances[:, -2] /= stretch**0.25
    second, longest = axes[:, :, -2].copy(), axes[:, :, -1].copy()
    cos, sin = np.cos(angles)[:, None], np.sin(angles)[:, None]
    axes[:, :, -2], axes[:, :, -1] = cos * second - sin * longest, sin * second + cos * longest
    turned: Floats = np.einsum("kia,ka,kja->kij", axes, variances, axes)
    return turned
