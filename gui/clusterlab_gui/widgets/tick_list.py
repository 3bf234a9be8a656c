"""A list of values, each with a box to tick."""

from collections.abc import Callable, Container, Mapping
from typing import Generic, TypeVar

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QListWidget, QListWidgetItem

from clusterlab_gui.widgets.controls import named
from clusterlab_gui.widgets.layouts import em

T = TypeVar("T")
_STATES = Qt.CheckState.Unchecked, Qt.CheckState.Checked


class TickList(QListWidget, Generic[T]):
    """A click anywhere on a line ticks it, and with Shift all from the last one."""

    def __init__(self, name: str, tip: str, changed: Callable[[], object]) -> None:
        super().__init__()
        self.setUniformItemSizes(True)
        self.setSpacing(1)
        named(self, name, tip)
        self.setFixedHeight(em(self, 8))
        self.values: list[T] = []
        self._changed = changed

    @property
    def ticked(self) -> list[T]:
        return [own for at, own in enumerate(self.values) if self._is_ticked(at)]

    def offer(self, options: Mapping[T, str], ticked: Container[T] = ()) -> None:
        with QSignalBlocker(self):
            self.clear()
            self.values = list(options)
            for value, text in options.items():
                item = QListWidgetItem(" ".join(text[:200].split()), self)
                item.setFlags(item.flags() & ~Qt.ItemFlag.ItemIsUserCheckable)
                item.setCheckState(_STATES[value in ticked])

    def mousePressEvent(self, event: QMouseEvent) -> None:
        last, line = self.currentRow(), self.indexAt(event.position().toPoint()).row()
        super().mousePressEvent(event)
        is_range = last >= 0 and event.modifiers() & Qt.KeyboardModifier.ShiftModifier
        if line >= 0 and event.button() is Qt.MouseButton.LeftButton:
            self._toggle(line, last if is_range else line)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Space and (line := self.currentRow()) >= 0:
            self._toggle(line, line)
        else:
            super().keyPressEvent(event)

    def _is_ticked(self, line: int) -> bool:
        return self.item(line).checkState() is Qt.CheckState.Checked

    def _toggle(self, line: int, other_end: int) -> None:
        state = _STATES[not self._is_ticked(line)]
        for at in range(min(line, other_end), max(line, other_end) + 1):
            self.item(at).setCheckState(state)
        self._changed()
