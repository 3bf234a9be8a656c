"""Where each command stands in the menu bar."""

from functools import partial

from PySide6.QtWidgets import QMainWindow, QMenu

from clusterlab.algorithms.registry import ALGORITHMS
from clusterlab.export.sql.dialects import DIALECTS
from clusterlab.samples import SAMPLES
from clusterlab_gui.canvas.toolbox import Toolbox
from clusterlab_gui.files.opener import Opener
from clusterlab_gui.shell.actions import Actions
from clusterlab_gui.state.preferences import recent_files
from clusterlab_gui.style.icons import sample_picture
from clusterlab_gui.widgets.controls import literal, tip_text
from clusterlab_gui.widgets.mac import with_remark


class Menus:
    def __init__(
        self, window: QMainWindow, actions: Actions, toolbox: Toolbox, opener: Opener
    ) -> None:
        def submenu(title: str, *entries: str | QMenu | None) -> QMenu:
            return actions.fill(QMenu(title, window), entries)

        def menu(title: str, *entries: str | QMenu | None) -> QMenu:
            return actions.fill(window.menuBar().addMenu(title), entries)

        self._opener = opener
        self.samples = submenu("Sa&mples")
        self.samples.setObjectName("samples")  # the theme gives it large icons
        for name, sample in SAMPLES.items():
            picture, text = sample_picture(name), with_remark(sample.title, sample.about)
            action = self.samples.addAction(picture, text, partial(opener.sample, name))
            action.setIconVisibleInMenu(True)
        actions.fill(self.samples, [None, "generate"])
        self.recent = submenu("Open &recent")
        self.recent.aboutToShow.connect(self._list_recent)
        self.export = submenu(
            "&Export", "labels", "scores", "centers", "copy", None, "picture", "repainted",
            "report", "workbook", None, "predict", "python", "command",
            submenu("Copy as S&QL", *DIALECTS),
        )  # fmt: skip
        tools = submenu("&Tool", *(tool.name.lower() for tool in toolbox.tools))
        self.file = menu(
            "&File", "new", "open", self.recent, self.samples, "import", None,
            "save", "save_as", self.export, None, "quit",
        )  # fmt: skip
        self.edit = menu(
            "&Edit", "undo", "redo", None, "copy_figures", "paste", None, tools, "position", None,
            "select_all", "delete", "restore", "clear",
        )  # fmt: skip
        self.view = menu(
            "&View", "data", "plot", "rows", "profiles", "compare", "rules", None,
            "method_panel", "results_panel", None,
            "fit", "zoom_in", "zoom_out", None,
            "regions", "backdrop", "spokes", "shapes", "row_names", "directions", None,
            submenu("&Theme", "system", "light", "dark"),
        )  # fmt: skip
        self.cluster = menu(
            "&Cluster", "run", "play", "step", "back", "restart", "stop", "forget", None,
            submenu("&Method", *ALGORITHMS), "auto", "limits", "pin", "unusual", None, "predict",
        )  # fmt: skip
        self.learn, self.help = menu("&Learn"), menu("&Help")

    def _list_recent(self) -> None:
        self.recent.clear()
        for path in recent_files():
            action = self.recent.addAction(literal(path.name), partial(self._opener.open, path))
            action.setToolTip(tip_text(str(path)))
        if self.recent.isEmpty():
            self.recent.addAction("No files yet").setEnabled(False)
