"""The toolbar. A button appears once there is something for it to act on."""

from functools import partial

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction, QResizeEvent
from PySide6.QtWidgets import QMenu, QSizePolicy, QToolBar, QToolButton, QWidget

from clusterlab_gui.canvas.toolbox import Toolbox
from clusterlab_gui.canvas.tools.brush import RoundTool
from clusterlab_gui.shell.actions import Actions
from clusterlab_gui.shell.menus import Menus
from clusterlab_gui.state.workspace import Workspace
from clusterlab_gui.style.icons import icon
from clusterlab_gui.style.theme import Theme
from clusterlab_gui.widgets.controls import Slider, label, tool_button
from clusterlab_gui.widgets.layouts import em

_FOR_AN_EMPTY_CANVAS = ("add", "brush")
_WITH_TEXT = Qt.ToolButtonStyle.ToolButtonTextBesideIcon


class ToolBar(QToolBar):
    def __init__(
        self,
        workspace: Workspace,
        actions: Actions,
        menus: Menus,
        toolbox: Toolbox,
        canvas: QWidget,
    ) -> None:
        super().__init__("Tools", movable=False)
        self._workspace, self._toolbox, self._actions = workspace, toolbox, actions
        self._canvas = canvas
        self._theme: Theme | None = None
        self.buttons: dict[str, QToolButton] = {}
        self._places: dict[str, QAction] = {}
        """Hiding a button's place, unlike its command, leaves its menu entry and its key."""
        self.setIconSize(QSize(1, 1) * em(self, 1.1))
        self.toggleViewAction().setVisible(False)
        actions["spokes"].setIconText("Lines")
        self._add_commands("open")
        self._add_menu("Samples", "Data to try things on.", menus.samples)
        self.addSeparator()
        self._add_commands(*(tool.name.lower() for tool in toolbox.tools))
        self.brush_size = Slider("Brush size", "The size of the brush and the eraser.")
        self.brush_size.setRange(5, 120)
        self.brush_size.setFixedWidth(em(self, 6))
        self.brush_size.put(toolbox.brush_size.radius)
        self.brush_size.valueChanged.connect(partial(setattr, toolbox.brush_size, "radius"))
        self._size_parts = [*map(self.addWidget, (label("  Size ", "muted"), self.brush_size))]
        gap = QWidget()
        gap.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        self.addWidget(gap)
        # Undo and Redo end the line, so that nothing that comes or goes moves them.
        self._add_commands("regions", "spokes", "fit")
        self._add_menu(
            "Export", "Labels, centers, pictures, a report and a workbook.", menus.export
        )
        self._add_commands("undo", "redo")
        actions.refreshed.connect(self._follow)
        self._follow()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()
        super().resizeEvent(event)

    def _add(self, name: str, control: QToolButton) -> None:
        control.setIconSize(self.iconSize())
        control.setFocusPolicy(Qt.FocusPolicy.NoFocus)  # each is in a menu too
        self.buttons[name], self._places[name] = control, self.addWidget(control)

    def _add_commands(self, *names: str) -> None:
        for name in names:
            self._add(name, control := QToolButton())
            control.setDefaultAction(self._actions[name])

    def _add_menu(self, text: str, tip: str, menu: QMenu) -> None:
        self._add(text.lower(), control := tool_button(text, text, tip))
        control.setMenu(menu)
        # A dialog that follows the menu would keep the button from hearing that the mouse left.
        menu.aboutToHide.connect(
            lambda: control.setAttribute(Qt.WidgetAttribute.WA_UnderMouse, False)
        )
        control.setProperty("hasMenu", True)
        control.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)

    def _is_of_use(self, name: str) -> bool:
        workspace = self._workspace
        has_points = workspace.document.dataset.remaining > 0
        match name:
            case "open" | "samples":
                return True
            case "undo" | "redo":
                return bool(workspace.history.undo_label or workspace.history.redo_label)
            case "export":
                return has_points
            case _ if not self._canvas.isVisibleTo(self._canvas.window()):
                return False
            case "probe" | "regions" | "spokes" if not workspace.live:
                return self._actions[name].isChecked()
        action = self._actions[name]
        is_due = has_points or name in _FOR_AN_EMPTY_CANVAS or action.isChecked()
        return is_due and action.isEnabled()

    def _follow(self) -> None:
        due = {place: self._is_of_use(name) for name, place in self._places.items()}
        tool = self._toolbox.current
        has_size = isinstance(tool, RoundTool) and self._is_of_use(tool.name.lower())
        due |= dict.fromkeys(self._size_parts, has_size)
        if changed := [place for place in due if place.isVisible() != due[place]]:
            for place in changed:
                place.setVisible(due[place])
            self._fit()
        for name in ("undo", "redo"):  # showing a place enables its button
            self.buttons[name].setEnabled(self._actions[name].isEnabled())
        if (theme := self._workspace.shown.display.theme) is not self._theme:
            self._theme = theme
            self.buttons["samples"].setIcon(icon("scatter-plot-outline", theme.ink))
            self.buttons["export"].setIcon(icon("export-variant", theme.ink))

    def _fit(self) -> None:
        """Short of room, the last buttons lose their words, rather than be pushed out of sight."""
        shown = [self.buttons[name] for name, place in self._places.items() if place.isVisible()]
        for control in shown:
            control.setToolButtonStyle(_WITH_TEXT)
        room = self.width() - em(self, 13)  # the brush's size may come
        for control in reversed(shown):
            if sum(own.sizeHint().width() + 2 for own in shown) <= room:
                break
            control.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonIconOnly)
