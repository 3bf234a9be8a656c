"""Which numbers in new rows are no measurement, by the rows that were clustered."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from clusterlab.base.arrays import Bools, Floats
from clusterlab.tables.cells.extremes.tails import (
    LEAST_ROWS,
    RARITY,
    SIDES,
    SLIP_SPANS,
    Tail,
    in_order,
    turned_to,
)
from clusterlab.tables.import_options import ImportOptions
from clusterlab.tables.table import Column, Kind, Table


@dataclass(frozen=True)
class Bounds:
    """A new number is no measurement if it is one of `codes`, or is outside `low` to `high`."""

    codes: tuple[float, ...] = ()
    low: float = -math.inf
    high: float = math.inf

    def exclude(self, values: Floats) -> Bools:
        return (values < self.low) | (values > self.high) | np.isin(values, self.codes)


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
            ordered = in_order(column.values)
            (high, above), (low, below) = (_limit(ordered, sign, columns) for sign in SIDES)
            codes = tuple(sorted({*above, *below, *column.extremes.values.tolist()}))
            found[column.name] = Bounds(codes) if codes_only else Bounds(codes, low, high)
    return found


def _limit(ordered: Floats, sign: int, columns: int) -> tuple[float, list[float]]:
    """On one side: where slips begin, and the codes that lie before that."""
    tail = Tail.of(turned_to(ordered, sign)) if len(ordered) >= LEAST_ROWS else None
    if tail is None:
        return sign * math.inf, []
    limit = tail.slips_past(columns)
    return sign * limit, [
        code
        for code in RARITY
        if tail.top < sign * code <= limit
        and tail.could_be_code(sign * code, code, 0)
        and tail.rules_out(sign * code, code, 1, columns)
    ]


def may_be_extreme(known: Column, new: Column) -> bool:
    """A quick test: if False, the `Bounds` of the one would exclude nothing in the other."""
    if known.source_cells is None or known.values is None or new.values is None:
        return False
    low, high = float(np.fmin.reduce(known.values)), float(np.fmax.reduce(known.values))
    outside = new.values[(new.values < low) | (new.values > high)].tolist()
    room = SLIP_SPANS * (high - low)
    return bool(known.extremes) or any(
        value in RARITY or not low - room <= value <= high + room for value in outside
    )
