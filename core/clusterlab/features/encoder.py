"""A fitted preparation: it takes any rows into the clustered space, and positions back out."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import accumulate, pairwise, starmap
from typing import Annotated

import numpy as np

from clusterlab.base.arrays import Floats, Ints
from clusterlab.base.axis import Log
from clusterlab.base.errors import Refusal
from clusterlab.base.light_dataclass import light_dataclass
from clusterlab.base.saved_fields import Shape
from clusterlab.base.wording import count, listing
from clusterlab.base.work import chunk_size, in_chunks
from clusterlab.features.categories import Codes, code_together, coded
from clusterlab.features.typical_rows import TypicalRows
from clusterlab.tables.answer_forms import level_key
from clusterlab.tables.blocks import in_tiles
from clusterlab.tables.table import Column, Table


@dataclass(frozen=True)
class _Computed:
    """A coordinate that is worked out for the rows that are asked for."""

    of_rows: Callable[[Ints | slice], Floats]

    def __getitem__(self, rows: Ints | slice) -> Floats:
        return self.of_rows(rows)


Coordinate = Floats | _Computed


def _looked_up(values: Floats, codes: Codes, rows: Ints | slice) -> Floats:
    return values.take(codes[rows])


@light_dataclass()
class Measure:
    """A column of numbers: one coordinate, (value - center) / spread, after `log` if it has one."""

    name: str
    center: float = 0.0
    spread: float = 1.0
    log: Log | None = None
    fill: float | None = None

    @property
    def titles(self) -> tuple[str, ...]:
        return (self.name,)

    def read(self, column: Column, rows: Ints | slice) -> Floats:
        """(m, 1) in the user's units."""
        return self.values(column, rows)[:, None]

    def coordinates(self, column: Column) -> list[Coordinate]:
        """Before the center and the spread, which are applied to many columns at once."""
        numbers = self._numbers(column)
        if log := self.log:
            return [_Computed(lambda rows: log.apply(self.values(column, rows)))]
        return [numbers if self.fill is None else _Computed(partial(self.values, column))]

    def _numbers(self, column: Column) -> Floats:
        if column.values is None:
            raise Refusal(f'The column "{self.name}" must hold numbers, but it holds text.')
        return column.values

    def values(self, column: Column, rows: Ints | slice) -> Floats:
        values = self._numbers(column)[rows]
        return values if self.fill is None else np.where(np.isnan(values), self.fill, values)

    def encode(self, values: Floats) -> Floats:
        return ((self.log.apply(values) if self.log else values) - self.center) / self.spread

    def decode(self, coordinates: Floats) -> Floats:
        values = coordinates * self.spread + self.center
        return self.log.undo(values) if self.log else values


@dataclass(frozen=True)
class Category:
    """A column of groups: one coordinate a level, (is it this level - share) * weight."""

    name: str
    levels: Annotated[tuple[str, ...], Shape("levels")]
    shares: Annotated[tuple[float, ...], Shape("levels")]
    weight: float
    by_value: bool
    fill: str | None = None
    strict: bool = False
    """A value that is none of the levels is as far from each as they are from one another."""

    @property
    def titles(self) -> tuple[str, ...]:
        return tuple(f"{self.name}={level}" for level in self.levels)

    def read(self, column: Column, rows: Ints | slice) -> Floats:
        """(m, levels) of 0 and 1; all 0 for a value that is none of the levels, NaN for a gap."""
        flags, codes = self._flags(column)
        return flags[codes[rows]]

    def coordinates(self, column: Column) -> list[Coordinate]:
        flags, codes = self._flags(column)
        return [_Computed(partial(_looked_up, own, codes)) for own in self.encode(flags).T.copy()]

    def _flags(self, column: Column) -> tuple[Floats, Codes]:
        """(groups + 1, levels) for each of the column's own groups, and (rows,) their places."""
        groups, codes = coded(column, self.by_value)
        place = {level_key(level): index for index, level in enumerate(self.levels)}
        # The last entry serves the gaps, whose code is -1.
        places = [place.get(level_key(level), -1) for level in (*groups, self.fill or "")]
        flags = np.equal.outer(places, np.arange(len(self.levels))).astype(np.float64)
        if self.fill is None:
            flags[-1] = np.nan
        return flags, codes

    def encode(self, values: Floats) -> Floats:
        if self.strict:  # -1 for the first level makes it 2 city blocks from every level
            values = np.column_stack([values[:, 0] + values.sum(axis=1) - 1, values[:, 1:]])
        return (values - np.array(self.shares, np.float64)) * self.weight

    def decode(self, coordinates: Floats) -> Floats:
        return coordinates / self.weight + np.array(self.shares, np.float64)


