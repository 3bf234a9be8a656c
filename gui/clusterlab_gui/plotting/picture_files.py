"""A plot as a PNG, SVG or PDF file."""

import re

from PySide6.QtCore import QBuffer, QIODevice, QMarginsF, QRect, QSize, QSizeF
from PySide6.QtGui import QImage, QPageSize, QPainter, QPdfWriter
from PySide6.QtSvg import QSvgGenerator

from clusterlab.base.errors import Refusal
from clusterlab_gui.plotting.plot import Plot

_SCREEN_SIZE = QSize(900, 640)


def image_of(plot: Plot, size: QSize) -> QImage:
    """Beyond a screen's size, text and markers grow with the picture."""
    density = max(
        min(size.width() / _SCREEN_SIZE.width(), size.height() / _SCREEN_SIZE.height()), 1
    )
    image = QImage(size, QImage.Format.Format_RGB32)
    image.fill(plot.theme.paper)
    with QPainter(image) as painter:
        painter.scale(density, density)
        plot.paint_at(painter, size / density)
    return image


def picture_bytes(plot: Plot, suffix: str, size: QSize) -> bytes:
    buffer = QBuffer()
    buffer.open(QIODevice.OpenModeFlag.WriteOnly)
    match suffix.lower():
        case ".png":
            image_of(plot, size).save(buffer, "PNG")  # type: ignore[call-overload]
        case ".svg":
            svg = QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)  # the default cannot clip
            svg.setOutputDevice(buffer)
            svg.setResolution(plot.logicalDpiY())
            svg.setSize(size)
            svg.setViewBox(QRect(0, 0, size.width(), size.height()))
            svg.setTitle(plot.name)
            svg.setDescription("")
            with QPainter(svg) as painter:
                plot.paint_at(painter, size)
        case ".pdf":
            pdf = QPdfWriter(buffer)
            pdf.setResolution(plot.logicalDpiY())
            inches = QSizeF(size) / plot.logicalDpiY()
            exact = QPageSize.SizeMatchPolicy.ExactMatch
            pdf.setPageSize(QPageSize(inches, QPageSize.Unit.Inch, "", exact))
            pdf.setPageMargins(QMarginsF())
            with QPainter(pdf) as painter:
                plot.paint_at(painter, size)
        case _:
            raise Refusal("A picture's name must end in .png, .svg or .pdf.")
    made = bytes(buffer.data().data())
    # Another machine may lack the font, and would fall back on a serif one.
    return (
        re.sub(rb'(font-family="[^"]*)', rb"\1, sans-serif", made)
        if suffix.lower() == ".svg"
        else made
    )
