"""Numbers that are no measurement: a code for missing such as -99, or a slip in typing.

One test finds both. Take the rest of the column to have a power-law tail, which is the longest that
real data has, and ask how likely a value this far out would be. A code needs less distance, since
it is also unlikely that a true value is 999 exactly, and more so each time that it is.
"""

import math
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from clusterlab.base.arrays import Bools, Floats, Ints
from clusterlab.tables.blocks import for_each_column
from clusterlab.tables.cells.extremes.tails import (
    LEAST_ROWS,
    MANY_LEVELS,
    RARITY,
    SIDES,
    SLIP_SPANS,
    Tail,
    in_order,
    known_part,
    turned_to,
)

_TIE_SPANS, _GROUP_SPANS = 20, 100
"""As `SLIP_SPANS`, for a slip that many rows share, and for several different ones."""
_NO_ROWS = np.empty(0, np.int64)


def find_extremes(columns: Sequence[Floats]) -> list[Ints]:
    """For each column of a table's measurements, the rows whose value is none."""
    found = _suspects_in(columns)
    # A code that is in doubt in one column is certain if it is the table's own.
    seen = Counter(code for suspects in found for code in suspects.codes)
    shared = {code for code, times in seen.items() if times >= max(3, len(columns) / 10)}
    # A row that is far out in most columns is an outlier, which is for the clustering to find.
    outliers, extremes = _far_in_most(columns, found), [_NO_ROWS] * len(columns)
    for at, own in enumerate(found):
        if own.codes or own.slips:
            codes = [code for code, certain in own.codes.items() if certain or code in shared]
            slipped = np.setdiff1d(_rows_with(columns[at], own.slips), outliers)
            extremes[at] = np.union1d(_rows_with(columns[at], codes), slipped)
    return extremes


def far_rows(columns: Sequence[Floats]) -> Ints:
    """The outliers that `find_extremes` leaves alone, such as a row in cents among dollars."""
    return _far_in_most(columns, _suspects_in(columns))


def _suspects_in(columns: Sequence[Floats]) -> list["_Suspects"]:
    def look_at(block: Floats) -> list[_Suspects]:
        block.sort(axis=1)
        return [
            _Suspects.among(known_part(own), len(columns)) if is_odd else _NO_SUSPECTS
            for own, is_odd in zip(block, _have_odd_ends(block).tolist(), strict=True)
        ]

    return for_each_column(look_at, columns)


