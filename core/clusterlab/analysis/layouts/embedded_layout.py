"""A layout for the steps in which a method has moved the points to a space of its own."""

import numpy as np

from clusterlab.analysis.layouts.projections import Layout, ViewKind
from clusterlab.base.arrays import Floats
from clusterlab.base.axis import Axis

_OF_EXTENT = 0.8


def embedded_layout(usual: Layout, xy: Floats) -> Layout:
    """It takes the place of `usual`, so its axes have no values."""
    axes = Axis("The embedding, seen flat", nominal=True), Axis("", nominal=True)
    return Layout(usual.features, ViewKind.TSNE, xy, axes, usual.aspect)


def fitted(usual: Layout, places: Floats, spots: Floats) -> Floats:
    """Where (m, 2) `spots` of an embedding show, once its (n, 2) `places` fill the usual view."""
    low, high = np.array([(along.min(), along.max()) for along in places.T]).T
    room = np.ptp(usual.bounds, axis=0)
    scales = _OF_EXTENT * np.where(room > 0, room, room.max()) / (high - low).clip(min=1)
    xy: Floats = usual.bounds.mean(axis=0) + (spots - (low + high) / 2) * scales
    return xy
