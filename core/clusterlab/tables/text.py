"""Bytes -> text."""

import io
import math
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from charset_normalizer import from_bytes

from clusterlab.tables.options import Ambiguous
from clusterlab.work import checkpoint

_CHUNK_BYTES = 2**20


@contextmanager
def open_text(path: Path, encoding: str | None) -> Iterator[TextIO]:
    """The file as text, with its line ends as they are."""
    encoding = encoding or _encoding_of(path)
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
            raise Ambiguous(
                f"The file is not all {encoding} text. Name its encoding with --encoding.",
                "encoding",
            ) from error


def not_text() -> Ambiguous:
    return Ambiguous(
        "The file is not a workbook, Parquet, or text in UTF-8, UTF-16 or Windows-1252. "
        "If it is text, name its encoding with --encoding.",
        "encoding",
    )


def _encoding_of(path: Path) -> str:
    # Shown one character, it takes the first encoding that fits all the bytes. Left to judge how
    # much the text looks like prose, it reads one UTF-8 table in ten as Windows-1252.
    match = from_bytes(
        _telling_bytes(path),
        cp_isolation=["utf_8", "utf_16", "cp1252"],
        threshold=math.inf,
        steps=1,
        chunk_size=1,
        preemptive_behaviour=False,
    ).best()
    if match is None:
        raise not_text()
    return match.encoding


def _telling_bytes(path: Path) -> bytes:
    """The first stretch that is not plain ASCII, since the file may be larger than memory."""
    with path.open("rb") as file:
        while (chunk := file.read(_CHUNK_BYTES)) and chunk.isascii():
            checkpoint()
        for _ in range(1000):  # end between characters
            if not chunk[-1:].isascii():
                chunk += file.read(2)
    return chunk
