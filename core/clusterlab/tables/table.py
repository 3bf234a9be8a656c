"""A table as it was read: the cells untouched, and beside them what they mean."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from enum import StrEnum
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import numpy as np
from msgspec import Meta

from clusterlab.base.arrays import Bools, Bytes, Floats, Ints
from clusterlab.base.errors import Refusal
from clusterlab.base.light_dataclass import light_dataclass
from clusterlab.base.saved_fields import NOT_SAVED, Shape
from clusterlab.base.wording import listing
from clusterlab.tables.answer_forms import Answers, Choices, Tick
from clusterlab.tables.short_names import short_names
from clusterlab.tables.step_forms import ByRow, Per, Step

if TYPE_CHECKING:
    import polars as pl


class Kind(StrEnum):
    NUMBER = "number"
    """A measurement."""
    CATEGORY = "category"
    ID = "id"
    BOOKKEEPING = "bookkeeping"
    """What a survey records beside its answers."""
    DATE = "date"
    TEXT = "text"
    CONSTANT = "constant"
    EMPTY = "empty"


KNOWN_GROUPS = "the known groups"
"""The reason of a category that clusters are checked against, and so must not be made from."""


class DurationForm(StrEnum):
    """How to read a duration that does not spell out its units."""

    MINUTES = "m:ss"
    HOURS = "h:mm"
    STOPWATCH = "m:ss.f"
    """As `MINUTES`, but a number without a colon is seconds."""


_NO_ROWS = np.empty(0, np.int64)


def _no_rows() -> Ints:
    return _NO_ROWS


def outnumber(categories: int, measurements: int) -> bool:
    """Even without one of them, which may be the known groups under a name that does not say so."""
    return categories - 1 > measurements


@dataclass(frozen=True, eq=False)
class Extremes:
    """Numbers that were read as gaps, as too far out to be measurements."""

    rows: Annotated[Ints, Shape("n", below="rows")] = field(default_factory=_no_rows)
    values: Annotated[Floats, Shape("n")] = field(default_factory=lambda: np.empty(0))

    def __len__(self) -> int:
        return len(self.rows)


_NO_EXTREMES = Extremes()


@light_dataclass(eq=False, kw_only=True)
class Column:
    name: str
    """Unique in its table, and never blank."""
    kind: Kind
    reason: str = ""
    """Why it is no measurement, in a few words; empty if it is one."""
    description: str = ""
    """What the source says that it holds, such as a survey's question."""
    values: Annotated[Floats | None, Shape("rows")]
    """With NaN for gaps, if the cells are numbers or dates (days since 1970)."""
    gaps: Annotated[Bools, Shape("rows")]
    """Cells that are missing or did not parse."""
    source_cells: pl.Series | None = None
    """The cells as the source had them; None if the source gave plain numbers."""
    unparsed: Annotated[Ints, Shape("n", below="rows")] = field(default_factory=_no_rows)
    """The rows whose cell is neither a number nor a spelling of missing, in a column of numbers."""
    extremes: Extremes = _NO_EXTREMES
    bare: bool = False
    """It is known that no number in `source_cells` has a unit, a currency or a percent sign."""
    duration: DurationForm | None = None
    """Set if the cells are durations; `values` are then minutes."""
    formats: pl.Series | None = None
    """(rows,) each cell's number format in the source workbook, as text; None for other sources."""
    answers: Answers | None = None
    """How its `values`, or else its `flags`, come from words."""
    detected: Column | None = None
    """What it was read as, before the user made it numbers or categories."""

    @classmethod
    def of_numbers(cls, name: str, values: Floats) -> Column:
        gaps = ~np.isfinite(values)
        values = np.where(gaps, np.nan, values) if gaps.any() else values
        return cls(name=name, kind=Kind.NUMBER, values=values, gaps=gaps)

    def part(self, rows: Ints) -> Column:
        """Some rows' cells and values, without the notes on how they were read."""
        return replace(
            self,
            values=None if self.values is None else self.values[rows],
            gaps=self.gaps[rows],
            source_cells=None if self.source_cells is None else self.source_cells[rows],
            unparsed=_no_rows(),
            extremes=_NO_EXTREMES,
            formats=None,
            detected=None,
        )

    def with_values(self) -> Column:
        """As numbers, though none of its cells is one: a batch may well have only words."""
        if self.values is not None:
            return self
        none = np.full(len(self.gaps), np.nan)
        return replace(self, values=none, gaps=np.isnan(none), unparsed=np.flatnonzero(~self.gaps))

    def without_extremes(self, rows: Ints) -> Column:
        """With gaps in these rows."""
        if self.values is None or not len(rows):
            return self
        values, gaps = self.values.copy(), self.gaps.copy()
        values[rows], gaps[rows] = np.nan, True
        return replace(self, values=values, gaps=gaps, extremes=Extremes(rows, self.values[rows]))

    def with_extremes(self) -> Column:
        """The measurement that it was before `without_extremes`."""
        if self.values is None or not self.extremes:
            return self
        values, gaps = self.values.copy(), self.gaps.copy()
        values[self.extremes.rows], gaps[self.extremes.rows] = self.extremes.values, False
        kept = replace(self, values=values, gaps=gaps, extremes=_NO_EXTREMES)
        return replace(kept, kind=Kind.NUMBER, reason="")

    @property
    def cells(self) -> pl.Series:
        import polars as pl

        if self.source_cells is not None:
            return self.source_cells.alias(self.name)
        return pl.Series(self.name, self.values, pl.Float64, nan_to_null=True)

    @property
    def flags(self) -> tuple[Column, ...]:
        """One for each option, if its cells hold several answers."""
        return self._flags if isinstance(self.answers, Choices) else ()

    @cached_property
    def _flags(self) -> tuple[Column, ...]:
        assert isinstance(self.answers, Choices)
        flag = Column(name="", kind=Kind.CATEGORY, reason=self.reason, values=None, gaps=self.gaps)
        return tuple(
            replace(flag, name=f"{self.name}: {option}", values=1.0 * own, answers=Tick(option))
            for option, own in zip(
                self.answers.options, self.answers.chosen(self.cells), strict=True
            )
        )

    def percent_signs(self) -> Bools:
        """(rows,) the numbers that are written with one."""
        import polars as pl

        if self.bare or self.source_cells is None or self.source_cells.dtype != pl.String:
            return np.zeros(len(self.gaps), bool)
        signed = self.source_cells.str.contains_any(["%", "\uff05"]).fill_null(False)
        return np.asarray(signed.to_numpy() & ~self.gaps)

    @cached_property
    def in_percent(self) -> bool:
        """Most of its numbers have the sign, so that a value of 24 stands for 24%."""
        if self.bare or self.source_cells is None:
            return False
        return bool(2 * np.count_nonzero(self.percent_signs()) > np.count_nonzero(~self.gaps))


