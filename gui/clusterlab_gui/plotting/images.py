"""Arrays of pixels as Qt's images, and as HTML."""

import numpy as np
from PySide6.QtCore import QBuffer, QIODevice, QSize, Qt
from PySide6.QtGui import QColor, QImage, QPainter

from clusterlab.base.arrays import Bytes


def image_from(pixels: Bytes) -> QImage:
    """A copy of (height, width) gray levels, or of (height, width, 4) colors with opacity."""
    pixels, formats = np.ascontiguousarray(pixels), QImage.Format
    height, width = pixels.shape[:2]
    kind = formats.Format_Grayscale8 if pixels.ndim == 2 else formats.Format_RGBA8888
    borrowed = QImage(pixels.data, width, height, pixels[0].nbytes, kind)
    return borrowed.convertToFormat(formats.Format_ARGB32_Premultiplied)


def enlarged(image: QImage, side: int) -> QImage:
    """Within a square, with each pixel a sharp block. A larger image is smoothly reduced."""
    modes = Qt.TransformationMode
    is_small = max(image.width(), image.height()) <= side
    mode = modes.FastTransformation if is_small else modes.SmoothTransformation
    return image.scaled(QSize(side, side), Qt.AspectRatioMode.KeepAspectRatio, mode)


def framed(image: QImage, side: int, color: str, thickness: int) -> QImage:
    """Within a square, at twice the density, so that it is sharp on any screen."""
    inner, margin = enlarged(image, 2 * (side - 2 * thickness)), 2 * thickness
    whole = QImage(inner.size() + QSize(2, 2) * margin, inner.format())
    whole.fill(QColor(color))
    with QPainter(whole) as painter:
        painter.drawImage(margin, margin, inner)
    whole.setDevicePixelRatio(2)
    return whole


def image_tag(pixels: Bytes, side: int) -> str:
    """For rich text. It holds the image itself."""
    buffer = QBuffer()
    buffer.open(QIODevice.OpenModeFlag.WriteOnly)
    enlarged(image_from(pixels), side).save(buffer, "PNG")  # type: ignore[call-overload]
    return f"<img src='data:image/png;base64,{buffer.data().toBase64().toStdString()}'>"
