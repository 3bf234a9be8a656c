"""The ways in which a value may be written in a database."""

from collections import defaultdict
from collections.abc import Collection

import numpy as np

from clusterlab.base.arrays import Ints
from clusterlab.export.sql.dialects import Dialect
from clusterlab.tables.answer_forms import LONGEST_CODE, level_key
from clusterlab.tables.steps.column_values import as_written, distinct_texts, texts_of
from clusterlab.tables.table import Column

_TRUE_WORDS, _FALSE_WORDS = {"true", "t", "yes", "y"}, {"false", "f", "no", "n"}


def first_of_each_cell(column: Column) -> Ints:
    """The row in which each distinct cell first stands."""
    return column.cells.arg_unique().to_numpy().astype(np.int64)


def corrections(column: Column) -> dict[str, str | None]:
    """What the column's trimmed text stands for, if not for itself. None is a gap."""
    distinct = as_written(column).part(first_of_each_cell(column))
    stored, read = distinct.cells.cast(str).str.strip_chars(" "), texts_of(distinct)
    odd = stored.ne_missing(read)  # TRIM removes only spaces
    found = dict(zip(stored.filter(odd), read.filter(odd), strict=True))
    words = read.drop_nulls()
    if words.str.to_lowercase().is_in([*_TRUE_WORDS, *_FALSE_WORDS]).all():
        # A database may well have loaded these as booleans.
        for word in words:
            casts = ("true", "1") if word.lower() in _TRUE_WORDS else ("false", "0")
            found |= dict.fromkeys(casts, word)
    return found


def in_any_case(spellings: Collection[str], dialect: Dialect) -> list[str]:
    """These and their usual cases, to compare with the LOWER of a cell. SQLite's knows only A-Z."""
    cases = (str, str.lower, str.upper, str.title, str.capitalize)
    written = {case(one) for one in spellings for case in cases}
    keys = {level_key(one.strip()) for one in spellings}  # the capitals of Straße spell Strasse
    lowered = {one.encode().lower().decode() for one in written if level_key(one.strip()) in keys}
    return [
        dialect.quoted(one) if one.isascii() else f"LOWER({dialect.quoted(one)})"
        for one in sorted(lowered)
    ]


class Spellings:
    """Each way in which a column has each of its categories."""

    def __init__(self, column: Column, dialect: Dialect) -> None:
        self._dialect, self._written = dialect, defaultdict(set)
        texts = distinct_texts(column)[0].drop_nulls()
        for text in texts.filter(texts.str.len_bytes() > texts.str.len_chars()):
            self._written[level_key(text)].add(text)  # LOWER covers those that are plain ASCII

    def test(self, value: str, level: str) -> str:
        """Whether the `value` is this category."""
        spellings = {level, key := level_key(level), *self._written[key]}
        if len(key) > LONGEST_CODE:
            return f"LOWER({value}) IN ({', '.join(in_any_case(spellings, self._dialect))})"
        return f"{value} IN ({', '.join(map(self._dialect.quoted, sorted(spellings)))})"