@dataclass(frozen=True, eq=False)
class Encoder:
    parts: tuple[Measure | Category, ...]
    axes: Annotated[Floats | None, Shape("components", "titles")] = None
    """The leading principal axes, if those are what is clustered."""
    origin: Annotated[Floats | None, Shape("titles")] = None
    """The point that `axes` start from."""
    typical: TypicalRows | None = None
    """What gaps are estimated from, if they are."""

    @property
    def columns(self) -> list[str]:
        return [part.name for part in self.parts]

    @cached_property
    def measures(self) -> dict[str, Measure]:
        """The columns of numbers, by name."""
        return {part.name: part for part in self.parts if isinstance(part, Measure)}

    @cached_property
    def titles(self) -> list[str]:
        """A name for each number of a position in the user's units."""
        return [title for part in self.parts for title in part.titles]

    @cached_property
    def spans(self) -> dict[str, slice]:
        """Where each column stands among `titles`."""
        spans = starmap(slice, pairwise(accumulate(self.widths, initial=0)))
        return dict(zip(self.columns, spans, strict=True))

    @cached_property
    def widths(self) -> list[int]:
        """How many of the `titles` each part has."""
        return [1 if isinstance(part, Measure) else len(part.levels) for part in self.parts]

    def encode_rows(self, table: Table, rows: Ints) -> Floats:
        """(m, d) points for ascending, usable `rows`."""
        return self.reduce(self.filled_rows(table, rows))

    def filled_rows(self, table: Table, rows: Ints) -> Floats:
        """(m, width) scaled columns, with estimates in the gaps."""
        scaled = self.scaled_rows(table, rows)
        self.estimate_gaps(scaled)
        return scaled

    def estimate_gaps(self, scaled: Floats) -> None:
        if self.typical:
            self.typical.fill(scaled)

    def scaled_rows(self, table: Table, rows: Ints) -> Floats:
        """(m, width) scaled columns, with NaN for a gap that has no `fill`."""
        code_together(table[p.name] for p in self.parts if isinstance(p, Category))
        columns = [own for part in self.parts for own in part.coordinates(table[part.name])]
        scaled, (centers, spreads) = np.empty((len(rows), len(columns))), self._scaling

        def scale(some: slice, own: slice) -> None:
            chosen = some if len(rows) == table.rows else rows[some]
            tile = np.array([column[chosen] for column in columns[own]])
            tile -= centers[own, None]
            if (spreads[own] != 1).any():
                tile /= spreads[own, None]
            scaled[some, own] = tile.T

        in_tiles(scale, *scaled.shape)
        return scaled

    @cached_property
    def _scaling(self) -> tuple[Floats, Floats]:
        """Each title's center and spread. A category scales its own levels."""
        centers = [part.center if isinstance(part, Measure) else 0.0 for part in self.parts]
        spreads = [part.spread if isinstance(part, Measure) else 1.0 for part in self.parts]
        return np.repeat(centers, self.widths), np.repeat(spreads, self.widths)

    def encode(self, positions: Floats) -> Floats:
        """(m, d) points for (m, width) positions in the user's units."""
        if positions.shape[1] != len(self.titles):
            raise Refusal(
                f"A position needs {count(len(self.titles), 'number')} "
                f"({listing(self.titles)}), not {positions.shape[1]}."
            )
        centers, spreads = self._scaling
        scaled = (positions - centers) / spreads
        for part, span in self._not_linear():
            scaled[:, span] = part.encode(positions[:, span])
        return self.reduce(scaled)

    def decode(self, points: Floats) -> Floats:
        """(m, width) in the user's units; for a category, the share of each level."""
        scaled, (centers, spreads) = self.expand(points), self._scaling
        positions = scaled * spreads + centers
        for part, span in self._not_linear():
            positions[:, span] = part.decode(scaled[:, span])
        return positions

    def _not_linear(self) -> list[tuple[Measure | Category, slice]]:
        """The parts that `_scaling` alone does not describe."""
        return [(p, self.spans[p.name]) for p in self.parts if isinstance(p, Category) or p.log]

    def expand(self, points: Floats) -> Floats:
        """(m, width) scaled columns: the points themselves, unless they are components."""
        if self.axes is None or self.origin is None:
            return points
        return points @ self.axes + self.origin

    def reduce(self, scaled: Floats) -> Floats:
        """The reverse of `expand`."""
        if self.axes is None or self.origin is None:
            return np.ascontiguousarray(scaled)
        axes, origin = np.ascontiguousarray(self.axes), self.origin
        points = np.empty((len(scaled), len(axes)))

        def project(start: int, stop: int) -> None:
            # Not BLAS, whose rounding depends on a row's place: identical rows must stay identical.
            centered = np.subtract(scaled[start:stop], origin, order="C")
            np.einsum("nw,cw->nc", centered, axes, out=points[start:stop])

        in_chunks(project, len(scaled), chunk_size(20 * axes.size))
        return points
