"""A picture at the size of a screen, repainted for whatever step is on show."""

import math
from dataclasses import dataclass
from weakref import WeakKeyDictionary

import numpy as np
from PySide6.QtGui import QImage

from clusterlab.base.arrays import UNLABELED, Bytes, Labels
from clusterlab.export.repainted import painted
from clusterlab.features.matrix import Features
from clusterlab.results.pixel_labels import Pixels, picture_of
from clusterlab_gui.plotting.images import image_from
from clusterlab_gui.shown import Moment, Selection

_MOST_PIXELS, _LONGEST_SIDE = 800_000, 4000


@dataclass(frozen=True, eq=False)
class Preview:
    features: Features
    moment: Moment | None
    original: QImage
    repainted: QImage
    labels: Labels | None
    """(height, width)"""


class _Reduced:
    """What all steps of all runs on the same features share."""

    def __init__(self, features: Features) -> None:
        picture = picture_of(features.table)
        by_area = math.sqrt(picture.size / _MOST_PIXELS)
        stride = math.ceil(max(by_area, max(picture.pixels.shape[:2]) / _LONGEST_SIDE))
        self.pixels = Pixels(picture, features, stride)
        self.original = image_from(self.pixels.values)
        self._nearest: Labels | None = None

    def like_points(self, features: Features, values: Labels, otherwise: int) -> Labels:
        """(height, width) each pixel with the one of (n,) `values` that its nearest point has."""
        if self._nearest is None:
            self._nearest = self.pixels.nearest_points(features).clip(min=-1)
        return np.append(values, np.int32(otherwise))[self._nearest]


_last: WeakKeyDictionary[Features, _Reduced] = WeakKeyDictionary()


def preview_of(features: Features, moment: Moment | None, selection: Selection) -> Preview:
    """At the end of a run, its pixels are among those of the exported picture."""
    if (reduced := _last.get(features)) is None:
        _last.clear()
        reduced = _last[features] = _Reduced(features)
    pixels, labels = reduced.pixels.values, None
    if moment is not None and moment.is_last:
        labels = reduced.pixels.labels(moment.result)
    elif moment is not None and moment.has_labels:
        labels = reduced.like_points(features, moment.labels, UNLABELED)
    if moment is not None and labels is not None:
        pixels = painted(pixels, labels, moment.colors)
    if len(selection) > 1:
        chosen = reduced.like_points(features, selection.among(features).astype(np.int32), 0)
        pixels = _faded(pixels, chosen)
    return Preview(features, moment, reduced.original, image_from(pixels), labels)


def _faded(pixels: Bytes, chosen: Labels) -> Bytes:
    """The others go toward white if the chosen pixels are dark, and else toward black."""
    is_chosen = chosen.astype(bool)
    is_dark = is_chosen.any() and pixels[is_chosen][:, :3].mean() < 128
    faded = pixels // 4 + np.uint8(192 * is_dark)
    faded[..., 3] = pixels[..., 3]
    return np.where(is_chosen[..., None], pixels, faded)
