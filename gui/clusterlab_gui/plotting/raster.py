"""Many markers at once, shaded by density."""

import math
from collections.abc import Sequence

import numpy as np
from PySide6.QtGui import QImage

from clusterlab.base.arrays import Floats, Labels
from clusterlab_gui.plotting.markers import REACH, Marker, sprite
from clusterlab_gui.plotting.pixel_mapping import PixelMapping
from clusterlab_gui.plotting.raster_kernels import Singles, shade, stamp_dots, stamp_markers

_TINY = 1.25
"""Below this radius, no shape can be told from a dot."""


def rasterize(
    xy: Floats,
    codes: Labels,
    markers: Sequence[Marker],
    mapping: PixelMapping,
    *,
    radius: float,
    opacity: float,
    density: float,
    dark: bool,
) -> QImage:
    """Point i as `markers[codes[i]]`, on `density` device pixels to each of the mapping's."""
    inks = np.array([[*bytes.fromhex(m.color[1:]), 1] for m in markers], np.float32)
    inks *= np.array([[marker.strength] for marker in markers], np.float32)
    width, height = math.ceil(mapping.width * density), math.ceil(mapping.height * density)
    place = mapping.corner, mapping.scale * density
    if radius < _TINY:
        side = max(round(2 * radius * density), 1)
        dot = _cover(sprite(Marker("#000000"), 0.6 * side, side, 1.0))
        inks[[marker.hollow for marker in markers]] *= 0.45
        sums = np.zeros((height + 2 * side, width + 2 * side, 4), np.float32)
        stamp_dots(xy, codes, inks, dot, *place, sums)
    else:
        stamp_of_code, stamps = _stamps(markers, radius, density)
        side = stamps.shape[1]
        sums = np.zeros((height + 2 * side, width + 2 * side, 4), np.float32)
        stamp_markers(xy, codes, inks, stamp_of_code, stamps, *place, sums)
    image = QImage(width, height, QImage.Format.Format_ARGB32_Premultiplied)
    image.fill(0)
    pixels = np.frombuffer(image.bits(), np.uint32).reshape(height, width)
    shade(sums, opacity, 255.0 if dark else 0.0, pixels)
    image.setDevicePixelRatio(density)
    return image


def _stamps(markers: Sequence[Marker], radius: float, density: float) -> tuple[Labels, Singles]:
    """Each marker's stamp, and (stamps, side, side) how much of each pixel a stamp covers."""
    outlines = [Marker("#000000", m.shape, m.size, m.hollow) for m in markers]
    distinct = {outline: index for index, outline in enumerate(dict.fromkeys(outlines))}
    reach = max(o.size * (1.0 if o.shape == "circle" else REACH) + 0.2 * o.hollow for o in distinct)
    side = math.ceil(2 * radius * reach * density)
    stamps = np.stack([_cover(sprite(outline, radius, side, density)) for outline in distinct])
    return np.array([distinct[outline] for outline in outlines], np.int32), stamps


def _cover(image: QImage) -> Singles:
    pixels = np.frombuffer(image.constBits(), np.uint32).reshape(image.height(), image.width())
    return np.asarray((pixels >> 24) / 255, np.float32)
