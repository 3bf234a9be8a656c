"""Any column read as a set of named groups."""

import unicodedata
from dataclasses import dataclass

import numpy as np

from clusterlab.base.arrays import Ints
from clusterlab.tables.answer_forms import Scale, Tick
from clusterlab.tables.table import Column, Kind

NO_AND_YES = ("no", "yes")
LONGEST_CODE = 2
"""North and north are one value, but in a code as short as Aa the case means something."""


@dataclass(frozen=True, eq=False)
class Groups:
    levels: tuple[str, ...]
    """The distinct values, sorted, each in its commonest spelling."""
    codes: Ints
    """(rows,) an index into `levels`, or -1 for a gap."""


def is_categorical(column: Column) -> bool:
    return column.values is None or column.kind is Kind.CATEGORY


def groups_of(column: Column, by_value: bool | None = None) -> Groups:
    """The column's groups. Numbers are compared `by_value`, so that 1 and 1.0 are one group."""
    present = ~column.gaps
    if isinstance(column.answers, Tick) and column.values is not None:
        return Groups(NO_AND_YES, np.where(present, column.values > 0.5, -1))
    codes = np.full(len(present), -1)
    if by_value is None:
        by_value = column.kind is not Kind.DATE
    if by_value and column.values is not None:
        distinct, codes[present] = np.unique(column.values[present], return_inverse=True)
        words = column.answers.levels if isinstance(column.answers, Scale) else {}
        return Groups(tuple(words.get(value, f"{value:.15g}") for value in distinct), codes)
    texts = column.cells.filter(present).cast(str).str.strip_chars().fill_null("").alias("text")
    keys = texts.str.normalize("NFKC")
    keys = keys.str.to_lowercase().zip_with(keys.str.len_chars() > LONGEST_CODE, keys)
    codes[present] = keys.rank("dense").to_numpy() - 1
    spellings = texts.to_frame().with_columns(key=keys).group_by("key", "text").len()
    commonest = spellings.sort("key", "len", "text", descending=[False, True, False])
    return Groups(tuple(commonest.unique("key", keep="first", maintain_order=True)["text"]), codes)


def level_key(text: str) -> str:
    """Equal for two spellings of one value: in either case, or with other bytes for an accent."""
    text = unicodedata.normalize("NFKC", text)
    return text.lower() if len(text) > LONGEST_CODE else text
