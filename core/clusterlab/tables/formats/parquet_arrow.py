"""Parquet files, and Arrow files (also called Feather)."""

from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import polars as pl

from clusterlab.tables.formats.file_format import Format, bytes_start
from clusterlab.tables.formats.typed_files import Scanner, scan_arrow_stream
from clusterlab.tables.import_options import ImportOptions
from clusterlab.tables.locate.table_builder import Plan, by_position, plan_frame, table_of_columns
from clusterlab.tables.table import Table


def _format(scanner: Scanner, signature: bytes) -> Format:
    def read(path: Path, options: ImportOptions, wanted: Sequence[str]) -> Table:
        frame = pl.concat(scanner.checked_blocks(path, limited=True))
        return table_of_columns(frame.get_columns(), options, wanted)

    def batches(path: Path, options: ImportOptions, wanted: Sequence[str]) -> Iterator[Table]:
        plan: Plan | None = None
        for block in scanner.checked_blocks(path, limited=False):
            cells = by_position(block.get_columns())
            plan = plan or plan_frame(cells, block.columns, options)
            yield plan.table(cells, wanted)

    return Format(bytes_start(signature), read, batches)


_ONE_FILE: dict[str, Any] = {"glob": False, "hive_partitioning": False}
PARQUET = _format(Scanner("Parquet", partial(pl.scan_parquet, **_ONE_FILE)), rb"PAR1\x15")
ARROW = _format(Scanner("Arrow", partial(pl.scan_ipc, **_ONE_FILE)), rb"ARROW1\0\0")
ARROW_STREAM = _format(Scanner("Arrow", scan_arrow_stream), rb"\xff{4}...\0")