def _have_odd_ends(ordered: Floats) -> Bools:
    """Which of (c, n) sorted columns end in a code or a long tail, as any with suspects does."""
    counts = np.count_nonzero(~np.isnan(ordered), axis=1)
    last, skipped = (counts - 1).clip(min=0), (np.sqrt(counts) / 2).astype(np.int64)
    middle = (skipped + (counts - skipped) // 2).clip(max=last)
    odd = np.zeros(len(ordered), np.bool_)
    for sign in SIDES:
        places = np.column_stack([skipped, middle, last])
        places = places if sign > 0 else last[:, None] - places
        low, median, top = sign * np.take_along_axis(ordered, places, axis=1).T
        with np.errstate(over="ignore", invalid="ignore"):
            odd |= _is_long(low, median, top)
        odd |= [value in RARITY for value in (sign * top).tolist()]
    return odd


def _is_long(low: Floats, median: Floats, top: Floats) -> Bools:
    return top - low > SLIP_SPANS * (median - low)


def _far_in_most(columns: Sequence[Floats], found: Sequence["_Suspects"]) -> Ints:
    """The rows with a slip that lie a whole range past the others in most columns, and in two."""
    slips = map(_rows_with, columns, (own.slips for own in found))
    rows = np.unique(np.concatenate([_NO_ROWS, *slips]))
    times = np.zeros(len(rows), np.int64)
    for values in columns if len(rows) else ():
        if len(rest := in_order(np.delete(values, rows))):
            span = rest[-1] - rest[0]
            times += (values[rows] > rest[-1] + span) | (values[rows] < rest[0] - span)
    return rows[times > max(1, len(columns) / 2)]


@dataclass(frozen=True)
class _Suspects:
    codes: Mapping[float, bool]
    """Each with whether this column alone makes it certain."""
    slips: Collection[float]

    @classmethod
    def among(cls, ordered: Floats, columns: int) -> "_Suspects":
        codes = _codes(ordered, columns)
        rest = _without(ordered, codes)
        if slips := _slips(rest, columns):  # one may have hidden the codes inside it
            codes |= _codes(_without(rest, slips), columns)
        return cls(codes, slips)


_NO_SUSPECTS = _Suspects({}, ())


def _codes(ordered: Floats, columns: int) -> dict[float, bool]:
    """The values at either end that could be codes, and whether each certainly is."""
    found: dict[float, bool] = {}
    for sign in SIDES if len(ordered) >= LEAST_ROWS else ():
        facing = turned_to(ordered, sign)
        if not (starts := _starts_of_codes(facing, sign)):
            continue
        # Codes at the other end must not count toward the range.
        first = len(facing) - min(_starts_of_codes(-facing[::-1], -sign), default=len(facing))
        for start in starts:
            tail, nearest = Tail.of(facing[first:start]), facing[start]
            if tail is None or nearest - tail.top < 1.5 * tail.step:
                continue
            # Codes come in runs, such as 7, 8 and 9, and the last speaks for all.
            value = float(facing[np.searchsorted(facing, nearest + 2, side="right") - 1])
            if tail.could_be_code(value, sign * value, 1 - start / len(facing)):
                certain = tail.rules_out(value, sign * value, len(facing) - start, columns)
                found |= dict.fromkeys((sign * np.unique(facing[start:])).tolist(), certain)
                break
    return found


def _starts_of_codes(facing: Floats, sign: int) -> list[int]:
    """Where each of the highest values begins, as long as they look like codes; ascending."""
    starts, end = [], len(facing)
    while end and sign * facing[end - 1] in RARITY:
        starts.append(end := int(np.searchsorted(facing, facing[end - 1])))
    return starts[::-1]


def _slips(ordered: Floats, columns: int) -> set[float]:
    found = set()
    for sign in SIDES if len(ordered) >= LEAST_ROWS else ():
        # The other end may hold slips too.
        facing = turned_to(ordered, sign)[int(math.sqrt(len(ordered)) / 2) :]
        for start, spans, levels in _leaps(facing, sign, len(ordered)):
            tail = Tail.of(facing[:start])
            if tail and tail.levels >= levels and facing[start] > tail.slips_past(columns, spans):
                found |= set((sign * facing[start:]).tolist())
                break
    return found


def _leaps(facing: Floats, sign: int, rows: int) -> Iterator[tuple[int, float, int]]:
    """Where slips could begin, how far out they must be, and how many levels the rest needs."""
    if not _is_long(facing[0], facing[len(facing) // 2], facing[-1]):
        return
    few = int(min(rows / 10, 2 * math.sqrt(rows)))
    last = facing[-few - 1 :] - facing[0]
    for at in np.flatnonzero(last[1:] > (1 + SLIP_SPANS) * last[:-1]).tolist():
        # Several different values are more likely a small group than one value is.
        different = max(1, len(set((sign * facing[at - few :]).tolist()) - RARITY.keys()))
        yield len(facing) - few + at, min(SLIP_SPANS * different**2, _GROUP_SPANS), 0
    tied = int(np.searchsorted(facing, facing[-1]))
    if facing[-1] and len(facing) / 2 < tied < len(facing) - few:
        yield tied, _TIE_SPANS, MANY_LEVELS


def _without(ordered: Floats, values: Collection[float]) -> Floats:
    return ordered[~np.isin(ordered, list(values))] if values else ordered


def _rows_with(values: Floats, wanted: Collection[float]) -> Ints:
    return np.flatnonzero(np.isin(values, list(wanted))) if wanted else _NO_ROWS
