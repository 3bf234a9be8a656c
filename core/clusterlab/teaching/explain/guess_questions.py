"""What to ask a student before a step of k-means or GMM, and what the step will answer."""

from dataclasses import dataclass

import numpy as np

from clusterlab.algorithms.algorithm import Frame
from clusterlab.algorithms.kmeans.kmeans import KMeansFrame
from clusterlab.algorithms.mixture.gmm import GmmFrame
from clusterlab.algorithms.mixture.gmm_arithmetic import percent
from clusterlab.algorithms.scene import Scene, lengths_from
from clusterlab.base.arrays import Floats, Ints
from clusterlab.teaching.explain.notation import figure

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


def can_be_guessed(frame: Frame) -> bool:
    """Whether the step that leads to `frame` makes a question."""
    if not isinstance(frame, KMeansFrame | GmmFrame):
        return False
    sorts = frame.step in ("assign", "expect") and len(frame.centers) > 1
    return sorts or frame.step in ("move", "maximize")


def question_about(scene: Scene, seed: int = 0) -> Question:
    """About the step that leads to `scene`, which `can_be_guessed`."""
    if scene.frame.step in ("move", "maximize"):
        return _where(scene)
    return _which(scene, np.random.default_rng([seed, scene.index]))


def _where(scene: Scene) -> Where:
    """The center that moves farthest."""
    starts, ends = _centers(scene.before), _centers(scene.frame)
    own = int(np.linalg.norm(ends - starts, axis=1).argmax())
    members = scene.members(scene.number(own))
    some = members[:: len(members) // _MOST_CANDIDATES + 1]
    return Where(scene.number(own), starts[own], ends[own], some)


def _which(scene: Scene, random: np.random.Generator) -> Which:
    """Often a point that changes cluster, but not always, or that alone would be the answer."""
    frame, centers = scene.frame, _centers(scene.frame)
    earlier = scene.before.labels()
    changing = np.flatnonzero((earlier >= 0) & (earlier != frame.labels()))
    if len(changing) and random.random() < 0.6:
        point = int(random.choice(changing))
    else:
        point = _close_call(scene.points, centers, random)
    by_number = np.argsort([scene.number(own) for own in range(len(centers))])
    if isinstance(frame, GmmFrame):
        shares = frame.mixture.probabilities(scene.points[[point]])[0, by_number]
        ranked, evidence = np.argsort(-shares), [percent(share) for share in shares]
    else:
        distances = lengths_from(scene.points[point], centers[by_number])
        ranked, evidence = np.argsort(distances), [figure(gap, 3) for gap in distances]
    cluster = int(scene.labels[point])
    choices = sorted([*dict.fromkeys([cluster, *ranked.tolist()])][:_MOST_CHOICES])
    return Which(point, cluster, centers[by_number], evidence, choices)


def _close_call(points: Floats, centers: Floats, random: np.random.Generator) -> int:
    """A point that takes some thought, yet is no toss-up."""
    some = random.choice(len(points), min(len(points), _MOST_CANDIDATES), replace=False)
    gaps = np.sort([lengths_from(center, points[some]) for center in centers], axis=0)
    closest_first = np.argsort(-gaps[0] / gaps[1].clip(min=1e-300))
    return int(some[closest_first[int(random.uniform(0.05, 0.3) * len(some))]])


def _centers(frame: Frame) -> Floats:
    """(k, d), with the ellipses that end up as no point's likeliest."""
    assert isinstance(frame, KMeansFrame | GmmFrame)
    return frame.mixture.means if isinstance(frame, GmmFrame) else frame.centers
