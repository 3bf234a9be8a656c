"""Arrays as NumPy saves them."""

from collections.abc import Sequence
from pathlib import Path
from tokenize import TokenError
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from clusterlab.base.errors import Refusal
from clusterlab.base.work import report
from clusterlab.tables import limits
from clusterlab.tables.cells.notations.far_dates import showable
from clusterlab.tables.formats.file_format import Format, bytes_start
from clusterlab.tables.import_options import ImportOptions
from clusterlab.tables.locate.table_builder import table_of_columns
from clusterlab.tables.locate.table_layout import NoRows
from clusterlab.tables.table import Table

_MAP_IS_LONGER_THAN_FILE = 8
"""Windows calls it a lack of memory."""


def _read(path: Path, options: ImportOptions, wanted: Sequence[str]) -> Table:
    try:
        # Mapped, so that a shape which the file does not fill costs nothing.
        array = np.load(path, mmap_mode="r", allow_pickle=False)
        columns = _columns(array)
    except Refusal:
        raise
    except OSError as error:
        if getattr(error, "winerror", None) == _MAP_IS_LONGER_THAN_FILE:
            raise Refusal("The NumPy file is damaged (it is cut short). Save it again.") from error
        raise
    except (ValueError, TypeError, OverflowError, EOFError, SyntaxError, TokenError) as error:
        if "Python objects" in str(error):
            raise Refusal(
                "The array holds Python objects, and loading those could run a program. "
                "Save it as an array of numbers, or as CSV."
            ) from error
        raise Refusal(f"The NumPy file is damaged ({error}). Save it again.") from error
    return table_of_columns(columns, options, wanted)


def _columns(array: NDArray[Any]) -> list[pl.Series]:
    if not array.ndim or not array.nbytes:
        raise NoRows("There are no rows of data.")
    if sum(length > 1 for length in array.shape[1:]) > 1:
        shape = " × ".join(f"{length:,}" for length in array.shape)
        raise Refusal(f"The array is {shape}. Reshape it to rows and columns.")
    fields = {name: array[name] for name in array.dtype.names or ()} or {"": array}
    blocks = {name: block.reshape(len(array), -1) for name, block in fields.items()}
    limits.check_shape(len(array), sum(block.shape[1] for block in blocks.values()))
    return [
        _series(cells).alias(f"{name} {place}" if name and block.shape[1] > 1 else name)
        for name, block in blocks.items()
        for place, cells in enumerate(block.T, 1)
    ]


def _series(cells: NDArray[Any]) -> pl.Series:
    """A copy, which does not keep the file open."""
    report("Reading the file")
    match cells.dtype.kind:
        case "b" | "i" | "u":
            return pl.Series(np.array(cells, cells.dtype.newbyteorder("=")))
        case "f":
            precision = np.float32 if cells.itemsize <= 4 else np.float64
            return pl.Series(np.array(cells, precision), nan_to_null=True)
        case "m" | "M":
            return showable(pl.Series(np.array(cells, f"{cells.dtype.kind}8[us]")))
        case "S":
            return pl.Series([cell.decode(errors="replace") or None for cell in cells.tolist()])
        case "U":  # through the codec, which refuses numbers that are no characters
            raw, size = np.array(cells, cells.dtype.newbyteorder("<")).tobytes(), cells.itemsize
            texts = (raw[at : at + size].decode("utf-32-le") for at in range(0, len(raw), size))
            return pl.Series([text.rstrip("\0") or None for text in texts], dtype=pl.String)
    raise Refusal(f"The array holds {cells.dtype.name} values. Save it as real numbers or text.")


NPY = Format(bytes_start(rb"\x93NUMPY"), _read)
