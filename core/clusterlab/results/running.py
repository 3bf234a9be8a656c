"""Run an algorithm on prepared rows."""

from collections.abc import Iterator

import numpy as np

from clusterlab.algorithms.algorithm import Algorithm
from clusterlab.algorithms.frame import Frame
from clusterlab.base.errors import Refusal
from clusterlab.base.parameters import K, Positions, Settings
from clusterlab.base.work import checkpoint
from clusterlab.features.matrix import Features
from clusterlab.geometry.metrics import metric_of
from clusterlab.results.result import Result
from clusterlab.tables.formats.pictures.pixel_rows import colors_of_rows
from clusterlab.tables.table import Table

USUAL_COLORS = 8


def with_usual_k(table: Table, algorithm: Algorithm, given: Settings) -> Settings:
    """A picture needs more colors than a table needs clusters, as far as it has them."""
    if not table.rows_are_pixels or not algorithm.takes(K.name):
        return given
    if given.get(K.name) is not None or algorithm.placed(algorithm.settings(given)):
        return given
    colors = np.unique(colors_of_rows(table, np.flatnonzero(table.kept_rows())) @ [2**16, 2**8, 1])
    return {**given, K.name: min(USUAL_COLORS, len(colors))}


def start(
    features: Features, algorithm: Algorithm, given: Settings
) -> tuple[Settings, Iterator[Frame]]:
    """The settings as they will be used, and the run itself, not yet begun."""
    settings = algorithm.settings(given)
    if metric_of(settings) is not features.metric:
        own, other = metric_of(settings).name, features.metric.name
        how = "is set to" if other in algorithm.metrics else "works with"
        raise Refusal(f"{algorithm.title} {how} {own} distance, not {other}.")
    placed = {name: settings[name] for name in algorithm.names_of(Positions) if settings[name]}
    for name, spots in placed.items():
        if given.get(K.name) not in (None, len(spots)):
            raise Refusal(f"k is {given[K.name]}, but {len(spots)} {name} are given. Leave k out.")
        settings[name] = features.encoder.encode(np.array(spots))
        if not features.metric.can_measure(settings[name]).all():
            raise Refusal(f"One of the {name} is {features.metric.unmeasurable}. Move it.")
    used, frames = algorithm.start(features.space, settings)
    return {**used, **placed}, frames


def run(features: Features, algorithm: Algorithm, given: Settings) -> Result:
    used, steps = start(features, algorithm, given)
    frames = []
    for frame in steps:
        checkpoint()
        frames.append(frame)
    numbers = np.arange(frames[-1].labels().max() + 1, dtype=np.int32)
    return Result(features, algorithm, dict(given), used, tuple(frames), numbers)
