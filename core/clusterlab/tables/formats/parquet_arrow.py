"""Parquet files, and Arrow files (also called Feather)."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import polars as pl

from clusterlab.base import isolated
from clusterlab.base.errors import Refusal
from clusterlab.base.work import report
from clusterlab.tables import limits
from clusterlab.tables.cells.far_dates import has_far_dates, with_dates_as_text
from clusterlab.tables.formats.file_format import Format, bytes_start
from clusterlab.tables.import_options import ImportOptions
from clusterlab.tables.locate.table_builder import Plan, by_position, plan_frame, table_of_columns
from clusterlab.tables.table import Table

_CELLS_AT_ONCE = 2_000_000


@dataclass(frozen=True)
class _Scanner:
    """For a kind of file that polars reads."""

    name: str
    scan: Callable[[Path], pl.LazyFrame]

    def format(self, signature: bytes) -> Format:
        return Format(bytes_start(signature), self._read, self._batches)

    def _read(self, path: Path, options: ImportOptions, wanted: Sequence[str]) -> Table:
        frame = pl.concat(self._checked_blocks(path, limited=True))
        return table_of_columns(frame.get_columns(), options, wanted)

    def _batches(
        self, path: Path, options: ImportOptions, wanted: Sequence[str]
    ) -> Iterator[Table]:
        plan: Plan | None = None
        for block in self._checked_blocks(path, limited=False):
            cells = by_position(block.get_columns())
            plan = plan or plan_frame(cells, block.columns, options)
            yield plan.table(cells, wanted)

    def _checked_blocks(self, path: Path, *, limited: bool) -> Iterator[pl.DataFrame]:
        """The file in blocks of rows; `limited` refuses one that is too large to hold whole."""
        # Damage inside a file can make polars end the process, so another one reads it first.
        report("Checking the file")
        try:
            far = isolated.call(self._far_dated, path, limited, small_rows=-1)
        except isolated.Ended as error:
            raise Refusal(
                f"The {self.name} file is damaged, or too large for the memory. Export it again."
            ) from error
        for block in self._blocks(path, limited):
            yield pl.DataFrame([with_dates_as_text(c) if c.name in far else c for c in block])

    def _far_dated(self, path: Path, limited: bool) -> set[str]:
        """Known for the whole file, so that a column has one type in every block."""
        with self._refusing_damage():
            blocks = self._blocks(path, limited)
            return {cells.name for block in blocks for cells in block if has_far_dates(cells)}

    def _blocks(self, path: Path, limited: bool) -> Iterator[pl.DataFrame]:
        with self._refusing_damage():
            scan = self.scan(path.absolute())
            rows, width = scan.select(pl.len()).collect().item(), len(scan.collect_schema())
            limits.check_shape(rows if limited else 0, width)
            step = _CELLS_AT_ONCE // max(width, 1)
            for start in range(0, max(rows, 1), step):
                report("Reading the file", start / max(rows, 1))
                yield scan.slice(start, step).collect(engine="streaming")

    @contextmanager
    def _refusing_damage(self) -> Iterator[None]:
        try:
            yield
        except (pl.exceptions.PolarsError, pl.exceptions.PanicException, OSError) as error:
            cause = str(error).partition("\n")[0]
            raise Refusal(f"The {self.name} file is damaged ({cause}). Export it again.") from error


def _scan_arrow_stream(path: Path) -> pl.LazyFrame:
    """A stream has no index, so it is held whole."""
    limits.check_file(path.stat().st_size)
    with path.open("rb") as file:
        return pl.read_ipc_stream(file).lazy()


_ONE_FILE: dict[str, Any] = {"glob": False, "hive_partitioning": False}
PARQUET = _Scanner("Parquet", partial(pl.scan_parquet, **_ONE_FILE)).format(rb"PAR1\x15")
ARROW = _Scanner("Arrow", partial(pl.scan_ipc, **_ONE_FILE)).format(rb"ARROW1\0\0")
ARROW_STREAM = _Scanner("Arrow", _scan_arrow_stream).format(rb"\xff{4}...\0")
