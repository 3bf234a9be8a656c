"""Column sums by label, at the same cost a cell in a long table as in a wide one."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from clusterlab.base import work
from clusterlab.base.arrays import Bools, Floats

_CELLS_AT_ONCE = 65_536


def group_sums(values: Floats | Bools, labels: NDArray[np.integer[Any]], groups: int) -> Floats:
    """(groups, w) of (n, w) values, whose (n,) labels are from 0."""
    width = values.shape[1]
    sums, step = np.zeros((groups, width)), max(1, _CELLS_AT_ONCE // width)
    for top in range(0, len(values), step):
        work.checkpoint()
        places = labels[top : top + step, None] * np.int64(width) + np.arange(width)
        np.add.at(sums.ravel(), places.ravel(), np.ravel(values[top : top + step].astype(float)))
    return sums
