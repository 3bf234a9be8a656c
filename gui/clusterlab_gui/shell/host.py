"""All that classroom/ and help/ may ask of the window."""

from typing import Protocol

from PySide6.QtWidgets import QWidget

from clusterlab_gui.canvas.toolbox import Toolbox
from clusterlab_gui.canvas.view import Canvas
from clusterlab_gui.files.exporter import Exporter
from clusterlab_gui.files.opener import Opener
from clusterlab_gui.files.saver import ProjectSaver
from clusterlab_gui.panels.method.method_panel import MethodPanel
from clusterlab_gui.panels.results.chart_tabs import ChartTabs
from clusterlab_gui.shell.actions import Actions
from clusterlab_gui.shell.menus import Menus
from clusterlab_gui.shell.panes import Panes
from clusterlab_gui.shell.view_tabs import ViewTabs
from clusterlab_gui.state.playback import Playback
from clusterlab_gui.state.workspace import Workspace


class Host(Protocol):
    workspace: Workspace
    playback: Playback
    toolbox: Toolbox
    canvas: Canvas
    panes: Panes
    method: MethodPanel
    views: ViewTabs
    charts: ChartTabs
    commands: Actions
    menus: Menus
    opener: Opener
    saver: ProjectSaver
    exporter: Exporter

    def window(self) -> QWidget:
        """The parent for dialogs."""

    def surroundings(self) -> list[QWidget]:
        """The bars and the lesson around the view that is on show."""
