"""Weka's ARFF: a list of attributes, then rows of comma-separated values."""

import csv
import re
from collections.abc import Iterator
from itertools import islice
from typing import TextIO

from clusterlab.errors import Refusal
from clusterlab.tables.grid import Grid, frame_of, numbered
from clusterlab.tables.kinds import CATEGORY, TEXT, Verdict
from clusterlab.work import report

_START = re.compile(r"\ufeff?(?:\s|%[^\r\n]*+)*+@(?:relation|attribute)\s", re.IGNORECASE)
_ATTRIBUTE = re.compile(
    r"""@attribute\s+('(?:\\.|[^'\\])*'|"[^"]*"|[^\s{]+)\s*(.*)""", re.IGNORECASE
)
_ROWS_AT_ONCE = 5000


def is_arff(start: str) -> bool:
    return _START.match(start) is not None


def arff_blocks(file: TextIO) -> Iterator[Grid]:
    """The attributes' names as line 1, then the rows."""
    lines = (line for line in map(str.strip, file) if line and not line.startswith("%"))
    attributes = list(_attributes(lines))
    declared: dict[str, Verdict] = {}
    for position, (_, kind) in enumerate(attributes):
        if kind.startswith("{") or kind.lower() == "string":
            declared[str(position)] = CATEGORY if kind.startswith("{") else TEXT
    zeros = [
        _values(kind.strip("{}"))[0] if kind.startswith("{") else "0" for _, kind in attributes
    ]
    rows, first = [[name for name, _ in attributes]], 1
    while rows:
        report("Reading the file")
        yield Grid(
            frame=numbered(frame_of(rows), first), separator=",", decimal=".", declared=declared
        )
        first += len(rows)
        rows = [_row(line, zeros) for line in islice(lines, _ROWS_AT_ONCE)]


def _attributes(lines: Iterator[str]) -> Iterator[tuple[str, str]]:
    for line in lines:
        if line.lower().startswith("@data"):
            return
        if found := _ATTRIBUTE.match(line):
            if found[2].lower() == "relational":
                raise Refusal(f"The ARFF attribute {found[1]} is a table of its own. Flatten it.")
            yield _values(found[1])[0], found[2]
    raise Refusal("The ARFF file has no @data line, so it holds no rows.")


def _row(line: str, zeros: list[str]) -> list[str]:
    """A row's cells. A sparse row, "{1 2.5, 4 yes}", lists only those that are not zero."""
    if not line.startswith("{"):
        return _values(line)[: len(zeros) if line.endswith("}") else None]  # drop a row's {weight}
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
