"""A table and the user's edits to it. The source stays untouched and rows keep their place."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Annotated

import numpy as np

from clusterlab.base.arrays import Floats, Ints
from clusterlab.base.saved_fields import Shape
from clusterlab.tables.table import Column, Extremes, Table


@dataclass(frozen=True, eq=False)
class Patch:
    """New values for some rows of one column."""

    rows: Annotated[Ints, Shape("n")]
    values: Annotated[Floats, Shape("n")]

    def then(self, later: Patch) -> Patch:
        kept = ~np.isin(self.rows, later.rows, kind="table")
        rows = np.concatenate([self.rows[kept], later.rows])
        return Patch(rows, np.concatenate([self.values[kept], later.values]))


@dataclass(frozen=True, eq=False)
class Dataset:
    source: Table
    drawn: bool = False
    """Points on a canvas, not a user's own table: an erased one leaves no row in an export."""
    added: int = 0
    """How many rows were appended."""
    patches: Mapping[str, Patch] = field(default_factory=dict)
    removed: Annotated[Ints, Shape("n")] = field(default_factory=lambda: np.empty(0, np.int64))

    @classmethod
    def blank(cls) -> Dataset:
        return cls(Table.of_numbers({"x": np.empty(0), "y": np.empty(0)}), drawn=True)

    @property
    def rows(self) -> int:
        """Removed ones included."""
        return self.source.rows + self.added

    @property
    def remaining(self) -> int:
        return self.rows - len(self.left_out)

    def remaining_rows(self) -> Ints:
        return np.delete(np.arange(self.rows), self.left_out)

    @cached_property
    def left_out(self) -> Ints:
        """The rows that were removed, and those that a filter leaves out."""
        outside = self.source.outside
        return np.union1d(self.removed, outside) if len(outside) else self.removed

    @property
    def edited(self) -> bool:
        return bool(self.patches or len(self.removed))

    @property
    def edit_bytes(self) -> int:
        return self.removed.nbytes + sum(2 * patch.rows.nbytes for patch in self.patches.values())

    def has_values_of(self, other: Dataset) -> bool:
        """They differ at most in what their columns are called."""
        same_edits = self.patches is other.patches and self.removed is other.removed
        same_steps = self.source.steps == other.source.steps
        return same_edits and same_steps and self.source.columns == other.source.columns

    def adding(self, columns: Sequence[str], values: Floats) -> Dataset:
        """Append rows with (m, len(columns)) `values`; their other cells are empty."""
        rows = np.arange(self.rows, self.rows + len(values))
        return replace(self, added=self.added + len(values)).moving(rows, columns, values)

    def moving(self, rows: Ints, columns: Sequence[str], values: Floats) -> Dataset:
        patches = dict(self.patches)
        for name, column in zip(columns, values.T, strict=True):
            patch = Patch(rows, column)
            patches[name] = patches[name].then(patch) if name in patches else patch
        return replace(self, patches=patches)

    def removing(self, rows: Ints) -> Dataset:
        gone = np.zeros(self.rows, bool)
        gone[self.removed] = gone[rows] = True
        return replace(self, removed=np.flatnonzero(gone))

    def restoring(self) -> Dataset:
        """With every removed row back."""
        return replace(self, removed=np.empty(0, np.int64))

    def exported_rows(self) -> Ints:
        """Every row of the user's own table, and the drawn points that were not erased."""
        vanished = self.removed if self.drawn else self.removed[self.removed >= self.source.rows]
        return np.delete(np.arange(self.rows), vanished)

    def table(self) -> Table:
        """The source with additions and moves applied. Removed rows are still in it."""
        if not self.patches:
            return self.source
        return replace(self.source, columns=tuple(map(self._edited, self.source.columns)))

    def _edited(self, column: Column) -> Column:
        patch = self.patches.get(column.name)
        if patch is None and not self.added:
            return column
        values, cells, formats = column.values, column.source_cells, column.formats
        gaps = np.concatenate([column.gaps, np.ones(self.added, bool)])
        if values is not None:
            values = np.concatenate([values, np.full(self.added, np.nan)])
        if cells is not None:
            cells = cells.extend_constant(None, self.added)
        if patch is not None and values is not None:
            values[patch.rows], gaps[patch.rows] = patch.values, False
            if cells is not None:
                order = np.argsort(patch.rows)
                new = Column.of_numbers(column.name, patch.values[order]).cells
                if cells.dtype.is_numeric():
                    cells = cells.cast(float)
                else:
                    cells, new = cells.cast(str), new.cast(str).str.strip_suffix(".0")
                    new = new.str.replace(".", self.source.decimal, literal=True)
                    new = new + "%" if column.in_percent else new
                cells = cells.clone().scatter(patch.rows[order], new)
        untouched = gaps[column.extremes.rows]
        return replace(
            column,
            values=values,
            gaps=gaps,
            source_cells=cells,
            unparsed=column.unparsed[gaps[column.unparsed]],
            extremes=Extremes(column.extremes.rows[untouched], column.extremes.values[untouched]),
            formats=None if formats is None else formats.extend_constant(None, self.added),
        )
