"""An image, as large as its room allows, with a line of words under it."""

from PySide6.QtCore import QPoint, QRect, QSize, Qt, Signal
from PySide6.QtGui import QBrush, QColor, QImage, QMouseEvent, QPainter, QPaintEvent, QTransform
from PySide6.QtWidgets import QSizePolicy, QWidget

from clusterlab_gui.style.theme import LIGHT, Theme
from clusterlab_gui.widgets.controls import named

_SQUARE = 8


class ImageView(QWidget):
    clicked = Signal(QPoint)
    """On this pixel of the image."""

    def __init__(self, name: str, tip: str) -> None:
        super().__init__()
        named(self, name, tip)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.image, self.caption, self._theme = QImage(), "", LIGHT
        self._scaled = QImage()

    def present(self, image: QImage, caption: str, theme: Theme) -> None:
        if image.cacheKey() != self.image.cacheKey():
            self._scaled = QImage()
        self.image, self.caption, self._theme = image, caption, theme
        self.setAccessibleDescription(caption)
        self.update()

    @property
    def caption_height(self) -> int:
        return self.fontMetrics().height() + 6

    @property
    def image_rect(self) -> QRect:
        room = QSize(self.width(), max(self.height() - self.caption_height, 1))
        size = self.image.size().scaled(room, Qt.AspectRatioMode.KeepAspectRatio)
        size = size.expandedTo(QSize(1, 1))
        spare = (room - size) / 2
        return QRect(QPoint(spare.width(), spare.height()), size)

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.image.isNull():
            return
        box, theme = self.image_rect, self._theme
        with QPainter(self) as painter:
            painter.fillRect(box, _checkers(theme))
            painter.drawImage(box, self._at(box.size() * self.devicePixelRatioF()))
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QColor(theme.line))
            painter.drawRect(box.toRectF().adjusted(0.5, 0.5, -0.5, -0.5))
            painter.setPen(QColor(theme.muted))
            line = QRect(0, box.bottom(), self.width(), self.caption_height)
            elide = Qt.TextElideMode.ElideRight
            words = self.fontMetrics().elidedText(self.caption, elide, self.width())
            painter.drawText(line, Qt.AlignmentFlag.AlignCenter, words)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        box, at = self.image_rect, event.position().toPoint()
        is_left = event.button() is Qt.MouseButton.LeftButton
        if is_left and not self.image.isNull() and box.contains(at):
            x, y = at.x() - box.x(), at.y() - box.y()
            width, height = self.image.width(), self.image.height()
            self.clicked.emit(QPoint(x * width // box.width(), y * height // box.height()))

    def _at(self, size: QSize) -> QImage:
        """A painter's own scaling would skip pixels. Enlarged, they stay sharp blocks."""
        if self._scaled.size() != size:
            modes, is_smaller = Qt.TransformationMode, size.width() < 2 * self.image.width()
            mode = modes.SmoothTransformation if is_smaller else modes.FastTransformation
            self._scaled = self.image.scaled(size, Qt.AspectRatioMode.IgnoreAspectRatio, mode)
        return self._scaled


def _checkers(theme: Theme) -> QBrush:
    """What shows through where an image is transparent."""
    tile = QImage(2, 2, QImage.Format.Format_RGB32)
    tile.fill(QColor(theme.paper))
    for corner in (0, 1):
        tile.setPixelColor(corner, corner, QColor(theme.window))
    brush = QBrush(tile)
    brush.setTransform(QTransform.fromScale(_SQUARE, _SQUARE))
    return brush
