"""JSON and JSON Lines."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import chain, islice
from pathlib import Path
from typing import Any, TextIO

import polars as pl

from clusterlab.base.errors import Refusal
from clusterlab.base.work import report
from clusterlab.tables import limits
from clusterlab.tables.formats.decoding import encoding_of, open_text
from clusterlab.tables.formats.file_format import Format, text_starts
from clusterlab.tables.formats.json_shapes import Lists, Records, Shape, tables_in
from clusterlab.tables.formats.sheet_choice import one_of
from clusterlab.tables.grid import Grid, frame_of_many, numbered
from clusterlab.tables.import_options import ImportOptions
from clusterlab.tables.locate.table_builder import table_of_columns, table_of_grid
from clusterlab.tables.table import Table

LONGEST_VALUE = 300_000_000
"""In characters. Parsed, a value takes up to ten times its length in memory."""
_MOST_TABLES = 100
_REMARK = re.compile(r"^[ \t]*(?://|#|```).*", re.MULTILINE)


def _read(path: Path, options: ImportOptions, wanted: Sequence[str]) -> Table:
    with _tables(path, options.encoding) as tables:
        return one_of(list(tables), lambda name: _table(tables[name], options, wanted), options)


def _sheets(path: Path) -> list[str]:
    with _tables(path, None) as tables:
        return list(tables) if len(tables) > 1 else []


@contextmanager
def _tables(path: Path, encoding: str | None) -> Iterator[dict[str, Shape]]:
    """With the longest first, since the others tend to be about it."""
    try:
        with open_text(path, encoding) as file:
            values = _values(file, path.stat().st_size)
            first = list(islice(values, 2))
            if len(first) > 1 and isinstance(first[0], dict):
                yield {"data": Records(chain(first, values))}
                return
            whole = [*first, *values] if len(first) > 1 else first[0]
            tables = sorted(tables_in(whole), key=lambda table: -len(list(table[1].rows)))
            yield dict(tables[:_MOST_TABLES]) or {"data": _smallest_table(whole)}
    except RecursionError as error:
        raise Refusal("The JSON is nested too deeply to be a table.") from error


def _smallest_table(value: Any) -> Shape:
    """A list as one column, or an object as one row."""
    if not value or not isinstance(value, list | dict):
        raise Refusal("The JSON holds no table, such as a list of records.")
    return Records([value]) if isinstance(value, dict) else Lists([[cell] for cell in value], [""])


def _values(file: TextIO, size: int) -> Iterator[Any]:
    """One for each line if the first line is a whole value, and else the file's only one."""
    lines = _lines(file, size)
    line, text = next(lines, (1, ""))
    try:
        first = _parsed(text, line)
    except Refusal:
        yield _parsed(text + file.read(LONGEST_VALUE), line)
        return
    yield first
    yield from (_parsed(text.rstrip(), line) for line, text in lines)


def _lines(file: TextIO, size: int) -> Iterator[tuple[int, str]]:
    done = 0
    for line, text in enumerate(iter(lambda: file.readline(LONGEST_VALUE + 1), ""), 1):
        done, text = done + len(text), text.removeprefix("\ufeff")
        report("Reading the file", min(done / size, 1))
        if text.strip() and not _REMARK.match(text):
            yield line, text


def _parsed(text: str, first_line: int) -> Any:
    if len(text) > LONGEST_VALUE:
        raise Refusal(
            f"The JSON is one value of more than {LONGEST_VALUE / 1e6:g} million characters, the "
            "limit. Save it as JSON Lines, CSV or Parquet."
        )
    try:
        return json.loads(_REMARK.sub("", text) if "\n" in text else text, strict=False)
    except json.JSONDecodeError as error:
        place = f"line {first_line + error.lineno - 1:,}, column {error.colno:,}"
        raise Refusal(f"The JSON is damaged at {place} ({error.msg}). Mend it there.") from error
    except ValueError as error:
        raise Refusal("The JSON holds a number with thousands of digits. Mend it.") from error


