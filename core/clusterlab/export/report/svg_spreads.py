"""How values spread within the clusters: silhouettes as blades, columns as boxes."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from clusterlab.analysis.profiles.column_profiles import ColumnProfile
from clusterlab.base.arrays import Floats
from clusterlab.base.axis import Axis
from clusterlab.export.report.svg_scale import Scale, padded
from clusterlab.features.matrix import Features
from clusterlab.results.result import Result
from clusterlab.tables.table import Kind

BLADES_WIDTH, BOXES_WIDTH = 600, 260
_BLADES_HEIGHT, _THINNEST_BLADE, _BETWEEN_BLADES = 200, 12, 6


@dataclass(frozen=True, eq=False)
class Blade:
    cluster: int
    mean: float
    middle: float
    outline: Floats
    """(m, 2) in pixels."""


@dataclass(frozen=True, eq=False)
class Blades:
    x: Scale
    height: float
    blades: list[Blade]


@dataclass(frozen=True, eq=False)
class Boxes:
    column: ColumnProfile
    x: Scale
    quantiles: Floats
    """(clusters + 1, 5) in pixels, the whole last; NaN for a cluster with only gaps."""


def silhouette_blades(result: Result, clusters: Sequence[int]) -> Blades | None:
    """Each cluster's values in descending order; a larger cluster is thicker."""
    if result.score is None:
        return None
    values, scored = result.score.values, ~np.isnan(result.score.values)
    x = Scale(Axis("Silhouette"), min(values[scored].min() - 0.02, -0.1), 1.0, 0, BLADES_WIDTH)
    blades, top = [], float(_BETWEEN_BLADES)
    for cluster in clusters:
        own = values[scored & (result.point_labels == cluster)]
        if not len(own):
            continue
        share = result.sizes[cluster] / result.sizes[clusters].sum()
        bottom = top + max(_BLADES_HEIGHT * share, _THINNEST_BLADE)
        steps = np.linspace(0, 1, 2 * int(bottom - top))
        edge = np.column_stack([x(np.quantile(own, 1 - steps)), top + steps * (bottom - top)])
        outline = np.vstack([(x(0.0), top), edge, (x(0.0), bottom)])
        blades.append(Blade(cluster, float(own.mean()), (top + bottom) / 2, outline))
        top = bottom + _BETWEEN_BLADES
    return Blades(x, top, blades)


def boxes(column: ColumnProfile, features: Features, clusters: Sequence[int]) -> Boxes:
    """On a log scale if the column was clustered on one."""
    log, date = column.log, column.column.kind is Kind.DATE
    title = features.table.title(column.name)
    axis = Axis(f"{title} (log scale)" if log else title, column.name, log, date)
    quantiles = column.quantiles[[*clusters, -1]]
    positions = log.apply(quantiles) if log else quantiles
    low, high = padded(float(np.nanmin(positions)), float(np.nanmax(positions)))
    x = Scale(axis, low, high, 0, BOXES_WIDTH, 100 if date or high >= 1e6 else 75)
    return Boxes(column, x, x(positions))
