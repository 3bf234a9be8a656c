"""The encoder's parts in SQL: from a cell's `value` to its coordinates."""

from collections.abc import Iterator

import numpy as np

from clusterlab.export.sql.dialects import Dialect
from clusterlab.export.sql.spellings import Spellings
from clusterlab.features.categories import NO_AND_YES, coded
from clusterlab.features.encoder import Category, Measure
from clusterlab.tables.answer_forms import Tick
from clusterlab.tables.cells.answers.spellings import bare_number
from clusterlab.tables.table import Column


def coordinates(
    part: Measure | Category, column: Column, value: str, dialect: Dialect
) -> list[str]:
    if isinstance(part, Measure):
        return [_measure(part, value, dialect)]
    return list(_levels(part, column, value, dialect))


def _measure(part: Measure, value: str, dialect: Dialect) -> str:
    literal = dialect.literal

    def plus(value: str, amount: float) -> str:
        return f"{value} {'-' if amount < 0 else '+'} {literal(abs(amount))}" if amount else value

    if part.fill is not None:
        value = f"COALESCE({value}, {literal(part.fill)})"
    if part.log:
        shifted, floor = plus(value, part.log.shift), literal(part.log.lowest + part.log.shift)
        value = dialect.ln.format(f"CASE WHEN {shifted} <= 0 THEN {floor} ELSE {shifted} END")
    centered = plus(value, -part.center)
    return centered if part.spread == 1 else f"({centered}) / {literal(part.spread)}"


def _levels(part: Category, column: Column, value: str, dialect: Dialect) -> Iterator[str]:
    literal, levels = dialect.literal, len(part.levels)
    if part.by_value:
        numbers = _numbers(column)
        tests = [f"{value} = {literal(numbers.get(own, bare_number(own)))}" for own in part.levels]
    else:
        spellings = Spellings(column, dialect)
        tests = [spellings.test(value, level) for level in part.levels]
    flags = np.eye(levels + 1, levels)  # the last line is for a value that is none of the levels
    encoded = part.encode(flags)
    gap = np.array([[level == part.fill for level in part.levels]], float)
    for own, filled in zip(encoded.T.tolist(), part.encode(gap)[0], strict=True):
        *of_levels, otherwise = own
        cases = [
            f"WHEN {test} THEN {literal(coordinate)}"
            for test, coordinate in zip(tests, of_levels, strict=True)
            if coordinate != otherwise
        ]
        cases.append(f"WHEN {value} IS NOT NULL THEN {literal(otherwise)}")
        yield f"CASE {' '.join(cases)}{f' ELSE {literal(filled)}' * (part.fill is not None)} END"


def _numbers(column: Column) -> dict[str, float]:
    """What each level of a column of numbers stands for."""
    if isinstance(column.answers, Tick):
        return {level: number for number, level in enumerate(NO_AND_YES)}
    assert column.values is not None
    values = np.unique(column.values[~column.gaps]).tolist()
    return dict(zip(coded(column, by_value=True)[0], values, strict=True))
