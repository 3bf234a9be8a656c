"""Round tools of adjustable size: one sprays points, one erases them."""

from abc import ABC, abstractmethod
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import Qt

from clusterlab.base.arrays import Floats
from clusterlab.document.document import Document
from clusterlab_gui.canvas.drawing import Drawing
from clusterlab_gui.canvas.hit_testing import points_near
from clusterlab_gui.canvas.positions import Position, axes_of, values_at, why_not_addable
from clusterlab_gui.canvas.tools.centroid_tool import remove_centroid
from clusterlab_gui.canvas.tools.tool import Drag, Tool
from clusterlab_gui.plotting.strokes import pen, point
from clusterlab_gui.shown import Shown
from clusterlab_gui.state.workspace import Workspace

_PUFF = 8
"""Points that one click sprays. A drag sprays as many for each radius that it travels."""


@dataclass
class BrushSize:
    radius: int = 30


class RoundTool(Tool, ABC):
    tells_rows = False

    def __init__(self, workspace: Workspace, brush_size: BrushSize) -> None:
        super().__init__(workspace)
        self.brush_size = brush_size

    @abstractmethod
    def drag(self, start: Position) -> Drag: ...

    def click(self, position: Position) -> None:
        self.drag(position).finish()

    def draw(self, drawing: Drawing, pointer: Position | None) -> None:
        if pointer is not None:
            drawing.painter.setPen(pen(drawing.theme.ink, dashed=True))
            drawing.painter.setBrush(Qt.BrushStyle.NoBrush)
            radius = self.brush_size.radius
            drawing.painter.drawEllipse(point(pointer.pixel), radius, radius)


class Brush(RoundTool):
    name, icon, key = "Brush", "spray", "B"
    hint = "Drag to spray points. Right-drag to pan."

    def obstacle(self, shown: Shown) -> str:
        return why_not_addable(shown)

    def drag(self, start: Position) -> Drag:
        axes, base = axes_of(self.workspace.shown), self.workspace.document.dataset
        random, radius = np.random.default_rng(base.rows), self.brush_size.radius
        sprayed: list[Floats] = []
        gesture, last = object(), start.pixel

        def spray(centers: Floats, position: Position) -> None:
            # A bell, cut off at the rim.
            reach = radius * np.sqrt(-np.log1p(-0.95 * random.random(len(centers))) / 3)
            turn = random.uniform(0, 2 * np.pi, len(centers))
            pixels = centers + reach[:, None] * np.column_stack([np.cos(turn), np.sin(turn)])
            sprayed.append(values_at(position.mapping.spot(pixels), axes, position.mapping))
            dataset = base.adding([axis.column for axis in axes], np.vstack(sprayed))
            self.workspace.follow(lambda d: d.with_dataset(dataset), "Spray points", gesture)

        def move(position: Position) -> None:
            nonlocal last
            if amount := int(np.hypot(*(position.pixel - last)) * _PUFF / radius):
                spray(np.linspace(position.pixel, last, amount, endpoint=False), position)
                last = position.pixel

        spray(np.tile(last, (_PUFF, 1)), start)
        return Drag(move, self.workspace.release)


class Erase(RoundTool):
    name, icon, key = "Erase", "eraser", "E"
    hint = "Drag over points to erase them. Right-drag to pan."

    def right_click(self, position: Position) -> None:
        remove_centroid(self.workspace, position)

    def drag(self, start: Position) -> Drag:
        layout, dataset = self.workspace.shown.layout, self.workspace.document.dataset
        gesture, last = object(), start.pixel
        gone, radius = np.zeros(dataset.rows, bool), self.brush_size.radius

        def erase(document: Document) -> Document:
            return document.with_dataset(dataset.removing(np.flatnonzero(gone)))

        def move(position: Position) -> None:
            nonlocal last
            if layout is None:
                return
            near = points_near(layout, position.mapping, last, position.pixel, radius)
            rows, last = layout.features.rows[near], position.pixel
            rows = rows[rows < dataset.rows]
            if not gone[rows].all():
                gone[rows] = True
                self.workspace.follow(erase, "Erase points", gesture)

        move(start)
        return Drag(move, self.workspace.release)
