"""The numbers that answers in words stand for, in SQL. A `cell` is trimmed text."""

from collections import defaultdict
from collections.abc import Collection

from clusterlab.export.sql.dialects import Dialect
from clusterlab.export.sql.spellings import first_of_each_cell, in_any_case
from clusterlab.tables.answer_forms import Choices, Scale
from clusterlab.tables.cells.answers.spellings import plain
from clusterlab.tables.cells.answers.ticked_boxes import UNTICKED
from clusterlab.tables.steps.column_values import texts_of
from clusterlab.tables.table import Column


def scale_number(cell: str, column: Column, codes: Collection[str], dialect: Dialect) -> str:
    assert isinstance(column.answers, Scale)
    spellings, gaps = _spellings(column), set(map(plain, codes))
    for level, number in column.answers.numbers.items():
        if plain(level) not in gaps:
            spellings[number].add(level)
    steps = (
        f"WHEN {one} THEN {dialect.literal(number)}"
        for number, own in sorted(spellings.items())
        for one in in_any_case(own, dialect)
    )
    return f"CASE LOWER({cell}) {' '.join(steps)} END"


def is_ticked(cell: str, column: Column, codes: Collection[str], dialect: Dialect) -> str:
    spellings = _spellings(column)
    blanks = in_any_case({*UNTICKED, *codes, *spellings[0]} - spellings[1], dialect)
    return _one_if(f"LOWER({cell}) NOT IN ({', '.join(blanks)})", dialect)


def is_chosen(cell: str, option: str, choices: Choices, dialect: Dialect) -> str:
    """As `Choices.chosen`. REPLACE looks for plain text, where LIKE would need escapes."""
    mark, tidy = dialect.quoted(choices.separator), dialect.replaced(cell, choices.tidyings)
    listed = dialect.concatenated([mark, f"LOWER({tidy})", mark])
    tests = (
        f"REPLACE({listed}, {own}, '') <> {listed}"
        for own in in_any_case([choices.enclosed(option)], dialect)
    )
    return _one_if(" OR ".join(tests), dialect)


def _one_if(test: str, dialect: Dialect) -> str:
    return f"CASE WHEN {test} THEN {dialect.literal(1)} ELSE {dialect.literal(0)} END"


def _spellings(column: Column) -> defaultdict[float, set[str]]:
    """Number -> each way in which the column has it."""
    distinct = column.part(first_of_each_cell(column))
    assert distinct.values is not None
    found = defaultdict(set)
    for text, value in zip(texts_of(distinct), distinct.values.tolist(), strict=True):
        if text:
            found[value].add(text)
    return found
