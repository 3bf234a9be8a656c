"""A column with a weight of w counts like w copies of it."""

from collections.abc import Iterable

import numpy as np

from clusterlab.base.arrays import Floats
from clusterlab.base.errors import Refusal
from clusterlab.base.wording import listing, number
from clusterlab.features.preparation import Preparation
from clusterlab.geometry.metrics import Metric
from clusterlab.tables.table import Table


def require_clustered(weighted: Iterable[str], columns: Iterable[str]) -> None:
    if others := set(weighted).difference(columns):
        raise Refusal(f'"{min(others)}" is not a clustered column, so it has no weight.')


def weights_of(table: Table, preparation: Preparation, names: Iterable[str]) -> Floats:
    """For these encoded columns. Each flag of a column of several answers has its weight."""
    given = {flag: own for name, own in preparation.weights.items() for flag in table.split([name])}
    return np.array([given.get(name, 1.0) for name in names])


def stretches(weights: Floats, preparation: Preparation, metric: Metric) -> Floats:
    """What the coordinates are multiplied by. Components add up squares, whatever the distance."""
    return np.sqrt(weights) if metric.power == 2 or preparation.components else weights


def describe_weights(table: Table, preparation: Preparation, most: int) -> str:
    """'age × 2 and town × 0.5'."""
    weights = preparation.weights.items()
    return listing([f"{table.whole_title(name)} × {number(own)}" for name, own in weights], most)
