"""Array types, the two labels that are not clusters, and a small calculation."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Singles = NDArray[np.float32]
Ints = NDArray[np.int64]
Bytes = NDArray[np.uint8]
Bools = NDArray[np.bool_]
Labels = NDArray[np.int32]

NOISE = -1
UNLABELED = -2
"""A row that was left out, or a point that the run has not reached yet."""


def leading(values: Floats, most: int) -> list[int]:
    """The places of the values that are farthest from 0, in their own order."""
    return sorted(np.argsort(-np.abs(values), kind="stable")[:most].tolist())
