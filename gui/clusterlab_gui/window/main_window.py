"""The main window: assembly only."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSplitter, QWidget

from clusterlab_gui.canvas.toolbox import Toolbox
from clusterlab_gui.canvas.view import Canvas
from clusterlab_gui.classroom.classroom_commands import Classroom
from clusterlab_gui.classroom.lessons.lesson_menu import Lessons
from clusterlab_gui.files.exporter import Exporter
from clusterlab_gui.help.help_menu import add_help_menu
from clusterlab_gui.panels.data.data_panel import DataPanel
from clusterlab_gui.panels.method.algorithm_panel import AlgorithmPanel
from clusterlab_gui.panels.results.chart_tabs import ChartTabs
from clusterlab_gui.panels.results.legend import Legend
from clusterlab_gui.panels.timeline.timeline_bar import Timeline
from clusterlab_gui.shell.actions import Actions
from clusterlab_gui.shell.commands.edit_commands import edit_commands, tool_commands
from clusterlab_gui.shell.commands.file_commands import export_commands, file_commands
from clusterlab_gui.shell.commands.run_commands import run_commands
from clusterlab_gui.shell.commands.view_commands import view_commands
from clusterlab_gui.shell.menus import Menus
from clusterlab_gui.shell.panes import Panes
from clusterlab_gui.shell.project_window import ProjectWindow
from clusterlab_gui.shell.status_bar import StatusBar
from clusterlab_gui.shell.toolbar import ToolBar
from clusterlab_gui.shell.view_tabs import ViewTabs
from clusterlab_gui.shell.welcome import Welcome
from clusterlab_gui.widgets.layouts import Scroll, SideScroll, column, em, holder, row


class Window(ProjectWindow):
    def __init__(self) -> None:
        super().__init__()
        workspace = self.workspace
        self.toolbox = Toolbox(workspace)
        self.exporter = Exporter(self, workspace, self.saver)
        self._lay_out()
        self.commands = Actions(self, workspace)
        self.commands.add(  # in the order of Help > Keys
            run_commands(workspace, self.playback, self.algorithms)
            | tool_commands(workspace, self.toolbox)
            | edit_commands(self, workspace, self.toolbox, self.views)
            | view_commands(workspace, self.views, self.theme_choice)
            | file_commands(self, self.opener, self.saver)
            | export_commands(self, workspace, self.exporter)
        )
        self.menus = Menus(self, self.commands, self.toolbox, self.opener)
        self.toolbar = ToolBar(workspace, self.commands, self.menus, self.toolbox)
        self.status = StatusBar(workspace, self.toolbox)
        self.addToolBar(self.toolbar)
        self.setStatusBar(self.status)
        self.lessons, self.classroom = Lessons(self), Classroom(self)
        add_help_menu(self)
        self.saver.in_lesson = lambda: self.lessons.is_open
        menus = self.menus.samples, self.lessons.menu
        self.welcome = Welcome(workspace, self.canvas, self.opener.ask, *menus)
        self.canvas.pointed.connect(self.status.position.setText)
        self.toolbox.changed.connect(self.commands.refresh)
        self.views.tabs.currentChanged.connect(self.commands.refresh)
        self.canvas.setFocus()

    def _lay_out(self) -> None:
        workspace = self.workspace
        self.algorithms, self.data = AlgorithmPanel(workspace, self.toolbox), DataPanel(workspace)
        self.canvas = Canvas(workspace, self.toolbox, self.playback)
        self.timeline, self.legend = Timeline(workspace, self.playback), Legend(workspace)
        self.views = ViewTabs(workspace, self.canvas, self.timeline, self.legend)
        self.charts = ChartTabs(workspace, self.playback)
        settings = column(self.algorithms, self.data, spacing=10, grow=self.data)
        self.left = SideScroll(holder(settings))
        self.right = QSplitter(Qt.Orientation.Vertical, childrenCollapsible=False, handleWidth=8)
        self.right.addWidget(self.legend)
        self.right.addWidget(self.charts)
        self.right.setSizes([em(self, 12), em(self, 26)])
        self.panes = Panes(self.left, self.views, self.right, self.charts.tabs)
        self.setCentralWidget(Scroll(holder(row(self.panes, margin=8))))  # for a tiny screen
        room = self.screen().availableSize()
        self.resize(min(room.width(), em(self, 100)), min(room.height() - 30, em(self, 58)))

    def show_side_panel(self, panel: QWidget, wanted: bool) -> None:
        self.panes.show_lesson(panel, wanted)

    def surroundings(self) -> list[QWidget]:
        bars = self.menuBar(), self.toolbar, self.status, self.views.header, self.timeline
        return [*self.panes.side_panels(), *bars]
