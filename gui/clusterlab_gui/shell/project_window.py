"""A window that holds one project: its title, dropped files, closing, and keys."""

from pathlib import Path

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QKeyEvent
from PySide6.QtWidgets import QMainWindow, QWidget

from clusterlab_gui.canvas.view import Canvas
from clusterlab_gui.files.autosave import Autosave
from clusterlab_gui.files.closing import Closer
from clusterlab_gui.files.opener import Opener
from clusterlab_gui.files.project_at_risk import ProjectAtRisk
from clusterlab_gui.files.saver import ProjectSaver
from clusterlab_gui.shell.theme_choice import ThemeChoice
from clusterlab_gui.state.playback import Playback
from clusterlab_gui.state.workspace import Workspace
from clusterlab_gui.widgets.controls import end_typing
from clusterlab_gui.widgets.mac import types_with_option
from clusterlab_gui.widgets.tab_order import focus_next

_CONTROL_KEYS = (Qt.Key.Key_Space, Qt.Key.Key_Left, Qt.Key.Key_Right, Qt.Key.Key_Home)


class ProjectWindow(QMainWindow):
    def __init__(self) -> None:
        super().__init__()
        self.setAcceptDrops(True)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)  # so that a click anywhere ends typing
        self._tabbed_to: QWidget | None = None
        self._may_close = False
        self.workspace = workspace = Workspace(self)
        self.theme_choice, self.playback = ThemeChoice(workspace), Playback(workspace)
        self.saver = ProjectSaver(self, workspace)
        self.opener = Opener(self, workspace, self.saver)
        self.autosave = Autosave(workspace, ProjectAtRisk(workspace, self.saver))
        self.autosaves = [self.autosave]
        self.saver.changed.connect(self.autosave.schedule)
        self._closer = Closer(self, workspace, self.saver, self.close_unasked)
        self.saver.changed.connect(self._retitle)
        self._retitle()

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
        for autosave in self.autosaves:
            autosave.close()
        self.workspace.close()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        file = next(url for url in event.mimeData().urls() if url.isLocalFile())
        self.opener.open(Path(file.toLocalFile()))

    def focusNextPrevChild(self, forward: bool) -> bool:
        moved = focus_next(self, forward)
        self._tabbed_to = self.focusWidget()
        return moved

    def event(self, event: QEvent) -> bool:
        """A control reached with Tab keeps Space and the arrows, which else drive the timeline."""
        if event.type() is QEvent.Type.ShortcutOverride and isinstance(event, QKeyEvent):
            focused = self.focusWidget()
            on_control = focused is self._tabbed_to and not isinstance(focused, Canvas)
            if (on_control and event.key() in _CONTROL_KEYS) or types_with_option(event, focused):
                event.accept()
                return True
        return super().event(event)