@dataclass(frozen=True, eq=False)
class SourceText:
    """The part of a file that a table came from, if each comma in it ends a cell."""

    blocks: tuple[bytes, ...]
    places: pl.Series
    """(rows,) which of its lines each row is, from 0."""
    cells: tuple[pl.Series | None, ...]
    """The table's `source_cells`. Once they are others, the text no longer speaks for it."""


@dataclass(frozen=True, eq=False)
class Picture:
    """The picture whose pixels are a table's rows, whole."""

    pixels: Annotated[Bytes, Shape("height", "width", "channels")]
    """Red, green, blue and opacity, from the top left."""

    def __post_init__(self) -> None:
        if self.pixels.shape[2] != 4 or not self.pixels.size:
            raise ValueError("not a picture")

    @property
    def size(self) -> int:
        return self.pixels.size // 4

    @cached_property
    def visible(self) -> int:
        """How many pixels are not fully transparent."""
        return int(np.count_nonzero(self.pixels[..., 3]))


@dataclass(frozen=True, eq=False, kw_only=True)
class Table:
    columns: tuple[Column, ...]
    name: str = ""
    source: Path | None = None
    separator: Annotated[str, Meta(pattern=r"\A[,;]\Z")] = ","
    """What an exported CSV uses: a semicolon if the source did, else a comma."""
    decimal: Annotated[str, Meta(pattern=r"\A[.,]\Z")] = "."
    encoding: str = ""
    """The encoding that the source's text was read in; empty if it has none to choose."""
    options: Mapping[str, Any] = field(default_factory=dict)
    """The import options that the user set: reading `source` with them gives this table again."""
    notes: tuple[str, ...] = ()
    """What the reader did that the user should know: "Skipped 4 lines above the header." """
    renamed: Mapping[str, str] = field(default_factory=dict)
    """What the user calls a column, by its name. Settings and new rows still go by the name."""
    steps: tuple[Step, ...] = ()
    """What made it from the table that was read. A project keeps that one, and takes them again."""
    effects: Annotated[tuple[str, ...], NOT_SAVED] = ()
    """What each step did, in a sentence."""
    before: Annotated[Table | None, NOT_SAVED] = field(default=None, repr=False)
    """The table that was read, if there are steps."""
    outside: Annotated[Ints, NOT_SAVED] = field(default_factory=_no_rows, repr=False)
    """The rows that a filter leaves out, ascending."""
    picture: Picture | None = field(default=None, repr=False)
    """Set while the rows are its pixels, or a sample of them."""
    text: Annotated[SourceText | None, NOT_SAVED] = field(default=None, repr=False)
    identity: Annotated[object, NOT_SAVED] = field(default_factory=object, repr=False)
    """Shared with the tables that are made from it, which have the same rows."""

    @classmethod
    def of_numbers(cls, columns: Mapping[str, Floats], name: str = "") -> Table:
        return cls(columns=tuple(Column.of_numbers(*item) for item in columns.items()), name=name)

    @property
    def rows(self) -> int:
        return len(self.columns[0].gaps) if self.columns else 0

    @property
    def names(self) -> list[str]:
        return [column.name for column in self.columns]

    @property
    def as_read(self) -> Table:
        return self.before or self

    @property
    def read_columns(self) -> tuple[Column, ...]:
        """Those whose reading the rows rest on: after a grouping, the log's."""
        return self.as_read.columns if self.grouping else self.columns

    @property
    def grouping(self) -> Per | None:
        return next((step for step in self.steps if isinstance(step, Per)), None)

    @property
    def series(self) -> ByRow | None:
        """The step that takes each row's size out, while its columns are there."""
        last = [step for step in self.steps if isinstance(step, Per | ByRow)][-1:]
        return next((step for step in last if isinstance(step, ByRow)), None)

    @property
    def rows_are_pixels(self) -> bool:
        return self.picture is not None

    def kept_rows(self, removed: Ints | None = None) -> Bools:
        """(rows,) those that pass the filters, and are not `removed`."""
        kept = np.ones(self.rows, bool)
        kept[self.outside] = False
        if removed is not None:
            kept[removed] = False
        return kept

    @property
    def measurements(self) -> tuple[str, ...]:
        return tuple(column.name for column in self.columns if not column.reason)

    @property
    def categories(self) -> tuple[str, ...]:
        """The categories and flags that are fit to be clustered."""
        kept = self.kept_rows() if len(self.outside) else slice(None)
        return tuple(
            column.name
            for column in self.columns
            if column.kind is Kind.CATEGORY
            and column.reason != KNOWN_GROUPS
            and 2 * np.count_nonzero(column.gaps[kept]) <= self.rows - len(self.outside)
        )

    @cached_property
    def default_columns(self) -> tuple[str, ...]:
        """The measurements, and the categories too if they carry the table."""
        if self.series:
            return self.series.made
        measurements, categories = self.measurements, self.categories
        if not measurements:
            return categories or tuple(c.name for c in self.columns if c.kind is Kind.CATEGORY)
        if not outnumber(len(self.split(categories)), len(measurements)):
            return measurements
        chosen = {*measurements, *categories}
        return tuple(name for name in self.names if name in chosen)

    def __getitem__(self, name: str) -> Column:
        if name not in self._by_name:
            if name in self._flags:
                return self._flags[name][0]
            names = listing(self.names, 20)
            raise Refusal(f'There is no column "{name}". The columns are {names}.')
        return self._by_name[name]

    def title(self, name: str) -> str:
        """What views call a column or a flag: the user's name, or else the part that differs."""
        return self._called(name, self._titles)

    def whole_title(self, name: str) -> str:
        """What exports call it: the user's name, or else all of its own."""
        return self._called(name, self.renamed)

    def names_in(self, text: str) -> list[str]:
        """The columns that `text` calls by a title which is not their name."""
        return [name for name, title in self._titles.items() if title != name and title in text]

    def _called(self, name: str, titles: Mapping[str, str]) -> str:
        if name in self._by_name or name not in self._flags:
            return titles.get(name, name)
        whole = self._flags[name][1].name
        return titles.get(whole, whole) + name.removeprefix(whole)

    def with_titles(self, message: str) -> str:
        """With each column that it quotes under its title."""
        return re.sub(r'"([^"]+)"', lambda found: f'"{self.title(found[1])}"', message)

    @cached_property
    def _titles(self) -> dict[str, str]:
        return short_names(tuple(self.names)) | dict(self.renamed)

    @cached_property
    def _by_name(self) -> dict[str, Column]:
        return {column.name: column for column in self.columns}

    @cached_property
    def _flags(self) -> dict[str, tuple[Column, Column]]:
        """By name, each with the column that it comes from."""
        return {flag.name: (flag, column) for column in self.columns for flag in column.flags}

    @cached_property
    def _complete(self) -> set[str]:
        return {column.name for column in self.columns if not np.count_nonzero(column.gaps)}

    def with_gaps(self, names: Iterable[str]) -> list[Column]:
        """Those of these columns that have any."""
        others = (self[name] for name in names if name not in self._complete)
        return [column for column in others if np.count_nonzero(column.gaps)]

    @property
    def split_columns(self) -> list[Column]:
        """With its flags in place of a column of several answers."""
        return [own for column in self.columns for own in column.flags or [column]]

    def split(self, names: Iterable[str]) -> list[str]:
        """The names of these among `split_columns`."""
        return [column.name for column in self.parts_of(names)]

    def parts_of(self, names: Iterable[str]) -> list[Column]:
        """These among `split_columns`, each once."""
        columns = list(map(self.__getitem__, dict.fromkeys(names)))
        if any(column.answers for column in columns):
            return list(dict.fromkeys(own for c in columns for own in c.flags or [c]))
        return columns

    def unsplit(self, names: Iterable[str]) -> list[str]:
        """With the name of its own column in place of a flag's."""
        return [*{self._flags[n][1].name if n in self._flags else n: None for n in names}]

    def has_rows_of(self, other: Table) -> bool:
        """They are one table, though some of its columns may be read in another way."""
        return self.identity is other.identity

    def with_columns(self, changed: Iterable[Column]) -> Table:
        """With these in place of the columns of the same names."""
        return replace(self, columns=tuple((self._by_name | {c.name: c for c in changed}).values()))
