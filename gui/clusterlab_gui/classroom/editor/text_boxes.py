"""Boxes for a lesson's words. Only the user's own typing is reported."""

from collections.abc import Callable

from PySide6.QtCore import QSignalBlocker, QSize
from PySide6.QtWidgets import QLineEdit, QPlainTextEdit

from clusterlab_gui.widgets.controls import named
from clusterlab_gui.widgets.layouts import em


def line_box(name: str, tip: str, typed: Callable[[str], object]) -> QLineEdit:
    box = named(QLineEdit(placeholderText=name), name, tip)
    box.textEdited.connect(typed)
    return box


def put_line(box: QLineEdit, text: str) -> None:
    box.setText(text)
    box.setCursorPosition(0)


class TextBox(QPlainTextEdit):
    def __init__(self, name: str, tip: str, typed: Callable[[str], object], lines: int = 2) -> None:
        super().__init__(tabChangesFocus=True, placeholderText=tip)
        named(self, name, tip)
        self._lines = lines
        self.textChanged.connect(lambda: typed(self.toPlainText()))

    def put(self, text: str) -> None:
        with QSignalBlocker(self):
            self.setPlainText(text.strip("\n"))

    def minimumSizeHint(self) -> QSize:
        return QSize(em(self, 4), em(self, self._lines + 1))

    def sizeHint(self) -> QSize:
        return self.minimumSizeHint()
