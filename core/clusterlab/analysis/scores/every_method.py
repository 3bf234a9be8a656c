"""Runs side by side: every method on the same points, or mean-shift over its bandwidth."""

import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np

from clusterlab.algorithms.algorithm import Algorithm
from clusterlab.algorithms.registry import ALGORITHMS
from clusterlab.base.errors import Refusal
from clusterlab.base.parameters import Settings
from clusterlab.base.work import report
from clusterlab.document.document import Document
from clusterlab.features.matrix import Features
from clusterlab.results.result import Result, is_geographic, run, start

BANDWIDTH_FACTORS = np.geomspace(4, 0.25, 17)
_REHEARSAL_ROWS = 1200


@dataclass(frozen=True, eq=False)
class Attempt:
    algorithm: Algorithm
    result: Result | None
    seconds: float = 0.0
    refusal: str = ""


def every_method(features: Features, settings: dict[str, Settings]) -> Iterator[Attempt]:
    for done, (name, algorithm) in enumerate(ALGORITHMS.items()):
        report(f"Trying {algorithm.title}", done / len(ALGORITHMS))
        if is_geographic(settings[name]) != features.geographic:
            yield Attempt(algorithm, None, refusal="It measures distance in another way.")
            continue
        with suppress(Refusal):  # so that compiling and loading are not timed
            run(
                features.part(np.arange(len(features.rows))[:_REHEARSAL_ROWS]),
                algorithm,
                settings[name],
            )
        began = time.perf_counter()
        try:
            whole = run(features, algorithm, settings[name])
        except Refusal as refusal:
            yield Attempt(algorithm, None, refusal=str(refusal))
        else:
            seconds = time.perf_counter() - began
            yield Attempt(algorithm, replace(whole, frames=whole.frames[-1:]), seconds)


def settings_of_every_method(document: Document) -> dict[str, Settings]:
    """What each would run with, if the user switched to it now."""
    return {name: document.with_algorithm(name).settings for name in ALGORITHMS}


def clusters_by_bandwidth(features: Features, settings: Settings) -> Iterator[tuple[float, int]]:
    """Around the estimated bandwidth; widest first, since those are the quickest."""
    algorithm = ALGORITHMS["meanshift"]
    usual = start(features, algorithm, {})[0]["bandwidth"]
    for done, factor in enumerate(BANDWIDTH_FACTORS):
        report("Trying bandwidths", done / len(BANDWIDTH_FACTORS))
        bandwidth = float(f"{usual * factor:.3g}")
        yield bandwidth, run(features, algorithm, {**settings, "bandwidth": bandwidth}).clusters
