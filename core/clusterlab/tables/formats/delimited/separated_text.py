"""Text with separators -> blocks of cells."""

import codecs
import io
import re
from collections.abc import Iterator
from contextlib import suppress
from statistics import median_low
from typing import TextIO

import polars as pl

from clusterlab.base.errors import Refusal
from clusterlab.base.work import report
from clusterlab.tables.formats.decoding import not_text
from clusterlab.tables.formats.delimited.aligned_text import frame_of_lists, split_aligned
from clusterlab.tables.formats.delimited.dialect import Dialect, find_dialect, is_wrapped, unwrapped
from clusterlab.tables.formats.delimited.long_lines import Narrower, first_width
from clusterlab.tables.formats.delimited.quotes import (
    RowReader,
    may_hold_rows,
    usual_length,
    without_formula_quotes,
)
from clusterlab.tables.grid import (
    Grid,
    changed,
    flattened,
    frame_of_many,
    in_groups,
    numbered,
    on_lines,
    text_schema,
)

BLOCK_CHARACTERS = 2**23
_LONGEST_LINE = 2**24
_PIECE_CHARACTERS = 2**18
_SAMPLE_CHARACTERS, _MOST_SAMPLE_BYTES = 2**16, 2**22
_SAMPLE_LINES = 1000
_FEWEST_SAMPLE_LINES = 5
_FEW_LINES = 30
_MISREAD_STARTS = (b"x\x01", b"x^", b"x\xda")
"""polars takes these for zlib data, as in a first cell of x^2. No other signature is UTF-8."""
_LINE = re.compile(rb"[^\r\n]+(?:\r\n?|\n)?|\r\n?|\n")


def delimited_blocks(file: TextIO, size: int, separator: str | None) -> Iterator[Grid]:
    """The file in blocks of whole rows. `size` is about how many bytes it holds."""
    block = _read_block(file).removeprefix(codecs.BOM_UTF8)
    _check_is_table(block)
    lines = _first_lines(block)
    if wrapped := is_wrapped(lines, separator):
        lines = [unwrapped(line) for line in lines]
    lines = [without_formula_quotes(line, separator or ",;|\t ") for line in lines]
    dialect = find_dialect(lines, separator)
    sample = dialect.split(lines)
    lengths, width = [len(row) for row in sample], first_width(sample)
    height = size // median_low(map(len, lines))
    line, done = 1, 0
    while block:
        report("Reading the file", min(done / size, 1))
        done += len(block)
        narrower = Narrower(dialect.separator, width, height)
        reader = RowReader(dialect.separator, dialect.padded, usual_length(sample), line)
        if wrapped or (b"=" in block and b'="' in block):  # one byte is far quicker to look for
            text = unwrapped(block.decode()) if wrapped else block.decode()
            block = without_formula_quotes(text, dialect.separator).encode()
        frame = None if dialect.cell_pattern else _split_regular(block, dialect, width)
        is_plain = frame is not None and dialect == Dialect(",") and _needs_no_care(block)
        if frame is None or _may_have_lost_rows(frame, block, reader):
            frame = _split_irregular(block.decode(), file, dialect, reader, narrower)
        yield Grid(
            frame=numbered(frame, line),
            separator=dialect.separator,
            lengths=lengths,
            notes=(*_stray_notes(reader.stray), *narrower.notes(line)),
            blocks=(block,) if is_plain else (),
        )
        line += frame.height
        block = _read_block(file)


def _needs_no_care(block: bytes) -> bool:
    return b'"' not in block and not block.startswith(_MISREAD_STARTS)


def _first_lines(block: bytes) -> list[str]:
    lines, length = [], 0
    for line in _LINE.finditer(block, 0, _MOST_SAMPLE_BYTES):
        lines.append(line[0].decode(errors="ignore"))  # the last may end within a letter
        length += len(line[0]) * (len(lines) > _FEWEST_SAMPLE_LINES)
        # Titles must not outnumber the few rows of a wide table that are looked at.
        is_enough = length >= _SAMPLE_CHARACTERS and 10 * median_low(map(len, lines)) > len(line[0])
        if is_enough or len(lines) == _SAMPLE_LINES:
            break
    return lines


