"""What a tool and a drag are."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import ClassVar

from PySide6.QtCore import Qt

from clusterlab_gui.canvas.drawing import Drawing
from clusterlab_gui.canvas.positions import Position
from clusterlab_gui.shown import Shown
from clusterlab_gui.state.workspace import Workspace


@dataclass(frozen=True)
class Drag:
    move: Callable[[Position], None]
    finish: Callable[[], None]
    draw: Callable[[Drawing], None] | None = None


class Tool:
    name: ClassVar[str]
    icon: ClassVar[str]
    key: ClassVar[str]
    hint: ClassVar[str]
    cursor: ClassVar[Qt.CursorShape] = Qt.CursorShape.CrossCursor
    tells_rows: ClassVar[bool] = True
    """Resting on a point shows its row."""

    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace

    def obstacle(self, shown: Shown) -> str:
        """Why the tool has no meaning just now; empty if it has."""
        return ""

    def click(self, position: Position) -> None:
        pass

    def right_click(self, position: Position) -> None:
        pass

    def drag(self, start: Position) -> Drag | None:
        """None leaves the drag to pan the view."""
        return None

    def draw(self, drawing: Drawing, pointer: Position | None) -> None:
        pass
