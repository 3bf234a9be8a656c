"""The line above the panes: the views' tabs and choosers, and the panels that are folded away."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QToolButton, QWidget

from clusterlab_gui.shell.actions import Actions
from clusterlab_gui.shell.panes import Panes
from clusterlab_gui.shell.view_tabs import ViewTabs
from clusterlab_gui.state.workspace import Workspace
from clusterlab_gui.widgets.layouts import row


class ViewHeader(QWidget):
    """It spans the window, so that no tab moves when a side panel comes or goes."""

    def __init__(
        self, workspace: Workspace, views: ViewTabs, panes: Panes, actions: Actions
    ) -> None:
        super().__init__()
        self._workspace, self._views, self._panes = workspace, views, panes
        self.method, self.results = QToolButton(), QToolButton()
        for control, name in ((self.method, "method_panel"), (self.results, "results_panel")):
            control.setDefaultAction(actions[name])
            control.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.setLayout(row(self.method, views.tabs, views.view_bar, None, self.results, spacing=14))
        # Its room is kept, so that the canvas stays put when the first point brings the tabs.
        self.setFixedHeight(max(views.tabs.sizeHint().height(), self.method.sizeHint().height()))
        for signal in (workspace.edited, panes.arranged, views.tabs.currentChanged):
            signal.connect(self._follow)
        self._follow()

    def _follow(self) -> None:
        panes, has_points = self._panes, self._workspace.document.dataset.remaining > 0
        self._views.tabs.setVisible(has_points or self._views.title != "Plot")
        is_folded = not panes.method.wanted or panes.is_crowded
        self.method.setVisible(is_folded)
        title = "Charts" if panes.has_lesson else "Clusters"  # then the list is on the left
        self.results.defaultAction().setText(f"&{title}")
        self.results.defaultAction().setIconText(title)
        is_awaited = not (self._workspace.live or panes.results.wanted or panes.has_lesson)
        self.results.setVisible(not is_awaited and (not panes.results.wanted or panes.is_crowded))
