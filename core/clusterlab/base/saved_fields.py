"""Notes on a dataclass's fields, for a project to check them by when it is opened.

    centers: Annotated[Floats, Shape("clusters", "width")]

A result sets `clusters`, `points` and `width` (the clustered space's), and a table sets `rows`.
Any other name takes its length from the first field of the dataclass that has it.
"""

from typing import Any

NOT_SAVED = object()
"""The field takes its default again when the project is opened."""


class Shape:
    """A name for the length of each axis. With `below`, values are from `lowest` to under that."""

    def __init__(self, *axes: str, below: str = "", lowest: int = 0) -> None:
        self._axes, self._below, self._lowest = axes, below, lowest

    def checked(self, values: Any, lengths: dict[str, int]) -> Any:
        """Names that are new are added to `lengths`."""
        if values is None:
            return None
        shape = values.shape if hasattr(values, "shape") else (len(values),)
        for axis, length in zip(self._axes, shape, strict=True):
            if lengths.setdefault(axis, length) != length:
                raise ValueError(f"{length} {axis}, where the rest has {lengths[axis]}")
        is_bounded = self._below and values.size
        if is_bounded and ((values < self._lowest) | (values >= lengths[self._below])).any():
            raise ValueError(f"a number outside the {self._below}")
        return values
