"""The one step that threads need to share a structure without a lock."""

from clusterlab.base.arrays import Ints


def replace_if(values: Ints, index: int, expected: int, new: int) -> bool:
    """Set `values[index]` if it still holds `expected`, and say so. Atomic when compiled."""
    if values[index] != expected:
        return False
    values[index] = new
    return True
