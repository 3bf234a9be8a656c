"""Text with separators -> blocks of cells."""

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
_SAMPLE_CHARACTERS = 2**18
_SAMPLE_LINES = 1000
_FEWEST_SAMPLE_LINES = 5
_FEW_LINES = 30
_LINE = re.compile(r"[^\r\n]+(?:\r\n?|\n)?|\r\n?|\n")


def delimited_blocks(file: TextIO, size: int, separator: str | None) -> Iterator[Grid]:
    """The file in blocks of whole rows. `size` is about how many characters it holds."""
    text = _read_block(file).removeprefix("\ufeff")
    _check_is_table(text)
    lines = _first_lines(text)
    if wrapped := is_wrapped(lines, separator):
        lines = [unwrapped(line) for line in lines]
    lines = [without_formula_quotes(line, separator or ",;|\t ") for line in lines]
    dialect = find_dialect(lines, separator)
    sample = dialect.split(lines)
    lengths, width = [len(row) for row in sample], first_width(sample)
    height = size // median_low(map(len, lines))
    line, done = 1, 0
    while text:
        report("Reading the file", min(done / size, 1))
        done += len(text)
        narrower = Narrower(dialect.separator, width, height)
        reader = RowReader(dialect.separator, dialect.padded, usual_length(sample), line)
        text = without_formula_quotes(unwrapped(text) if wrapped else text, dialect.separator)
        frame = _split(text, file, dialect, reader, narrower)
        yield Grid(
            frame=numbered(frame, line),
            separator=dialect.separator,
            lengths=lengths,
            notes=(*_stray_notes(reader.stray), *narrower.notes(line)),
        )
        line += frame.height
        text = _read_block(file)


def _first_lines(text: str) -> list[str]:
    lines, length = [], 0
    for line in _LINE.finditer(text, 0, 16 * _SAMPLE_CHARACTERS):
        lines.append(line[0])
        length += len(line[0]) * (len(lines) > _FEWEST_SAMPLE_LINES)
        if length >= _SAMPLE_CHARACTERS or len(lines) == _SAMPLE_LINES:
            break
    return lines


def _split(
    text: str, file: TextIO, dialect: Dialect, reader: RowReader, narrower: Narrower
) -> pl.DataFrame:
    if dialect.cell_pattern:
        lists = split_aligned(text, dialect.cell_pattern, dialect.cuts)
        counts = lists.list.len().to_numpy()
        if counts.max() <= narrower.widest:
            return frame_of_lists(lists)
        return frame_of_many(narrower.rows(lists.to_list(), counts))
    frame = _split_regular(text, dialect, narrower.width)
    if frame is not None and not _may_have_lost_rows(frame, text, reader):
        return frame
    lines = io.StringIO(text, newline="").readlines()
    mark = dialect.separator
    lengths = [line.rstrip(f"{mark}\r\n").count(mark) + 1 for line in lines]
    rows = reader.rows(lines, lambda: without_formula_quotes(file.readline(_LONGEST_LINE), mark))
    return frame_of_many(narrower.rows(rows, lengths))


def _may_have_lost_rows(frame: pl.DataFrame, text: str, reader: RowReader) -> bool:
    if '"' not in text or frame.height > text.count("\n", 0, -1):
        return False
    groups = in_groups(frame, frame.columns)
    return any(may_hold_rows(flattened(group), reader.separator, reader.width) for group in groups)


def _stray_notes(lines: list[int]) -> Iterator[str]:
    if lines:
        yield (
            f"Read a stray quotation mark {on_lines(lines)} "
            "as text, since it would have joined several rows into one."
        )


def _read_block(file: TextIO) -> str:
    start = file.read(min(BLOCK_CHARACTERS, _SAMPLE_CHARACTERS))
    # Each block has a cost for every column, so very long lines go into larger ones.
    is_wide = len(start) == _SAMPLE_CHARACTERS and start.count("\n") < _FEW_LINES
    more = file.read(BLOCK_CHARACTERS * (4 if is_wide else 1) - len(start))
    rest_of_line = file.readline(_LONGEST_LINE)
    if len(rest_of_line) == _LONGEST_LINE:
        raise Refusal(f"The file is not a table: a line has over {_LONGEST_LINE:,} characters.")
    return "".join([start, more, rest_of_line]).removesuffix("\x1a")  # old Windows tools end so


def _check_is_table(text: str) -> None:
    start = text[:4096].lstrip()
    if not text or text.isspace():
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
            return changed(frame, lambda cells: cells.str.strip_chars_start(" ").replace("", None))
        if quoted and '""' in text:
            return changed(frame, lambda cells: cells.replace("", None))
        return frame
    return None
