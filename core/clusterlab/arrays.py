"""Array types, and the two labels that are not clusters."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Bools = NDArray[np.bool_]
Labels = NDArray[np.int32]

NOISE = -1
UNLABELED = -2
"""A row that was left out, or a point that the run has not reached yet."""
