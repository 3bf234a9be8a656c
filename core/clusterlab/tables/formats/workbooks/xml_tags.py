"""The opening tags of a large XML file, found many times faster than a parser hands them over."""

import html
import zipfile
from collections.abc import Callable, Iterator
from itertools import islice
from typing import TypeVar

import polars as pl

from clusterlab.base.work import checkpoint, in_chunks

T = TypeVar("T")

_PREFIX = r"(?:[A-Za-z0-9_]+:)?"
_BYTES_AT_ONCE, _LONGEST_TAG, _PIECES_AT_ONCE = 2**21, 2**20, 8


def pieces(archive: zipfile.ZipFile, part: str) -> Iterator[bytes]:
    """The part, cut between tags."""
    rest = b""
    with archive.open(part) as file:
        while more := file.read(_BYTES_AT_ONCE):
            checkpoint()
            piece = rest + more
            cut = piece.rfind(b"<", -_LONGEST_TAG)
            piece, rest = (piece, b"") if cut < 0 else (piece[:cut], piece[cut:])
            yield piece
    yield rest


def map_tags(
    work: Callable[[pl.DataFrame], T], archive: zipfile.ZipFile, part: str, names: str
) -> Iterator[T]:
    """`work` on frames with the column `tag`, for elements whose name fits the pattern `names`."""
    pattern = rf"""<{_PREFIX}(?:{names})(?:[ \t\r\n/](?:[^>"']|"[^"]*"|'[^']*')*)?>"""
    remaining = pieces(archive, part)

    def on_piece(place: int, _: int) -> T:
        text = pl.Series([some[place].decode(errors="replace")])
        return work(text.str.extract_all(pattern)[0].to_frame("tag"))

    while some := list(islice(remaining, _PIECES_AT_ONCE)):
        yield from in_chunks(on_piece, len(some), 1)


def is_named(name: str) -> pl.Expr:
    return pl.col("tag").str.contains(rf"^<{_PREFIX}{name}[ \t\r\n/>]")


def attribute(name: str) -> pl.Expr:
    """Its value as it is written, or null."""
    quoted = pl.col("tag").str.extract(rf"""[ \t\r\n:]{name} *= *("[^"]*"|'[^']*')""")
    return quoted.str.slice(1).str.head(-1)


def whole_number(name: str) -> pl.Expr:
    return attribute(name).cast(pl.UInt32, strict=False).cast(pl.Int64)


def attributes(found: pl.DataFrame, *names: str) -> list[tuple[str, ...]]:
    """For each of a few tags, these attributes as text; blank where it lacks one."""
    written = found.select(attribute(name).alias(name) for name in names).fill_null("")
    return [tuple(map(html.unescape, row)) for row in written.rows()]
