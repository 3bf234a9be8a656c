"""The container of a project: a zip of one JSON record, arrays and a table of cells."""

import hashlib
import io
import json
import math
import zipfile
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
import polars as pl
from numpy.typing import NDArray

from clusterlab.base.errors import Refusal
from clusterlab.base.work import checkpoint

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
        name = f"arrays/{len(self._zip.infolist())}.npy"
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
        self._arrays: dict[str, NDArray[Any]] = {}
        self._cells: pl.DataFrame | None = None

    def record(self) -> Any:
        return json.loads(self._zip.read(_RECORD))

    def array(self, name: str, dtype: Any, *shape: int | None) -> NDArray[Any]:
        """The array, if it has this type and shape; None stands for any length."""
        checkpoint()
        if name not in self._arrays:  # each pin refers to the table's arrays again
            self._arrays[name] = _unpacked(self._zip.read(name))
        found = self._arrays[name]
        fits = found.ndim == len(shape) and all(
            wanted in (None, length) for wanted, length in zip(shape, found.shape, strict=True)
        )
        if not fits or found.dtype != np.dtype(dtype):
            raise ValueError(f"{name} does not fit the rest")
        return found

    def cells(self, rows: int) -> pl.DataFrame:
        if self._cells is None:
            scan = pl.scan_parquet(self._zip.read(_CELLS))
            if scan.select(pl.len()).collect().item() != rows:
                raise ValueError("the cells do not fit the rest")
            self._cells = scan.collect()
        return self._cells


def fingerprint(path: Path) -> str:
    """Of the members' own checksums: quick at any size, and blind to a mere change of date."""
    with zipfile.ZipFile(path) as archive:
        members = [(member.filename, member.CRC) for member in archive.infolist()]
    return hashlib.sha256(json.dumps(members).encode()).hexdigest()


def _unpacked(data: bytes) -> NDArray[Any]:
    """`np.load` would set aside whatever memory a damaged header asks for."""
    header = io.BytesIO(data)
    np.lib.format.read_magic(header)
    shape, fortran, dtype = np.lib.format.read_array_header_1_0(header)
    flat = np.frombuffer(data, dtype, math.prod(shape), header.tell())
    return flat.reshape(shape, order="F" if fortran else "C").copy()
