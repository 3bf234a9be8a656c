"""The sums and other figures of a table's rows, gathered a block at a time."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import compress, islice
from typing import Self

import numpy as np
import polars as pl

from clusterlab.base.arrays import Floats
from clusterlab.tables.cells import decimal_marks
from clusterlab.tables.cells.grid import positions
from clusterlab.tables.cells.numbers import parse_numbers
from clusterlab.tables.locate.row_shapes import Rows

_COLUMNS_COMPARED = 12
_ROWS_FOR_A_MEDIAN = 200_000


@dataclass(frozen=True)
class Measures:
    """Some of a table's columns of numbers, with the decimal mark of each."""

    decimals: dict[str, str]

    @classmethod
    def of(cls, body: pl.DataFrame, rows: Rows) -> Self:
        columns = islice(compress(positions(body), rows.numeric), _COLUMNS_COMPARED)
        found = {at: decimal_marks.evidence(body[at]) for at in columns}
        decimal = decimal_marks.vote(found.values()) or "."
        return cls({at: evidence.mark_in(decimal) for at, evidence in found.items()})

    def numbers(self, block: pl.DataFrame) -> Floats:
        """(rows, measures), NaN for a gap."""
        parsed = (parse_numbers(block[at], decimal) for at, decimal in self.decimals.items())
        return np.column_stack([values.to_numpy() for values in parsed])


@dataclass(frozen=True, kw_only=True)
class Figures:
    """Each is (measures,)."""

    count: Floats
    total: Floats
    lowest: Floats
    highest: Floats
    mean: Floats
    median: Floats
    deviation: Floats

    @classmethod
    def of(cls, blocks: Iterable[Floats]) -> Self:
        """The median of very many rows is that of a random sample of them."""
        parts, samples, share = [], [], 1.0
        random = np.random.default_rng(0)
        for block in filter(len, blocks):
            count, total = np.isfinite(block).sum(axis=0), np.nansum(block, axis=0)
            squares = np.nansum((block - total / count) ** 2, axis=0)
            parts.append([count, total, squares, np.fmin.reduce(block), np.fmax.reduce(block)])
            samples.append(block[random.random(len(block)) < share])
            while sum(map(len, samples)) > _ROWS_FOR_A_MEDIAN:
                samples, share = (
                    [rows[random.random(len(rows)) < 0.5] for rows in samples],
                    share / 2,
                )
        counts, totals, squares, lows, highs = np.stack(parts, axis=1)
        count, total = counts.sum(axis=0), totals.sum(axis=0)
        between = np.nansum(counts * (totals / counts - total / count) ** 2, axis=0)
        sample = pl.DataFrame(np.concatenate(samples), nan_to_null=True, orient="row")
        return cls(
            count=count,
            total=total,
            lowest=np.fmin.reduce(lows),
            highest=np.fmax.reduce(highs),
            mean=total / count,
            median=sample.median().to_numpy()[0],
            deviation=np.sqrt((squares.sum(axis=0) + between) / (count - 1)),
        )
