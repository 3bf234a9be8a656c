"""A table's steps, taken again on a later file that comes a batch at a time."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
import polars as pl

from clusterlab.tables.step_forms import ByRow, Per
from clusterlab.tables.steps.column_values import as_written
from clusterlab.tables.steps.step_runner import formula_of, stages, taken
from clusterlab.tables.table import Column, Kind, Table


class LaterSteps:
    def __init__(self, table: Table) -> None:
        steps, self._grouping = table.steps, table.grouping
        cut = steps.index(self._grouping) if self._grouping else len(steps)
        self._first, self._rest = steps[:cut], steps[cut:]
        read, earlier = list[str](), list(stages(table, self._first))
        for step, stage in zip(self._first, earlier, strict=False):
            assert not isinstance(step, Per)
            read += step.columns if isinstance(step, ByRow) else formula_of(step, stage).columns
        self._summarized: list[str] = []
        if per := self._grouping:
            names = filter(None, (per.key, per.order, *(own.of for own in per.summaries)))
            self._summarized = list(dict.fromkeys(names))
        self.before = replace(earlier[0], outside=earlier[-1].outside) if steps else table
        """The table that a later file must be like."""
        known = set(self.before.names)
        self.needed = [n for n in self.before.unsplit([*read, *self._summarized]) if n in known]
        worded = [self.before[n] for n in self.needed if self.before[n].values is None]
        self.categories = [c.name for c in worded if c.kind is Kind.CATEGORY and not c.answers]
        naming = {per.key, per.order}.difference(read) if per else set()
        self.labels = naming.union(column.name for column in worded)
        """Those of `needed` whose cells count as text."""

    def row_by_row(self, batch: Table) -> Table:
        """After the steps that come before any grouping."""
        if self.needed:
            batch = batch.with_columns(_like(self.before[n], batch[n]) for n in self.needed)
        for step in self._first:
            batch = taken(batch, step, again=True)
        return batch

    def grouped(self, batches: Iterator[Table]) -> Iterator[Table]:
        """After the other steps too. A customer's lines may be in any of the batches."""
        if self._grouping is None:
            yield from batches
        elif parts := [self._summarized_part(batch) for batch in batches]:
            columns = zip(*(part.columns for part in parts), strict=True)
            kept = np.concatenate([part.kept_rows() for part in parts])
            table = replace(
                parts[0], columns=tuple(map(_joined, columns)), outside=np.flatnonzero(~kept)
            )
            for step in self._rest:
                table = taken(table, step, again=True)
            yield table

    def _summarized_part(self, batch: Table) -> Table:
        columns = tuple(
            as_written(batch[name]) if name in self.labels else batch[name]
            for name in self._summarized
        )
        return replace(batch, columns=columns, before=None, text=None)


def _like(known: Column, new: Column) -> Column:
    """A batch of few rows may look constant, or like numbers where the first file had codes."""
    new = replace(new, kind=known.kind, reason=known.reason, source_cells=new.cells)
    return replace(as_written(new), values=None) if known.values is None else new


def _joined(parts: Sequence[Column]) -> Column:
    if len(parts) == 1:
        return parts[0]
    values = [part.values for part in parts if part.values is not None]
    return replace(
        parts[0],
        values=np.concatenate(values) if len(values) == len(parts) else None,
        gaps=np.concatenate([part.gaps for part in parts]),
        source_cells=pl.concat([part.cells for part in parts]),
        formats=None,
    )
