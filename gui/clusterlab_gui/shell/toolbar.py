"""The toolbar: files, tools, undo and the view."""

from functools import partial

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QMenu, QToolBar, QToolButton

from clusterlab_gui.canvas.toolbox import Toolbox
from clusterlab_gui.canvas.tools.brush import RoundTool
from clusterlab_gui.shell.actions import Actions
from clusterlab_gui.shell.menus import Menus
from clusterlab_gui.state.workspace import Workspace
from clusterlab_gui.style.icons import icon
from clusterlab_gui.style.theme import Theme
from clusterlab_gui.widgets.controls import Slider, label, tool_button
from clusterlab_gui.widgets.layouts import em


class ToolBar(QToolBar):
    def __init__(
        self, workspace: Workspace, actions: Actions, menus: Menus, toolbox: Toolbox
    ) -> None:
        super().__init__("Tools", movable=False)
        self._workspace, self._toolbox = workspace, toolbox
        self._theme: Theme | None = None
        self.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.setIconSize(QSize(1, 1) * em(self, 1.1))
        self.toggleViewAction().setVisible(False)
        self.addAction(actions["open"])
        self.samples = self._menu_button("Samples", "Data to try things on.", menus.samples)
        self.export = self._menu_button(
            "Export", "Labels, centers, pictures and a report.", menus.export
        )
        tools = [tool.name.lower() for tool in toolbox.tools]
        for group in (tools, ["undo", "redo"], ["fit", "regions", "spokes"]):
            self.addSeparator()
            self.addActions([actions[name] for name in group])
        actions["spokes"].setIconText("Lines")
        self.brush_size = Slider("Brush size", "The size of the brush and the eraser.")
        self.brush_size.setRange(5, 120)
        self.brush_size.setFixedWidth(em(self, 6))
        self.brush_size.put(toolbox.brush_size.radius)
        self.brush_size.valueChanged.connect(partial(setattr, toolbox.brush_size, "radius"))
        size = label("Size ", "muted"), self.brush_size
        self._size_parts = [self.addSeparator(), *map(self.addWidget, size)]
        toolbox.changed.connect(self._follow)
        workspace.changed.connect(self._follow)
        self._follow()

    def resizeEvent(self, event: QResizeEvent) -> None:
        """Short of room, icons stand alone rather than push the last buttons out of sight."""
        styles = Qt.ToolButtonStyle
        short = self.width() <= em(self, 76)
        style = styles.ToolButtonIconOnly if short else styles.ToolButtonTextBesideIcon
        self.setToolButtonStyle(style)
        super().resizeEvent(event)

    def _menu_button(self, text: str, tip: str, menu: QMenu) -> QToolButton:
        control = tool_button(text, text, tip)
        control.setMenu(menu)
        # A dialog that follows the menu would keep the button from hearing that the mouse left.
        menu.aboutToHide.connect(
            lambda: control.setAttribute(Qt.WidgetAttribute.WA_UnderMouse, False)
        )
        control.setProperty("hasMenu", True)
        control.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        control.setToolButtonStyle(self.toolButtonStyle())
        control.setIconSize(self.iconSize())
        self.addWidget(control)
        return control

    def _follow(self) -> None:
        for part in self._size_parts:
            part.setVisible(isinstance(self._toolbox.current, RoundTool))
        if (theme := self._workspace.shown.display.theme) is not self._theme:
            self._theme = theme
            self.samples.setIcon(icon("scatter-plot-outline", theme.ink))
            self.export.setIcon(icon("export-variant", theme.ink))
