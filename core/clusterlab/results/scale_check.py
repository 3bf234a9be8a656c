"""Whether new rows are plainly on another scale, as cents are for dollars."""

from collections.abc import Collection, Sequence

import numpy as np

from clusterlab.base.arrays import Floats, Ints
from clusterlab.base.errors import Refusal
from clusterlab.base.wording import number
from clusterlab.tables.table import Column, Kind, Table

_KEPT_OF_A_BATCH = 2_000
_SOME_ROWS, _MANY_ROWS = 5, 20
"""With fewer, it takes more to tell another scale from unusual rows."""


class OtherUnits(Refusal):
    """The new rows look off, but the user may insist."""

    def __init__(self, cause: str, remedy: str = "Convert it") -> None:
        super().__init__(
            f"{cause} {remedy}, or use --force (force=True in Python) "
            "to label the rows as they are."
        )
        self.cause = cause


class SameScale:
    """Judges a whole file, since one batch of a sorted file may hold only its smallest rows."""

    def __init__(self, clustered: Table, names: Collection[str]) -> None:
        amounts = [clustered[name] for name in names if clustered[name].kind is Kind.NUMBER]
        rows = clustered.kept_rows() if len(clustered.outside) else slice(None)
        self._known = {c.name: c.values[rows] for c in amounts if c.values is not None}
        self._seen: dict[str, list[Floats]] = {name: [] for name in self._known}

    def see(self, column: Column, codes: Sequence[float], outside: Ints) -> None:
        """`codes` stand for gaps, so they say nothing of the scale."""
        if column.name in self._seen and column.values is not None:
            values = np.delete(column.values, outside) if len(outside) else column.values
            some = values[:: len(values) // _KEPT_OF_A_BATCH + 1]
            self._seen[column.name].append(some[~np.isin(some, codes)] if codes else some.copy())

    def check(self) -> None:
        for name, seen in self._seen.items():
            known, new = self._known[name], np.concatenate(seen or [np.empty(0)])
            if _differ(_sizes(known), _sizes(new)):
                known, new = known[np.abs(known) > 0], new[np.abs(new) > 0]
                raise OtherUnits(
                    f'"{name}" is on another scale: typically {number(np.median(new))} here, but '
                    f"from {number(known.min())} to {number(known.max())} in the clustered rows."
                )


def _sizes(values: Floats) -> Floats:
    """Without gaps, and without zero, which is the same on every scale."""
    sizes = np.abs(values)
    return sizes if (given := sizes > 0).all() else sizes[given]


def _median(values: Floats) -> float:
    ordered = np.sort(values)  # for a few thousand, far quicker than np.median
    return float(ordered[len(ordered) // 2] + ordered[(len(ordered) - 1) // 2]) / 2


def _differ(known: Floats, new: Floats) -> bool:
    """By their sizes."""
    if not len(known) or not len(new):
        return False
    low, high, size = float(known.min()), float(known.max()), _median(new)
    far = np.count_nonzero((new > 10 * high) | (new < low / 10)) / len(new)
    if len(new) < _SOME_ROWS:
        return bool(far == 1)
    if far > 0.25:  # some of the rows, which are too many for slips
        return True
    # Past the range by its own width: inches for centimeters, Fahrenheit for Celsius.
    above, below = max(2 * high - low, 1.5 * high), max(min(2 * low - high, low / 1.5), low / 3)
    if size > above or size < below:
        return True
    # A long tail has room for anything. But where the middle moves thirtyfold and the shape stays,
    # it is the unit that changed: one segment's rows would be more alike.
    beyond = max(np.count_nonzero(known >= 30 * size), np.count_nonzero(known <= size / 30))
    has_moved = 2 * beyond >= len(known) and not 1 / 30 < size / _median(known) < 30
    return len(new) >= _MANY_ROWS and bool(has_moved) and 2 * _log_spread(new) > _log_spread(known)


def _log_spread(sizes: Floats) -> float:
    return float(np.log(sizes).std())
