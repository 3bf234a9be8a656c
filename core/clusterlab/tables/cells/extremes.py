"""Numbers that are no measurement: a code for missing such as -99, or a slip in typing.

One test finds both. Take the rest of the column to have a power-law tail, which is the longest that
real data has, and ask how likely a value this far out would be. A code needs less distance, since
it is also unlikely that a true value is 999 exactly, and more so each time that it is.
"""

import math
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from clusterlab.base.arrays import Bools, Floats, Ints
from clusterlab.tables.blocks import for_each_column
from clusterlab.tables.import_options import ImportOptions
from clusterlab.tables.table import Kind, Table

_FALSE_ALARMS = 0.01
"""The chance to aim at that a table of true values loses one. A short tail is measured roughly."""
_SIDES = (1, -1)
_LEAST_ROWS = 10
_FEWEST_IN_TAIL, _MOST_IN_TAIL = 5, 50
_SURENESS = 30
"""A tail's length counts as known from this many values: from fewer, it comes out too long."""
_MANY_LEVELS = 10
_CODE_SPANS, _SLIP_SPANS, _TIE_SPANS, _GROUP_SPANS = 1, 5, 20, 100
"""How far past the others a value must lie at least, in multiples of their range."""
_MOST_IF_NEAR = 0.25
"""A larger share of 9s, or of 99s that are not very far out, is a group."""

_CODES = [
    *("9" * nines + end for nines in range(10) for end in "789"),
    *("9" * nines + end for nines in range(1, 7) for end in (".9", ".99")),
    *(digit * times for digit in "678" for times in range(2, 7)),
]
_RARITY = {
    float(code): 3 * 0.1 ** len(code.replace(".", ""))
    for code in (*_CODES, *(f"-{code}" for code in _CODES), "-1", "-999.25")
}
"""The chance that a true value of its size looks like a code. A minus counts as a digit."""
_ALL_CODES = np.array(list(_RARITY))


