"""The application, which hears of the files that the system asks it to open."""

import sys
from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QEvent, QTimer
from PySide6.QtGui import QFileOpenEvent
from PySide6.QtWidgets import QApplication

_RETRY_MS = 100


class Application(QApplication):
    """A Mac's Finder sends an event, at launch or later, where other systems pass an argument."""

    def __init__(self) -> None:
        self._file: Path | None = None
        self._open: Callable[[Path], object] | None = None
        # A Mac also sends each argument as such an event, unless Qt is given it: so the script is.
        super().__init__(sys.argv[:1])

    def open_files_with(self, open_file: Callable[[Path], object], first: Path | None) -> None:
        """Until this is called, the last file that was asked for waits."""
        self._open, self._file = open_file, self._file or first
        self._hand_over()

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QFileOpenEvent) and event.file():
            self._file = Path(event.file())
            self._hand_over()
            return True
        return super().event(event)

    def _hand_over(self) -> None:
        if self._file is None or self._open is None:
            return
        if self.activeModalWidget():  # its question is about the project that is open now
            QTimer.singleShot(_RETRY_MS, self, self._hand_over)
            return
        file, self._file = self._file, None
        self._open(file)
