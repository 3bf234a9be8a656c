"""Sentences about the cells that were read as gaps, which name the first few."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from clusterlab.base.arrays import Ints
from clusterlab.base.wording import count, listing
from clusterlab.tables.answer_forms import Scale
from clusterlab.tables.table import Column, Table

_MOST = 3


@dataclass(frozen=True)
class Examples:
    total: int = 0
    first: tuple[str, ...] = ()

    @classmethod
    def of(cls, column: Column, rows: Ints, rows_before: int = 0) -> "Examples":
        named = (
            f'row {rows_before + row + 1:,} ("{column.cells[row]!s:.20}")'
            for row in rows[:_MOST].tolist()
        )
        return cls(len(rows), tuple(named))

    def __add__(self, later: "Examples") -> "Examples":
        return Examples(self.total + later.total, (self.first + later.first)[:_MOST])

    def listed(self, most: int = _MOST) -> str:
        more = [f"{self.total - most:,} more"] if self.total > most else []
        return listing([*self.first[:most], *more])


def not_numbers(cells: Examples) -> str:
    """'2 cells are not numbers: row 7 ("12x") and row 9 ("tbc")'."""
    amount = count(cells.total, "cell is not a number", "cells are not numbers")
    return f"{amount}: {cells.listed()}"


def counted_as_gaps(name: str, cells: Examples) -> str:
    return f'In "{name}", {not_numbers(cells)}. Each counts as a gap.'


def too_far_out(by_column: dict[str, Examples]) -> str:
    """Which numbers were read as gaps; empty if none."""
    if not by_column:
        return ""
    total, most = sum(cells.total for cells in by_column.values()), max(1, _MOST // len(by_column))
    places = [f'"{name}" in {cells.listed(most)}' for name, cells in by_column.items()]
    if len(places) > _MOST:
        places[_MOST:] = [count(len(places) - _MOST, "more column")]
    one, several = "number as a gap, since it looks", "numbers as gaps, since they look"
    return f"Read {count(total, one, several)} coded or mistyped: {'; '.join(places)}."


def describe_unparsed(column: Column) -> str:
    return not_numbers(Examples.of(column, column.unparsed))


def describe_extremes(columns: Iterable[Column]) -> str:
    return too_far_out({c.name: Examples.of(c, c.extremes.rows) for c in columns if c.extremes})


def describe_scales(columns: Iterable[Column]) -> list[str]:
    """A sentence for each different scale, with all of its levels."""
    names = defaultdict(list)
    for column in columns:
        if isinstance(column.answers, Scale):
            names[str(column.answers)].append(f'"{column.name}"')
    return [f"The scale of {listing(own)} is {levels}." for levels, own in names.items()]


def reading_notes(table: Table) -> list[str]:
    """The reader's notes, and one on the extremes that are still gaps."""
    return list(filter(None, [*table.notes, describe_extremes(table.read_columns)]))
