"""On Windows, programs that have the same file open get in each other's way."""

import ctypes
import sys
from contextlib import contextmanager

import numpy as np
import polars as pl
import pytest

from clusterlab.base.errors import Refusal
from clusterlab.tables.reading import read_table
from clusterlab.tables.write.table_writer import write_frame

pytestmark = pytest.mark.skipif(sys.platform != "win32", reason="a rule of Windows")

FRAME = pl.DataFrame({"a": np.arange(50) / 4, "b": np.arange(50) % 7})
READ_AND_WRITE, OPEN_EXISTING = 0xC0000000, 3


@contextmanager
def held(path, others_may_read):
    system = ctypes.windll.kernel32
    access, sharing = ctypes.c_uint(READ_AND_WRITE), int(others_may_read)
    handle = system.CreateFileW(str(path), access, sharing, None, OPEN_EXISTING, 0, None)
    assert handle > 0
    try:
        yield
    finally:
        system.CloseHandle(handle)


@pytest.mark.parametrize("name", ["a.csv", "a.xlsx"])
def test_a_table_that_is_open_in_excel_is_read_but_not_replaced(tmp_path, name):
    write_frame(FRAME, path := tmp_path / name)
    with held(path, others_may_read=True):
        assert read_table(path).rows == 50
        with pytest.raises(Refusal, match="open in another program"):
            write_frame(FRAME, path)


def test_a_table_that_another_program_keeps_to_itself_is_refused(tmp_path):
    write_frame(FRAME, path := tmp_path / "a.xlsx")
    with held(path, others_may_read=False), pytest.raises(Refusal, match="close it there"):
        read_table(path)


@pytest.mark.parametrize(
    "write",
    [FRAME.write_csv, FRAME.write_parquet, FRAME.write_ipc, lambda file: np.save(file, FRAME)],
    ids=["csv", "parquet", "arrow", "npy"],
)
def test_an_open_table_does_not_hold_its_file(tmp_path, write):
    with (path := tmp_path / "a").open("wb") as file:
        write(file)
    table = read_table(path)
    path.write_bytes(b"")
    assert table.columns[0].cells.cast(float).sum() == FRAME["a"].sum()
