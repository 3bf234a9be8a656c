"""The container of a project: a zip of one JSON record, arrays and a table of cells."""

import io
import json
import math
import zipfile
from typing import Any, BinaryIO

import numpy as np
import polars as pl
from numpy.typing import NDArray

from clusterlab.errors import Refusal
from clusterlab.work import checkpoint

MOST_UNPACKED_BYTES = 16 * 2**30
_MOST_RECORD_BYTES = 64 * 2**20
_RECORD, _CELLS = "project.json", "cells.parquet"


class ArchiveWriter:
    def __init__(self, file: BinaryIO) -> None:
        self._zip = zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1)

    def __enter__(self) -> "ArchiveWriter":
        return self

    def __exit__(self, *_: object) -> None:
        self._zip.close()

    def array(self, values: NDArray[Any] | None) -> str | None:
        """Store `values`, and return the name by which the record refers to them."""
        if values is None:
            return None
        checkpoint()
        name = f"arrays/{len(self._zip.namelist())}.npy"
        # Measurements hardly shrink, and take long to try.
        plain = zipfile.ZipInfo(name) if values.dtype.kind == "f" else name
        with self._zip.open(plain, "w", force_zip64=True) as member:
            np.save(member, values, allow_pickle=False)
        return name

    def cells(self, frame: pl.DataFrame) -> None:
        packed = io.BytesIO()
        frame.write_parquet(packed)
        self._zip.writestr(_CELLS, packed.getvalue(), zipfile.ZIP_STORED)

    def record(self, record: dict[str, Any]) -> None:
        self._zip.writestr(_RECORD, json.dumps(record, indent=1))


class ArchiveReader:
    def __init__(self, file: BinaryIO) -> None:
        self._zip = zipfile.ZipFile(file)
        unpacked = sum(member.file_size for member in self._zip.infolist())
        record = self._zip.getinfo(_RECORD).file_size
        if unpacked > MOST_UNPACKED_BYTES or record > _MOST_RECORD_BYTES:
            raise Refusal("It unpacks to more than a project can hold.")

    def record(self) -> Any:
        return json.loads(self._zip.read(_RECORD))

    def array(self, name: str, dtype: Any, *shape: int | None) -> NDArray[Any]:
        """The array, if it has this type and shape; None stands for any length."""
        checkpoint()
        data = self._zip.read(name)
        header = io.BytesIO(data)
        np.lib.format.read_magic(header)
        found, fortran, stored = np.lib.format.read_array_header_1_0(header)
        fits = len(found) == len(shape) and all(
            wanted in (None, length) for wanted, length in zip(shape, found, strict=True)
        )
        if not fits or stored != np.dtype(dtype):
            raise ValueError(f"{name} does not fit the rest")
        flat = np.frombuffer(data, stored, math.prod(found), header.tell())
        return flat.reshape(found, order="F" if fortran else "C").copy()

    def cells(self, rows: int) -> pl.DataFrame:
        scan = pl.scan_parquet(self._zip.read(_CELLS))
        if scan.select(pl.len()).collect().item() != rows:
            raise ValueError("the cells do not fit the rest")
        return scan.collect()
