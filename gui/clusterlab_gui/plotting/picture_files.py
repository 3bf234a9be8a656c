"""A plot as a PNG, SVG or PDF file."""

import re
from typing import Protocol, runtime_checkable

from PySide6.QtCore import QBuffer, QIODevice, QMarginsF, QRect, QSize, QSizeF
from PySide6.QtGui import QImage, QPageSize, QPainter, QPdfWriter
from PySide6.QtSvg import QSvgGenerator

from clusterlab_gui.style.theme import Theme

_SCREEN_WIDTH, _SCREEN_HEIGHT = 900, 640


@runtime_checkable
class Pictured(Protocol):
    """A plot, or another view that can be saved as a picture."""

    theme: Theme

    @property
    def name(self) -> str: ...

    @property
    def message(self) -> str:
        """What it says while it has nothing to show."""

    def paint_at(self, painter: QPainter, size: QSize) -> None: ...

    def logicalDpiY(self) -> int: ...


def image_of(plot: Pictured, size: QSize) -> QImage:
    """Beyond a screen's size, text and markers grow with the picture."""
    density = max(min(size.width() / _SCREEN_WIDTH, size.height() / _SCREEN_HEIGHT), 1)
    image = QImage(size, QImage.Format.Format_RGB32)
    image.fill(plot.theme.paper)
    with QPainter(image) as painter:
        painter.scale(density, density)
        plot.paint_at(painter, size / density)
    return image


def picture_bytes(plot: Pictured, suffix: str, size: QSize) -> bytes:
    """`suffix` is .png, .svg or .pdf."""
    buffer = QBuffer()
    buffer.open(QIODevice.OpenModeFlag.WriteOnly)
    if suffix == ".png":
        image_of(plot, size).save(buffer, "PNG")  # type: ignore[call-overload]
        return bytes(buffer.data().data())
    device = (_svg if suffix == ".svg" else _pdf)(plot, size, buffer)
    with QPainter(device) as painter:
        plot.paint_at(painter, size)
    made = bytes(buffer.data().data())
    # Another machine may lack the font, and would fall back on a serif one.
    return re.sub(rb'(font-family="[^"]*)', rb"\1, sans-serif", made) if suffix == ".svg" else made


def _svg(plot: Pictured, size: QSize, buffer: QBuffer) -> QSvgGenerator:
    svg = QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)  # the default cannot clip
    svg.setOutputDevice(buffer)
    svg.setResolution(plot.logicalDpiY())
    svg.setSize(size)
    svg.setViewBox(QRect(0, 0, size.width(), size.height()))
    svg.setTitle(plot.name)
    svg.setDescription("")
    return svg


def _pdf(plot: Pictured, size: QSize, buffer: QBuffer) -> QPdfWriter:
    pdf, inches = QPdfWriter(buffer), QSizeF(size) / plot.logicalDpiY()
    pdf.setResolution(plot.logicalDpiY())
    exact = QPageSize.SizeMatchPolicy.ExactMatch
    pdf.setPageSize(QPageSize(inches, QPageSize.Unit.Inch, "", exact))
    pdf.setPageMargins(QMarginsF())
    return pdf
