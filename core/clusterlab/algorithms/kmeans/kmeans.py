"""k-means: assign each point to its nearest centroid, move each centroid to its mean, repeat."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

import numpy as np

from clusterlab.algorithms.algorithm import Algorithm, Frame
from clusterlab.algorithms.iteration_limits import max_iter_parameter, restarts_parameter
from clusterlab.algorithms.kmeans.lloyd import Descent, Step, best_of, relocated
from clusterlab.algorithms.kmeans.starts import STARTS, starts
from clusterlab.algorithms.models import NearestCenter
from clusterlab.base import work
from clusterlab.base.arrays import UNLABELED, Bools, Floats, Labels
from clusterlab.base.errors import Refusal
from clusterlab.base.parameters import SEED, Choice, K, Number, Positions, Settings, Switch
from clusterlab.base.wording import count, number
from clusterlab.geometry.distances import nearest_centers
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
    "hand": "by hand",
}


@dataclass(frozen=True, eq=False, kw_only=True)
class KMeansFrame(Frame):
    """A "start", "assign", "move", "mend" or "relocate" step. Only "assign" changes labels."""

    centers: Floats
    points: Floats = field(repr=False)
    assigned_to: Floats | None
    """(k, d) the centroids as they stood at the latest assignment, if there has been one."""
    assigned_before: Floats | None
    """The same, as of the frame before."""
    final_labels: Labels | None = field(default=None, repr=False)

    def labels(self) -> Labels:
        if self.final_labels is not None:
            return self.final_labels
        if self.assigned_to is None:
            return np.full(len(self.points), UNLABELED, np.int32)
        return nearest_centers(self.points, self.assigned_to)

    def changed(self) -> Bools:
        """(n,) the points that went from one cluster to another in this step."""
        if self.step != "assign" or self.assigned_before is None:
            return np.zeros(len(self.points), np.bool_)
        return np.not_equal(self.labels(), nearest_centers(self.points, self.assigned_before))

    def model(self) -> NearestCenter:
        return NearestCenter(self.centers)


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
) -> Iterator[KMeansFrame]:
    points, random = space.points, np.random.default_rng(seed)
    space.require_distinct(k)
    tolerance = tol * float(points.var(axis=0).mean()) if tol else 0.0
    if len(centroids):
        start, supply = "hand", iter([_checked(centroids, points.shape[1])])
    else:
        supply = starts(points, k, start, random)

    def attempts() -> Iterator[Descent]:
        for attempt in range(restarts):
            work.report("Running k-means", attempt / restarts if restarts > 1 else None)
            yield Descent(points, next(supply), max_iter, tolerance)

    winner = best_of(attempts())
    winner = relocated(winner, random) if relocate else winner.finish()
    opening = f"Placed {count(k, 'centroid')} {_PLACED[start]}"
    opening += f", the best of {restarts:,} starts." if restarts > 1 else "."
    *earlier, last = _timeline(winner, opening)
    yield from earlier
    yield replace(last, stop=winner.stop, final_labels=winner.labels)


def _checked(centroids: Floats, columns: int) -> Floats:
    centers = np.array(centroids, np.float64, order="C")
    if centers.shape[1] != columns:
        raise Refusal(
            f"Each centroid needs {count(columns, 'number')}, one a column, not {centers.shape[1]}."
        )
    return centers


def _timeline(descent: Descent, opening: str) -> Iterator[KMeansFrame]:
    assigned_to = None
    for step in descent.steps:
        before = assigned_to
        if step.kind == "assign":
            assigned_to = step.centers
        yield KMeansFrame(
            step=step.kind,
            action=_ACTIONS[step.kind],
            caption=opening if step.kind == "start" else _caption(step, first=before is None),
            iteration=step.iteration,
            objective=step.inertia,
            centers=step.centers,
            points=descent.points,
            assigned_to=assigned_to,
            assigned_before=before,
        )


def _caption(step: Step, first: bool) -> str:
    amount = int(step.amount) if step.kind != "move" else 0
    match step.kind:
        case "move":
            return f"Each centroid moved to its points' mean, by {number(step.amount, 3)} at most."
        case "mend":
            return f"Cluster {step.centroid} was empty, so its centroid took the farthest point."
        case "relocate":
            return f"Centroid {step.centroid} was of little use, so it moved into cluster {amount}."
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
            help="Where the centroids begin. k-means++ spreads them out, which usually ends best.",
            default="k-means++",
            options=STARTS,
        ),
        Positions(
            name="centroids",
            label="Centroids placed by hand",
            help="Start from these positions, in one plain run. They set k and the numbering.",
            default=(),
        ),
        restarts_parameter(10, best="the least inertia"),
        Switch(
            name="relocate",
            label="Relocate stuck centroids",
            help="After converging, try the least useful centroid in the worst-fit cluster, "
            "and keep the move if it helps. Turn it off to watch plain k-means get stuck.",
            default=True,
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
        SEED,
    ),
    frames=frames,
    estimate=estimate,
    objective="Inertia",
    new_rows="A new row joins the nearest centroid.",
)
