"""What to ask a student before a step, and what the step will answer."""

from dataclasses import dataclass

import numpy as np

from clusterlab.algorithms.algorithm import Algorithm, Asks
from clusterlab.algorithms.explained_step import ExplainedStep
from clusterlab.algorithms.frame import Frame
from clusterlab.base.arrays import Floats, Ints
from clusterlab.base.wording import figure
from clusterlab.geometry.space import Space
from clusterlab.teaching.explain.result_step import ResultStep

_MOST_CHOICES, _MOST_CANDIDATES = 4, 1000


@dataclass(frozen=True, eq=False)
class Where:
    """Where will this cluster's center go?"""

    cluster: int
    start: Floats
    end: Floats
    members: Ints
    """Some of its points, to judge by their spread how near a guess is."""


@dataclass(frozen=True, eq=False)
class Which:
    """Which cluster will this point join?"""

    point: int
    cluster: int
    centers: Floats
    """(k, d) by cluster number."""
    evidence: list[str]
    """By cluster number: the point's distance, or its share."""
    choices: list[int]
    """The likeliest clusters, in an order that gives nothing away."""


Question = Where | Which


def has_questions(algorithm: Algorithm) -> bool:
    return any(line.asks for line in algorithm.pseudocode)


def can_be_guessed(algorithm: Algorithm, frame: Frame) -> bool:
    """Whether the step that leads to `frame` makes a question."""
    asks = _asked(algorithm, frame)
    return asks is Asks.WHERE_TO or (asks is Asks.WHICH_CLUSTER and len(_centers(frame)) > 1)


def question_about(step: ResultStep, seed: int = 0) -> Question:
    """About the step that leads to `step`, which `can_be_guessed`."""
    if _asked(step.result.algorithm, step.frame) is Asks.WHERE_TO:
        return _where(step)
    return _which(step, np.random.default_rng([seed, step.index]))


def _asked(algorithm: Algorithm, frame: Frame) -> Asks | None:
    return next((line.asks for line in algorithm.pseudocode if frame.phase in line.phases), None)


def _where(step: ExplainedStep) -> Where:
    """The center that moves farthest."""
    starts, ends = _centers(step.before), _centers(step.frame)
    own = int(step.space.metric.paired(starts, ends).argmax())
    members = step.members(step.number(own))
    some = members[:: len(members) // _MOST_CANDIDATES + 1]
    return Where(step.number(own), starts[own], ends[own], some)


def _which(step: ExplainedStep, random: np.random.Generator) -> Which:
    """Often a point that changes cluster, but not always, or that alone would be the answer."""
    frame, centers = step.frame, _centers(step.frame)
    earlier = step.before.labels()
    changing = np.flatnonzero((earlier >= 0) & (earlier != frame.labels()))
    if len(changing) and random.random() < 0.6:
        point = int(random.choice(changing))
    else:
        point = _close_call(step.space, centers, random)
    by_number = np.argsort([step.number(own) for own in range(len(centers))])
    if (chances := frame.shares_of(point)) is not None:
        shares = chances[by_number]
        ranked, evidence = np.argsort(-shares), [f"{share:.1%}" for share in shares]
    else:
        distances = step.space.metric.paired(centers[by_number], step.points[[point]])
        ranked, evidence = np.argsort(distances), [figure(gap, 3) for gap in distances]
    cluster = int(step.labels[point])
    choices = sorted([*dict.fromkeys([cluster, *ranked.tolist()])][:_MOST_CHOICES])
    return Which(point, cluster, centers[by_number], evidence, choices)


def _close_call(space: Space, centers: Floats, random: np.random.Generator) -> int:
    """A point that takes some thought, yet is no toss-up."""
    some = random.choice(len(space.points), min(len(space.points), _MOST_CANDIDATES), replace=False)
    gaps = np.sort(
        [space.metric.paired(space.points[some], center[None]) for center in centers], axis=0
    )
    closest_first = np.argsort(-gaps[0] / gaps[1].clip(min=1e-300))
    return int(some[closest_first[int(random.uniform(0.05, 0.3) * len(some))]])


def _centers(frame: Frame) -> Floats:
    """(k, d), with the ellipses that end up as no point's likeliest."""
    centers = frame.ellipses.means if frame.ellipses else frame.centers
    assert centers is not None
    return centers
