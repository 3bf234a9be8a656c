"""Between a spot in a view and a whole position: a value for each title of the encoder."""

from dataclasses import replace

import numpy as np

from clusterlab.analysis.layouts.projections import Layout, ViewKind
from clusterlab.base.arrays import Floats
from clusterlab.features.encoder import Category, Encoder
from clusterlab.features.matrix import Features
from clusterlab.tables.answer_forms import Scale


def nearest_point(layout: Layout, xy: Floats, scale: Floats) -> int:
    """The point that looks nearest, where a unit of x and of y is `scale` long."""
    squares = sum(((layout.xy[:, along] - xy[along]) * scale[along]) ** 2 for along in (0, 1))
    return int(np.nan_to_num(squares, nan=np.inf).argmin())


def position_of(features: Features, point: int) -> Floats:
    """(width,) a row in the user's units, with its gaps filled as they were for clustering."""
    scaled = features.encoder.filled_rows(features.table, features.rows[point : point + 1])
    position: Floats = _of_columns(features.encoder).decode(scaled)[0]
    return position


def slid(layout: Layout, position: Floats, xy: Floats) -> Floats:
    """`position`, moved within the plane of the view until it shows at `xy`."""
    assert layout.projection is not None
    encoder = layout.features.encoder
    columns, point = _of_columns(encoder), encoder.encode(position[None])
    shift = encoder.expand(layout.projection.slide(point, xy)) - encoder.expand(point)
    moved: Floats = columns.decode(columns.encode(position[None]) + shift)[0]
    return moved


def row_at(layout: Layout, like: Floats, xy: Floats, values: Floats) -> Floats:
    """A row that could be at `xy`, whose axes read `values`. What the view hides is as in `like`.

    Unlike a centroid, it has one answer in each category, and on each scale off the axes.
    """
    encoder, table = layout.features.encoder, layout.features.table
    position = slid(layout, like, xy) if layout.kind is ViewKind.PCA else like.copy()
    for part in encoder.parts:
        own = position[encoder.spans[part.name]]
        if isinstance(part, Category):
            own[:] = np.arange(len(own)) == level_of(own)
        elif isinstance(scale := table[part.name].answers, Scale):
            levels = np.array(list(scale.levels))
            own[:] = levels[np.abs(levels - own).argmin()]
    for along, place in _places_on_axes(layout).items():
        position[place] = values[along]
    return position


def level_of(shares: Floats) -> int:
    """The likeliest of a category's levels; one past the last for an answer that is none."""
    return int(np.append(shares, 1 - shares.sum()).argmax())


def spot_of(layout: Layout, position: Floats) -> Floats:
    """(2,) where a row would show; NaN along an axis that does not follow from its values."""
    if layout.kind is ViewKind.PCA and layout.projection is not None:
        return layout.projection(layout.features.encoder.encode(position[None])[0])
    xy = np.full(2, np.nan)
    for along, place in _places_on_axes(layout).items():
        log = layout.axes[along].log
        xy[along] = log.apply(position[place]) if log else position[place]
    return xy


def hides_values(layout: Layout) -> bool:
    """Whether a spot leaves any clustered value open."""
    encoder = layout.features.encoder
    if layout.kind is ViewKind.PCA:
        return len(encoder.titles) > min(layout.features.points.shape[1], 2)
    return len(set(_places_on_axes(layout).values())) < len(encoder.titles)


def _places_on_axes(layout: Layout) -> dict[int, int]:
    """Axis -> its place in a position, for each that is a clustered column of numbers."""
    encoder = layout.features.encoder
    named = enumerate(axis.column for axis in layout.axes)
    return {along: encoder.spans[name].start for along, name in named if name in encoder.measures}


def _of_columns(encoder: Encoder) -> Encoder:
    """Without the components, which keep only part of a row."""
    return encoder if encoder.axes is None else replace(encoder, axes=None, origin=None)
