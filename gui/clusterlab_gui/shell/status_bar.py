"""The bottom line: what the tool does, where the pointer is, and work that can be stopped."""

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QProgressBar, QStatusBar

from clusterlab_gui.canvas.toolbox import Toolbox
from clusterlab_gui.shell.view_tabs import ViewTabs
from clusterlab_gui.state.workspace import Workspace
from clusterlab_gui.widgets.controls import Line, button, label, named
from clusterlab_gui.widgets.layouts import em, holder, row

_REMARK_MS, _TICK_MS = 8000, 200
_PAGE_HINTS = {
    "Data": "Type to search. Shift+click ticks a range. Right-click a column to change it.",
    "Profiles": "Rest on a cell for its whole name. Right-click to copy the figures.",
    "Compare": "Click a picture to use its method. Drag to pan; the wheel or a pinch zooms.",
    "Rules": "Click a rule to read it in words, or a heading to sort by it.",
}


class StatusBar(QStatusBar):
    def __init__(self, workspace: Workspace, toolbox: Toolbox, views: ViewTabs) -> None:
        super().__init__(sizeGripEnabled=False)
        self._workspace, self._toolbox, self._views = workspace, toolbox, views
        self.hint, self.position, self.activity = Line("muted"), label(role="muted"), label()
        self.progress = named(QProgressBar(textVisible=False), "Progress")
        self.progress.setFixedSize(em(self, 7), em(self, 0.6))
        self.stop = button("Stop", "Stop the work (Esc).", workspace.jobs.stop)
        self.stop.setStyleSheet("padding: 0 9px")
        self._working = holder(row(self.activity, self.progress, self.stop))
        self.addWidget(self.hint, 1)
        self.addPermanentWidget(self.position)
        self.addPermanentWidget(self._working)
        self.setContentsMargins(6, 0, 6, 0)
        self.hint.setMinimumHeight(self._working.sizeHint().height())
        self._working.hide()
        self._remark = QTimer(self, singleShot=True, interval=_REMARK_MS)
        self._remark.timeout.connect(self._show_hint)
        self._tick = QTimer(self, interval=_TICK_MS)
        self._tick.timeout.connect(self._show_work)
        workspace.remarked.connect(self.remark)
        workspace.changed.connect(self._show_hint)
        workspace.jobs.changed.connect(self._watch)
        toolbox.changed.connect(self._remark.stop)
        toolbox.changed.connect(self._show_hint)
        views.tabs.currentChanged.connect(self._show_hint)
        self._show_hint()

    def remark(self, text: str) -> None:
        self.hint.setText(text)
        self._remark.start()

    def _show_hint(self) -> None:
        if not self._remark.isActive():
            self.hint.setText(_PAGE_HINTS.get(self._views.title, self._toolbox.current.hint))

    def _watch(self) -> None:
        """Work shows only once it has taken a moment, so quick jobs never flicker."""
        if self._workspace.jobs.visible is None:
            self._tick.stop()
            self._working.hide()
        elif not self._tick.isActive():
            self._tick.start()

    def _show_work(self) -> None:
        job = self._workspace.jobs.visible
        assert job is not None
        fraction = job.control.fraction
        self.activity.setText(f"{job.control.activity or job.title:.60}…")
        self.progress.setMaximum(0 if fraction is None else 1000)
        self.progress.setValue(round(1000 * (fraction or 0)))
        self._working.show()
