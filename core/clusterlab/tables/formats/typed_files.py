"""Files that polars reads, in blocks of rows. It imports little, since a process starts for it."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import polars as pl

from clusterlab.base import isolated
from clusterlab.base.errors import Refusal
from clusterlab.base.work import report
from clusterlab.tables import limits
from clusterlab.tables.cells.notations.far_dates import has_far_dates, with_dates_as_text

_CELLS_AT_ONCE = 2_000_000


@dataclass(frozen=True)
class Scanner:
    """For one kind of file."""

    name: str
    scan: Callable[[Path], pl.LazyFrame]

    def checked_blocks(self, path: Path, *, limited: bool) -> Iterator[pl.DataFrame]:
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
            mended = (with_dates_as_text(c) if c.name in far else c for c in block)
            yield pl.DataFrame(list(mended)) if far else block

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


def scan_arrow_stream(path: Path) -> pl.LazyFrame:
    """A stream has no index, so it is held whole."""
    limits.check_file(path.stat().st_size)
    with path.open("rb") as file:
        return pl.read_ipc_stream(file).lazy()
