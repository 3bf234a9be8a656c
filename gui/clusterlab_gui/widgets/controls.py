"""Plain controls, made the same way everywhere: named, with a tooltip, and showing text as text.

Buttons and sliders take the focus from Tab but not from a click, so that Space and the arrow keys
go on driving the timeline.
"""

import html
from collections.abc import Callable, Mapping
from typing import Any, TypeVar, cast

from PySide6.QtCore import QEvent, QSignalBlocker, QSize, Qt
from PySide6.QtGui import QKeyEvent, QPainter, QPaintEvent, QWheelEvent
from PySide6.QtWidgets import (
    QAbstractItemView,
    QAbstractSpinBox,
    QApplication,
    QCheckBox,
    QComboBox,
    QLabel,
    QListView,
    QMenu,
    QPushButton,
    QSizePolicy,
    QSlider,
    QStyle,
    QStyleOptionComboBox,
    QStylePainter,
    QToolButton,
    QWidget,
)

from clusterlab_gui.widgets.layouts import em
from clusterlab_gui.widgets.mac import local_tip

_ELIDE = Qt.TextElideMode.ElideRight

W = TypeVar("W", bound=QWidget)


def ignore(_: object) -> None:
    """For a control that is only read when its dialog is accepted."""


def tip_text(text: str) -> str:
    """Tooltips are HTML; this one shows `text` as it is, wrapped."""
    return f"<qt>{html.escape(text).replace(chr(10), '<br>')}</qt>" if text else ""


def literal(text: str) -> str:
    """For a button or a menu, where & would mark a shortcut."""
    return text.replace("&", "&&")


def named(widget: W, name: str, tip: str = "") -> W:
    widget.setAccessibleName(name)
    widget.setToolTip(tip_text(local_tip(tip) or name))
    return widget


def restyle(widget: QWidget, name: str, value: str) -> None:
    """Change a property that the style sheet goes by."""
    if widget.property(name) != value:
        widget.setProperty(name, value)
        widget.style().unpolish(widget)
        widget.style().polish(widget)


def label(text: str = "", role: str = "", *, wrap: bool = False) -> QLabel:
    made = QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    made.setProperty("role", role)
    return made


