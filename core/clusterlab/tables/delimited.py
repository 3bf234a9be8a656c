"""Text with separators -> blocks of cells."""

import csv
import io
from collections.abc import Iterator
from contextlib import suppress
from typing import TextIO

import polars as pl

from clusterlab.errors import Refusal
from clusterlab.tables.aligned import split_aligned
from clusterlab.tables.dialect import Dialect, find_dialect
from clusterlab.tables.grid import Grid, frame_of_many, numbered, text_schema
from clusterlab.tables.text import not_text
from clusterlab.tables.wrapped import is_wrapped, unwrapped
from clusterlab.work import checkpoint, report

BLOCK_CHARACTERS = 2**23
_LONGEST_LINE = 2**24
_SAMPLE_CHARACTERS = 2**18
_SAMPLE_LINES = 1000


def delimited_blocks(file: TextIO, size: int, separator: str | None) -> Iterator[Grid]:
    """The file in blocks of whole rows. `size` is about how many characters it holds."""
    text = _read_block(file).removeprefix("\ufeff")
    _check_is_table(text)
    lines = io.StringIO(text[: 16 * _SAMPLE_CHARACTERS], newline="").readlines(_SAMPLE_CHARACTERS)
    lines = lines[:_SAMPLE_LINES]
    if wrapped := is_wrapped(lines, separator):
        lines = [unwrapped(line) for line in lines]
    dialect = find_dialect(lines, separator)
    lengths = [len(row) for row in dialect.split(lines)]
    width, line, done = max(1, max(lengths, default=0)), 1, 0
    while text:
        report("Reading the file", min(done / size, 1))
        text = unwrapped(text) if wrapped else text
        if dialect.cell_pattern:
            frame = split_aligned(text, dialect.cell_pattern, dialect.cuts)
        elif (regular := _split_regular(text, dialect, width)) is not None:
            frame = regular
        else:
            frame = frame_of_many(_irregular_rows(text, file, dialect, line))
        yield Grid(frame=numbered(frame, line), separator=dialect.separator, lengths=lengths)
        line, done = line + frame.height, done + len(text)
        text = _read_block(file)


def _read_block(file: TextIO) -> str:
    text = file.read(BLOCK_CHARACTERS)
    rest_of_line = file.readline(_LONGEST_LINE)
    if len(rest_of_line) == _LONGEST_LINE:
        raise Refusal(f"The file is not a table: a line has over {_LONGEST_LINE:,} characters.")
    return (text + rest_of_line).removesuffix("\x1a")  # the end-of-file mark of old Windows tools


def _check_is_table(text: str) -> None:
    start = text[:4096].lstrip()
    if not text or text.isspace():
        raise Refusal("There is nothing to read: it is empty.")
    if 20 * sum(character < "\t" or "\r" < character < "\x1b" for character in start) > len(start):
        raise not_text()
    for openings, kind in (
        (("<!doctype", "<html", "<table", "<?xml"), "HTML or XML"),
        (('{"', "[{", "{\n", "[\n", "{\r", "[\r", "[["), "JSON"),
        (("%pdf-",), "PDF"),
    ):
        if start.lower().startswith(openings):
            raise Refusal(f"The file holds {kind}, not a table. Save the data as CSV or XLSX.")


def _split_regular(text: str, dialect: Dialect, width: int) -> pl.DataFrame | None:
    """The fast way, for text that keeps the rules of CSV; None if it does not."""
    quoted = '"' in text
    if (
        not dialect.separator.isascii()
        or (quoted and (dialect.padded or text.count('"') % 2))
        or ("\r" in text and text.count("\r") != text.count("\r\n"))
    ):
        return None
    with suppress(pl.exceptions.PolarsError):
        frame = pl.read_csv(
            b"\n" + text.encode(),  # or polars would take a first cell such as x^2 for zlib data
            skip_lines=1,
            has_header=False,
            separator=dialect.separator,
            schema=text_schema(width),
            missing_columns="insert",
            truncate_ragged_lines=False,
        )
        if dialect.padded:
            frame = frame.select(pl.all().str.strip_chars_start(" "))
        if dialect.padded or (quoted and any((cells == "").any() for cells in frame)):
            frame = frame.select(pl.all().replace("", None))
        return frame
    return None


def _irregular_rows(text: str, file: TextIO, dialect: Dialect, first: int) -> Iterator[list[str]]:
    """Rows with stray quotes, extra cells or odd line ends. The last may run on into `file`."""
    block = io.StringIO(text, newline="")
    row_lines: list[str] = []

    def lines() -> Iterator[str]:
        while line := block.readline() or (file.readline(_LONGEST_LINE) if row_lines else ""):
            row_lines.append(line)
            yield line

    reader = csv.reader(
        lines(), delimiter=dialect.separator, skipinitialspace=dialect.padded, strict=True
    )
    while block.tell() < len(text):
        checkpoint()
        try:
            yield next(reader)
        except csv.Error as error:
            # Text after a closing quote is harmless, but an open quote would swallow rows.
            rows = dialect.split(row_lines)
            if len(row_lines) > 1 or not rows:
                raise Refusal(
                    f"Line {first:,} has a quotation mark that is never closed, or a cell of over "
                    f"{csv.field_size_limit():,} characters. Mend that line."
                ) from error
            yield rows[0]
        first += 1
        row_lines.clear()
