"""Bytes -> text."""

import codecs
import io
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import TextIO

from rs_chardet import detect_rs_enc_name

from clusterlab.base.work import checkpoint
from clusterlab.tables.formats.code_pages import plain_name, usual_spelling
from clusterlab.tables.import_options import Ambiguous, ImportOptions
from clusterlab.tables.table import Table

_CHUNK_BYTES = 2**20
_WORD = re.compile(rb"(?:[\x40-\xff]|(?<=[\x81-\xfe])\d)+")  # GB 18030 has digits in its letters
_CODECS = {
    "UTF-8": "utf-8", "windows-1251": "cp1251", "GBK": "gb18030",
    "Shift_JIS": "cp932", "EUC-KR": "cp949", "EUC-JP": "euc_jp", "KOI8-U": "koi8_u",
    "IBM866": "cp866", "windows-1253": "cp1253", "windows-1255": "cp1255",
    "windows-1256": "cp1256", "windows-874": "cp874",
}  # fmt: skip
"""What a table's few words tell apart. With more, £ would pass for Ł, and µg for Big5."""


@contextmanager
def open_text(path: Path, encoding: str | None) -> Iterator[TextIO]:
    """The file as text, with its line ends as they are."""
    encoding = encoding or encoding_of(path)
    with path.open("rb") as raw:
        try:
            file = io.TextIOWrapper(raw, encoding, newline="")
        except (LookupError, ValueError) as error:
            raise Ambiguous(
                f'There is no text encoding "{encoding}". Try --encoding utf-8, utf-16 or cp1252.',
                "encoding",
            ) from error
        try:
            yield file
        except UnicodeError as error:
            raise not_text(encoding) from error


def not_text(encoding: str = "") -> Ambiguous:
    read_as = f" in {plain_name(encoding)}" if encoding else ""
    return Ambiguous(
        f"The file is not text{read_as}, nor a kind of table that ClusterLab knows. "
        "If it is text, name its encoding with --encoding.",
        "encoding",
    )


def with_encoding(table: Table, encoding: str, options: ImportOptions) -> Table:
    """Saying what it was read in, and with a note if that is an unusual choice of ours."""
    encoding = usual_spelling(encoding)
    if encoding in ("", "utf-8") or options.encoding:
        return replace(table, encoding=encoding)
    note = f"Read the text as {plain_name(encoding)}."
    return replace(table, encoding=encoding, notes=(note, *table.notes))


def encoding_of(path: Path) -> str:
    with path.open("rb") as file:
        chunk = file.read(_CHUNK_BYTES)
        if utf_16 := _as_utf_16(chunk[:4096]):
            return utf_16
        while chunk and chunk.isascii():  # the file may be larger than memory
            checkpoint()
            chunk = file.read(_CHUNK_BYTES)
        chunk += file.readline(_CHUNK_BYTES)
    words = b" ".join(dict.fromkeys(_WORD.findall(chunk)))  # the detector is made for prose
    return _CODECS.get(detect_rs_enc_name(words + b" "), "cp1252")


def _as_utf_16(start: bytes) -> str | None:
    """The detector leaves it to its caller: a mark, or a zero byte beside each digit and comma."""
    if start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-16"
    first, second = start[::2].count(0), start[1::2].count(0)
    if 20 * abs(first - second) <= len(start):
        return None
    return "utf-16-be" if first > second else "utf-16-le"
