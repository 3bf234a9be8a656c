"""The main window: assembly only."""

from pathlib import Path

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QKeyEvent
from PySide6.QtWidgets import QMainWindow, QSplitter, QWidget

from clusterlab_gui.canvas.toolbox import Toolbox
from clusterlab_gui.canvas.view import Canvas
from clusterlab_gui.classroom.classroom_commands import Classroom
from clusterlab_gui.classroom.lessons.lesson_menu import Lessons
from clusterlab_gui.files.autosave import Autosave
from clusterlab_gui.files.closing import Closer
from clusterlab_gui.files.exporter import Exporter
from clusterlab_gui.files.opener import Opener
from clusterlab_gui.files.saver import ProjectSaver
from clusterlab_gui.help.help_menu import Help
from clusterlab_gui.panels.data.data_panel import DataPanel
from clusterlab_gui.panels.method.algorithm_panel import AlgorithmPanel
from clusterlab_gui.panels.results.chart_tabs import ChartTabs
from clusterlab_gui.panels.results.legend import Legend
from clusterlab_gui.panels.timeline.timeline_bar import Timeline
from clusterlab_gui.shell.actions import Actions
from clusterlab_gui.shell.commands import all_commands
from clusterlab_gui.shell.menus import Menus, ToolBar
from clusterlab_gui.shell.panes import Panes
from clusterlab_gui.shell.status_bar import StatusBar
from clusterlab_gui.shell.theme_choice import ThemeChoice
from clusterlab_gui.shell.view_tabs import ViewTabs
from clusterlab_gui.shell.welcome import Welcome
from clusterlab_gui.state.playback import Playback
from clusterlab_gui.state.workspace import Workspace
from clusterlab_gui.widgets.controls import column, em, end_typing, holder, row
from clusterlab_gui.widgets.scroll import Scroll, SideScroll

_CONTROL_KEYS = (Qt.Key.Key_Space, Qt.Key.Key_Left, Qt.Key.Key_Right, Qt.Key.Key_Home)


class Window(QMainWindow):
    def __init__(self) -> None:
        super().__init__()
        self.setAcceptDrops(True)
        self._tabbed_to: QWidget | None = None
        self._may_close = False
        self.workspace = workspace = Workspace(self)
        self.theme_choice, self.playback = ThemeChoice(workspace), Playback(workspace)
        self.toolbox = Toolbox(workspace)
        self.saver = ProjectSaver(self, workspace)
        self.opener = Opener(self, workspace, self.saver)
        self.exporter = Exporter(self, workspace, self.saver)
        self.autosave = Autosave(workspace, self.saver)
        self._closer = Closer(self, workspace, self.saver, self.close_unasked)
        self._lay_out()
        self.commands = Actions(self, workspace)
        self.commands.add(all_commands(self))
        self.menus = Menus(self, self.commands, self.toolbox, self.opener)
        self.toolbar = ToolBar(workspace, self.commands, self.menus, self.toolbox)
        self.status = StatusBar(workspace, self.toolbox)
        self.addToolBar(self.toolbar)
        self.setStatusBar(self.status)
        self.lessons, self.classroom, self.help = Lessons(self), Classroom(self), Help(self)
        self.saver.in_lesson = lambda: self.lessons.is_open
        menus = self.menus.samples, self.lessons.menu
        self.welcome = Welcome(workspace, self.canvas, self.opener.ask, *menus)
        self.canvas.pointed.connect(self.status.position.setText)
        self.toolbox.changed.connect(self.commands.refresh)
        self.views.tabs.currentChanged.connect(self.commands.refresh)
        self.saver.changed.connect(self._retitle)
        self._retitle()
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)  # so that a click anywhere ends typing
        self.canvas.setFocus()

    def _lay_out(self) -> None:
        workspace = self.workspace
        self.algorithms, self.data = AlgorithmPanel(workspace, self.toolbox), DataPanel(workspace)
        self.canvas = Canvas(workspace, self.toolbox, self.playback)
        self.timeline, self.legend = Timeline(workspace, self.playback), Legend(workspace)
        self.views = ViewTabs(workspace, self.canvas, self.timeline, self.legend)
        self.charts = ChartTabs(workspace, self.playback)
        settings = column(self.algorithms, self.data, spacing=10)
        settings.setStretchFactor(self.data, 1)
        self.left = SideScroll(holder(settings))
        self.right = QSplitter(Qt.Orientation.Vertical, childrenCollapsible=False, handleWidth=8)
        self.right.addWidget(self.legend)
        self.right.addWidget(self.charts)
        self.right.setSizes([em(self, 12), em(self, 26)])
        self.panes = Panes(self.left, self.views, self.right, self.charts.tabs)
        self.setCentralWidget(Scroll(holder(row(self.panes, margin=8))))  # for a tiny screen
        room = self.screen().availableSize()
        self.resize(min(room.width(), em(self, 100)), min(room.height() - 30, em(self, 58)))

    def _retitle(self) -> None:
        self.setWindowTitle(f"{self.saver.name.replace('[*]', '')}[*] – ClusterLab")
        self.setWindowModified(self.saver.modified)

    def close_unasked(self) -> None:
        self._may_close = True
        self.close()

    def closeEvent(self, event: QCloseEvent) -> None:
        end_typing()
        if not self._may_close and self._closer.has_questions:
            event.ignore()
            self._closer.ask()
            return
        self.playback.pause()
        self.autosave.close()
        self.workspace.close()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        self.opener.open(
            next(Path(u.toLocalFile()) for u in event.mimeData().urls() if u.isLocalFile())
        )

    def focusNextPrevChild(self, forward: bool) -> bool:
        moved = super().focusNextPrevChild(forward)
        self._tabbed_to = self.focusWidget()
        return moved

    def event(self, event: QEvent) -> bool:
        """A control reached with Tab keeps Space and the arrows, which else drive the timeline."""
        if event.type() is QEvent.Type.ShortcutOverride and isinstance(event, QKeyEvent):
            on_control = self.focusWidget() is self._tabbed_to is not self.canvas
            if on_control and event.key() in _CONTROL_KEYS:
                event.accept()
                return True
        return super().event(event)
