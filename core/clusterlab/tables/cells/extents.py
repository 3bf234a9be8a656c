"""The few figures by which a column of numbers is first judged."""

from typing import NamedTuple

import numpy as np

from clusterlab.base.arrays import Bools, Floats

_FIRST_ROWS = 16


class Extent(NamedTuple):
    known: int
    """How many values are no gap."""
    low: float
    high: float
    whole: bool


def extents(block: Floats) -> list[Extent]:
    """Of (c, n) columns, with NaN for gaps."""
    known = block.shape[1] - np.count_nonzero(np.isnan(block), axis=1)
    lows, highs = np.fmin.reduce(block, axis=1), np.fmax.reduce(block, axis=1)
    whole = ~_has_fractions(block[:, :_FIRST_ROWS])
    whole[whole] = ~_has_fractions(block if whole.all() else block[whole])
    return list(map(Extent, *(figures.tolist() for figures in (known, lows, highs, whole))))


def _has_fractions(block: Floats) -> Bools:
    return np.asarray((np.floor(block) < block).any(axis=1))
