"""Gaussian mixture: share each point among k ellipses, refit each to its share, repeat."""

import math
from collections import deque
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from clusterlab.algorithms.algorithm import END, Algorithm, Asks, Line, Offers
from clusterlab.algorithms.frame import Ellipses
from clusterlab.algorithms.mixture import gmm_arithmetic
from clusterlab.algorithms.mixture.covariances import COVARIANCES, free_parameters
from clusterlab.algorithms.mixture.expectation_maximization import Climb, Problem
from clusterlab.algorithms.mixture.gmm_frame import GmmFrame
from clusterlab.algorithms.mixture.mixture import Mixture
from clusterlab.algorithms.work_limits import max_iter_parameter, restarts_parameter
from clusterlab.base import work
from clusterlab.base.arrays import Floats
from clusterlab.base.errors import Refusal
from clusterlab.base.parameters import SEED, Choice, K, Number
from clusterlab.base.wording import count, number
from clusterlab.geometry.space import Space

_MOST_COVARIANCES = 7_000_000
"""A fit holds about sixteen copies of them, which is under 1 GB."""
_SMALL_TABLE = 2_000
_SETTLED = 2e-4
"""On more than a small table, starts are compared once they gain less than this a point."""


def frames(
    space: Space, *, k: int, covariance: str, restarts: int, max_iter: int, tol: float, seed: int
) -> Iterator[GmmFrame]:
    space.require_distinct(k)
    points = space.points
    _require_room(k, points.shape[1])
    climb = _best_climb(Problem(points, covariance), k, restarts, max_iter, tol, seed)
    work.report("Fitting the mixture")
    stop = climb.until(tol)

    mixtures = climb.mixtures
    labels = mixtures[max(mixtures)].predict(points)
    idle = np.bincount(labels, minlength=k) == 0
    if idle.any():
        order = np.argsort(idle, kind="stable")
        mixtures = {done: mixture.components(order) for done, mixture in mixtures.items()}
        labels = np.argsort(order).astype(np.int32)[labels]

    *earlier, last = _timeline(points, mixtures, climb.likelihoods, covariance)
    yield from earlier
    if unused := int(idle.sum()):
        caption = f"{count(unused, 'component')} of {k:,} ended up as no point's likeliest."
        last = replace(last, caption=caption, centers=last.centers[:-unused])
    yield replace(last, stop=stop, final_labels=labels)


def last_fit(space: Space, **given: Any) -> GmmFrame:
    return deque(frames(space, **ALGORITHM.settings(given)), maxlen=1)[0]


def _require_room(k: int, columns: int) -> None:
    if k * columns**2 > _MOST_COVARIANCES:
        raise Refusal(
            f"A mixture of {count(k, 'component')} can have {math.isqrt(_MOST_COVARIANCES // k):,} "
            f"columns at most, not {columns:,}. Cluster on principal components, or use k-means."
        )


def _best_climb(
    problem: Problem, k: int, restarts: int, max_iter: int, tol: float, seed: int
) -> Climb:
    rows = len(problem.points)
    supply = problem.starts(k, np.random.default_rng(seed))

    def attempt(index: int) -> Climb:
        work.report("Fitting the mixture", index / restarts if restarts > 1 else None)
        climb = Climb(problem, next(supply), max_iter)
        climb.until(tol if rows <= _SMALL_TABLE else max(tol, _SETTLED))
        return climb

    best = attempt(0)
    for rival in map(attempt, range(1, restarts if k > 1 else 1)):
        # The same summit reached twice differs by about the tolerance: the first start keeps it.
        if rival.likelihoods[-1] > best.likelihoods[-1] + max(tol, 1e-9) * rows:
            best = rival
    return best


def _timeline(
    points: Floats, mixtures: dict[int, Mixture], likelihoods: list[float], covariance: str
) -> Iterator[GmmFrame]:
    k, columns = mixtures[0].means.shape
    frame = partial(
        GmmFrame, points=points, free_parameters=free_parameters(k, columns, covariance)
    )
    components = count(k, "component")
    shared = f"Shared {count(len(points), 'point')} among {components} by how well each fits."
    yield frame(
        step="start",
        action="Place components",
        caption=f"Placed {components} on k-means centers.",
        iteration=0,
        centers=mixtures[0].means,
        ellipses=Ellipses(mixtures[0].means, mixtures[0].covariances),
        mixture=mixtures[0],
        shared_by=None,
    )
    for done, mixture in mixtures.items():
        likelihood = likelihoods[done]
        fitted = partial(
            frame,
            objective=likelihood,
            centers=mixture.means,
            ellipses=Ellipses(mixture.means, mixture.covariances),
            mixture=mixture,
        )
        if done - 1 in mixtures:
            gain = likelihood - likelihoods[done - 1]  # the variance floor can make it a loss
            change = f"{'lowered' if gain < 0 else 'raised'} the log-likelihood"
            yield fitted(
                step="maximize",
                action="Refit ellipses (M)",
                caption=f"Refitting {components} {change} by {number(abs(gain), 3)}.",
                iteration=done,
                shared_by=mixtures[done - 1],
            )
        yield fitted(
            step="expect",
            action="Share points (E)",
            caption=shared,
            iteration=min(done + 1, len(likelihoods) - 1),  # the closing E step starts none
            shared_by=mixture,
        )


class _Covariance(Choice):
    """Also takes scikit-learn's spelling of "diagonal"."""

    def _accept(self, value: Any) -> str | None:
        is_short = isinstance(value, str) and value == "diag"
        return super()._accept("diagonal" if is_short else value)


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
        restarts_parameter(3, best="the highest likelihood"),
        max_iter_parameter(1000, "refits, even if the likelihood still rises"),
        Number(
            name="tol",
            label="Tolerance (tol)",
            help="Stop when an iteration raises the log-likelihood by less than this a point.",
            default=1e-6,
            rare=True,
        ),
        SEED,
    ),
    frames=frames,
    objective="Log-likelihood",
    new_rows="A new row joins the component that it most likely came from.",
    offers=Offers.PROBABILITIES,
    criteria=("bic", "aic"),
    explain_point=gmm_arithmetic.explain,
    pseudocode=(
        Line("Place k ellipses on k-means centers", ("start",)),
        Line("E: share each point among the ellipses", ("expect",), Asks.WHICH_CLUSTER),
        Line("M: refit each ellipse to its shares", ("maximize",), Asks.WHERE_TO),
        Line("Repeat from 2 until the fit stops rising", (END,)),
    ),
)
