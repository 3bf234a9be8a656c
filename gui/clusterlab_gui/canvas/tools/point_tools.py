"""Tools that look at, add, select and move points."""

import numpy as np
from PySide6.QtCore import Qt

from clusterlab.document.document import Document
from clusterlab_gui.canvas.drawing import Drawing
from clusterlab_gui.canvas.hit_testing import point_at, points_within
from clusterlab_gui.canvas.positions import (
    Position,
    axes_of,
    values_at,
    why_not_addable,
    why_not_movable,
)
from clusterlab_gui.canvas.tools.centroid_tool import drag_centroid
from clusterlab_gui.canvas.tools.tool import Drag, Tool
from clusterlab_gui.plotting.strokes import pen, polygon
from clusterlab_gui.shown import Shown, no_rows
from clusterlab_gui.state.workspace import Workspace
from clusterlab_gui.style.theme import tint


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
    dataset = document.dataset.adding([axis.column for axis in axes], position.values(axes)[None])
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
    chosen = shown.selection.among(layout.features) & ~np.isnan(layout.xy).any(axis=1)
    points = np.flatnonzero(chosen) if chosen[point] else np.array([point])
    points = points[layout.features.rows[points] < base.rows]  # the picture may predate an undo
    rows, origins = layout.features.rows[points], layout.xy[points]
    columns, gesture = [axis.column for axis in layout.axes], object()

    def move(position: Position) -> None:
        shift, mapping = position.xy - start.xy, position.mapping if len(rows) == 1 else None

        def edit(document: Document) -> Document:
            values = values_at(origins + shift, layout.axes, mapping)
            return document.with_dataset(base.moving(rows, columns, values))

        workspace.follow(edit, "Move a point" if len(rows) == 1 else "Move points", gesture)

    return Drag(move, workspace.release)


class Lasso(Tool):
    name, icon, key = "Select", "lasso", "S"
    hint = "Draw around points; Shift adds. Drag the selection to move it, Delete removes it."

    def click(self, position: Position) -> None:
        select_at(self.workspace, position)

    def drag(self, start: Position) -> Drag:
        shown = self.workspace.shown
        point = point_at(shown.layout, start)
        if point is not None and shown.features and shown.selection.among(shown.features)[point]:
            return drag_points(self.workspace, start) or self._encircle(start)
        return self._encircle(start)

    def _encircle(self, start: Position) -> Drag:
        path = [start]

        def finish() -> None:
            shown, mapping = self.workspace.shown, path[-1].mapping
            if shown.layout is None:
                return
            outline = mapping.pixels(np.array([position.xy for position in path]))
            chosen = np.zeros(len(shown.layout.xy), bool)
            if start.extend:
                chosen = shown.selection.among(shown.layout.features)
            chosen[points_within(shown.layout, mapping, outline)] = True
            self.workspace.select(shown.layout.features.rows[chosen])

        def draw(drawing: Drawing) -> None:
            drawing.painter.setPen(pen(drawing.theme.accent, 1.5))
            drawing.painter.setBrush(tint(drawing.theme.accent, 0.12))
            outline = drawing.mapping.pixels(np.array([position.xy for position in path]))
            drawing.painter.drawPolygon(polygon(outline))

        return Drag(path.append, finish, draw)
