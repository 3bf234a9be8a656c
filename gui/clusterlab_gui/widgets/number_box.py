"""A box for a number of any size, typed with a decimal point or a comma."""

import math
import re
from collections.abc import Callable

from PySide6.QtCore import QEvent, QSignalBlocker, QSize, Qt
from PySide6.QtGui import QKeyEvent, QValidator, QWheelEvent
from PySide6.QtWidgets import QDoubleSpinBox

from clusterlab_gui.widgets.controls import ignore, named
from clusterlab_gui.widgets.mac import keys_of


class NumberBox(QDoubleSpinBox):
    _whole = False  # Qt formats a value before the constructor has finished

    def __init__(
        self,
        name: str,
        tip: str,
        act: Callable[[float], object] = ignore,
        limits: tuple[float, float] = (-1e100, 1e100),
        *,
        whole: bool = False,
        letters: int = 7,
        value: float = 0,
    ) -> None:
        super().__init__()
        named(self, name, tip)
        self._whole, self._letters = whole, letters
        self.setDecimals(0 if whole else 200)
        self.setKeyboardTracking(False)
        self.setRange(limits[0], min(limits[1], 1e100))
        self.setValue(value)
        self.setCorrectionMode(self.CorrectionMode.CorrectToNearestValue)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.valueChanged.connect(lambda value: act(int(value) if whole else value))

    def put(self, value: float) -> None:
        """Without a signal, and leaving alone what the user is typing."""
        if value != self.value() and not (self.hasFocus() and self.lineEdit().isModified()):
            with QSignalBlocker(self):
                self.setValue(value)

    def textFromValue(self, value: float) -> str:
        typed = len(f"{value!r}") <= 13  # an estimate has more digits than anyone wants to see
        return f"{value:.0f}" if self._whole else f"{value:.{12 if typed else 4}g}"

    def valueFromText(self, text: str) -> float:
        if text == self.textFromValue(self.value()):
            return self.value()
        return self.value() if (typed := self._parse(text)) is None else typed

    def validate(self, text: str, position: int) -> tuple[QValidator.State, str, int]:
        state = QValidator.State
        if (typed := self._parse(text)) is not None and self.minimum() <= typed <= self.maximum():
            return state.Acceptable, text, position
        partial = re.fullmatch(r"[\d,]*" if self._whole else r"-?\d*[.,]?\d*([eE][-+]?\d*)?", text)
        return state.Intermediate if partial else state.Invalid, text, position

    def stepBy(self, steps: int) -> None:
        value = self.value()
        size = 1.0 if self._whole else 10.0 ** (math.floor(math.log10(abs(value) or 0.01)) - 1)
        self.setValue(float(f"{(round(value / size) + steps) * size:.12g}"))

    def sizeHint(self) -> QSize:
        width = self.fontMetrics().horizontalAdvance("0" * self._letters) + 26
        return QSize(width, super().sizeHint().height())

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()

    def event(self, event: QEvent) -> bool:
        is_claim = event.type() is QEvent.Type.ShortcutOverride
        if is_claim and isinstance(event, QKeyEvent) and self._is_the_windows(event):
            event.ignore()
            return False
        return super().event(event)

    def _is_the_windows(self, key: QKeyEvent) -> bool:
        """A value that was entered or stepped stands selected, and is no longer being typed."""
        keys, text = keys_of(key), self.lineEdit()
        at_rest = not text.isModified() and text.selectedText() == text.text()
        is_letter = len(keys) == 1 and keys.isalpha()  # no number begins with one
        unless_typing = is_letter or keys in ("Left", "Right", "Ctrl+Z")
        return keys in ("Space", "Ctrl+E") or (at_rest and unless_typing)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """A digit replaces a word such as "any", wherever in it the click fell."""
        if event.text().isdigit() and self.text() == self.specialValueText():
            self.selectAll()
        super().keyPressEvent(event)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()

    def _parse(self, text: str) -> float | None:
        try:
            value = float(text.replace(",", "" if self._whole else "."))
        except ValueError:
            return None
        return value if math.isfinite(value) and (value.is_integer() or not self._whole) else None
