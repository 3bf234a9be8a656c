"""The container of a project: a zip of one JSON record, arrays and a table of cells."""

import hashlib
import io
import itertools
import json
import math
import zipfile
from functools import cached_property
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
import polars as pl
from numpy.typing import NDArray

from clusterlab.base.errors import Refusal
from clusterlab.base.work import checkpoint

MOST_UNPACKED_BYTES = 16 * 2**30
_MOST_RECORD_BYTES = 64 * 2**20
_MOST_STACKED = 2**16
"""Shorter vectors are the rows of shared members, since a member takes long to write and read."""
_FULL_STACK_BYTES = 2**23
_MOST_STACKED_CELLS, _BYTES_A_CELL = 2**12, 16
_RECORD, _CELLS, _STACKED_CELLS = "project.json", "cells.parquet", "text.parquet"


class ArchiveWriter(zipfile.ZipFile):
    def __init__(self, file: BinaryIO) -> None:
        super().__init__(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1)
        self._names = (f"arrays/{number}.npy" for number in itertools.count())
        self._stacks: dict[object, tuple[str, list[NDArray[Any]]]] = {}
        self._cells: dict[str, pl.Series] = {}
        self._stacked_cells: list[pl.Series] = []
        self._cell_names: dict[int, str] = {}

    def array(self, values: NDArray[Any]) -> str:
        """Store `values`, and return the name by which the record refers to them."""
        if values.ndim != 1 or len(values) > _MOST_STACKED:
            self._store(name := next(self._names), values)
            return name
        if (alike := (values.dtype, len(values))) not in self._stacks:
            self._stacks[alike] = next(self._names), []
        name, rows = self._stacks[alike]
        rows.append(values)
        if len(rows) * values.nbytes > _FULL_STACK_BYTES:
            self._store(name, np.array(self._stacks.pop(alike)[1]))
        return f"{name}#{len(rows) - 1}"

    def cells(self, cells: pl.Series) -> str:
        """As `array`. A pin's column has the table's own cells, which are stored once."""
        if id(cells) not in self._cell_names:
            if isinstance(cells.dtype, pl.String) and 0 < len(cells) <= _MOST_STACKED_CELLS:
                name = f"#{len(self._stacked_cells)}"
                self._stacked_cells.append(cells)
            else:
                self._cells[name := str(len(self._cells))] = cells
            self._cell_names[id(cells)] = name
        return self._cell_names[id(cells)]

    def record(self, text: str) -> None:
        """Last of all."""
        for name, rows in self._stacks.values():
            self._store(name, np.array(rows))
        if self._cells:
            self._store_cells(_CELLS, pl.DataFrame(self._cells))
        if self._stacked_cells:
            self._store_cells(
                _STACKED_CELLS, pl.concat(self._stacked_cells, rechunk=True).to_frame("0")
            )
        self.writestr(_RECORD, text)

    def _store_cells(self, name: str, cells: pl.DataFrame) -> None:
        checkpoint()
        cells.write_parquet(packed := io.BytesIO(), statistics=False, compression_level=1)
        self.writestr(name, packed.getvalue(), zipfile.ZIP_STORED)

    def _store(self, name: str, values: NDArray[Any]) -> None:
        checkpoint()
        # Measurements hardly shrink, and take long to try.
        plain = zipfile.ZipInfo(name) if values.dtype.kind == "f" else name
        with self.open(plain, "w", force_zip64=True) as member:
            np.save(member, values, allow_pickle=False)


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
        member, _, row = name.partition("#")
        if member not in self._arrays:  # one copy, however often the record names it
            checkpoint()
            self._arrays[member] = _unpacked(self._zip.read(member))
        found = self._arrays[member][int(row), :] if row else self._arrays[member]
        if dtype and found.dtype != dtype:
            raise ValueError(f"{name} holds {found.dtype}")
        return found

    def cells(self, name: str, rows: int) -> pl.Series:
        if name.startswith("#"):
            cells = self._stacked_cells.slice(int(name[1:]) * rows, rows)
        else:
            self._cells = self._cells or self._table(_CELLS, rows).to_dict()
            cells = self._cells[name]
        if len(cells) != rows:
            raise ValueError("the cells do not fit the rest")
        return cells

    @cached_property
    def _stacked_cells(self) -> pl.Series:
        return self._table(_STACKED_CELLS, MOST_UNPACKED_BYTES // _BYTES_A_CELL).to_series()

    def _table(self, name: str, most_rows: int) -> pl.DataFrame:
        scan = pl.scan_parquet(self._zip.read(name))
        if scan.select(pl.len()).collect().item() > most_rows:
            raise ValueError("too many cells")
        return scan.collect()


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
