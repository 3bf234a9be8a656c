"""Numbers that are no measurement: a code for missing such as -99, or a slip in typing.

One test finds both. Take the rest of the column to have a power-law tail, which is the longest that
real data has, and ask how likely a value this far out would be. A code needs less distance, since
it is also unlikely that a true value is 999 exactly, and more so each time that it is.
"""

import math
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np

from clusterlab.arrays import Bools, Floats, Ints
from clusterlab.tables.options import ImportOptions
from clusterlab.tables.table import Kind, Table
from clusterlab.work import chunk_size, in_chunks

_FALSE_ALARMS = 0.01
"""The chance that a table of true values loses one, if all its tails are that long."""
_SIDES = (1, -1)
_LEAST_ROWS = 10
_TAIL_ROWS = 20
_CODE_RANGES, _SLIP_RANGES, _SURE_RANGES = 1, 5, 20
"""How far past the others a value must lie at least, in multiples of their range."""
_MOST_IF_NEAR = 0.25
"""A larger share of 9s or 99s that are not very far out is a group."""

_CODES = [
    *("9" * nines + end for nines in range(10) for end in "789"),
    *("9" * nines + end for nines in range(1, 7) for end in (".9", ".99")),
    *(digit * times for digit in "678" for times in range(2, 7)),
]
_RARITY = {
    float(code): 0.1 ** sum(map(str.isdigit, code))
    for code in (*_CODES, *(f"-{code}" for code in _CODES), "-1", "-999.25")
}
"""The chance that a true value of its size has just these digits."""


