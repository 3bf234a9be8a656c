"""Tools that look at, add, select and move points."""

import numpy as np
from PySide6.QtCore import Qt

from clusterlab.base.arrays import Floats
from clusterlab.base.axis import Axis
from clusterlab.document.document import Document
from clusterlab_gui.canvas.drawing import Drawing
from clusterlab_gui.canvas.hit_testing import points_at, points_within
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
    hint = "Drag to pan; the wheel or a pinch zooms. Click a point to select it."
    cursor = Qt.CursorShape.ArrowCursor

    def click(self, position: Position) -> None:
        select_at(self.workspace, position)

    def drag(self, start: Position) -> Drag | None:
        return drag_centroid(self.workspace, start)


class Add(Tool):
    name, icon, key = "Add", "plus-circle-outline", "A"
    hint = "Click to add a point, or drag one. Drag elsewhere to pan; the wheel or a pinch zooms."

    def obstacle(self, shown: Shown) -> str:
        return why_not_addable(shown)

    def click(self, position: Position) -> None:
        axes = axes_of(self.workspace.shown)
        add_point(self.workspace, axes, position.values(axes))

    def drag(self, start: Position) -> Drag | None:
        return drag_centroid(self.workspace, start) or drag_points(self.workspace, start)


def add_point(workspace: Workspace, axes: tuple[Axis, Axis], values: Floats) -> None:
    document = workspace.document
    dataset = document.dataset.adding([axis.column for axis in axes], values[None])
    workspace.apply(document.with_dataset(dataset), "Add a point")


def select_at(workspace: Workspace, position: Position) -> None:
    """With Shift, a mark joins the selection, or leaves it if all its rows were in it."""
    shown, before = workspace.shown, workspace.shown.selection.rows
    rows = shown.features.rows[points_at(shown, position)] if shown.features else no_rows()
    if position.extend:
        rows = (np.setdiff1d if np.isin(rows, before).all() else np.union1d)(before, rows)
    workspace.select(rows)


def drag_points(workspace: Workspace, start: Position) -> Drag | None:
    """Move the point under the pointer; the whole selection, if it is part of that."""
    shown, base = workspace.shown, workspace.document.dataset
    layout, under = shown.layout, points_at(shown, start)
    if layout is None or not len(under) or why_not_movable(shown):
        return None
    chosen = shown.selection.among(layout.features) & ~np.isnan(layout.xy).any(axis=1)
    points = np.flatnonzero(chosen) if chosen[under].any() else under[:1]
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
        points = points_at(shown, start)
        if shown.features and shown.selection.among(shown.features)[points].any():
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
