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


class ArchiveWriter(zipfile.ZipFile):
    def __init__(self, file: BinaryIO) -> None:
        super().__init__(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1)
        self._empty_arrays: dict[object, str] = {}
        self._cells: dict[str, pl.Series] = {}
        self._cell_names: dict[int, str] = {}

    def array(self, values: NDArray[Any]) -> str:
        """Store `values`, and return the name by which the record refers to them."""
        checkpoint()
        name = f"arrays/{len(self.infolist())}.npy"
        if not values.size:  # most columns have three, so they share
            first = self._empty_arrays.setdefault((values.dtype, values.shape), name)
            if first != name:
                return first
        # Measurements hardly shrink, and take long to try.
        plain = zipfile.ZipInfo(name) if values.dtype.kind == "f" else name
        with self.open(plain, "w", force_zip64=True) as member:
            np.save(member, values, allow_pickle=False)
        return name

    def cells(self, cells: pl.Series) -> str:
        """As `array`. A pin's column has the table's own cells, which are stored once."""
        name = self._cell_names.setdefault(id(cells), str(len(self._cells)))
        self._cells[name] = cells
        return name

    def record(self, text: str) -> None:
        """Last of all."""
        if self._cells:
            packed = io.BytesIO()
            pl.DataFrame(self._cells).write_parquet(packed)
            self.writestr(_CELLS, packed.getvalue(), zipfile.ZIP_STORED)
        self.writestr(_RECORD, text)


class ArchiveReader:
    def __init__(self, file: BinaryIO) -> None:
        self._zip = zipfile.ZipFile(file)
        unpacked = sum(member.file_size for member in self._zip.infolist())
        record = self._zip.getinfo(_RECORD).file_size
        if unpacked > MOST_UNPACKED_BYTES or record > _MOST_RECORD_BYTES:
            raise Refusal("It unpacks to more than a project can hold.")
        self._arrays: dict[str, NDArray[Any]] = {}
        self._cells: dict[str, pl.Series] = {}

    def record(self) -> Any:
        return json.loads(self._zip.read(_RECORD))

    def array(self, name: str, dtype: Any) -> NDArray[Any]:
        """The array, if it has this type; None stands for any."""
        checkpoint()
        if name not in self._arrays:  # one copy, however often the record names it
            self._arrays[name] = _unpacked(self._zip.read(name))
        found = self._arrays[name]
        if dtype and not np.can_cast(found.dtype, dtype, "no"):
            raise ValueError(f"{name} holds {found.dtype}")
        return found

    def cells(self, name: str, rows: int) -> pl.Series:
        if not self._cells:
            scan = pl.scan_parquet(self._zip.read(_CELLS))
            if scan.select(pl.len()).collect().item() != rows:
                raise ValueError("the cells do not fit the rest")
            self._cells = scan.collect().to_dict()
        return self._cells[name]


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