@dataclass(frozen=True)
class _Tail:
    """The high end of a column's ordinary values. For the low end, they are negated."""

    start: float
    """The other end."""
    top: float
    step: float
    """The least difference between two values."""
    length: float
    """Hill's estimate: the mean log ratio of the highest distances from `start`."""
    rows: int
    """How many values gave `length`."""
    is_price_list: bool
    """A few levels with room between them, so that one more level is no surprise."""

    @classmethod
    def of(cls, ordered: Floats) -> "_Tail | None":
        """None if too few values differ from the lowest."""
        distances = ordered[ordered > ordered[:1]] - ordered[:1]
        rows = min(_TAIL_ROWS, len(distances) // 2)
        if rows < 2:
            return None
        steps = np.diff(ordered)
        steps = steps[steps > 0]
        step = float(steps.min())
        # Half a step lower, or a tie at the top would look like a wall that nothing can pass.
        length = float(np.log(distances[-rows:] / (distances[-rows - 1] - step / 2)).mean())
        is_price_list = len(steps) < _LEAST_ROWS <= len(ordered) / 2 and not (steps == 1).all()
        return cls(float(ordered[0]), float(ordered[-1]), step, length, rows, is_price_list)

    def reach(self, chance: float, ranges: float) -> float:
        """The value that a true one passes with this chance, and at least `ranges` past the top."""
        growth = self.length * self.rows * (chance ** (-1 / self.rows) - 1)
        return self.start + (self.top - self.start) * max(1 + ranges, math.exp(min(growth, 200)))

    def could_be_code(self, value: float, code: float, share: float) -> bool:
        """`value` is the `code` as this tail sees it, and `share` of the column has it."""
        if code < 0 < value and self.top <= 0:  # the only negative number
            return value - self.top > 1.5 * self.step
        if value < self.reach(1, 2 * _SLIP_RANGES) and (
            share > _MOST_IF_NEAR or self.is_price_list
        ):
            return False
        return value >= self.reach(1, _CODE_RANGES)

    def rules_out(self, value: float, code: float, times: int, chance: float) -> bool:
        return value >= self.reach(min(1, chance / max(_RARITY[code] ** times, 1e-300)), 0)


@dataclass(frozen=True)
class Bounds:
    """A new number is no measurement if it is one of `codes`, or is outside `low` to `high`."""

    codes: tuple[float, ...] = ()
    low: float = -math.inf
    high: float = math.inf

    def exclude(self, values: Floats) -> Bools:
        return (values < self.low) | (values > self.high) | np.isin(values, self.codes)


def find_extremes(columns: Sequence[Floats]) -> list[Ints]:
    """For each column of a table's measurements, the rows whose value is none."""
    chance = _FALSE_ALARMS / max(len(columns), 1)

    def look_at(start: int, stop: int) -> list[_Suspects]:
        return [_Suspects.among(_ordered(values), chance) for values in columns[start:stop]]

    size = chunk_size(1000 * len(columns[0])) if columns else 1
    found = list(chain.from_iterable(in_chunks(look_at, len(columns), size)))
    # A code that is in doubt in one column is certain if it is the table's own.
    seen = Counter(code for suspects in found for code in suspects.codes)
    shared = {code for code, times in seen.items() if times >= max(3, len(columns) / 10)}
    slips = [_rows_with(values, own.slips) for values, own in zip(columns, found, strict=True)]
    # A row that is far out in most columns is an outlier, which is for the clustering to find.
    times = Counter(row for rows in slips for row in rows.tolist())
    outliers = [row for row, far in times.items() if far > max(1, len(columns) / 2)]
    extremes = []
    for values, own, slipped in zip(columns, found, slips, strict=True):
        coded = _rows_with(
            values, [c for c, certain in own.codes.items() if certain or c in shared]
        )
        extremes.append(np.union1d(coded, np.setdiff1d(slipped, outliers)) if own.slips else coded)
    return extremes


def bounds_for_new_rows(
    table: Table, names: Iterable[str], options: ImportOptions, *, codes_only: bool = False
) -> dict[str, Bounds]:
    """For those of `names` that the table's own rows were tested in."""
    chance, found = _FALSE_ALARMS / max(len(table.measurements), 1), {}
    for column in map(table.__getitem__, names):
        is_read = column.source_cells is not None and column.kind is Kind.NUMBER
        if is_read and column.values is not None and not options.keeps_extremes(column.name):
            ordered = _ordered(column.values)
            (high, above), (low, below) = (_limit(ordered, sign, chance) for sign in _SIDES)
            codes = tuple(sorted({*above, *below, *column.extremes.values.tolist()}))
            found[column.name] = Bounds(codes) if codes_only else Bounds(codes, low, high)
    return found


def _limit(ordered: Floats, sign: int, chance: float) -> tuple[float, list[float]]:
    """On one side: where slips begin, and the codes that lie before that."""
    tail = _Tail.of(_facing(ordered, sign)) if len(ordered) >= _LEAST_ROWS else None
    if tail is None:
        return sign * math.inf, []
    limit = tail.reach(chance, _SLIP_RANGES)
    return sign * limit, [
        code
        for code in _RARITY
        if tail.top < sign * code <= limit
        and tail.could_be_code(sign * code, code, 0)
        and tail.rules_out(sign * code, code, 1, chance)
    ]


@dataclass(frozen=True)
class _Suspects:
    codes: Mapping[float, bool]
    """Each with whether this column alone makes it certain."""
    slips: Collection[float]

    @classmethod
    def among(cls, ordered: Floats, chance: float) -> "_Suspects":
        codes = _codes(ordered, chance)
        rest = _without(ordered, codes)
        if slips := _slips(rest, chance):  # one may have hidden the codes inside it
            codes |= _codes(_without(rest, slips), chance)
        return cls(codes, slips)


def _codes(ordered: Floats, chance: float) -> dict[float, bool]:
    """The values at either end that could be codes, and whether each certainly is."""
    found: dict[float, bool] = {}
    for sign in _SIDES if len(ordered) >= _LEAST_ROWS else ():
        facing = _facing(ordered, sign)
        if not (starts := _starts_of_codes(facing, sign)):
            continue
        # Codes at the other end must not count toward the range.
        first = len(facing) - min(_starts_of_codes(-facing[::-1], -sign), default=len(facing))
        for start in starts:
            tail, value = _Tail.of(facing[first:start]), float(facing[start])
            if tail and tail.could_be_code(value, sign * value, 1 - start / len(facing)):
                certain = tail.rules_out(value, sign * value, len(facing) - start, chance)
                found |= dict.fromkeys((sign * np.unique(facing[start:])).tolist(), certain)
                break
    return found


def _starts_of_codes(facing: Floats, sign: int) -> list[int]:
    """Where each of the highest values begins, as long as they look like codes; ascending."""
    starts, end = [], len(facing)
    while end and sign * facing[end - 1] in _RARITY:
        starts.append(end := int(np.searchsorted(facing, facing[end - 1])))
    return starts[::-1]


def _slips(ordered: Floats, chance: float) -> set[float]:
    """A few values far from the rest, or any number of one value that is farther still."""
    found, few = set(), int(math.sqrt(len(ordered)) / 2)
    for sign in _SIDES if len(ordered) >= _LEAST_ROWS else ():
        facing = _facing(ordered, sign)[few:]  # the other end may hold slips too
        if facing[-1] - facing[0] <= _SLIP_RANGES * (facing[len(facing) // 2] - facing[0]):
            continue
        last = facing[-few - 1 :] - facing[0]
        leaps = np.flatnonzero(last[1:] > (1 + _SLIP_RANGES) * last[:-1]) + len(facing) - few
        cuts = [(start, _SLIP_RANGES) for start in leaps.tolist()]
        tied = int(np.searchsorted(facing, facing[-1]))
        if facing[-1] and len(facing) / 2 < tied < len(facing) - few:
            cuts.append((tied, _SURE_RANGES))
        for start, ranges in cuts:
            tail = _Tail.of(facing[:start])
            if tail is None or (ranges == _SURE_RANGES and tail.is_price_list):
                continue
            if facing[start] > tail.reach(chance, ranges):
                found |= set((sign * facing[start:]).tolist())
                break
    return found


def _ordered(values: Floats) -> Floats:
    """Ascending and without gaps; empty if differences between them would overflow."""
    ordered = np.sort(values)
    ordered = ordered[: np.searchsorted(ordered, np.inf)]
    return ordered if len(ordered) and max(-ordered[0], ordered[-1]) < 1e200 else ordered[:0]


def _facing(ordered: Floats, sign: int) -> Floats:
    """Ascending, with the end that `sign` points to on top."""
    return ordered if sign > 0 else -ordered[::-1]


def _without(ordered: Floats, values: Collection[float]) -> Floats:
    return ordered[~np.isin(ordered, list(values))] if values else ordered


def _rows_with(values: Floats, wanted: Collection[float]) -> Ints:
    return np.flatnonzero(np.isin(values, list(wanted))) if wanted else np.empty(0, np.int64)
