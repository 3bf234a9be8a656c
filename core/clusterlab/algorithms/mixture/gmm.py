"""Gaussian mixture: share each point among k ellipses, refit each to its share, repeat."""

import math
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import starmap
from typing import Any

import numpy as np

from clusterlab.algorithms.algorithm import END, Algorithm, Asks, Line, Offers
from clusterlab.algorithms.kmeans.distant_start import DISTANT
from clusterlab.algorithms.mixture import mixture_arithmetic
from clusterlab.algorithms.mixture.covariances import COVARIANCES, TILTED, free_parameters
from clusterlab.algorithms.mixture.distant_ellipses import from_afar
from clusterlab.algorithms.mixture.expectation_maximization import LIMITS, Climb
from clusterlab.algorithms.mixture.gaussian_fit import GaussianFit
from clusterlab.algorithms.mixture.gaussian_starts import Circles, circles
from clusterlab.algorithms.mixture.mixture import Mixture
from clusterlab.algorithms.mixture.mixture_frames import MixtureFrame, Words, frames_of
from clusterlab.algorithms.work_limits import restarts_parameter
from clusterlab.base import work
from clusterlab.base.arrays import Floats
from clusterlab.base.errors import Refusal
from clusterlab.base.parameters import SEED, Choice, K, Settings
from clusterlab.base.wording import count
from clusterlab.geometry.space import Space

_MOST_COVARIANCES = 7_000_000
"""A fit holds about sixteen copies of them, which is under 1 GB."""
_SMALL_TABLE = 2_000
_SETTLED = 2e-4
"""On more than a small table, starts are compared once they gain less than this a point."""
_WORDS = Words("ellipse", "ellipses", "on k-means centers")
_FROM_AFAR = replace(_WORDS, start="badly on purpose, to show how they move")
_NOT_FROM_AFAR = replace(_WORDS, start=f"{_WORDS.start}, since no bad start led to the same result")


def frames(
    space: Space,
    *,
    k: int,
    covariance: str,
    start: str,
    restarts: int,
    max_iter: int,
    tol: float,
    seed: int,
    last_only: bool = False,
) -> Iterator[MixtureFrame[Mixture]]:
    space.require_distinct(k)
    columns = space.points.shape[1]
    if covariance in TILTED:
        _require_room(k, columns)
    problem, climb = _best_climb(space.points, covariance, k, restarts, max_iter, tol, seed)
    words = _WORDS
    if start == DISTANT:
        distant = from_afar(problem, climb, max_iter, tol, seed)
        climb, words = distant, _NOT_FROM_AFAR if distant is climb else _FROM_AFAR
    parameters = free_parameters(k, columns, covariance)
    *earlier, last = frames_of(climb, space.points, tol, parameters, words, last_only)
    yield from earlier
    yield replace(last, collapsed=problem.has_collapsed(climb.mixture))


def last_fit(space: Space, **given: Any) -> MixtureFrame[Mixture]:
    return next(frames(space, **ALGORITHM.settings(given), last_only=True))


def _require_room(k: int, columns: int) -> None:
    if k * columns**2 > _MOST_COVARIANCES:
        raise Refusal(
            f"{count(k, 'tilted ellipse')} can have {math.isqrt(_MOST_COVARIANCES // k):,} columns "
            f"at most, not {columns:,}. Use upright ellipses (diagonal), or principal components.",
            mend={"covariance": "diagonal"},
        )


def _best_climb(
    points: Floats, covariance: str, k: int, restarts: int, max_iter: int, tol: float, seed: int
) -> tuple[GaussianFit, Climb[Mixture]]:
    starts = circles(points, k, restarts if k > 1 else 1, np.random.default_rng(seed))
    first = next(starts)
    problem = GaussianFit(points, covariance, first.centers)

    def attempt(index: int, start: Circles) -> Climb[Mixture]:
        work.report("Fitting the mixture", index / restarts if restarts > 1 else None)
        climb = Climb(problem, problem.start_from(start), max_iter)
        climb.until(tol if len(points) <= _SMALL_TABLE else max(tol, _SETTLED))
        return climb

    best = attempt(0, first)
    if problem.must_collapse(k):
        return problem, best
    for rival in starmap(attempt, enumerate(starts, 1)):
        is_better = rival.beats(best, tol) or problem.has_collapsed(best.mixture)
        if is_better and not problem.has_collapsed(rival.mixture):
            best = rival
    return problem, best


class _Covariance(Choice):
    """Also takes scikit-learn's spelling of "diagonal"."""

    def _accept(self, value: Any) -> str | None:
        is_short = isinstance(value, str) and value == "diag"
        return super()._accept("diagonal" if is_short else value)


def _has_circles(settings: Settings) -> bool:
    return bool(settings["covariance"] == "spherical")


ALGORITHM = Algorithm(
    name="gmm",
    title="GMM",
    summary="Fits k overlapping ellipses, and says how sure each point's membership is.",
    parameters=(
        K,
        _Covariance(
            name="covariance",
            label="Shape (covariance)",
            help="The shapes that clusters may take. Simpler shapes need fewer points.",
            default="full",
            options=COVARIANCES,
        ),
        Choice(
            name="start",
            label="Start",
            help="Where the ellipses begin. Far from the answer ends in the same clusters, "
            "from wrong ellipses that are seen to turn.",
            default="k-means++",
            options={"k-means++": "On k-means centers", DISTANT: "Far from the answer"},
            rare=True,
        ),
        restarts_parameter(3, best="the highest likelihood"),
        *LIMITS,
        SEED,
    ),
    frames=frames,
    for_watching={"start": DISTANT},
    objective="Log-likelihood",
    maximizes=True,
    new_rows="A new row joins the component that it most likely came from.",
    heeds_weights=_has_circles,
    offers=Offers.PROBABILITIES,
    criteria=("bic", "aic"),
    explain_point=partial(mixture_arithmetic.explain, words=_WORDS),
    first_action="Place ellipses",
    pseudocode=(
        Line("Place k ellipses", ("start",)),
        Line("E: share each point among the ellipses", ("expect",), Asks.WHICH_CLUSTER),
        Line("M: refit each ellipse to its shares", ("maximize",), Asks.WHERE_TO),
        Line("Repeat from 2 until the fit stops rising", (END,)),
    ),
)
