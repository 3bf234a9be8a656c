"""The main window: assembly only."""

from functools import partial

from PySide6.QtGui import QCloseEvent
from PySide6.QtWidgets import QWidget

from clusterlab_gui.canvas.toolbox import Toolbox
from clusterlab_gui.canvas.view import Canvas
from clusterlab_gui.classroom.classroom_commands import Classroom
from clusterlab_gui.classroom.editor.editor_menu import LessonEditor
from clusterlab_gui.classroom.lessons.lesson_menu import Lessons
from clusterlab_gui.files.exporter import Exporter
from clusterlab_gui.help.help_menu import add_help_menu
from clusterlab_gui.panels.data.data_page import DataPage
from clusterlab_gui.panels.data.step_offer import StepOffer
from clusterlab_gui.panels.method.method_panel import MethodPanel
from clusterlab_gui.panels.results.chart_tabs import ChartTabs
from clusterlab_gui.panels.results.legend import Legend
from clusterlab_gui.panels.results.summary import Summary
from clusterlab_gui.panels.timeline.timeline_bar import Timeline
from clusterlab_gui.shell.actions import Actions
from clusterlab_gui.shell.commands.edit_commands import edit_commands, tool_commands
from clusterlab_gui.shell.commands.file_commands import export_commands, file_commands
from clusterlab_gui.shell.commands.run_commands import run_commands
from clusterlab_gui.shell.commands.view_commands import panel_commands, view_commands
from clusterlab_gui.shell.double_click import offer_double_click
from clusterlab_gui.shell.menus import Menus
from clusterlab_gui.shell.panel_visibility import PanelVisibility
from clusterlab_gui.shell.panes import Panes
from clusterlab_gui.shell.project_window import ProjectWindow
from clusterlab_gui.shell.side_panels import SidePanels
from clusterlab_gui.shell.status_bar import StatusBar
from clusterlab_gui.shell.toolbar import ToolBar
from clusterlab_gui.shell.view_header import ViewHeader
from clusterlab_gui.shell.view_tabs import ViewTabs
from clusterlab_gui.shell.welcome import Welcome
from clusterlab_gui.state.advisor import Advisor
from clusterlab_gui.widgets.layouts import Scroll, column, em, holder


class Window(ProjectWindow):
    def __init__(self) -> None:
        super().__init__()
        workspace = self.workspace
        self.toolbox, self.advisor = Toolbox(workspace), Advisor(workspace)
        self.exporter = Exporter(self, workspace, self.saver)
        self._build_panes()
        self.commands = Actions(self, workspace)
        self.commands.add(  # in the order of Help > Keys
            run_commands(workspace, self.playback, self.advisor)
            | tool_commands(workspace, self.toolbox)
            | edit_commands(self, workspace, self.toolbox, self.views)
            | view_commands(workspace, self.views, self.theme_choice)
            | panel_commands(workspace, self.views, self.panes)
            | file_commands(self, self.opener, self.saver)
            | export_commands(self, workspace, self.exporter)
        )
        self.menus = Menus(self, self.commands, self.toolbox, self.opener)
        self.summary.export.setMenu(self.menus.export)
        self._build_bars()
        PanelVisibility(workspace, self.panes, self.views, self.charts, self.advisor)
        self.lessons, self.classroom = Lessons(self), Classroom(self)
        self.editor = LessonEditor(self, self.lessons)
        self.autosaves.append(self.editor.autosave)
        add_help_menu(self)
        offer_double_click(self)
        self.saver.in_lesson = lambda: self.lessons.is_open
        self.saver.name_to_hand_in = self.lessons.name_to_hand_in
        self.welcome = Welcome(workspace, self.canvas, self.opener, self.lessons.menu)
        self.canvas.pointed.connect(self.status.position.setText)
        for signal in (self.toolbox.changed, self.views.tabs.currentChanged, self.panes.arranged):
            signal.connect(self.commands.refresh)
        self.views.turn_to("Plot")
        room = self.screen().availableSize()
        self.resize(min(room.width(), em(self, 100)), min(room.height() - 30, em(self, 58)))

    def _build_panes(self) -> None:
        workspace, advisor = self.workspace, self.advisor
        self.canvas = Canvas(workspace, self.toolbox, self.playback)
        self.timeline, self.legend = Timeline(workspace, self.playback), Legend(workspace)
        data_page = partial(
            DataPage, workspace, advisor, StepOffer(self, workspace), self.opener.preview
        )
        self.views = views = ViewTabs(
            workspace, self.canvas, self.timeline, self.legend, data_page, self.exporter
        )
        self.method = MethodPanel(workspace, self.toolbox, advisor, partial(views.turn_to, "Data"))
        profiles = partial(views.turn_to, "Profiles")
        self.summary = Summary(workspace, advisor, profiles)
        self.charts = ChartTabs(workspace, self.playback)
        self.sides = sides = SidePanels(self.method, self.summary, self.legend, self.charts)
        self.left, self.right = sides.left, sides.right
        self.panes = Panes(self.left, views, self.right)
        self.panes.lesson_toggled.connect(sides.place_legend)
        self.panes.lesson_toggled.connect(workspace.keep_numbers_fresh)

    def _build_bars(self) -> None:
        workspace = self.workspace
        self.toolbar = ToolBar(workspace, self.commands, self.menus, self.toolbox, self.canvas)
        self.header = ViewHeader(workspace, self.views, self.panes, self.commands)
        self.status = StatusBar(workspace, self.toolbox, self.views)
        self.addToolBar(self.toolbar)
        self.setStatusBar(self.status)
        body = column(self.header, self.panes, spacing=4, grow=self.panes)
        body.setContentsMargins(8, 2, 8, 4)
        self.setCentralWidget(Scroll(holder(body)))  # for a tiny screen

    def closeEvent(self, event: QCloseEvent) -> None:
        if not self._may_close and self.editor.holds_up(self.close):
            event.ignore()
        else:
            super().closeEvent(event)

    def surroundings(self) -> list[QWidget]:
        lesson = [self.panes.lesson.widget] if self.panes.lesson else []
        return [*lesson, self.menuBar(), self.toolbar, self.status, self.header, self.timeline]