def _table(shape: Shape, options: ImportOptions, wanted: Sequence[str]) -> Table:
    if isinstance(shape, Records):
        return table_of_columns(_columns(shape.rows), options, wanted)
    width = max(map(len, shape.rows))
    limits.check_filled(len(shape.rows), width, sum(map(len, shape.rows)))
    if shape.names is None:
        frame = frame_of_many([_text(cell) for cell in row] for row in shape.rows)
        return table_of_grid(Grid(frame=numbered(frame), decimal="."), options, wanted)
    columns = [
        _series(name, [row[place] if place < len(row) else None for row in shape.rows])
        for place, name in enumerate(shape.names + [""] * (width - len(shape.names)))
    ]
    return table_of_columns(columns, options, wanted)


def _columns(records: Iterable[Any]) -> list[pl.Series]:
    columns: dict[tuple[str, ...], list[Any]] = {}
    rows = filled = 0
    for record in records:
        if not isinstance(record, dict):
            raise Refusal(f"Record {rows + 1:,} of the JSON is not an object, as the others are.")
        for keys, cell in _flattened(record):
            if (cells := columns.get(keys)) is None:
                cells = columns[keys] = []
                limits.check_shape(rows, len(columns))
            if len(cells) < rows:
                limits.check_filled(rows, len(columns), filled)
                cells += [None] * (rows - len(cells))
            cells.append(cell)
            filled += 1
        rows += 1
        if rows % 1000 == 0:
            report("Reading the records")
            limits.check_shape(rows, len(columns))
    limits.check_filled(rows, len(columns), filled)
    objects = {keys[:depth] for keys in columns for depth in range(1, len(keys))}
    return [
        _series(".".join(keys), cells + [None] * (rows - len(cells)))
        for keys, cells in columns.items()
        if keys not in objects or cells.count(None) < len(cells)  # not just an object's nulls
    ]


def _flattened(
    record: dict[str, Any], outer: tuple[str, ...] = ()
) -> Iterator[tuple[tuple[str, ...], Any]]:
    for key, cell in record.items():
        if isinstance(cell, dict):
            yield from _flattened(cell, (*outer, key))
        else:
            yield (*outer, key), cell


def _series(name: str, cells: list[Any]) -> pl.Series:
    """Typed if all the cells have one type, and text otherwise."""
    report("Reading the records")
    name, types = _encodable(name), set(map(type, cells)) - {type(None)}
    if types == {bool}:
        return pl.Series(name, cells, pl.Boolean)
    if types <= {int, float} and all(abs(cell) < 2**63 for cell in cells if type(cell) is int):
        return pl.Series(name, cells, pl.Float64 if float in types else pl.Int64)
    return pl.Series(name, list(map(_text, cells)), pl.String)


def _text(cell: Any) -> str | None:
    if cell is None:
        return None
    text = cell if isinstance(cell, str) else json.dumps(cell, ensure_ascii=False)
    return _encodable(text) or None


def _encodable(text: str) -> str:
    """JSON can spell half of a character."""
    return text if text.isascii() else text.encode(errors="replace").decode()


_REMARKS = rb"(?:(?://|#|```)[^\n]*\n\s*)*"
_OBJECT = rb'\{\s*(?:"(?:[^"\\]|\\.)*"\s*:|\}\s*$)'  # not the header {a},{b}
_LIST = (
    rb'\[(?:\s*[\[{]|(?:[-+\d.e,\s]|null)*+(?:"|\][ \t]*(?:[\r\n]\s*\[|\s*$)|$))'  # nor [0,5],[5,9]
)
_START = b"%s(?:%s|%s)" % (_REMARKS, _OBJECT, _LIST)
JSON = Format(text_starts(_START), _read, sheets=_sheets, encoding_of=encoding_of)
