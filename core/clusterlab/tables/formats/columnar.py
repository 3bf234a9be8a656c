"""Parquet files, and Arrow files (also called Feather)."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import polars as pl

from clusterlab.tables import limits
from clusterlab.tables.cells.typed_columns import Scanner
from clusterlab.tables.formats.file_format import Format, bytes_start
from clusterlab.tables.import_options import ImportOptions
from clusterlab.tables.locate.building import by_position, table_of_columns
from clusterlab.tables.locate.reading_plan import Plan, plan_frame
from clusterlab.tables.table import Table


def _format(signature: bytes, scanner: Scanner) -> Format:
    def read(path: Path, options: ImportOptions, wanted: Sequence[str]) -> Table:
        frame = pl.concat(scanner.blocks(path, limited=True))
        return table_of_columns(frame.get_columns(), options, wanted)

    def batches(path: Path, options: ImportOptions, wanted: Sequence[str]) -> Iterator[Table]:
        plan: Plan | None = None
        for block in scanner.blocks(path, limited=False):
            cells = by_position(block.get_columns())
            plan = plan or plan_frame(cells, block.columns, options)
            yield plan.table(cells, wanted)

    return Format(bytes_start(signature), read, batches)


def _scan_parquet(path: Path) -> pl.LazyFrame:
    return pl.scan_parquet(path, glob=False, hive_partitioning=False)


def _scan_arrow(path: Path) -> pl.LazyFrame:
    return pl.scan_ipc(path, glob=False, hive_partitioning=False)


def _scan_arrow_stream(path: Path) -> pl.LazyFrame:
    """A stream has no index, so it is held whole."""
    limits.check_file(path.stat().st_size)
    with path.open("rb") as file:
        return pl.read_ipc_stream(file).lazy()


PARQUET = _format(rb"PAR1\x15", Scanner("Parquet", _scan_parquet))
ARROW = _format(rb"ARROW1\0\0", Scanner("Arrow", _scan_arrow))
ARROW_STREAM = _format(rb"\xff{4}...\0", Scanner("Arrow", _scan_arrow_stream))
