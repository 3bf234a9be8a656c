"""What a position on the canvas means in the table."""

import math
from dataclasses import dataclass

import numpy as np

from clusterlab.analysis.layouts.projections import ViewKind
from clusterlab.base.arrays import Floats
from clusterlab.base.axis import Axis
from clusterlab_gui.plotting.pixel_mapping import PixelMapping
from clusterlab_gui.shown import Shown


@dataclass(frozen=True, eq=False)
class Position:
    """Where the pointer is, or where a typed position is."""

    xy: Floats
    mapping: PixelMapping
    extend: bool = False
    """Shift is down."""
    typed: bool = False

    @property
    def pixel(self) -> Floats:
        return self.mapping.pixels(self.xy)

    def values(self, axes: tuple[Axis, Axis]) -> Floats:
        """(2,) in the user's units: as typed, or else with the digits that a pixel can tell."""
        values: Floats = values_at(self.xy[None], axes, None if self.typed else self.mapping)[0]
        return values


def axes_of(shown: Shown) -> tuple[Axis, Axis]:
    """Also of a canvas with no points."""
    if shown.layout is not None:
        return shown.layout.axes
    source = shown.document.dataset.source
    names = source.names if shown.document.dataset.drawn else ["", ""]
    return Axis(names[0], names[0]), Axis(names[1], names[1])


def values_at(xy: Floats, axes: tuple[Axis, Axis], mapping: PixelMapping | None) -> Floats:
    """(m, 2) in the user's units, with no more digits than a pixel of `mapping` can tell."""
    columns = []
    for along, axis in enumerate(axes):
        values = axis.values(xy[:, along])
        if mapping is not None and len(values):
            beside = axis.values(xy[:, along] + 1 / abs(mapping.scale[along]))
            fineness = max(float(np.abs(beside - values).min()), 1e-200)
            values = values.round(-math.floor(math.log10(fineness)))
        columns.append(values)
    return np.column_stack(columns)


def why_not_movable(shown: Shown) -> str:
    if shown.document.dataset.source.steps:
        return "The steps work on the file's own rows, so no point can be added or moved."
    if shown.layout is not None and shown.layout.kind is not ViewKind.COLUMNS:
        return "A spot in this view is not a pair of values. Switch the view to Columns."
    if not all(axis.column and not (axis.date or axis.nominal) for axis in axes_of(shown)):
        return "Both axes must be columns of numbers."
    if shown.layout is not None and shown.layout.axes[0] == shown.layout.axes[1]:
        return "Both axes show the same column."
    return ""


def why_not_addable(shown: Shown) -> str:
    clustered, on_axes = shown.document.preparation.columns, {a.column for a in axes_of(shown)}
    if len(clustered) > 2:
        return f"A click gives 2 values, and {len(clustered)} columns are clustered."
    if reason := why_not_movable(shown):
        return reason
    return "" if on_axes >= set(clustered) else "The axes are not the clustered columns."


def center_positions(shown: Shown) -> Floats:
    """(k, width) the centroids that a hand can move, in the user's units and by number."""
    moment, placed = shown.moment, shown.document.placed
    if not shown.document.method.positions:
        return np.empty((0, 2))
    if moment is None or moment.chances is not None or (placed and moment.index == 0):
        return np.array(placed) if placed else np.empty((0, 2))
    centers = moment.centers_by_number()
    return np.empty((0, 2)) if centers is None else moment.result.features.encoder.decode(centers)


def center_spots(shown: Shown) -> Floats:
    """(k, 2) where `center_positions` are on the canvas."""
    positions, layout = center_positions(shown), shown.layout
    if layout is None:
        return positions if positions.shape[1] == 2 else np.empty((0, 2))
    encoder = layout.features.encoder
    if layout.projection is None or positions.shape[1] != len(encoder.titles):
        return np.empty((0, 2))
    return layout.projection(encoder.encode(positions))
