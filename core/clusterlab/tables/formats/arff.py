"""Weka's ARFF: a list of attributes, then rows of comma-separated values."""

import csv
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path

import polars as pl

from clusterlab.base.errors import Refusal
from clusterlab.base.work import report
from clusterlab.tables import limits
from clusterlab.tables.cells.kinds.kinds import CATEGORY, TEXT
from clusterlab.tables.formats.decoding import encoding_of, open_text
from clusterlab.tables.formats.file_format import Format, text_starts
from clusterlab.tables.grid import frame_of
from clusterlab.tables.import_options import ImportOptions
from clusterlab.tables.locate.table_builder import table_of_columns
from clusterlab.tables.table import Table

_ATTRIBUTE = re.compile(
    r"""@attribute\s+('(?:\\.|[^'\\])*'|"[^"]*"|[^\s{]+)\s*(.*)""", re.IGNORECASE
)
_CELLS_AT_ONCE = 100_000
_CELLS_A_BATCH = 2_000_000


@dataclass(frozen=True)
class _Attribute:
    name: str
    levels: list[str]
    """Empty unless it is nominal."""
    is_text: bool

    @property
    def has_words(self) -> bool:
        """Then none of its levels is a number: {2, 4, more} are three categories."""
        levels = pl.Series(self.levels, dtype=pl.String)
        return levels.cast(pl.Float64, strict=False).has_nulls()


def _read(path: Path, options: ImportOptions, wanted: Sequence[str]) -> Table:
    (table,) = _batches(path, options, wanted, limits.CELLS + 1)
    return table


def _batches(
    path: Path, options: ImportOptions, wanted: Sequence[str], cells: int = _CELLS_A_BATCH
) -> Iterator[Table]:
    with open_text(path, options.encoding) as file:
        stripped = (line.removeprefix("\ufeff").strip() for line in file)
        lines = (line for line in stripped if line and not line.startswith("%"))
        attributes = _attributes(lines)
        rows = _rows(lines, attributes, cells)
        yield _table(rows, attributes, options, wanted)
        while not (rows := _rows(lines, attributes, cells)).is_empty():
            yield _table(rows, attributes, options, wanted)


def _table(
    rows: pl.DataFrame, attributes: list[_Attribute], options: ImportOptions, wanted: Sequence[str]
) -> Table:
    typed = [
        (cells.cast(pl.Categorical) if attribute.has_words else cells).alias(attribute.name)
        for cells, attribute in zip(rows, attributes, strict=True)
    ]
    declared = {
        place: TEXT if attribute.is_text else CATEGORY
        for place, attribute in enumerate(attributes)
        if attribute.levels or attribute.is_text
    }
    options = replace(options, decimal=options.decimal or ".")
    table = table_of_columns(typed, options, wanted, declared)
    columns = zip(table.columns, rows, strict=True)
    return replace(table, columns=tuple(replace(c, source_cells=own) for c, own in columns))


def _attributes(lines: Iterator[str]) -> list[_Attribute]:
    statements: list[list[str]] = []
    for line in lines:
        if line.lower().startswith("@data"):
            break
        if line.startswith("@") or not statements:
            statements.append([])
        statements[-1].append(line)  # a long list of levels may run over several lines
    else:
        raise Refusal("The ARFF file has no @data line, so it holds no rows.")
    attributes = []
    for found in filter(None, (_ATTRIBUTE.match(" ".join(parts)) for parts in statements)):
        name, kind = found.groups()
        if kind.lower().startswith("relational"):
            raise Refusal(f"The ARFF attribute {name} is a table of its own. Flatten it.")
        levels = _values(kind[1:].rpartition("}")[0]) if kind.startswith("{") else []
        attributes.append(_Attribute(_values(name)[0], levels, kind.lower().startswith("string")))
    if not attributes:
        raise Refusal("The ARFF file has no @attribute line, so it holds no columns.")
    limits.check_shape(0, len(attributes))
    return attributes


def _rows(lines: Iterator[str], attributes: list[_Attribute], cells: int) -> pl.DataFrame:
    """The next rows, until they have about this many cells."""
    zeros = [attribute.levels[0] if attribute.levels else "0" for attribute in attributes]
    frames, height, width = [frame_of([zeros]).clear()], 0, len(zeros)
    while height * width < cells and (some := list(islice(lines, _CELLS_AT_ONCE // width + 20))):
        report("Reading the file")
        limits.check_shape(height := height + len(some), width)
        frames.append(frame_of([_row(line, zeros) for line in some]))
    return pl.concat(frames, how="diagonal", rechunk=True)


def _row(line: str, zeros: list[str]) -> list[str]:
    """A row's cells. A sparse row, "{1 2.5, 4 yes}", lists only those that are not zero."""
    if not line.startswith("{"):
        cells = _values(line)
        if any(cells[len(zeros) :]) and not line.endswith("}"):  # which is a row's {weight}
            raise Refusal(
                f'The ARFF row that begins "{line[:40]}" has {len(cells):,} cells, for '
                f"{len(zeros):,} attributes. Put a cell that holds a comma in quotes."
            )
        return cells[: len(zeros)]
    pairs = re.findall(r"""(\d+)\s+('(?:\\.|[^'\\])*'|"[^"]*"|[^,}]+)""", line)
    given = {position: _values(value)[0] for position, value in pairs}
    return [given.get(str(position), zero) for position, zero in enumerate(zeros)]


def _values(text: str) -> list[str]:
    quote = next((character for character in text if character in "'\""), "'")
    separator = "\t" if "\t" in text and "," not in text else ","
    reader = csv.reader(
        [text], delimiter=separator, quotechar=quote, escapechar="\\", skipinitialspace=True
    )
    try:
        return [value.strip() for value in next(reader)] or [""]
    except csv.Error as error:
        raise Refusal(f'The ARFF line that begins "{text[:40]}" is damaged.') from error


_START = rb"(?:\s|%[^\r\n]*+)*+@(?:relation|attribute)\s"
ARFF = Format(text_starts(_START, within=2**18), _read, _batches, encoding_of=encoding_of)
