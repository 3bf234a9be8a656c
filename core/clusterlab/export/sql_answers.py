"""The numbers that a column's answers in words stand for, in SQL."""

from collections import defaultdict
from collections.abc import Collection

import numpy as np

from clusterlab.export.sql_text import identifier, in_any_case, quoted
from clusterlab.tables.answer_forms import Choices, Scale, Tick
from clusterlab.tables.cells.answers.spellings import plain
from clusterlab.tables.cells.answers.ticked_boxes import UNTICKED
from clusterlab.tables.table import Column


def answer_number(column: Column, source: Column, codes: Collection[str]) -> str:
    """`source` is the column itself, or the one with several answers that it is a flag of."""
    cell = f"LOWER(TRIM(CAST(r.{identifier(source.name)} AS VARCHAR(4000))))"
    if isinstance(source.answers, Choices) and isinstance(column.answers, Tick):
        return _is_chosen(cell, column.answers.mark, source.answers)
    spellings = _spellings(column)
    if isinstance(column.answers, Tick):
        blanks = ", ".join(in_any_case({"", *UNTICKED, *codes, *spellings[0]} - spellings[1]))
        return f"CASE WHEN {cell} NOT IN ({blanks}) THEN 1 ELSE 0 END"
    assert isinstance(column.answers, Scale)
    gaps = set(map(plain, codes))
    for level, number in column.answers.numbers.items():
        if plain(level) not in gaps:
            spellings[number].add(level)
    steps = (
        f"WHEN {cell} IN ({', '.join(in_any_case(own))}) THEN {number!r}"
        for number, own in sorted(spellings.items())
    )
    return f"CASE {' '.join(steps)} END"


def _spellings(column: Column) -> defaultdict[float, set[str]]:
    """Number -> each way in which the column has it, as TRIM leaves it."""
    from clusterlab.tables.cells.answers.tallies import tallies  # the window starts without polars

    assert column.values is not None
    rows = np.unique(tallies([column.cells])[0].codes, return_index=True)[1]
    rows = rows[~column.gaps[rows]]
    found = defaultdict(set)
    for cell, value in zip(column.cells.gather(rows).cast(str), column.values[rows], strict=True):
        found[float(value)].add((cell or "").strip(" "))
    return found


def _is_chosen(cell: str, option: str, choices: Choices) -> str:
    """As `Choices.chosen`. REPLACE looks for plain text, where LIKE would need escapes."""
    mark = quoted(choices.separator)
    for old, new in choices.tidyings.items():
        cell = f"REPLACE({cell}, {quoted(old)}, {quoted(new)})"
    listed = f"({mark} || {cell} || {mark})"
    tests = (
        f"REPLACE({listed}, {own}, '') <> {listed}"
        for own in in_any_case([choices.enclosed(option)])
    )
    return f"CASE WHEN {' OR '.join(tests)} THEN 1 ELSE 0 END"