@dataclass(frozen=True)
class _Tail:
    """The high end of a column's ordinary values. For the low end, they are negated."""

    top: float
    span: float
    """The range of the values."""
    origin: float
    """The lower quartile, which a long tail at the other end does not move."""
    length: float
    """Hill's estimate: the mean log ratio among the highest distances from `origin`."""
    step: float
    """The least difference between two values."""
    levels: int
    """How many different values there are."""
    repeats: bool
    """They are a few levels, each used several times."""

    @classmethod
    def of(cls, ordered: Floats) -> "_Tail | None":
        """None if too few values differ from the lowest."""
        if len(ordered) < _FEWEST_IN_TAIL:
            return None
        top, quartile = float(ordered[-1]), float(ordered[len(ordered) // 4])
        origin = quartile if quartile < ordered[-_FEWEST_IN_TAIL] else float(ordered[0])
        distances = ordered[ordered > origin] - origin
        if len(distances) < _FEWEST_IN_TAIL:
            return None
        highest = distances[-np.clip(len(distances) // 5, _FEWEST_IN_TAIL, _MOST_IN_TAIL) :]
        steps = np.diff(ordered)
        step, levels = float(steps[steps > 0].min()), int(np.count_nonzero(steps)) + 1
        # Half a step lower, or a tie at the top would look like a wall that nothing can pass.
        length = float(np.log(highest[1:] / (highest[0] - step / 2)).mean())
        repeats = levels < min(_MANY_LEVELS, len(ordered) / 2)
        return cls(top, top - float(ordered[0]), origin, length, step, levels, repeats)

    def past(self, spans: float) -> float:
        return self.top + spans * self.span

    def reach(self, chance: float) -> float:
        """The value that a true one passes with this chance."""
        growth = self.length * _SURENESS * (chance ** (-1 / _SURENESS) - 1)
        return self.origin + (self.top - self.origin) * math.exp(min(growth, 200))

    def slips_past(self, columns: int, spans: float = _SLIP_SPANS) -> float:
        return max(self.reach(_FALSE_ALARMS / columns), self.past(spans * _farther(columns)))

    def could_be_code(self, value: float, code: float, share: float) -> bool:
        """`value` is the `code` as this tail sees it, and `share` of the column has it."""
        if 0 < code < 9.5 and self.step < 1:  # among decimals, a 9 is just a number
            return False
        if code < 0 < value and self.top <= 0:  # the only negative number
            return value - self.top > 1.5 * self.step
        # A few levels with room between them are prices or doses, and one more is no surprise.
        if self.repeats and self.span >= self.levels:
            return value >= self.past(2 * _SLIP_SPANS)
        is_scale = self.repeats and self.levels >= 5
        if share > _MOST_IF_NEAR and 0 < code < 99.5 and not is_scale:
            return code > 9 and value >= self.past(_SLIP_SPANS)
        return value >= self.past(_CODE_SPANS)

    def rules_out(self, value: float, code: float, times: int, columns: int) -> bool:
        if code > 0 and times < 3 and value < self.past(_CODE_SPANS * _farther(columns)):
            return False
        coincidence = max(_RARITY[code] ** times, 1e-300)
        return value >= self.reach(min(1, _FALSE_ALARMS / columns / coincidence))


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

    def look_at(block: Floats) -> list[_Suspects]:
        block.sort(axis=1)
        return [
            _Suspects.among(_known(own), len(columns)) if is_odd else _NO_SUSPECTS
            for own, is_odd in zip(block, _have_odd_ends(block).tolist(), strict=True)
        ]

    found = for_each_column(look_at, columns)
    # A code that is in doubt in one column is certain if it is the table's own.
    seen = Counter(code for suspects in found for code in suspects.codes)
    shared = {code for code, times in seen.items() if times >= max(3, len(columns) / 10)}
    slips = [_rows_with(values, own.slips) for values, own in zip(columns, found, strict=True)]
    # A row that is far out in most columns is an outlier, which is for the clustering to find.
    outliers = _far_in_most(columns, np.unique(np.concatenate([np.empty(0, np.int64), *slips])))
    extremes = []
    for values, own, slipped in zip(columns, found, slips, strict=True):
        codes = [code for code, certain in own.codes.items() if certain or code in shared]
        coded = _rows_with(values, codes)
        extremes.append(np.union1d(coded, np.setdiff1d(slipped, outliers)) if own.slips else coded)
    return extremes


def _have_odd_ends(ordered: Floats) -> Bools:
    """Which of (c, n) sorted columns end in a code or a long tail, as any with suspects does."""
    counts = np.count_nonzero(~np.isnan(ordered), axis=1)
    last, skipped = (counts - 1).clip(min=0), (np.sqrt(counts) / 2).astype(np.int64)
    middle = (skipped + (counts - skipped) // 2).clip(max=last)
    odd = np.zeros(len(ordered), np.bool_)
    for sign in _SIDES:
        places = np.column_stack([skipped, middle, last])
        places = places if sign > 0 else last[:, None] - places
        low, median, top = sign * np.take_along_axis(ordered, places, axis=1).T
        with np.errstate(over="ignore", invalid="ignore"):
            odd |= np.isin(sign * top, _ALL_CODES) | _is_long(low, median, top)
    return odd


def _is_long(low: Floats, median: Floats, top: Floats) -> Bools:
    return top - low > _SLIP_SPANS * (median - low)


def _far_in_most(columns: Sequence[Floats], rows: Ints) -> Ints:
    """Those of `rows` that lie a whole range past the other rows in most columns, and in two."""
    times = np.zeros(len(rows), np.int64)
    for values in columns if len(rows) else ():
        if len(rest := _ordered(np.delete(values, rows))):
            span = rest[-1] - rest[0]
            times += (values[rows] > rest[-1] + span) | (values[rows] < rest[0] - span)
    return rows[times > max(1, len(columns) / 2)]


def bounds_for_new_rows(
    table: Table, names: Iterable[str], options: ImportOptions, *, codes_only: bool = False
) -> dict[str, Bounds]:
    """For those of `names` that the table's own rows were tested in."""
    columns, found = max(len(table.measurements), 1), {}
    for column in map(table.__getitem__, names):
        is_read = (
            column.source_cells is not None and column.kind is Kind.NUMBER and not column.answers
        )
        if is_read and column.values is not None and not options.keeps_extremes(column.name):
            ordered = _ordered(column.values)
            (high, above), (low, below) = (_limit(ordered, sign, columns) for sign in _SIDES)
            codes = tuple(sorted({*above, *below, *column.extremes.values.tolist()}))
            found[column.name] = Bounds(codes) if codes_only else Bounds(codes, low, high)
    return found


def _limit(ordered: Floats, sign: int, columns: int) -> tuple[float, list[float]]:
    """On one side: where slips begin, and the codes that lie before that."""
    tail = _Tail.of(_facing(ordered, sign)) if len(ordered) >= _LEAST_ROWS else None
    if tail is None:
        return sign * math.inf, []
    limit = tail.slips_past(columns)
    return sign * limit, [
        code
        for code in _RARITY
        if tail.top < sign * code <= limit
        and tail.could_be_code(sign * code, code, 0)
        and tail.rules_out(sign * code, code, 1, columns)
    ]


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
    for sign in _SIDES if len(ordered) >= _LEAST_ROWS else ():
        facing = _facing(ordered, sign)
        if not (starts := _starts_of_codes(facing, sign)):
            continue
        # Codes at the other end must not count toward the range.
        first = len(facing) - min(_starts_of_codes(-facing[::-1], -sign), default=len(facing))
        for start in starts:
            tail, nearest = _Tail.of(facing[first:start]), facing[start]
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
    while end and sign * facing[end - 1] in _RARITY:
        starts.append(end := int(np.searchsorted(facing, facing[end - 1])))
    return starts[::-1]


def _slips(ordered: Floats, columns: int) -> set[float]:
    found = set()
    for sign in _SIDES if len(ordered) >= _LEAST_ROWS else ():
        # The other end may hold slips too.
        facing = _facing(ordered, sign)[int(math.sqrt(len(ordered)) / 2) :]
        for start, spans, levels in _leaps(facing, sign, len(ordered)):
            tail = _Tail.of(facing[:start])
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
    for at in np.flatnonzero(last[1:] > (1 + _SLIP_SPANS) * last[:-1]).tolist():
        # Several different values are more likely a small group than one value is.
        different = max(1, len(set((sign * facing[at - few :]).tolist()) - _RARITY.keys()))
        yield len(facing) - few + at, min(_SLIP_SPANS * different**2, _GROUP_SPANS), 0
    tied = int(np.searchsorted(facing, facing[-1]))
    if facing[-1] and len(facing) / 2 < tied < len(facing) - few:
        yield tied, _TIE_SPANS, _MANY_LEVELS


def _farther(columns: int) -> float:
    """Among many columns, one cell must be this much farther out to shape the clusters."""
    return max(1, math.sqrt(columns) / 2)


def _ordered(values: Floats) -> Floats:
    """Ascending and without gaps; empty if differences between them would overflow."""
    return _known(np.sort(values))


def _known(ordered: Floats) -> Floats:
    ordered = ordered[: ordered.searchsorted(np.inf)]
    return ordered if len(ordered) and max(-ordered[0], ordered[-1]) < 1e200 else ordered[:0]


def _facing(ordered: Floats, sign: int) -> Floats:
    """Ascending, with the end that `sign` points to on top."""
    return ordered if sign > 0 else -ordered[::-1]


def _without(ordered: Floats, values: Collection[float]) -> Floats:
    return ordered[~np.isin(ordered, list(values))] if values else ordered


def _rows_with(values: Floats, wanted: Collection[float]) -> Ints:
    return np.flatnonzero(np.isin(values, list(wanted))) if wanted else np.empty(0, np.int64)
