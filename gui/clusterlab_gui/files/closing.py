"""Closing the window, without losing work or cutting an export short."""

from PySide6.QtCore import QObject, QTimer
from PySide6.QtWidgets import QDialog, QWidget

from clusterlab_gui.dialogs.prompts import choose
from clusterlab_gui.files.saver import ProjectSaver, Then
from clusterlab_gui.state.notices import Notice, Tone
from clusterlab_gui.state.workspace import Workspace

_POLL_MS = 50


class Closer(QObject):
    def __init__(
        self, window: QWidget, workspace: Workspace, saver: ProjectSaver, close: Then
    ) -> None:
        super().__init__(window)
        self._window, self._workspace, self._saver, self._close = window, workspace, saver, close
        self._question: QDialog | None = None
        self._waiting = QTimer(self, interval=_POLL_MS)
        self._waiting.timeout.connect(self._check)
        workspace.told.connect(self._hear)
        workspace.edited.connect(self._stay_open)

    @property
    def has_questions(self) -> bool:
        return bool(self._workspace.unfinished) or self._saver.modified

    def ask(self) -> None:
        """Wait for what is being written, ask about what is not saved, and then close."""
        self._stay_open()
        if not (unfinished := self._workspace.unfinished):
            self._saver.after_asking(self._close)
            return
        self._question = choose(
            self._window,
            f"{unfinished} is not finished. The window will close when it is.",
            {"Keep waiting": self._wait, "Stop it and close": self._stop_and_close},
            cancel=self._answered,
        )
        self._waiting.start()

    def _answered(self) -> None:
        self._question = None
        self._waiting.stop()

    def _wait(self) -> None:
        self._question = None

    def _stop_and_close(self) -> None:
        self._answered()
        self._workspace.jobs.stop()
        self._saver.after_asking(self._close)

    def _check(self) -> None:
        if not self._workspace.unfinished:
            self.ask()

    def _hear(self, notice: Notice | None) -> None:
        """An export that failed must be seen to have failed."""
        if notice is not None and notice.tone is Tone.PROBLEM:
            self._stay_open()

    def _stay_open(self) -> None:
        self._waiting.stop()
        if self._question is not None:
            self._question.reject()
