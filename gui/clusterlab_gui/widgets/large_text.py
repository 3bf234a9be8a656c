"""A sentence to be read from the back of a room."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QFont, QFontMetrics, QPainter, QPaintEvent
from PySide6.QtWidgets import QLabel, QSizePolicy

_LARGEST, _STEP = 1.8, 0.1
"""Times the usual font's size."""
_PLACE = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignTop | Qt.TextFlag.TextWordWrap


class LargeText(QLabel):
    """Its room never follows its text. A text that would not fit is set smaller."""

    def __init__(self, name: str) -> None:
        super().__init__(textFormat=Qt.TextFormat.PlainText)
        self.is_large = True
        self.setAccessibleName(name)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)

    def sizeHint(self) -> QSize:
        return QSize(1, 2 * QFontMetrics(self._scaled(_LARGEST)).lineSpacing())

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()

    def fitted_font(self) -> QFont:
        times = _LARGEST if self.is_large else 1.0
        while times > 1 + _STEP / 2 and not self._fits(self._scaled(times)):
            times -= _STEP
        return self._scaled(times)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setFont(self.fitted_font())
            painter.drawText(self.rect(), _PLACE, self.text())

    def _scaled(self, times: float) -> QFont:
        font = QFont(self.font())
        font.setPointSizeF(times * font.pointSizeF())
        return font

    def _fits(self, font: QFont) -> bool:
        needed = QFontMetrics(font).boundingRect(self.rect(), _PLACE, self.text())
        return needed.height() <= self.height() and needed.width() <= self.width()
