"""Place, drag and remove centroids by hand, before a run or in the middle of one."""

import numpy as np

from clusterlab.algorithms.registry import titles_of
from clusterlab.analysis.layouts import view_positions as spots
from clusterlab.analysis.layouts.projections import ViewKind
from clusterlab.base.arrays import Floats
from clusterlab_gui.canvas.drawing import RADIUS
from clusterlab_gui.canvas.positions import Position, center_positions, center_spots
from clusterlab_gui.canvas.tools.tool import Drag, Tool
from clusterlab_gui.shown import Shown
from clusterlab_gui.state.workspace import Workspace


class Centroid(Tool):
    name, icon, key = "Centroid", "map-marker-plus-outline", "C"
    hint = "Click to place a centroid. Drag one to move it; click it to remove it."

    def obstacle(self, shown: Shown) -> str:
        if not shown.document.method.positions:
            return f"Only {titles_of(lambda method: method.positions)} has centroids to place."
        if shown.layout is None:
            return "" if shown.document.dataset.drawn else "There are no points on show."
        if shown.layout.projection is None:
            return "Centroids have no place in this view. Show clustered columns, or PCA."
        return ""

    def click(self, position: Position) -> None:
        if not position.typed and remove_centroid(self.workspace, position):
            return
        shown = self.workspace.shown
        # The picture may lag behind quick clicks; at the start of a run, the document knows best.
        placed = self.workspace.document.placed
        at_start = not self.workspace.live or self.workspace.cursor == 0
        standing = placed if placed and at_start else center_positions(shown).tolist()
        positions = [*standing, _position(shown, position, None).tolist()]
        self.workspace.start_from(positions, "Place a centroid")

    def right_click(self, position: Position) -> None:
        remove_centroid(self.workspace, position)

    def drag(self, start: Position) -> Drag | None:
        return drag_centroid(self.workspace, start)


def remove_centroid(workspace: Workspace, position: Position) -> bool:
    """True if there was one at `position`."""
    if (number := _centroid_at(workspace.shown, position)) is None:
        return False
    positions = np.delete(center_positions(workspace.shown), number, axis=0).tolist()
    workspace.start_from(positions, "Remove a centroid")
    return True


def drag_centroid(workspace: Workspace, start: Position) -> Drag | None:
    shown, gesture = workspace.shown, object()
    if (number := _centroid_at(shown, start)) is None:
        return None
    standing = center_positions(shown)

    def move(position: Position) -> None:
        positions = standing.copy()
        positions[number] = _position(shown, position, standing[number])
        workspace.start_from(positions.tolist(), "Move a centroid", gesture)

    return Drag(move, workspace.release)


def _centroid_at(shown: Shown, position: Position) -> int | None:
    distances = np.hypot(*(position.mapping.pixels(center_spots(shown)) - position.pixel).T)
    if not len(distances) or distances.min() > (RADIUS + 2) * shown.display.magnify:
        return None
    return int(distances.argmin())


def _position(shown: Shown, position: Position, old: Floats | None) -> Floats:
    """In the user's units. What the view hides comes from `old`, or from the nearest point."""
    layout = shown.layout
    if layout is None or layout.projection is None:
        return position.xy
    if layout.kind is ViewKind.COLUMNS and not spots.hides_values(layout):
        blank = np.zeros(len(layout.features.encoder.titles))
        return spots.row_at(layout, blank, position.xy, position.values(layout.axes))
    if old is None:
        nearest = spots.nearest_point(layout, position.xy, position.mapping.scale)
        old = spots.position_of(layout.features, nearest)
    return spots.slid(layout, old, position.xy)