class _Button(QPushButton):
    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Outside dialogs, Qt has only Space press the button that has the focus."""
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.click()
        else:
            super().keyPressEvent(event)


def button(text: str, tip: str, act: Callable[[], object], role: str = "") -> QPushButton:
    made = named(_Button(literal(text), autoDefault=False), text, tip)
    made.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    made.setProperty("role", role)
    made.clicked.connect(lambda: act())
    return made


def menu_button(text: str, tip: str, menu: QMenu) -> QPushButton:
    made = button(text, tip, lambda: None, "menu")
    made.setMenu(menu)
    return made


def icon_button(name: str, tip: str, act: Callable[[], object]) -> QPushButton:
    return named(button("", tip, act), name, tip)


def tool_button(
    text: str, name: str, tip: str = "", act: Callable[[], object] = lambda: None
) -> QToolButton:
    made = named(QToolButton(), name, tip)
    made.setText(text)
    made.clicked.connect(lambda: act())
    return made


def more_button(tip: str, toggled: Callable[[bool], object]) -> QToolButton:
    """Shows and hides what is rarely needed."""
    made = tool_button("▸ More", "More", tip)
    made.setProperty("role", "more")
    made.setCheckable(True)
    made.toggled.connect(lambda shown: made.setText("▾ More" if shown else "▸ More"))
    made.toggled.connect(toggled)
    return made


def checkbox(text: str, tip: str, act: Callable[[bool], object] = ignore) -> QCheckBox:
    made = named(QCheckBox(literal(text)), text, tip)
    made.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    made.clicked.connect(lambda: act(made.isChecked()))
    return made


def end_typing() -> None:
    """Have a box take what was typed in it, as Enter would. A shortcut does not move the focus."""
    focused = QApplication.focusWidget()
    if isinstance(focused, QAbstractSpinBox):
        focused.interpretText()
    host = focused.parentWidget() if focused else None
    if host and isinstance(view := host.parentWidget(), QAbstractItemView):  # a cell's editor
        view.setFocus()


class Chooser(QComboBox):
    """A drop-down of values with labels. `act` hears only of the user's own choices."""

    def __init__(
        self, name: str, tip: str = "", act: Callable[[Any], object] = ignore, letters: int = 8
    ) -> None:
        super().__init__()
        named(self, name, tip)
        self._options: Mapping[Any, str] = {}
        self._tip = self.toolTip()
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setSizeAdjustPolicy(self.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMinimumContentsLength(letters)
        self.setIconSize(QSize(0, 0))
        self.setMaxVisibleItems(20)
        cast(QListView, self.view()).setUniformItemSizes(True)  # or it measures them all
        self.activated.connect(lambda _: act(self.value))

    @property
    def value(self) -> Any:
        return list(self._options)[self.currentIndex()] if self.currentIndex() >= 0 else None

    def offer(self, options: Mapping[Any, str], value: Any, tips: Mapping[Any, str] = {}) -> None:
        """`tips` are for the options whose label is not all there is to say."""
        with QSignalBlocker(self):
            if list(options.items()) != list(self._options.items()):
                self._options = dict(options)
                self.clear()
                self.addItems(list(options.values()))
                for place, own in enumerate(options if tips else ()):
                    if own in tips:
                        self.setItemData(place, tip_text(tips[own]), Qt.ItemDataRole.ToolTipRole)
            self.setCurrentIndex(list(options).index(value) if value in options else 0)
        self.setToolTip(tip_text(tips[value]) if value in tips else self._tip)

    def paintEvent(self, event: QPaintEvent) -> None:
        """As Qt does, but a choice that does not fit ends in an ellipsis."""
        self.initStyleOption(option := QStyleOptionComboBox())
        room = self.width() - em(self, 1.7)
        option.currentText = self.fontMetrics().elidedText(self.currentText(), _ELIDE, room)
        painter = QStylePainter(self)
        painter.drawComplexControl(QStyle.ComplexControl.CC_ComboBox, option)
        painter.drawControl(QStyle.ControlElement.CE_ComboBoxLabel, option)
        painter.end()

    def showPopup(self) -> None:
        self.view().setMinimumWidth(min(self.view().sizeHintForColumn(0) + em(self, 2), 600))
        super().showPopup()

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # scrolling a panel must not change what passes under the pointer


class Slider(QSlider):
    def __init__(self, name: str, tip: str = "") -> None:
        super().__init__(Qt.Orientation.Horizontal)
        named(self, name, tip)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setMinimumWidth(em(self, 3))

    def put(self, value: int, high: int | None = None) -> None:
        """Without a signal, and never from under the user's hand."""
        if not self.isSliderDown():
            with QSignalBlocker(self):
                self.setMaximum(self.maximum() if high is None else high)
                self.setValue(value)

    def mousePressEvent(self, event: Any) -> None:
        """A click on the groove brings the handle there, ready to be dragged."""
        handle = self.style().pixelMetric(QStyle.PixelMetric.PM_SliderLength)
        along, length = int(event.position().x() - handle / 2), self.width() - handle
        low, high = self.minimum(), self.maximum()
        own = QStyle.sliderPositionFromValue(low, high, self.value(), length)
        if abs(along - own) > handle / 2:
            self.setValue(QStyle.sliderValueFromPosition(low, high, along, length))
        super().mousePressEvent(event)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()


class Line(QLabel):
    """One line of text that never widens its window: what does not fit ends in an ellipsis."""

    def __init__(self, role: str = "") -> None:
        super().__init__(textFormat=Qt.TextFormat.PlainText)
        self.setProperty("role", role)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)

    def event(self, event: QEvent) -> bool:
        if event.type() is QEvent.Type.ToolTip:
            self.setToolTip(tip_text(self.text()))
        return super().event(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        text = self.fontMetrics().elidedText(self.text(), _ELIDE, self.width())
        with QPainter(self) as painter:
            painter.drawText(self.rect(), self.alignment(), text)
