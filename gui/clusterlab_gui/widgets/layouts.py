"""Rows, columns and scrolling containers of widgets, and lengths that follow the font."""

from PySide6.QtCore import QEvent, QObject, QSize, Qt
from PySide6.QtWidgets import QBoxLayout, QHBoxLayout, QLayout, QScrollArea, QVBoxLayout, QWidget

Part = QWidget | QLayout | None
"""None stands for empty space that stretches."""


def row(*parts: Part, spacing: int = 6, margin: int = 0, grow: Part = None) -> QBoxLayout:
    """`grow` is the part that takes the spare room."""
    return _fill(QHBoxLayout(), parts, spacing, margin, grow)


def column(*parts: Part, spacing: int = 5, margin: int = 0, grow: Part = None) -> QBoxLayout:
    return _fill(QVBoxLayout(), parts, spacing, margin, grow)


def holder(layout: QLayout) -> QWidget:
    widget = QWidget()
    widget.setLayout(layout)
    return widget


def empty_out(layout: QLayout) -> None:
    while (item := layout.takeAt(0)) is not None:
        if (widget := item.widget()) is not None:
            widget.hide()
            widget.deleteLater()


def em(widget: QWidget, amount: float = 1.0) -> int:
    """Lengths in lines of text, so that they grow with the font."""
    return round(widget.fontMetrics().height() * amount)


def _fill(
    layout: QBoxLayout, parts: tuple[Part, ...], spacing: int, margin: int, grow: Part
) -> QBoxLayout:
    layout.setSpacing(spacing)
    layout.setContentsMargins(margin, margin, margin, margin)
    for part in parts:
        if part is None:
            layout.addStretch()
        elif isinstance(part, QLayout):
            layout.addLayout(part, int(part is grow))
        else:
            layout.addWidget(part, int(part is grow))
    return layout


class Scroll(QScrollArea):
    """It scrolls when its content does not fit, and is otherwise unseen."""

    def __init__(self, content: QWidget) -> None:
        super().__init__(widgetResizable=True)
        self._content = content
        self.setWidget(content)
        self.setFrameShape(self.Shape.NoFrame)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)


class SideScroll(Scroll):
    """Only up and down: it is never too narrow for its content."""

    def __init__(self, content: QWidget) -> None:
        super().__init__(content)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)

    def minimumSizeHint(self) -> QSize:
        bar = self.verticalScrollBar().sizeHint().width()
        return QSize(self._content.minimumSizeHint().width() + bar, 100)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() is QEvent.Type.LayoutRequest:
            self.updateGeometry()
        return super().eventFilter(watched, event)