def _split_irregular(
    text: str, file: TextIO, dialect: Dialect, reader: RowReader, narrower: Narrower
) -> pl.DataFrame:
    if dialect.cell_pattern:
        lists = split_aligned(text, dialect.cell_pattern, dialect.cuts)
        counts = lists.list.len().to_numpy()
        if counts.max() <= narrower.widest:
            return frame_of_lists(lists)
        return frame_of_many(narrower.rows(lists.to_list(), counts))
    lines = io.StringIO(text, newline="").readlines()
    mark = dialect.separator
    longest = max((line.count(mark) for line in lines), default=0) + 1
    # Lists such as baskets are regular too, but for a line that is longer than the first ones.
    is_simple = '"' not in text and narrower.width < longest <= narrower.widest
    if is_simple and (frame := _split_regular(text.encode(), dialect, longest)) is not None:
        return frame
    lengths = [line.rstrip(f"{mark}\r\n").count(mark) + 1 for line in lines]
    rows = reader.rows(lines, lambda: without_formula_quotes(file.readline(_LONGEST_LINE), mark))
    return frame_of_many(narrower.rows(rows, lengths))


def _may_have_lost_rows(frame: pl.DataFrame, block: bytes, reader: RowReader) -> bool:
    if b'"' not in block or frame.height > block.count(b"\n", 0, -1):
        return False
    groups = in_groups(frame, frame.columns)
    return any(may_hold_rows(flattened(group), reader.separator, reader.width) for group in groups)


def _stray_notes(lines: list[int]) -> Iterator[str]:
    if lines:
        yield (
            f"Read a stray quotation mark {on_lines(lines)} "
            "as text, since it would have joined several rows into one."
        )


def _read_block(file: TextIO) -> bytes:
    """In UTF-8. It is read in pieces, since each copy of a whole block takes new memory."""
    size, block = min(BLOCK_CHARACTERS, _PIECE_CHARACTERS), io.BytesIO()
    block.write((start := file.read(size)).encode())
    # Each block has a cost for every column, so very long lines go into larger ones.
    is_wide = len(start) == _PIECE_CHARACTERS and start.count("\n") < _FEW_LINES
    for _ in range(1, BLOCK_CHARACTERS * (4 if is_wide else 1) // size):
        block.write(file.read(size).encode())
    rest_of_line = file.readline(_LONGEST_LINE)
    if len(rest_of_line) == _LONGEST_LINE:
        raise Refusal(f"The file is not a table: a line has over {_LONGEST_LINE:,} characters.")
    block.write(rest_of_line.encode())
    return block.getvalue().removesuffix(b"\x1a")  # old Windows tools end so


def _check_is_table(block: bytes) -> None:
    start = block[:4096].decode(errors="ignore").lstrip()
    if not start and not block.decode().strip():
        raise Refusal("There is nothing to read: it is empty.")
    if 20 * sum(character < "\t" or "\r" < character < "\x1b" for character in start) > len(start):
        raise not_text()
    for openings, kind in (
        (("<!doctype", "<html", "<table", "<?xml"), "HTML or XML that cannot be read as a table"),
        (('{"', "[{", "{\n", "[\n", "{\r", "[\r", "[["), "JSON that cannot be read as a table"),
        (("%pdf-",), "PDF, not a table"),
    ):
        if start.lower().startswith(openings):
            raise Refusal(f"The file holds {kind}. Save the data as CSV or XLSX.")


def _split_regular(block: bytes, dialect: Dialect, width: int) -> pl.DataFrame | None:
    """The fast way, for text that keeps the rules of CSV; None if it does not."""
    quoted = b'"' in block
    if (
        not dialect.separator.isascii()
        or (quoted and (dialect.padded or block.count(b'"') % 2))
        or (b"\r" in block and block.count(b"\r") != block.count(b"\r\n"))
    ):
        return None
    is_shielded = block.startswith(_MISREAD_STARTS)
    with suppress(pl.exceptions.PolarsError):
        frame = pl.read_csv(
            b"\n" + block if is_shielded else block,
            skip_lines=int(is_shielded),
            has_header=False,
            separator=dialect.separator,
            schema=text_schema(width),
            missing_columns="insert",
            truncate_ragged_lines=False,
        )
        if dialect.padded:
            return changed(frame, lambda cells: cells.str.strip_chars_start(" ").replace("", None))
        if quoted and b'""' in block:
            return changed(frame, lambda cells: cells.replace("", None))
        return frame
    return None
