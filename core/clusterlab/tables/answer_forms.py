"""What a column's answers in words stand for: the steps of a scale, a tick, or several options."""

from __future__ import annotations

import unicodedata
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated

import numpy as np
from msgspec import Meta

from clusterlab.base.arrays import Bools

if TYPE_CHECKING:
    import polars as pl

LONGEST_CODE = 2
"""North and north are one value, but in a code as short as Aa the case means something."""


def level_key(text: str) -> str:
    """Equal for two spellings of one value: in either case, or with other bytes for an accent."""
    text = unicodedata.normalize("NFKC", text)
    return text.lower() if len(text) > LONGEST_CODE else text


@dataclass(frozen=True)
class Scale:
    """Answers in words that stand for numbers."""

    numbers: Annotated[Mapping[str, float], Meta(min_length=1)]
    """Each spelling of each level, lowest first; also the levels that no row has."""

    @classmethod
    def of(cls, numbers: Mapping[str, float]) -> Scale:
        return cls(
            {level: float(numbers[level]) for level in sorted(numbers, key=numbers.__getitem__)}
        )

    @classmethod
    def in_order(cls, levels: Iterable[str]) -> Scale:
        return cls.of({level: number for number, level in enumerate(levels, 1)})

    @property
    def levels(self) -> dict[float, str]:
        """Number -> its first spelling, lowest first."""
        first = {number: level for level, number in reversed(list(self.numbers.items()))}
        return dict(sorted(first.items()))

    def __str__(self) -> str:
        steps = ((level, f"{number:g}") for number, level in self.levels.items())
        return ", ".join(
            level if numeral in level else f"{level} ({numeral})" for level, numeral in steps
        )


@dataclass(frozen=True)
class Tick:
    """A box that is ticked (1) or left blank (0)."""

    mark: str
    """What a ticked cell holds."""


@dataclass(frozen=True)
class Choices:
    """Several answers in one cell."""

    separator: Annotated[str, Meta(min_length=1)]
    options: Annotated[tuple[str, ...], Meta(min_length=1)]

    @property
    def tidyings(self) -> dict[str, str]:
        """What is replaced in a cell, in this order, before options are looked for in it."""
        return {
            "\u00a0": " ",
            f"{self.separator} ": self.separator,
            f" {self.separator}": self.separator,
        }

    def enclosed(self, option: str) -> str:
        """Between separators, and with no space beside any."""
        for old, new in self.tidyings.items():
            option = option.replace(old, new)
        return self.separator + option + self.separator

    def chosen(self, cells: pl.Series) -> Bools:
        """(options, rows)"""
        import polars as pl

        texts = cells.alias("cells").cast(pl.String).fill_null("")
        distinct = texts.unique()
        listed = [self.enclosed(text.strip()).lower() for text in distinct]
        wanted = [self.enclosed(option).lower() for option in self.options]
        found = np.array([[option in own for own in listed] for option in wanted], bool)
        return found.take(texts.cast(pl.Enum(distinct)).to_physical().to_numpy(), axis=1)


Answers = Scale | Tick | Choices
