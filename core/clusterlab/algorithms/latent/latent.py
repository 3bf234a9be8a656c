"""Latent classes: share each row among k classes, refit each class to its share, repeat."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Any

from clusterlab.algorithms.algorithm import END, Algorithm, Asks, Line, Offers, never
from clusterlab.algorithms.latent import latent_arithmetic
from clusterlab.algorithms.latent.class_search import best_climb
from clusterlab.algorithms.latent.latent_classes import LatentClasses
from clusterlab.algorithms.mixture.expectation_maximization import LIMITS
from clusterlab.algorithms.mixture.mixture_frames import MixtureFrame, Words, frames_of
from clusterlab.algorithms.work_limits import restarts_parameter
from clusterlab.base.parameters import SEED, K
from clusterlab.base.wording import count, listing
from clusterlab.geometry.space import Space

_WORDS = Words("class", "classes", "on the best start")


def frames(
    space: Space,
    *,
    k: int,
    restarts: int,
    max_iter: int,
    tol: float,
    seed: int,
    last_only: bool = False,
) -> Iterator[MixtureFrame[LatentClasses]]:
    space.require_distinct(k)
    climb = best_climb(space, k, restarts, max_iter, tol, seed)
    variables = climb.mixture.variables
    kinds = {"with a few answers": len(variables.runs[0]), "of numbers": len(variables.numbers)}
    read = [f"{count(amount, 'column')} {kind}" for kind, amount in kinds.items() if amount]
    words = replace(_WORDS, start=f"{_WORDS.start}, for {listing(read)}")
    yield from frames_of(climb, space.observed, tol, variables.free_parameters(k), words, last_only)


def last_fit(space: Space, **given: Any) -> MixtureFrame[LatentClasses]:
    """The last frame, without the cost of the others."""
    return next(frames(space, **ALGORITHM.settings(given), last_only=True))


ALGORITHM = Algorithm(
    name="latent",
    title="Latent classes",
    summary="Finds k kinds of rows from categories, ratings and numbers together, gaps and all.",
    parameters=(K, restarts_parameter(16, best="the highest likelihood"), *LIMITS, SEED),
    frames=frames,
    objective="Log-likelihood",
    maximizes=True,
    new_rows="A new row joins the class that it most likely came from, judged without its gaps.",
    heeds_weights=never,
    offers=Offers.PROBABILITIES | Offers.SKIPPED_GAPS,
    criteria=("bic", "aic"),
    first_k=1,
    explain_point=partial(latent_arithmetic.explain, words=_WORDS),
    first_action="Place classes",
    pseudocode=(
        Line("Place k classes on the best of many starts", ("start",)),
        Line("E: share each point among the classes", ("expect",), Asks.WHICH_CLUSTER),
        Line("M: refit each class to its shares", ("maximize",), Asks.WHERE_TO),
        Line("Repeat from 2 until the fit stops rising", (END,)),
    ),
)
