"""Runs side by side: every method on the same points, or one over its radius."""

import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np

from clusterlab.algorithms.algorithm import Algorithm
from clusterlab.algorithms.registry import ALGORITHMS
from clusterlab.base.errors import Refusal
from clusterlab.base.parameters import Radius, Settings
from clusterlab.base.work import report
from clusterlab.features.matrix import Features
from clusterlab.geometry.metrics import METRIC
from clusterlab.results.result import Result
from clusterlab.results.running import run, start

RADIUS_FACTORS = np.geomspace(4, 0.25, 17)
_REHEARSAL_ROWS = 1200


@dataclass(frozen=True, eq=False)
class Attempt:
    algorithm: Algorithm
    result: Result | None
    seconds: float = 0.0
    refusal: str = ""


def every_method(features: Features, settings: dict[str, Settings]) -> Iterator[Attempt]:
    few = features.part(np.arange(len(features.rows))[:_REHEARSAL_ROWS])
    for done, (name, algorithm) in enumerate(ALGORITHMS.items()):
        report(f"Trying {algorithm.title}", done / len(ALGORITHMS))
        with suppress(Refusal):  # so that compiling and loading are not timed
            run(few, algorithm, settings[name])
        began = time.perf_counter()
        try:
            whole = run(features, algorithm, settings[name])
        except Refusal as refusal:
            yield Attempt(algorithm, None, refusal=str(refusal))
        else:
            seconds = time.perf_counter() - began
            yield Attempt(algorithm, replace(whole, frames=whole.frames[-1:]), seconds)


def clusters_by_radius(
    features: Features, algorithm: Algorithm, settings: Settings
) -> Iterator[tuple[float, int]]:
    """Around the estimated radius; widest first, since those are the quickest."""
    (name,) = algorithm.names_of(Radius)
    usual = start(features, algorithm, {METRIC.name: features.metric.name})[0][name]
    for done, factor in enumerate(RADIUS_FACTORS):
        report(f"Trying each {name}", done / len(RADIUS_FACTORS))
        radius = float(f"{usual * factor:.3g}")
        yield radius, run(features, algorithm, {**settings, name: radius}).clusters
