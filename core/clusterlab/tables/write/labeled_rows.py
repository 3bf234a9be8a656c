"""A table's rows with the columns that a result adds to them."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain
from pathlib import Path

import polars as pl

from clusterlab.base.arrays import Ints
from clusterlab.base.safe_writes import atomic_write
from clusterlab.tables.cells.column_names import free_name
from clusterlab.tables.grid import by_place
from clusterlab.tables.table import Table
from clusterlab.tables.write import csv_writer
from clusterlab.tables.write.source_lines import source_lines
from clusterlab.tables.write.table_writer import slices, table_suffix, write_batches, write_frame


@dataclass(frozen=True, eq=False)
class LabeledRows:
    table: Table
    added: Mapping[str, pl.Series]
    rows: Ints | None = None
    """Those of the table that are wanted; None for all."""

    @property
    def names(self) -> list[str]:
        """As the user calls them. A column of the source gives way to an added one."""
        clashing = {name.lower() for name in self.added}  # spreadsheets and databases ignore case
        names, renamed = self.table.names, self.table.renamed
        own = set(names)  # new rows may have a column with a name that the user gave to another
        names = [name if renamed.get(name) in own else renamed.get(name, name) for name in names]
        taken = {*names, *self.added}
        for at, name in enumerate(names):
            if name.lower() in clashing:
                names[at] = free_name(f"source {name}", taken)
                taken.add(names[at])
        return [*names, *self.added]

    @property
    def source(self) -> Table:
        """The table, with those names: writers look up by them how a column was stored."""
        return replace(self.table, renamed=dict(zip(self.table.names, self.names, strict=False)))

    def frame(self) -> pl.DataFrame:
        """The source's cells, and then the added columns."""
        columns = [*(self._wanted(c.cells) for c in self.table.columns), *self.added.values()]
        named = zip(columns, self.names, strict=True)
        return pl.DataFrame([own if own.name == name else own.alias(name) for own, name in named])

    def write(self, path: Path) -> None:
        if self._is_written_as_lines(path):
            _write_lines(self, (), path)
        else:
            write_frame(self.frame(), path, self.source)

    def write_before(self, later: Iterable["LabeledRows"], path: Path) -> None:
        """With the further batches of the same source, which are held one at a time."""
        if self._is_written_as_lines(path):
            _write_lines(self, later, path)
        else:
            write_batches(map(LabeledRows.frame, chain([self], later)), path, self.source)

    def _is_written_as_lines(self, path: Path) -> bool:
        return table_suffix(path) == ".csv" and self.lines is not None

    @cached_property
    def lines(self) -> pl.DataFrame | None:
        """As `frame`, but with the `source_lines` for the cells, if nothing needs quotes."""
        added = self.added.values()
        if not all(cells.dtype.is_numeric() for cells in added):
            return None
        lines = source_lines(self.table)
        return None if lines is None else by_place([self._wanted(lines), *added])

    def _wanted(self, cells: pl.Series) -> pl.Series:
        return cells if self.rows is None else cells.gather(self.rows)


def _write_lines(first: LabeledRows, later: Iterable[LabeledRows], path: Path) -> None:
    def pieces() -> Iterator[bytes]:
        yield csv_writer.header(first.names, ",")
        for batch in chain([first], later):
            if batch.lines is None:
                yield from csv_writer.plain_lines(slices(batch.frame()))
            else:
                yield from map(csv_writer.unquoted, slices(batch.lines, len(batch.table.columns)))

    with atomic_write(path) as file:
        csv_writer.write_signed(pieces(), file)
