"""Compressed files and archives."""

import bz2
import gzip
import io
import lzma
import tarfile
import tempfile
import zipfile
from pathlib import Path

import pytest

from clusterlab.base.errors import Refusal
from clusterlab.tables import limits
from clusterlab.tables.import_options import AUTOMATIC
from clusterlab.tables.reading import read_batches, sheet_names

CSV = ("x,y\n" + "".join(f"{row * 1.5},{row % 7}\n" for row in range(30))).encode()
WORKBOOK = (Path(__file__).parent / "shops.ods").read_bytes()


def zipped(files):
    with zipfile.ZipFile(content := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, file in files.items():
            archive.writestr(name, file)
    return content.getvalue()


def tarred(file):
    with tarfile.open(fileobj=(content := io.BytesIO()), mode="w:gz") as archive:
        (member := tarfile.TarInfo("./data/t.csv")).size = len(file)
        archive.addfile(member, io.BytesIO(file))
    return content.getvalue()


def from_a_mac(file):
    return zipped({"d/": b"", "d/t": file, "__MACOSX/d/._t": bytes(9999), "d/.DS_Store": b"x"})


@pytest.mark.parametrize("pack", [gzip.compress, bz2.compress, lzma.compress, tarred, from_a_mac])
def test_a_packed_table_of_any_format(read_file, numbers, pack):
    table = read_file(pack(CSV), "download")
    assert (numbers(table), table.notes, table.name) == (numbers(read_file(CSV)), (), "download")
    assert [batch.rows for batch in read_batches(table.source, AUTOMATIC, ["x"])] == [30]
    assert read_file(pack(WORKBOOK)).measurements == ("Sales", "Staff")
    assert read_file(pack(b'[{"a": 1}, {"a": 5}]')).names == ["a"]


def test_several_tables_are_like_sheets(read_file):
    files = {"README.txt": "About this.", "a.csv": "p,q\n1,2\n", "b.csv": CSV, "logo.png": b"\0"}
    table = read_file(zipped(files))
    assert table.notes == ('Read the table "b.csv". The file also has "README.txt" and "a.csv".',)
    assert sheet_names(table.source) == ["b.csv", "README.txt", "a.csv"]
    assert read_file(zipped(files), sheet="a.csv").names == ["p", "q"]


def test_a_lesser_table_does_not_pass_for_a_damaged_one(read_file):
    with pytest.raises(Refusal, match=r"big\.json: The JSON is damaged"):
        read_file(zipped({"big.json": "[" + '{"x": 1},' * 999, "small.csv": CSV}))


def test_a_members_path_is_not_followed_and_nothing_stays(read_file, tmp_path, monkeypatch):
    (scratch := tmp_path / "scratch").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(scratch))
    assert read_file(zipped({"../../escaped.csv": CSV}), "t.zip").rows == 30
    assert {path.name for path in tmp_path.rglob("*")} == {"scratch", "t.zip"}


@pytest.mark.parametrize("pack", [gzip.compress, from_a_mac, lambda f: gzip.compress(tarred(f))])
def test_the_unpacked_size_is_limited(read_file, monkeypatch, pack):
    monkeypatch.setattr(limits, "UNPACKED_BYTES", 10**6)
    with pytest.raises(Refusal, match="unpacks to more than"):
        read_file(pack(b"1,2\n" * 300_000))


def locked():
    content = bytearray(zipped({"t.csv": CSV}))
    content[content.index(b"PK\x01\x02") + 8] |= 1
    return bytes(content)


def nested(layers):
    return gzip.compress(nested(layers - 1)) if layers else CSV


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (gzip.compress(CSV)[:-20], "damaged"),
        (bz2.compress(CSV)[:-20], "damaged"),
        (lzma.compress(CSV)[:-20], "damaged"),
        (zipped({"t.csv": CSV})[:-30], "compressed file is damaged"),
        (zipped({}), "no files"),
        (zipped({f"{number}.csv": "" for number in range(1001)}), "more than 1,000 files"),
        (locked(), "password"),
        (nested(5), "archives within archives"),
    ],
    ids=range(8),
)
def test_bad_archives_are_refused_with_the_cause(read_file, content, cause):
    with pytest.raises(Refusal, match=cause):
        read_file(content, "t.zip")
