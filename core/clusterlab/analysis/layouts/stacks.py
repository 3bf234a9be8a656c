"""The spots of a view that several rows share, as they do with ratings and categories.

A rating against a measurement puts its rows on a few lines instead. Those are cut into bands, and
the rows of a band count as being on one spot.
"""

from dataclasses import dataclass

import numpy as np

from clusterlab.analysis.layouts.projections import Layout
from clusterlab.base.arrays import Floats, Ints, Labels
from clusterlab.base.axis import round_step
from clusterlab.base.object_cache import cached_per_object

MOST_STACKS = 3000
"""More would be too small to read. Shading by density says more then."""
_FLAT_COLORS = 256
"""A picture with more is a photograph, in which it means nothing that two pixels are equal."""
_SAMPLE = 4096
_LEAST_SHARING = 0.05
"""Of the rows. A stray duplicate among measurements is not worth a mark of its own."""
_MINOR = 0.1
"""A value with less than this share of the commonest one's rows may be off the grid."""
_MOST_LINES, _ON_LINES = 12, 0.9
"""An axis is a rating if so many values have this share of the rows."""
_FULL_LINE = 100
"""With more rows than this along a line, their marks run together."""
_MOST_BANDS = 16
_MIXER = np.int64(0x5851F42D4C957F2D)


@dataclass(frozen=True, eq=False)
class Stacks:
    xy: Floats
    """(s, 2) the largest first."""
    sizes: Ints
    of_point: Labels
    """(n,) each point's stack, or -1 if it is alone on its spot."""
    singles: Ints
    """The points that are alone."""
    spots: Floats
    """(s + singles, 2) `xy`, and then where the singles are."""
    steps: Floats
    """(2,) how far apart the stacks stand along x and along y; infinite if they are in line."""
    bands: Floats
    """(2,) how far the rows of a stack may differ along x and along y; mostly 0."""

    def points(self, stack: int) -> Ints:
        return np.flatnonzero(self.of_point == stack)

    def tally(self, codes: Labels, kinds: int) -> Ints:
        """(s, kinds) how many points of each stack have each of the (n,) `codes`."""
        cells = (self.of_point + 1) * np.int64(kinds) + codes
        return np.bincount(cells, minlength=(len(self.xy) + 1) * kinds).reshape(-1, kinds)[1:]


@cached_per_object
def stacks_of(layout: Layout) -> Stacks | None:
    """None if next to no rows share a spot."""
    stacks = find_stacks(layout.xy, layout.aspect)
    is_cloud = stacks and layout.features.table.rows_are_pixels and len(stacks.spots) > _FLAT_COLORS
    return None if is_cloud else stacks


def find_stacks(xy: Floats, aspect: float | None = None) -> Stacks | None:
    """A sample decides, so that a million measurements are never sorted."""
    picks = np.random.default_rng(0).choice(len(xy), min(len(xy), _SAMPLE), replace=False)
    sample = xy[picks][np.isfinite(xy[picks]).all(axis=1)]
    if len(sample) < 2:
        return None
    origin, grain = sample[0], _grain(sample, aspect)
    cells = _cells(sample, origin, grain)
    bands = _bands(sample, cells, len(xy) / len(picks))
    sizes = np.unique(_keys(cells), return_counts=True)[1]
    if not bands.any() and sizes[sizes > 1].sum() < _LEAST_SHARING * len(sample):
        return None
    # A band starts at a round value, and holds that value.
    origin, grain = np.where(bands, bands * (0.5 - 1e-6), origin), np.where(bands, bands, grain)
    placed = np.flatnonzero(np.isfinite(xy[:, 0] + xy[:, 1]))
    cells = _cells(xy[placed], origin, grain)
    keys = _keys(cells)
    distinct, sizes = np.unique(keys, return_counts=True)
    shared = np.flatnonzero(sizes > 1)
    if not 0 < len(shared) <= MOST_STACKS:
        return None
    order = np.argsort(-sizes[shared], kind="stable")
    place = distinct[shared].searchsorted(keys).clip(max=len(shared) - 1)
    own = np.where(distinct[shared][place] == keys, np.argsort(order)[place], -1)
    of_point, member = np.full(len(xy), -1, np.int32), np.zeros(len(shared) + 1, np.int64)
    of_point[placed], member[own] = own, np.arange(len(own))
    member, sizes, singles = member[:-1], sizes[shared][order], placed[own < 0]
    spots = xy[np.concatenate([placed[member], singles])]
    for along in np.flatnonzero(bands):
        spots[: len(sizes), along] = np.bincount(own + 1, xy[placed, along])[1:] / sizes
    steps = np.array([_step(along, sizes) for along in cells[member].T]) * grain
    return Stacks(spots[: len(sizes)], sizes, of_point, singles, spots, steps, bands)


def _grain(sample: Floats, aspect: float | None) -> Floats:
    """(2,) less than this is rounding: a matrix product may tell identical rows apart."""
    lowest, low, high, highest = np.quantile(sample, [0, 0.1, 0.9, 1], axis=0)
    grain: Floats = np.maximum(1e-9 * (high - low), 1e-13 * (highest - lowest))
    if aspect is not None:  # an axis with no variance holds nothing but rounding
        lengths = np.array([aspect, 1.0])
        grain = (grain * lengths).max() / lengths
    return np.where(grain > 0, grain, 1e-12 * np.maximum(np.abs(highest), 1e-100))


def _bands(sample: Floats, cells: Ints, rows_each: float) -> Floats:
    """(2,) the length of a band, along an axis that runs along crowded lines; else 0."""
    bands = np.zeros(2)
    rows = [np.sort(np.unique(along, return_counts=True)[1])[::-1] for along in cells.T]
    for along, across in ((0, 1), (1, 0)):
        on_lines = rows[across][:_MOST_LINES].sum() >= _ON_LINES * len(sample)
        is_full = rows[across][0] * rows_each > _FULL_LINE
        if on_lines and is_full and len(rows[along]) > 3 * _MOST_BANDS:
            low, high = np.quantile(sample[:, along], [0.002, 0.998])
            bands[along] = round_step(max((high - low) / _MOST_BANDS, 1e-300))
            break
    return bands


def _cells(xy: Floats, origin: Floats, grain: Floats) -> Ints:
    cells: Ints = np.rint((xy - origin) / grain).clip(-(2.0**61), 2.0**61).astype(np.int64)
    return cells


def _keys(cells: Ints) -> Ints:
    """One number for a pair, since those sort many times faster."""
    return cells[:, 0] * _MIXER + cells[:, 1]


def _step(cells: Ints, sizes: Ints) -> float:
    """Between the common values: estimates for gaps lie off a rating's grid."""
    values, which = np.unique(cells, return_inverse=True)
    rows = np.bincount(which, sizes)
    gaps = np.diff(values[rows >= _MINOR * rows.max()])
    return float(gaps.min()) if len(gaps) else np.inf
