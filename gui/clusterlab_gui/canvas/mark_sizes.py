"""How large points and stacks of points are in a view. Drawing and pointing must agree on it."""

import math
from dataclasses import dataclass, field

import numpy as np

from clusterlab.analysis.layouts.projections import Layout
from clusterlab.analysis.layouts.stacks import Stacks, stacks_of
from clusterlab.base.arrays import Floats
from clusterlab_gui.plotting.pixel_mapping import PixelMapping
from clusterlab_gui.plotting.point_cloud import crowd, opacity_for, radius_for

_OF_VIEW = 0.058
"""The largest radius, as a share of the view's shorter side. It fits a fitted view's margin."""
_OF_STEP = 0.47
_OF_AREA = 0.08
"""How much of the points' extent discs may cover, where no grid keeps them apart."""
_LEAST_SINGLE, _LEAST_LARGEST = 2.0, 4.0
_CONTRAST = 3.5
"""A single point shrinks until the largest disc can be so many times as wide."""
_FEWEST_BANDS = 4
"""Zoomed in on fewer, the rows in them are shown one by one."""


@dataclass(frozen=True, eq=False)
class MarkSizes:
    single: float
    """The radius of a point that is alone on its spot."""
    opacity: float
    stacks: Stacks | None = None
    discs: Floats = field(default_factory=lambda: np.empty(0))
    """(s,) the radius of each stack. Each row adds the same area."""


def mark_sizes(layout: Layout, mapping: PixelMapping, magnify: float) -> MarkSizes:
    stacks = stacks_of(layout)
    if stacks and (stacks.bands * _FEWEST_BANDS > np.ptp(mapping.box, axis=0)).any():
        stacks = None
    crowding = crowd(layout.xy if stacks is None else stacks.spots, mapping)
    single, opacity = radius_for(crowding) * magnify, opacity_for(crowding)
    if stacks is None:
        return MarkSizes(single, opacity)
    most, scale = int(stacks.sizes[0]), np.abs(mapping.scale)
    shares, cap = (stacks.sizes - 1) / (most - 1), _OF_VIEW * float(mapping.size.min())
    room = _OF_STEP * float((stacks.steps * scale).min())
    if room < _LEAST_LARGEST:
        extent = (np.ptp(layout.bounds, axis=0) * scale).clip(min=2 * cap)
        room = math.sqrt(_OF_AREA * extent.prod() / (math.pi * shares.sum()))
    largest = min(max(min(room, cap), _LEAST_LARGEST), single * math.sqrt(most))
    shrunk = round(8 * largest / min(math.sqrt(most), _CONTRAST)) / 8
    single = min(single, max(shrunk, _LEAST_SINGLE * magnify), largest)
    discs = np.sqrt(single**2 + (largest**2 - single**2) * shares)
    return MarkSizes(single, opacity, stacks, discs)
