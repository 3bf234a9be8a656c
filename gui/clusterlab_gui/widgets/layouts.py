"""Rows and columns of widgets, and lengths that follow the font."""

from PySide6.QtWidgets import QBoxLayout, QHBoxLayout, QLayout, QVBoxLayout, QWidget

Part = QWidget | QLayout | None
"""None stands for empty space that stretches."""


def row(*parts: Part, spacing: int = 6, margin: int = 0) -> QHBoxLayout:
    layout = QHBoxLayout()
    _fill(layout, parts, spacing, margin)
    return layout


def column(*parts: Part, spacing: int = 5, margin: int = 0) -> QVBoxLayout:
    layout = QVBoxLayout()
    _fill(layout, parts, spacing, margin)
    return layout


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


def _fill(layout: QBoxLayout, parts: tuple[Part, ...], spacing: int, margin: int) -> None:
    layout.setSpacing(spacing)
    layout.setContentsMargins(margin, margin, margin, margin)
    for part in parts:
        if part is None:
            layout.addStretch()
        elif isinstance(part, QLayout):
            layout.addLayout(part)
        else:
            layout.addWidget(part)
