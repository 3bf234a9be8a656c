import os
import subprocess
import sys
from contextlib import contextmanager

import polars as pl
import pytest

from clusterlab.base.safe_writes import atomic_write

WRITER = """
import sys
from pathlib import Path
import polars as pl
from clusterlab.tables.write.table_writer import write_batches

def batches():
    yield from (pl.DataFrame({"a": [1, 2]}) for _ in range(3))
    print("halfway", flush=True)
    input()

write_batches(batches(), Path(sys.argv[1]))
"""


@contextmanager
def halfway_through(path):
    pipe = subprocess.PIPE
    with subprocess.Popen([sys.executable, "-c", WRITER, path], stdin=pipe, stdout=pipe) as writer:
        assert writer.stdout.readline().strip() == b"halfway"
        yield writer


def write(path):
    with atomic_write(path) as file:
        file.write(b"new")


def names(folder):
    return {path.name for path in folder.iterdir()}


@pytest.mark.parametrize("name", ["labels.csv", "labels.parquet"])
def test_the_next_write_removes_what_a_killed_one_left(tmp_path, name):
    with halfway_through(tmp_path / name) as writer:
        writer.kill()
    assert names(tmp_path)
    write(tmp_path / "other.txt")
    assert names(tmp_path) == {"other.txt"}


def test_a_writer_that_is_at_work_keeps_its_files_however_old(tmp_path):
    with halfway_through(tmp_path / "labels.parquet") as writer:
        with halfway_through(tmp_path / "killed.csv") as other:
            other.kill()
        for path in tmp_path.iterdir():
            os.utime(path, (0, 0))
        write(tmp_path / "other.txt")
        writer.communicate(b"\n")
    assert pl.read_parquet(tmp_path / "labels.parquet")["a"].to_list() == [1, 2] * 3
    assert names(tmp_path) == {"labels.parquet", "other.txt"}


def test_writers_in_one_process_leave_each_other_alone(tmp_path):
    with atomic_write(tmp_path / "outer.txt") as file:
        write(tmp_path / "inner.txt")
        file.write(b"outer")
    assert (tmp_path / "outer.txt").read_bytes() == b"outer"


def test_a_scratch_file_with_no_lock_goes_once_it_is_old(tmp_path):
    (left := tmp_path / ".clusterlab-0123456789ab.tmp").touch()
    write(tmp_path / "other.txt")
    assert left.exists()
    os.utime(left, (0, 0))
    write(tmp_path / "other.txt")
    assert not left.exists()


def test_a_user_s_files_with_like_names_stay(tmp_path):
    (tmp_path / ".clusterlab-settings").mkdir()
    own = [".clusterlab-notes.tmp", ".clusterlab-settings/mine.txt", ".clusterlab-settings"]
    for name in own:
        (tmp_path / name).touch()
        os.utime(tmp_path / name, (0, 0))
    write(tmp_path / "other.txt")
    assert all((tmp_path / name).exists() for name in own)
