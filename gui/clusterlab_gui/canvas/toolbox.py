"""The tools, and which one is in hand."""

from PySide6.QtCore import QObject, Signal

from clusterlab_gui.canvas.tools.brush import Brush, BrushSize, Erase
from clusterlab_gui.canvas.tools.centroid_tool import Centroid
from clusterlab_gui.canvas.tools.point_tools import Add, Lasso, Pan
from clusterlab_gui.canvas.tools.probe_tool import ProbeTool
from clusterlab_gui.canvas.tools.tool import Tool
from clusterlab_gui.state.workspace import Workspace


class Toolbox(QObject):
    changed = Signal()

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._workspace = workspace
        self.brush_size = BrushSize()
        self.pan, self.add = Pan(workspace), Add(workspace)
        self.centroid, self.probe = Centroid(workspace), ProbeTool(workspace)
        brush, erase = Brush(workspace, self.brush_size), Erase(workspace, self.brush_size)
        self.tools = [self.pan, self.add, brush, Lasso(workspace), erase, self.centroid, self.probe]
        self._chosen: Tool = self.add
        self._borrowed: Tool | None = None
        workspace.loaded.connect(self._pick_for_data)

    @property
    def current(self) -> Tool:
        """The chosen tool, or Pan for as long as that has no meaning."""
        if self._borrowed is not None:
            return self._borrowed
        shown = self._workspace.shown
        return self.pan if shown.embedding or self._chosen.obstacle(shown) else self._chosen

    def choose(self, tool: Tool) -> None:
        self._chosen = tool
        self.changed.emit()

    def borrow(self, tool: Tool | None) -> None:
        """Let another tool have the canvas, until this is called with None."""
        if tool is not self._borrowed:
            self._borrowed = tool
            self.changed.emit()

    def _pick_for_data(self) -> None:
        """A stray click must not add a row to somebody's table."""
        self.choose(self.add if self._workspace.document.dataset.drawn else self.pan)
