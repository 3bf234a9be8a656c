"""A start far from a known answer, from which plain steps still reach it: a run worth watching."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

import numpy as np

from clusterlab.algorithms.kmeans.lloyd import Descent
from clusterlab.algorithms.kmeans.search import Search
from clusterlab.algorithms.kmeans.starts import starter
from clusterlab.base import work

DISTANT = "distant"

_FARNESS = 1.0, 0.7, 0.5, 0.35, 0.25, 0.15, 0.08
"""The share of the way from the answer's centroids to random spots."""
_TRIES = 12
"""At each of them."""
_MOST_MOVES = 30
"""Nobody would watch more."""
_MOST_WORK = 10_000_000
"""For all tries together, in rows times centroids times columns. A count is the same everywhere."""
_ROUNDING = 1 + 1e-9


def from_afar(answer: Descent, search: Search) -> Descent:
    """The run to `answer`'s very labels in which the centroids travel most; it may be `answer`."""
    moves = _MOST_WORK // (len(answer.points) * answer.centers.size)
    if moves < _MOST_MOVES:
        return answer
    search = replace(search, max_iter=min(search.max_iter, _MOST_MOVES))
    for arrival in sorted(_arrivals(answer, search, moves), key=travel, reverse=True):
        if travel(arrival) <= travel(answer):
            break
        # Run again under the answer's numbers, since a tie goes to the lower one.
        order = np.empty(search.k, np.int32)
        order[answer.labels] = arrival.labels
        again = search.descent(answer.assigner, arrival.steps[0].centers[order]).finish()
        if _arrives(again, answer) and np.array_equal(again.labels, answer.labels):
            return again
    return answer


def travel(descent: Descent) -> float:
    """How far the average centroid goes in its moves. A jump does not count."""
    return sum(
        float(np.linalg.norm(step.centers - before.centers, axis=1).mean())
        for before, step in pairwise(descent.steps)
        if step.kind == "move"
    )


def _arrivals(answer: Descent, search: Search, moves: int) -> Iterator[Descent]:
    """From the farthest starts that give any, within about so many `moves` in all."""
    spots = starter(answer.points, search.k, "positions", search.random)
    for place, farness in enumerate(_FARNESS):
        # What these may not use is kept for the nearer starts, which arrive more often.
        kept, arrived = moves - moves // (len(_FARNESS) - place), False
        for own in spots(_TRIES):
            work.checkpoint()
            run = search.descent(answer.assigner, answer.centers + farness * (own - answer.centers))
            if _is_plain(run) and _arrives(run.finish(), answer):
                arrived = True
                yield run
            moves -= run.steps[-1].iteration
            if moves <= kept:
                break
        if arrived:
            return


def _is_plain(run: Descent) -> bool:
    return all(step.kind != "mend" for step in run.steps)


def _arrives(run: Descent, answer: Descent) -> bool:
    """At the same groups, whatever their numbers."""
    numbers = np.empty(len(answer.centers), np.int32)
    numbers[run.labels] = answer.labels
    as_good = run.stop is answer.stop and run.inertia <= answer.inertia * _ROUNDING
    return as_good and _is_plain(run) and np.array_equal(numbers[run.labels], answer.labels)
