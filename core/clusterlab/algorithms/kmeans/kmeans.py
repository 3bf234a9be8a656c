"""k-means: assign each point to its nearest centroid, move each centroid to its mean, repeat."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from clusterlab.algorithms.algorithm import END, Algorithm, Asks, Line, Offers
from clusterlab.algorithms.center_frame import PICK, NearestCenterFrame
from clusterlab.algorithms.frame import Caption
from clusterlab.algorithms.kmeans import kmeans_arithmetic
from clusterlab.algorithms.kmeans.assignment import Assigner
from clusterlab.algorithms.kmeans.distant_start import DISTANT, from_afar
from clusterlab.algorithms.kmeans.lloyd import Descent, Step
from clusterlab.algorithms.kmeans.picks import picks_up_to
from clusterlab.algorithms.kmeans.search import Found, Search
from clusterlab.algorithms.kmeans.starts import STARTS
from clusterlab.algorithms.models import matching
from clusterlab.algorithms.work_limits import max_iter_parameter, restarts_parameter
from clusterlab.base import work
from clusterlab.base.arrays import Floats
from clusterlab.base.blas import one_blas_thread
from clusterlab.base.parameters import SEED, Choice, K, Number, Positions, Settings, Switch
from clusterlab.base.wording import count, number
from clusterlab.geometry.metrics import COSINE, EUCLIDEAN, METRIC, Metric
from clusterlab.geometry.space import Space

_ACTIONS = {
    "start": "Place centroids",
    "assign": "Assign points",
    "move": "Move centroids",
    "mend": "Mend empty cluster",
    "relocate": "Relocate centroid",
}
_PLACED = {
    "k-means++": "far apart by k-means++",
    "points": "on random points",
    "positions": "at random positions",
    "farthest": "each on the point farthest from those before",
}


def estimate(space: Space, settings: Settings) -> Settings:
    if placed := len(settings["centroids"]):
        return {**settings, "k": placed, "restarts": 1, "relocate": False}
    return settings


def frames(
    space: Space,
    *,
    k: int,
    start: str,
    centroids: Floats,
    restarts: int,
    relocate: bool,
    max_iter: int,
    tol: float,
    seed: int,
) -> Iterator[NearestCenterFrame]:
    points, embed, random = space.embedded, space.metric.embed, np.random.default_rng(seed)
    space.require_distinct(k)
    tolerance = tol * float(points.var(axis=0).mean()) if tol else 0.0
    method = "k-means++" if start == DISTANT else start
    search = Search(k, method, restarts, relocate, max_iter, tolerance, embed, random)
    with one_blas_thread():  # once, rather than for each assignment
        if len(centroids):
            work.report("Running k-means")
            winner = search.descent(Assigner(points, k), matching(centroids, points)[0]).finish()
            opening, is_picked = f"Placed {count(k, 'centroid')} by hand.", False
        else:
            found = search.run(points)
            winner, opening = found.descent, _opening(search, found)
            is_picked = start == "k-means++" and not (found.rows or found.directions)
            if start == DISTANT:  # its own random numbers keep the start steady while points move
                winner = from_afar(winner, replace(search, random=np.random.default_rng(seed)))
            if winner is not found.descent:
                opening = f"Placed {count(k, 'centroid')} badly on purpose, to show how they move."
    first, *earlier, last = _timeline(space, winner, opening, centroids)
    yield from picks_up_to(first) if is_picked else [first]
    yield from earlier
    yield replace(last, stop=winner.stop, final_labels=winner.labels)


def _opening(search: Search, found: Found) -> str:
    placed, best = (
        f"Placed {count(search.k, 'centroid')}",
        f"the best of {search.restarts:,} starts",
    )
    smaller = f" on a sample of {found.rows:,} rows" if found.rows else ""
    smaller += f" in the {found.directions:,} main directions" if found.directions else ""
    if smaller:
        return f"{placed} where {best} settled{smaller}."
    return f"{placed} {_PLACED[search.start]}" + (f", {best}." if search.restarts > 1 else ".")


def _timeline(
    space: Space, descent: Descent, opening: str, placed: Floats
) -> Iterator[NearestCenterFrame]:
    def average(values: Floats) -> Floats:
        return (np.bincount(descent.labels, values[:, 0]) / np.bincount(descent.labels))[:, None]

    assigned_to, lengths = None, space.metric.usual_lengths(space.points, average)
    for step in descent.steps:
        before = assigned_to
        still_placed = len(placed) and step.centers is descent.steps[0].centers
        if step.kind == "assign":
            assigned_to = step.centers
        yield NearestCenterFrame(
            step=step.kind,
            action=_ACTIONS[step.kind],
            caption=opening
            if step.kind == "start"
            else _caption(step, before is None, space.metric),
            iteration=step.iteration,
            objective=step.inertia,
            centers=np.asarray(placed, float) if still_placed else step.centers * lengths,
            space=space,
            assigned_to=assigned_to,
            assigned_before=before,
        )


def _caption(step: Step, first: bool, metric: Metric) -> str:
    amount = int(step.amount) if step.kind != "move" else 0
    match step.kind:
        case "move":
            most = number(float(metric.distances(np.array(step.amount))), 3)
            return f"Each centroid moved to its points' {metric.mean_noun}, by {most} at most."
        case "mend":
            return Caption(
                "Cluster {} was empty, so its centroid took the farthest point.", step.centroid
            )
        case "relocate":
            moved = "Centroid {} was of little use, so it moved into cluster {}."
            return Caption(moved, step.centroid, amount)
        case _ if first:
            return f"{count(amount, 'point')} joined the nearest centroid."
        case _:
            return f"{count(amount, 'point') if amount else 'No point'} changed cluster."


ALGORITHM = Algorithm(
    name="kmeans",
    title="k-means",
    summary="Groups points around the nearest of k centers.",
    parameters=(
        K,
        Choice(
            name="start",
            label="Start",
            help="Where the centroids begin. k-means++ spreads them out, which usually ends best. "
            "Far from the answer ends in the same clusters, by a longer way that is good to watch.",
            default="k-means++",
            options={**STARTS, DISTANT: "Far from the answer"},
            rare=True,
        ),
        Positions(
            name="centroids",
            label="Centroids placed by hand",
            help="Start from these positions, in one plain run. They set k and the numbering.",
            default=(),
            instead_of="start",
            overrules=("restarts", "relocate", "seed"),
        ),
        restarts_parameter(10, best="the least inertia"),
        Switch(
            name="relocate",
            label="Relocate stuck centroids",
            help="After converging, try the least useful centroid in the worst-fit cluster, "
            "and keep the move if it helps. Turn it off to watch plain k-means get stuck.",
            default=True,
            rare=True,
        ),
        max_iter_parameter(1000, "moves, even if points still change cluster"),
        Number(
            name="tol",
            label="Tolerance (tol)",
            help="Stop when the squared moves of the centroids add up to this share of the "
            "data's variance. At 0, stop only when no point changes cluster.",
            default=0.0,
            rare=True,
        ),
        METRIC.only(EUCLIDEAN.name, COSINE.name),  # the two in which a mean is the best center
        SEED,
    ),
    frames=frames,
    estimate=estimate,
    for_watching={"start": DISTANT},
    objective="Inertia",
    new_rows="A new row joins the nearest centroid.",
    offers=Offers.NEAREST_CENTERS,
    center_noun="centroid",
    explain_point=kmeans_arithmetic.explain,
    first_action="Place centroids",
    pseudocode=(
        Line("Place k centroids", ("start",)),
        Line("one by one, far points likelier", (PICK,), aside=True),
        Line("Assign each point to its nearest centroid", ("assign",), Asks.WHICH_CLUSTER),
        Line("Move each centroid to its points' mean", ("move",), Asks.WHERE_TO),
        Line("or, with no points, to a far point", ("mend",), aside=True),
        Line("or, if it is stuck, to another cluster", ("relocate",), aside=True),
        Line("Repeat from 2 until no point changes", (END,)),
    ),
)
