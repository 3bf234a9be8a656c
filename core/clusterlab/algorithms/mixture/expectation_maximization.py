"""The search behind any mixture: expectation-maximization, and where it starts."""

from collections.abc import Iterator
from typing import Generic, Protocol, TypeVar

import numpy as np

from clusterlab.algorithms.frame import Stop
from clusterlab.algorithms.kmeans.assignment import Assigner
from clusterlab.algorithms.kmeans.lloyd import Descent
from clusterlab.algorithms.kmeans.starts import starts
from clusterlab.algorithms.mixture.components import Components
from clusterlab.algorithms.work_limits import max_iter_parameter
from clusterlab.base.arrays import Floats
from clusterlab.base.errors import Refusal
from clusterlab.base.parameters import Number
from clusterlab.geometry.space import Space

M = TypeVar("M", bound=Components)

LIMITS = (
    max_iter_parameter(1000, "refits, even if the likelihood still rises"),
    Number(
        name="tol",
        label="Tolerance (tol)",
        help="Stop when an iteration raises the log-likelihood by less than this a point.",
        default=1e-6,
        rare=True,
    ),
)
GHOST = 1e-12
"""The least membership that a component holds, so that one with no points stays defined."""
_MOST_KEPT = 10_000_000
"""How many numbers of its mixtures a climb keeps for rewinding."""


class Problem(Protocol[M]):
    """What all the climbs of one run share."""

    points: Floats

    def expect(self, mixture: M) -> tuple[Floats, float]:
        """The sums that `maximize` needs, and the log-likelihood."""

    def maximize(self, mixture: M, sums: Floats) -> M: ...


class Climb(Generic[M]):
    """One run of EM that can pause: the log-likelihood and the mixture after each iteration."""

    def __init__(self, problem: Problem[M], start: M, max_iter: int) -> None:
        self._problem, self._max_iter = problem, max_iter
        self._sums, likelihood = problem.expect(start)
        self._most_kept = max(1, _MOST_KEPT // start.size)
        self.likelihoods = [likelihood]
        self.mixtures = {0: start}
        """By iteration. Of very large ones, only the first few and the last two."""

    @property
    def mixture(self) -> M:
        return self.mixtures[len(self.likelihoods) - 1]

    def until(self, tol: float) -> Stop:
        """Iterate until the log-likelihood changes by less than `tol` a point."""
        least, likelihoods = tol * len(self._problem.points), self.likelihoods
        while (done := len(likelihoods)) < 2 or abs(likelihoods[-1] - likelihoods[-2]) >= least:
            if done > self._max_iter:
                return Stop.LIMIT
            if done - 2 >= self._most_kept:
                del self.mixtures[done - 2]
            self.mixtures[done] = self._problem.maximize(self.mixture, self._sums)
            self._sums, likelihood = self._problem.expect(self.mixtures[done])
            likelihoods.append(likelihood)
        return Stop.CONVERGED

    def beats(self, other: "Climb[M]", tol: float) -> bool:
        """By more than the tolerance, which is about how much one summit reached twice differs."""
        margin = max(tol, 1e-9) * len(self._problem.points)
        return self.likelihoods[-1] > other.likelihoods[-1] + margin


def start_rows(k: int) -> int:
    """Starts come from a sample of a table that has more rows than this."""
    return 5_000 + 50 * k


def has_distinct(sample: Floats, k: int) -> bool:
    try:
        Space(sample).require_distinct(k)
    except Refusal:
        return False
    return True


def partitions(points: Floats, k: int, random: np.random.Generator) -> Iterator[Descent]:
    """First a k-means solution, then, for variety, rough ones without end."""
    supply, assigner = starts(points, k, "k-means++", random), Assigner(points, k)
    yield Descent(assigner, next(supply), 100, 0.0).settle()
    for centers in supply:
        yield Descent(assigner, centers, 1, 0.0).finish()
