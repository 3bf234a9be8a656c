"""Where the tables are in a JSON value, and how each is laid out."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

_NAMES_KEYS = ("columns", "column_names", "fields", "headers", "header", "cols")


@dataclass(frozen=True)
class Records:
    """A table as an object for each row."""

    rows: Iterable[Any]


@dataclass(frozen=True)
class Lists:
    """A table as a list for each row."""

    rows: list[list[Any]]
    names: list[str] | None = None
    """None if the first row may hold them."""


Shape = Records | Lists


def tables_in(value: Any, place: str = "") -> Iterator[tuple[str, Shape]]:
    """Each with the keys that lead to it, as in "result.items"."""
    if shape := _shape(value):
        yield place or "data", shape
    elif isinstance(value, dict | list):
        for key, inner in value.items() if isinstance(value, dict) else enumerate(value, 1):
            yield from tables_in(inner, f"{place}.{key}" if place else str(key))


def _shape(value: Any) -> Shape | None:
    if isinstance(value, list):
        return _of_list([item for item in value if item is not None])
    if isinstance(value, dict) and value:
        return _named_rows(value) or _of_columns(value) or _of_objects(value)
    return None


def _of_list(items: list[Any]) -> Shape | None:
    if _all(items, dict):
        is_envelope = len(items) == 1 and any(_all(inner, dict) for inner in items[0].values())
        return None if is_envelope else Records(items)
    if _all(items, list) and not _all(items[0], dict):
        return Lists(items)
    return None


def _named_rows(value: dict[str, Any]) -> Shape | None:
    """{"columns": ["a", "b"], "data": [[1, 2]]}, as pandas' "split" is."""
    key = next((key for key in _NAMES_KEYS if isinstance(value.get(key), list)), None)
    if key is None:
        return None
    names = [_name(column) for column in value[key]]
    for other, rows in value.items():
        if other not in (key, "index") and _all(rows, list) and len(rows[0]) == len(names):
            index = value.get("index")
            if isinstance(index, list) and len(index) == len(rows) and not _are_counted(index):
                rows = [[label, *row] for label, row in zip(index, rows, strict=True)]
                return Lists(rows, ["index", *names])
            return Lists(rows, names)
    return None


def _of_columns(value: dict[str, Any]) -> Shape | None:
    """{"a": [1, 3], "b": [2, 4]}, maybe with single values beside them."""
    columns = {name: cells for name, cells in value.items() if isinstance(cells, list) and cells}
    if len({len(cells) for cells in columns.values()}) != 1:
        return None
    firsts = [cells[0] for cells in columns.values()]
    if any(isinstance(first, dict) for first in firsts):
        return None
    if 2 * sum(isinstance(first, list) for first in firsts) >= len(firsts):  # rows, and their names
        return None
    if any(any(tables_in(inner)) for inner in value.values() if isinstance(inner, dict)):
        return None
    return Lists([list(row) for row in zip(*columns.values(), strict=True)], list(columns))


def _of_objects(value: dict[str, Any]) -> Shape | None:
    """{column: {row: cell}} or {row: {column: cell}}, as pandas' "columns" and "index" are."""
    parts = list(value.values())
    if len(parts) < 2 and not (_all(parts, dict) and _are_counted(parts[0])):
        return None
    if not _all(parts, dict) or not _are_alike(parts):
        return None
    if any(_all(list(part.values()), list) for part in parts):  # such a part is a table itself
        return None
    if _are_columns(value):
        labels = dict.fromkeys(label for part in parts for label in part)
        value = {row: {name: cells.get(row) for name, cells in value.items()} for row in labels}
    if _are_counted(value):
        return Records(value.values())
    return Records([{"index": label} | row for label, row in value.items()])


def _are_alike(parts: list[dict[str, Any]]) -> bool:
    """Most have most of the first one's keys, as the parts of an envelope do not."""
    shared = sum(len(part.keys() & parts[0].keys()) for part in parts[1:])
    return 2 * shared >= sum(map(len, parts[1:])) and all(parts[:2])


def _are_columns(value: dict[str, dict[str, Any]]) -> bool:
    """A column's cells have one type, rows have numbers for keys, and there are more rows."""
    first = next(iter(value.values()))
    across = [part.get(next(iter(first))) for part in value.values()]
    for of_columns, of_rows in (
        (_have_one_type(first.values()), _have_one_type(across)),
        (_are_counted(first), _are_counted(value)),
        (all(map(str.isdigit, first)), all(map(str.isdigit, value))),
    ):
        if of_columns != of_rows:
            return of_columns
    return len(first) >= len(value)


def _have_one_type(cells: Iterable[Any]) -> bool:
    return len({float if type(cell) is int else type(cell) for cell in cells} - {type(None)}) <= 1


def _are_counted(labels: Iterable[Any]) -> bool:
    return all(str(label) == str(place) for place, label in enumerate(labels))


def _name(column: Any) -> str:
    if isinstance(column, dict):
        names = (column[key] for key in ("name", "label", "title", "id") if key in column)
        column = next(names, "")
    return " ".join(map(str, column)) if isinstance(column, list) else str(column)


def _all(items: Any, kind: type) -> bool:
    return isinstance(items, list) and bool(items) and all(isinstance(i, kind) for i in items)
