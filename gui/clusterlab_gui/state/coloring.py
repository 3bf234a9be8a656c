"""Points colored by something other than their cluster."""

import numpy as np

from clusterlab.analysis.outliers import outliers
from clusterlab.base.arrays import Floats
from clusterlab.base.wording import day, number
from clusterlab.document.palette import cluster_colors, hex_colors
from clusterlab.features.categories import groups_of, is_categorical
from clusterlab.features.matrix import Features
from clusterlab.tables.formats.pictures.pixel_rows import colors_of_rows
from clusterlab.tables.table import Kind
from clusterlab_gui.shown import Coloring

OUTLIERS = "\0outliers"
"""In place of a column's name; no column has it."""

_SHADES, _MOST_GROUPS = 64, 100
_COLOR_STEP = 15


def color_by(features: Features, name: str) -> Coloring:
    if name == OUTLIERS:
        return _scale("Outlier score", outliers(features).scores, clip=0.0)
    column, title = features.table[name], features.table.title(name)
    if column.values is not None and not is_categorical(column):
        return _scale(title, column.values[features.rows], 0.01, date=column.kind is Kind.DATE)
    groups = groups_of(column)
    names = list(groups.levels[:_MOST_GROUPS])
    if len(groups.levels) > _MOST_GROUPS:
        names.append("Others")
    codes = groups.codes[features.rows].clip(max=_MOST_GROUPS).astype(np.int32)
    return Coloring(title, codes, cluster_colors(len(names)), names, is_scale=False)


def own_colors(features: Features) -> Coloring:
    """Each pixel in its own color, near enough: every different one costs a marker."""
    rounded = np.rint(colors_of_rows(features.table, features.rows) / _COLOR_STEP)
    _, examples, codes = np.unique(
        rounded @ [256**2, 256, 1], return_index=True, return_inverse=True
    )
    colors = hex_colors(rounded[examples] * _COLOR_STEP)
    return Coloring("", codes.astype(np.int32), colors, [], is_scale=True)


def _scale(title: str, values: Floats, clip: float, date: bool = False) -> Coloring:
    """`clip` is the share at each end that would otherwise use up the colors."""
    import colorcet

    present = ~np.isnan(values)
    low, high = np.quantile(values[present], [clip, 1 - clip]) if present.any() else (0.0, 0.0)
    shares = np.nan_to_num((values - low) / (high - low or 1.0)).clip(0, 1)
    codes = np.where(present, np.rint(shares * (_SHADES - 1)), -1).astype(np.int32)
    # Blue through red to yellow, less the ends that vanish on a dark or a light canvas.
    ramp = colorcet.b_linear_bmy_10_95_c71
    colors = [ramp[index] for index in np.linspace(40, 228, _SHADES).astype(int)]
    ends = [day(end) if date else number(end, 3) for end in (low, (low + high) / 2, high)]
    return Coloring(title, codes, colors, ends, is_scale=True)
