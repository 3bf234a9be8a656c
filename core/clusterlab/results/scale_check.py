"""Whether new rows are plainly on another scale, as cents are for dollars."""

from collections.abc import Collection, Sequence

import numpy as np

from clusterlab.base.arrays import Floats
from clusterlab.base.errors import Refusal
from clusterlab.base.wording import number
from clusterlab.tables.table import Column, Kind, Table

_KEPT_OF_A_BATCH = 2_000
_SOME_ROWS, _MANY_ROWS = 5, 20
"""With fewer, it takes more to tell another scale from unusual rows."""


class OtherUnits(Refusal):
    """The new rows look off, but the user may insist."""

    def __init__(self, cause: str) -> None:
        super().__init__(
            f"{cause} Convert it, or use --force (force=True in Python) "
            "to label the rows as they are."
        )
        self.cause = cause


class SameScale:
    """Judges a whole file, since one batch of a sorted file may hold only its smallest rows."""

    def __init__(self, clustered: Table, names: Collection[str]) -> None:
        amounts = [clustered[name] for name in names if clustered[name].kind is Kind.NUMBER]
        self._known = {c.name: c.values[~c.gaps] for c in amounts if c.values is not None}
        self._seen: dict[str, list[Floats]] = {name: [] for name in self._known}

    def see(self, column: Column, codes: Sequence[float]) -> None:
        """`codes` stand for gaps, so they say nothing of the scale."""
        if column.name in self._seen and column.values is not None:
            some = column.values[:: len(column.values) // _KEPT_OF_A_BATCH + 1]
            self._seen[column.name].append(some[~np.isin(some, codes)])

    def check(self) -> None:
        for name, seen in self._seen.items():
            # Zero is the same on every scale.
            known, new = _without_zeros(self._known[name]), _without_zeros(np.hstack([[], *seen]))
            if len(known) and len(new) and _differ(known, new):
                raise OtherUnits(
                    f'"{name}" is on another scale: typically {number(np.median(new))} here, but '
                    f"from {number(known.min())} to {number(known.max())} in the clustered rows."
                )


def _without_zeros(values: Floats) -> Floats:
    return values[np.abs(values) > 0]


def _differ(known: Floats, new: Floats) -> bool:
    sizes, size = np.abs(known), float(np.median(np.abs(new)))
    low, high = float(sizes.min()), float(sizes.max())
    far = (np.abs(new) > 10 * high) | (np.abs(new) < low / 10)
    if len(new) < _SOME_ROWS:
        return bool(far.all())
    if far.mean() > 0.25:  # some of the rows, which are too many for slips
        return True
    # Past the range by its own width: inches for centimeters, Fahrenheit for Celsius.
    above, below = max(2 * high - low, 1.5 * high), max(min(2 * low - high, low / 1.5), low / 3)
    if size > above or size < below:
        return True
    # A long tail has room for anything. But where the middle moves thirtyfold and the shape stays,
    # it is the unit that changed: one segment's rows would be more alike.
    has_moved = not 1 / 30 < size / float(np.median(sizes)) < 30
    return len(new) >= _MANY_ROWS and has_moved and 2 * _log_spread(new) > _log_spread(known)


def _log_spread(values: Floats) -> float:
    return float(np.log(np.abs(values)).std())
