"""Select points by drawing around them."""

import numpy as np

from clusterlab_gui.canvas.drawing import Drawing
from clusterlab_gui.canvas.hit_testing import point_at, points_within
from clusterlab_gui.canvas.positions import Position
from clusterlab_gui.canvas.tools.point_tools import drag_points, select_at
from clusterlab_gui.canvas.tools.tool import Drag, Tool
from clusterlab_gui.plotting.strokes import pen, polygon
from clusterlab_gui.style.theme import tint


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
            drawing.painter.drawPolygon(
                polygon(drawing.mapping.pixels(np.array([p.xy for p in path])))
            )

        return Drag(path.append, finish, draw)
