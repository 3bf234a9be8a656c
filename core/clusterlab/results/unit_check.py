"""New rows in the units of the rows that were clustered."""

from collections.abc import Collection, Iterable
from dataclasses import replace

import numpy as np
import polars as pl

from clusterlab.base.errors import Refusal
from clusterlab.base.wording import listing, quoted_listing
from clusterlab.results.scale_check import OtherUnits
from clusterlab.tables.cells import currencies
from clusterlab.tables.cells.column_names import hints
from clusterlab.tables.cells.notations import percents
from clusterlab.tables.cells.notations.dates import date_format, parse_dates
from clusterlab.tables.cells.notations.durations import MINUTES_A_DAY, as_durations
from clusterlab.tables.cells.notations.suffixes import unit_of
from clusterlab.tables.formats.workbooks.sheet_styles import shows_elapsed_time
from clusterlab.tables.table import Column, Kind, Table


class SameDates:
    """Where 01/11 could be either, days and months stand as they did in the clustered rows."""

    def __init__(self, clustered: Iterable[Column]) -> None:
        written = (c for c in clustered if c.kind is Kind.DATE and c.cells.dtype == pl.String)
        self._forms = {c.name: form for c in written if (form := date_format(c.cells))}

    def applied_to(self, batch: Table) -> Table:
        changed = []
        for column in map(batch.__getitem__, self._forms.keys() & set(batch.names)):
            if column.values is not None and column.cells.dtype == pl.String:
                days = parse_dates(column.cells, self._forms[column.name]).to_numpy()
                if not np.isnan(days[~column.gaps]).any():
                    changed.append(replace(column, values=np.where(column.gaps, np.nan, days)))
        return batch.with_columns(changed)


class SameUnits:
    """The first batch that needs a factor settles it, so that a file is read in one way."""

    def __init__(self, clustered: Table, names: Collection[str]) -> None:
        self._clustered = {name: clustered[name] for name in names}
        self._naming = currencies.column_of_currencies(clustered.columns)
        self._factors: dict[str, float] = {}
        self._dates = SameDates(self._clustered.values())

    def check(self, batch: Table) -> None:
        """Refuse a column that is written in another unit or currency."""
        for name, known in self._clustered.items():
            if batch[name].source_cells is None:
                continue  # plain numbers say nothing of their unit
            _check_unit(known, batch[name])
            if signs := currencies.signs_of(batch[name]):
                _check_currency(name, currencies.signs_of(known), signs)
        naming = currencies.column_of_currencies(batch.columns)
        if self._naming and naming and any("money" in hints(name) for name in self._clustered):
            old, new = currencies.named_in(self._naming), currencies.named_in(naming)
            _check_currency(naming.name, old, new)

    def applied_to(self, batch: Table) -> Table:
        batch = self._dates.applied_to(batch)
        batch = batch.with_columns(
            self._converted(_timed_alike(self._clustered[column.name], column))
            for column in batch.columns
            if column.name in self._clustered
        )
        if names := [name for name, factor in self._factors.items() if factor != 1]:
            return replace(batch, notes=(*batch.notes, percents.NOTE.format(quoted_listing(names))))
        return batch

    def _converted(self, column: Column) -> Column:
        name, known = column.name, self._clustered[column.name]
        if column.values is None or known.values is None or column.in_percent == known.in_percent:
            return column
        if not (abs(column.values) > 0).any():
            return column  # zeros and gaps settle nothing
        if name not in self._factors:
            factor = percents.factor_to(known.values, column.values, signed=column.in_percent)
            if factor is None:
                wanted = "with" if known.in_percent else "without"
                raise Refusal(
                    f'Only one of the two files has percent signs in "{name}", and the numbers do '
                    f"not tell if 1 stands for 1% or 100%. Write them {wanted} the sign, "
                    "as in the clustered rows."
                )
            self._factors[name] = factor
        factor = self._factors[name]
        values = column.values if factor == 1 else percents.times(column.values, factor)
        return replace(column, values=values)


def _timed_alike(known: Column, new: Column) -> Column:
    """Whether 12:30 is a duration or a time of day was settled by the clustered rows."""
    if known.duration == new.duration:
        return new
    is_written = new.cells.dtype in (pl.String, pl.Time)
    if known.duration:
        return as_durations(new, known.duration) if is_written else new
    assert new.values is not None
    if known.kind is Kind.DATE and is_written:
        days = parse_dates(new.cells, "%Y-%m-%d").to_numpy()
        return replace(new, values=days, gaps=np.isnan(days))
    # Projects of format 1 counted typed durations in days.
    in_sheet = known.formats is not None and shows_elapsed_time(known.formats)
    if in_sheet or known.cells.dtype == pl.Duration:
        return replace(new, values=new.values / MINUTES_A_DAY)
    return new


def _check_unit(known: Column, new: Column) -> None:
    if known.duration:
        return
    unit = "min" if new.duration else None if new.bare else unit_of(new.cells)
    if unit and (old := unit_of(known.cells)) and _spelled_alike(old) != _spelled_alike(unit):
        raise _refusal(new.name, unit, old)


def _check_currency(name: str, old: list[str], new: list[str]) -> None:
    if currencies.are_one(old) and not currencies.are_one([*old, *new]):
        raise _refusal(name, listing(new), listing(old) or "one currency")


def _refusal(name: str, unit: str, known: str) -> OtherUnits:
    return OtherUnits(f'"{name}" is in {unit} here, but in {known} in the clustered rows.')


def _spelled_alike(unit: str) -> str:
    """So that "Years" is "year", while "ms" is not "m"."""
    return unit.lower().removesuffix("s") if len(unit) > 2 else unit.lower()
