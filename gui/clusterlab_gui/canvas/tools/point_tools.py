"""Tools that look at, add and move single points."""

import numpy as np
from PySide6.QtCore import Qt

from clusterlab.analysis.projections import Layout
from clusterlab.base.arrays import Floats, Ints
from clusterlab.document.document import Document
from clusterlab_gui.canvas.hit_testing import point_at
from clusterlab_gui.canvas.positions import (
    Position,
    axes_of,
    values_at,
    why_not_addable,
    why_not_movable,
)
from clusterlab_gui.canvas.tools.centroid_tool import drag_centroid
from clusterlab_gui.canvas.tools.tool import Drag, Tool
from clusterlab_gui.shown import Shown, no_rows
from clusterlab_gui.state.workspace import Workspace


class Pan(Tool):
    name, icon, key = "Pan", "cursor-default-outline", "V"
    hint = "Drag to pan, scroll to zoom. Click a point to select it."
    cursor = Qt.CursorShape.ArrowCursor

    def click(self, position: Position) -> None:
        select_at(self.workspace, position)

    def drag(self, start: Position) -> Drag | None:
        return drag_centroid(self.workspace, start)


class Add(Tool):
    name, icon, key = "Add", "plus-circle-outline", "A"
    hint = "Click to add a point, or drag one. Drag elsewhere to pan, scroll to zoom."

    def obstacle(self, shown: Shown) -> str:
        return why_not_addable(shown)

    def click(self, position: Position) -> None:
        add_point(self.workspace, position)

    def drag(self, start: Position) -> Drag | None:
        return drag_centroid(self.workspace, start) or drag_points(self.workspace, start)


def add_point(workspace: Workspace, position: Position) -> None:
    axes, document = axes_of(workspace.shown), workspace.document
    values = values_at(position.xy[None], axes, None if position.typed else position.mapping)
    dataset = document.dataset.adding([axis.column for axis in axes], values)
    workspace.apply(document.with_dataset(dataset), "Add a point")


def select_at(workspace: Workspace, position: Position) -> None:
    layout, rows = workspace.shown.layout, no_rows()
    if layout is not None and (point := point_at(layout, position)) is not None:
        rows = layout.features.rows[point : point + 1]
    workspace.select(np.setxor1d(workspace.shown.selection.rows, rows) if position.extend else rows)


def drag_points(workspace: Workspace, start: Position) -> Drag | None:
    """Move the point under the pointer; the whole selection, if it is part of that."""
    shown, base = workspace.shown, workspace.document.dataset
    layout, point = shown.layout, point_at(shown.layout, start)
    if layout is None or point is None or why_not_movable(shown):
        return None
    points = _held(shown, layout, point)
    points = points[layout.features.rows[points] < base.rows]  # the picture may predate an undo
    rows, origins = layout.features.rows[points], layout.xy[points]
    columns, gesture = [axis.column for axis in layout.axes], object()

    def move(position: Position) -> None:
        shift: Floats = position.xy - start.xy

        def edit(document: Document) -> Document:
            values = values_at(
                origins + shift, layout.axes, position.mapping if len(rows) == 1 else None
            )
            return document.with_dataset(base.moving(rows, columns, values))

        workspace.follow(edit, "Move a point" if len(rows) == 1 else "Move points", gesture)

    return Drag(move, workspace.release)


def _held(shown: Shown, layout: Layout, point: int) -> Ints:
    chosen = shown.selection.among(layout.features) & ~np.isnan(layout.xy).any(axis=1)
    return np.flatnonzero(chosen) if chosen[point] else np.array([point])
