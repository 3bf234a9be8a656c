"""A condition from values that are picked, or from the two ends of a range."""

from collections.abc import Sequence

import numpy as np

from clusterlab.tables.answer_forms import Choices, Scale, Tick
from clusterlab.tables.steps.column_values import commonest, days_of, numbered, texts_of
from clusterlab.tables.steps.formula_syntax import quoted_name, quoted_text
from clusterlab.tables.table import Column, Kind, Table

MOST_OFFERED = 300


def has_range(column: Column) -> bool:
    is_ordered = column.kind in (Kind.NUMBER, Kind.DATE) and column.values is not None
    return is_ordered and not column.answers


def values_to_pick(table: Table, name: str) -> dict[str, int]:
    """The commonest among the kept rows, in their own order, each with its number of rows."""
    column, kept = table[name], table.kept_rows()
    match column.answers:
        case Choices(options=options):
            ticks = (np.count_nonzero((flag.values == 1) & kept) for flag in column.flags)
            return dict(zip(options, map(int, ticks), strict=True))
        case Scale() | Tick():
            levels = (
                column.answers.levels if isinstance(column.answers, Scale) else {1: "yes", 0: "no"}
            )
            return {own: int(np.sum((column.values == at) & kept)) for at, own in levels.items()}
    codes, first_rows = numbered(column)
    shown, times = commonest(codes[kept], MOST_OFFERED)
    return dict(zip(texts_of(column).gather(first_rows[shown]), times.tolist(), strict=True))


def among(column: Column, values: Sequence[str]) -> str:
    if column.flags:
        return " OR ".join(f"{quoted_name(f'{column.name}: {own}')} = 'yes'" for own in values)
    name, listed = quoted_name(column.name), ", ".join(map(quoted_text, values))
    return (
        "" if not values else f"{name} = {listed}" if len(values) == 1 else f"{name} IN ({listed})"
    )


def between(column: Column, low: str, high: str) -> str:
    """Either end may be blank."""
    name, written = quoted_name(column.name), str if days_of(column) is None else quoted_text
    ends = ((">=", low.strip()), ("<=", high.strip()))
    return " AND ".join(f"{name} {sign} {written(end)}" for sign, end in ends if end)
