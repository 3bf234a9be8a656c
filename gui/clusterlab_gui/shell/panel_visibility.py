"""When the side panels come and go."""

from PySide6.QtCore import QObject

from clusterlab_gui.panels.results.chart_tabs import ChartTabs
from clusterlab_gui.shell.panes import Panes
from clusterlab_gui.shell.view_tabs import ViewTabs
from clusterlab_gui.state.advisor import Advisor
from clusterlab_gui.state.workspace import Workspace


class PanelVisibility(QObject):
    """The results arrive with the first result, and stay until the points go.

    Beside a lesson they come only when a step or the user asks for them.
    """

    def __init__(
        self,
        workspace: Workspace,
        panes: Panes,
        views: ViewTabs,
        charts: ChartTabs,
        advisor: Advisor,
    ) -> None:
        super().__init__(panes)
        self._workspace, self._panes, self._views = workspace, panes, views
        self._arrived = False
        workspace.changed.connect(self._follow)
        workspace.loaded.connect(self._start_afresh)
        views.tabs.currentChanged.connect(lambda: panes.claim_width(views, views.title == "Data"))
        panes.lesson_toggled.connect(self._follow_lesson)
        charts.asked.connect(self._show_results)
        advisor.answered.connect(self._show_results)

    def _start_afresh(self) -> None:
        self._arrived = False
        self._panes.want(self._panes.results, False)

    def _follow_lesson(self) -> None:
        self._arrived = False
        self._follow()

    def _follow(self) -> None:
        shown = self._workspace.shown
        # The canvas must hold still from one click that places a centroid to the next.
        is_placing = bool(shown.document.placed) and self._workspace.cursor == 0
        is_due = shown.document is self._workspace.document and not is_placing
        if shown.moment is not None and is_due and not (self._arrived or self._panes.has_lesson):
            self._arrived = True
            self._panes.want(self._panes.results, True)
        elif self._arrived and not self._workspace.document.dataset.remaining:
            self._start_afresh()

    def _show_results(self) -> None:
        self._views.show_result()
        panes = self._panes
        had_focus = panes.method.widget.isAncestorOf(panes.window().focusWidget())
        panes.unfold(panes.results)
        if had_focus and not panes.method.is_open:  # or it falls to whatever control comes next
            self._views.canvas.setFocus()
