"""Where each command stands: the menu bar and the toolbar."""

from functools import partial
from importlib import resources

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QIcon, QResizeEvent
from PySide6.QtWidgets import QMainWindow, QMenu, QToolBar, QToolButton

from clusterlab.algorithms.registry import ALGORITHMS
from clusterlab.samples import SAMPLES
from clusterlab_gui.canvas.toolbox import Toolbox
from clusterlab_gui.canvas.tools.brush import RoundTool
from clusterlab_gui.files.opener import Opener
from clusterlab_gui.files.saver import recent_files
from clusterlab_gui.shell.actions import Actions
from clusterlab_gui.state.workspace import Workspace
from clusterlab_gui.style.theme import Theme, icon
from clusterlab_gui.widgets.controls import Slider, em, label, literal, tip_text, tool_button


class Menus:
    def __init__(
        self, window: QMainWindow, actions: Actions, toolbox: Toolbox, opener: Opener
    ) -> None:
        def submenu(title: str, *entries: str | None) -> QMenu:
            return actions.fill(QMenu(title, window), entries)

        def menu(title: str, *entries: str | QMenu | None) -> QMenu:
            return actions.fill(window.menuBar().addMenu(title), entries)

        self._opener = opener
        self.samples = submenu("Sa&mples")
        self.samples.setObjectName("samples")  # the theme gives it large icons
        for name, sample in SAMPLES.items():
            picture = QIcon(
                str(resources.files("clusterlab_resources") / "samples" / f"{name}.png")
            )
            action = self.samples.addAction(
                picture, f"{sample.title}\t{sample.about}", partial(opener.sample, name)
            )
            action.setIconVisibleInMenu(True)
        actions.fill(self.samples, [None, "generate"])
        self.recent = submenu("Open &recent")
        self.recent.aboutToShow.connect(self._list_recent)
        self.export = submenu(
            "&Export", "labels", "scores", "centers", "copy", None, "picture", "report", None,
            "predict", "python", "command", "sql",
        )  # fmt: skip
        tools = submenu("&Tool", *(tool.name.lower() for tool in toolbox.tools))
        self.file = menu(
            "&File", "new", "open", self.recent, self.samples, "import", None,
            "save", "save_as", self.export, None, "quit",
        )  # fmt: skip
        self.edit = menu(
            "&Edit", "undo", "redo", None, "paste", None, tools, "position", None,
            "select_all", "delete", "restore", "clear",
        )  # fmt: skip
        self.view = menu(
            "&View", "plot", "table", "profiles", "compare", None,
            "fit", "zoom_in", "zoom_out", None,
            "regions", "spokes", "shapes", "row_names", "directions", None,
            submenu("&Theme", "system", "light", "dark"),
        )  # fmt: skip
        self.cluster = menu(
            "&Cluster", "run", "play", "step", "back", "restart", "stop", "forget", None,
            submenu("A&lgorithm", *ALGORITHMS), "auto", "pin", "unusual",
        )  # fmt: skip
        self.learn, self.help = menu("&Learn"), menu("&Help")

    def _list_recent(self) -> None:
        self.recent.clear()
        for path in recent_files():
            action = self.recent.addAction(literal(path.name), partial(self._opener.open, path))
            action.setToolTip(tip_text(str(path)))
        if self.recent.isEmpty():
            self.recent.addAction("No files yet").setEnabled(False)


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
        for group in (
            [tool.name.lower() for tool in toolbox.tools],
            ["undo", "redo"],
            ["fit", "regions", "spokes"],
        ):
            self.addSeparator()
            self.addActions([actions[name] for name in group])
        actions["spokes"].setIconText("Lines")
        self.brush_size = Slider("Brush size", "The size of the brush and the eraser.")
        self.brush_size.setRange(5, 120)
        self.brush_size.setFixedWidth(em(self, 6))
        self.brush_size.put(toolbox.brush_size.radius)
        self.brush_size.valueChanged.connect(partial(setattr, toolbox.brush_size, "radius"))
        self._size_parts = [
            self.addSeparator(),
            self.addWidget(label("Size ", "muted")),
            self.addWidget(self.brush_size),
        ]
        toolbox.changed.connect(self._follow)
        workspace.changed.connect(self._follow)
        self._follow()

    def resizeEvent(self, event: QResizeEvent) -> None:
        """Short of room, icons stand alone rather than push the last buttons out of sight."""
        style = Qt.ToolButtonStyle
        roomy = self.width() > em(self, 76)
        self.setToolButtonStyle(
            style.ToolButtonTextBesideIcon if roomy else style.ToolButtonIconOnly
        )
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
