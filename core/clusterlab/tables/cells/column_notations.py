"""The notation of each column, as settled for a whole file."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain
from typing import TypeVar

import polars as pl

from clusterlab.base.arrays import Bools
from clusterlab.base.work import in_chunks, report
from clusterlab.tables.cells.dates import date_format
from clusterlab.tables.cells.decimal_marks import Evidence, evidence, readings
from clusterlab.tables.cells.durations import duration_form
from clusterlab.tables.cells.kinds import MEASUREMENT, Verdict
from clusterlab.tables.cells.numbers import SAMPLE_CELLS, is_missing, sample, share_of_numbers
from clusterlab.tables.cells.shorthand import Shorthand
from clusterlab.tables.cells.suffixes import suffix_of, without_suffix
from clusterlab.tables.grid import as_mask, by_place, flattened
from clusterlab.tables.table import DurationForm

T = TypeVar("T")

_CELLS_A_THREAD = 100_000
_PLAIN = r"^-?(?:0|[1-9][0-9]{0,14})(?:\.[0-9]+(?:[eE][-+]?[0-9]+)?|[eE][-+][0-9]+)?$"


@dataclass(frozen=True, kw_only=True)
class Notation:
    decimal: str = "."
    date_format: str | None = None
    duration: DurationForm | None = None
    suffix: str | None = None
    """A pattern for the unit or the flags that follow its numbers."""
    shorthand: Shorthand = field(default_factory=Shorthand)
    numeric: bool = False
    """Enough of its cells look like numbers that all are worth parsing."""
    plain: bool = False
    """A sample holds only numbers as a program writes them, so none of them is a code."""
    missing_codes: tuple[str, ...] = ()


@dataclass(frozen=True)
class Field:
    name: str
    given_name: str
    """The name as far as it hints at a meaning: blank if we made `name` up."""
    notation: Notation
    declared: Verdict | None
    is_first: bool


@dataclass(frozen=True)
class Look:
    """What a column's cells show, before the file's decimal mark is known."""

    numbers: pl.Series
    """The cells without what stands around their numbers."""
    notation: Notation = field(default_factory=Notation)
    evidence: Evidence = field(default_factory=Evidence)


def in_blocks(work: Callable[[range], list[T]], frame: pl.DataFrame) -> list[T]:
    """`work(places)` for some adjoining columns at a time, on several threads.

    A call to polars costs as much as a thousand cells, so short columns are best taken together.
    """
    size = max(1, _CELLS_A_THREAD // frame.height)
    blocks = in_chunks(lambda start, stop: work(range(start, stop)), frame.width, size)
    return list(chain.from_iterable(blocks))


def look_at_columns(
    frame: pl.DataFrame,
    names: Sequence[str],
    codes: Sequence[tuple[str, ...]],
    declared: Mapping[int, Verdict],
) -> list[Look]:
    """`codes` are each column's own spellings of missing."""
    columns = frame.get_columns()

    def look_at(places: range) -> list[Look]:
        report("Looking at the columns")
        texts = [place for place in places if columns[place].dtype == pl.String]
        quick = dict(zip(texts, _at_a_glance([columns[place] for place in texts]), strict=True))
        return [
            (quick[at] or _closely(columns[at], names[at], codes[at], declared.get(at)))
            if at in quick
            else _typed(columns[at])
            for at in places
        ]

    return in_blocks(look_at, frame)


def _at_a_glance(columns: list[pl.Series]) -> list[Look | None]:
    """For columns of plain numbers, and for short ones with no digits. None for the others."""
    if not columns:
        return []
    stride = (len(columns[0]) - 1) // SAMPLE_CELLS + 1
    some = by_place(columns) if stride == 1 else by_place(columns).gather_every(stride)
    cells = flattened(some)

    def by_column(marked: pl.Series) -> Bools:
        return as_mask(marked, some).T

    plain, missing = by_column(cells.str.contains(_PLAIN)), by_column(is_missing(cells))
    all_plain = (plain | missing).all(axis=1) & (2 * plain.sum(axis=1) > plain.shape[1])
    wordy = (by_column(cells.str.contains(r"\d")).sum(axis=1) == 0) & (stride == 1)
    point, _, either = (by_column(kind).sum(axis=1).tolist() for kind in readings(cells))
    looks: list[Look | None] = []
    for at, column in enumerate(columns):
        if all_plain[at]:
            found = Evidence(point=point[at], either=either[at])
            found = found if found.mark or stride == 1 else evidence(column)
            looks.append(Look(column, Notation(numeric=True, plain=True), found))
        else:
            looks.append(Look(column) if wordy[at] else None)
    return looks


def _typed(cells: pl.Series) -> Look:
    form = DurationForm.MINUTES if cells.dtype == pl.Duration else None
    return Look(cells, Notation(duration=form))


def _closely(cells: pl.Series, name: str, codes: tuple[str, ...], declared: Verdict | None) -> Look:
    if share_of_numbers(cells, codes) == 1:
        return Look(cells, Notation(numeric=True), evidence(cells))
    if form := duration_form(name, cells, codes, measured=declared == MEASUREMENT):
        return Look(cells, Notation(duration=form))
    suffix = suffix_of(cells)
    numbers = without_suffix(cells, suffix)
    shorthand = Shorthand.of(numbers)
    if shorthand.occurs_in(sample(numbers)):
        stripped = shorthand.stripped(numbers)
        if share_of_numbers(stripped, codes) >= 0.75:
            numbers = stripped
        else:  # beside "loft" and "villa", "3+" is one more word
            shorthand = Shorthand(bounds=False, letters=())
    if share_of_numbers(numbers, codes) >= 0.4:
        notation = Notation(numeric=True, suffix=suffix, shorthand=shorthand)
        return Look(numbers, notation, evidence(numbers))
    return Look(cells, Notation(date_format=date_format(cells, codes), shorthand=shorthand))
