"""k-medoids: k of the points are the centers, and are swapped for others while that helps."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from clusterlab.algorithms.algorithm import END, Algorithm, Asks, Line, Offers
from clusterlab.algorithms.center_frame import NearestCenterFrame
from clusterlab.algorithms.frame import Caption, Stop
from clusterlab.algorithms.medoids import kmedoids_arithmetic
from clusterlab.algorithms.medoids.matrix_search import MATRIX_ROWS, best_descent
from clusterlab.algorithms.medoids.refinement import Refinement, can_try_every_swap
from clusterlab.algorithms.medoids.weighted_rows import Medoids, Samples, first_rows_and_counts
from clusterlab.algorithms.work_limits import restarts_parameter, too_alike
from clusterlab.base.parameters import SEED, K, Settings
from clusterlab.base.wording import count, number
from clusterlab.geometry.distances.packed_points import nearest_centers
from clusterlab.geometry.metrics import METRIC
from clusterlab.geometry.space import Space

_MOST_SWAP_STEPS = 100
_GROWTH = 8
"""Each sample is up to this many times the size of the one before."""


def estimate(space: Space, settings: Settings) -> Settings:
    """A small table has many near-best answers, and its starts cost next to nothing."""
    rows = len(first_rows_and_counts(space)[0])
    return {**settings, "restarts": settings["restarts"] or min(max(10**10 // rows**3, 8), 160)}


def frames(space: Space, *, k: int, restarts: int, seed: int) -> Iterator[NearestCenterFrame]:
    space.require_distinct(k)
    random = np.random.default_rng(seed)
    samples = Samples(space, random)
    points, origins = samples.whole.points, samples.origins
    sizes = [len(points)]
    while sizes[0] > MATRIX_ROWS:
        sizes.insert(0, max(sizes[0] // _GROWTH, MATRIX_ROWS))
    thorough = len(sizes) == 1 or can_try_every_swap(*points.shape)
    path, all_random = best_descent(samples.first(sizes[0]), k, restarts, random)
    for size in sizes[1:]:
        refinement = Refinement(samples.first(size), path[-1].rows, random)
        if thorough and size == len(points):
            refinement.finish()
        else:
            refinement.settle()
        path = refinement.path

    medoids = points[path[-1].rows]
    if (nearest_centers(medoids, medoids, space.metric.power) != np.arange(k)).any():
        raise too_alike(k)
    if len(sizes) > 1:
        how = f"by a search on a sample of {sizes[-2]:,} points"
    else:
        how = "at random" if all_random else "from an earlier try and at random"
        how += f", the best of {restarts:,} starts" if restarts > 1 else ""
    shown = np.linspace(0, len(path) - 1, min(len(path), _MOST_SWAP_STEPS + 1)).round()
    steps = [Medoids(origins[path[place].rows], path[place].total) for place in shown.astype(int)]
    yield from _timeline(space, steps, f"Chose {count(k, 'medoid')} {how}.", thorough)


def _timeline(
    space: Space, path: list[Medoids], opening: str, thorough: bool
) -> Iterator[NearestCenterFrame]:
    """New medoids have no objective until the points have been assigned to them."""
    assigned_to = None
    for iteration, (rows, total) in enumerate(path):
        frame = NearestCenterFrame(
            step="swap" if iteration else "choose",
            action="Try swaps" if iteration else "Choose medoids",
            caption=_swap_caption(path[iteration - 1], path[iteration]) if iteration else opening,
            iteration=iteration,
            centers=space.points[rows],
            center_rows=rows,
            space=space,
            assigned_to=assigned_to,
            assigned_before=assigned_to,
        )
        yield frame
        assigned_to = space.metric.embed(frame.centers)
        frame = replace(
            frame,
            step="assign",
            action="Assign points",
            caption=f"Points joined the nearest medoid. The distances add up to {number(total)}.",
            iteration=iteration + 1,
            objective=total,
            assigned_to=assigned_to,
        )
        yield frame
    yield replace(
        frame,
        step="swap",
        action="Try swaps",
        caption="No swap of a medoid for another point lowers the total distance."
        if thorough
        else "Swaps with the most promising points have next to nothing left to gain.",
        stop=Stop.CONVERGED if thorough else Stop.FINISHED,
        assigned_before=assigned_to,
        final_labels=frame.labels(),
    )


def _swap_caption(before: Medoids, after: Medoids) -> str:
    swapped = np.flatnonzero(before.rows != after.rows)
    saving = f"which saves {number(before.total - after.total, 3)} in total distance."
    if len(swapped) == 1:
        return Caption(
            f"Cluster {{}} swapped its medoid for another point, {saving}", *swapped.tolist()
        )
    return f"{len(swapped):,} medoids were swapped for other points, {saving}"


ALGORITHM = Algorithm(
    name="kmedoids",
    title="k-medoids",
    summary="Groups points around k real rows, each the most typical of its cluster.",
    parameters=(
        K,
        replace(METRIC, rare=False),
        replace(restarts_parameter(1, best="the least total distance"), default=None),
        SEED,
    ),
    frames=frames,
    estimate=estimate,
    objective="Total distance",
    new_rows="A new row joins the nearest medoid.",
    offers=Offers.NEAREST_CENTERS,
    center_noun="medoid",
    explain_point=kmedoids_arithmetic.explain_point,
    explain_step=kmedoids_arithmetic.explain_step,
    first_action="Choose medoids",
    pseudocode=(
        Line("Choose k points as medoids", ("choose",)),
        Line("Assign each point to its nearest medoid", ("assign",), Asks.WHICH_CLUSTER),
        Line("Swap a medoid for a point, if the total falls", ("swap",)),
        Line("Repeat from 2 until no swap helps", (END,)),
    ),
)
