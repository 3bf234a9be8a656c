"""The rows of a file, a data frame or an array, read as the clustered rows were."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from clusterlab.algorithms.models import Model
from clusterlab.base.errors import Refusal
from clusterlab.base.safe_writes import same_file
from clusterlab.base.wording import count, listing, number, quoted_listing
from clusterlab.features.categories import code_together, coded
from clusterlab.features.encoder import Category
from clusterlab.features.matrix import Features
from clusterlab.results.scale_check import OtherUnits, SameScale
from clusterlab.results.unit_check import SameUnits
from clusterlab.tables.answer_forms import Scale, level_key
from clusterlab.tables.cells.answers.answer_cells import answered, with_bare_numbers
from clusterlab.tables.cells.answers.spellings import bare_number
from clusterlab.tables.cells.answers.tallies import Tally, tallies
from clusterlab.tables.cells.cell_notes import Examples, counted_as_gaps, too_far_out
from clusterlab.tables.cells.extremes.new_row_bounds import (
    Bounds,
    bounds_for_new_rows,
    may_be_extreme,
)
from clusterlab.tables.import_options import ImportOptions
from clusterlab.tables.reading import from_frame, is_picture, read_batches, sheet_names
from clusterlab.tables.rereading import with_first_names
from clusterlab.tables.sources import array_names, as_matrix, is_frame, is_path, table_of_array
from clusterlab.tables.steps.later_steps import LaterSteps, OtherPeriod
from clusterlab.tables.table import Column, Table

_LASTING = ("missing_codes", "missing_in", "keep_extremes", "decimal")
"""What the user said of the first file holds for the next: a -99 must not become a measurement."""
_MOST_COLUMNS_NAMED = 5
_SLIPS = 3


class NewRows:
    """With `force`, numbers are taken as they are, in whatever units they seem to be."""

    def __init__(
        self, features: Features, model: Model, source: Any, options: ImportOptions, force: bool
    ) -> None:
        path = Path(source) if is_path(source) else None
        force = force or bool(path and is_picture(path))  # night and noon are in the same units
        self._source, self._force = source, force
        self._title = path.name if path else "The new table"
        self._steps = LaterSteps(features.table, force)
        clustered, parts = self._steps.before, features.encoder.parts
        known = set(clustered.names)
        self._named = [name for name in options.named_columns if name not in known]
        self._options = _with_inherited(options, clustered, path)
        self._all_names = clustered.names
        parts = () if features.table.grouping else parts
        direct = [name for name in clustered.unsplit(p.name for p in parts) if name in known]
        self._needed = list(dict.fromkeys((*direct, *self._steps.needed)))
        self._answers = {n: own for n in self._needed if (own := clustered[n].answers)}
        self._levels = options.levels
        in_words = [p.name for p in parts if isinstance(p, Category) and not p.by_value]
        in_words += self._steps.categories
        worded = [clustered[name] for name in dict.fromkeys(in_words) if name in known]
        code_together(worded, by_value=False)
        self._texts = {c.name: set(map(level_key, coded(c, by_value=False)[0])) for c in worded}
        """Each column of words, with all that the clustered rows had in it."""
        others = {*self._texts, *self._answers, *self._steps.labels.difference(direct)}
        self._numeric = [name for name in self._needed if name not in others]
        measurements = set(ImportOptions(**clustered.options).measurements)
        self._measurements = measurements.intersection(self._numeric)
        self._units = SameUnits(clustered, self._numeric)
        self._scale = SameScale(clustered, self._numeric)
        # A model with a reach of its own calls a far row noise.
        self._clustered, self._codes_only = clustered, force or math.isfinite(model.farthest)
        self._bounds: dict[str, Bounds] = {}
        """For the columns that have needed them."""
        self._read_notes: dict[str, None] = {}
        self._unparsed: dict[str, Examples] = defaultdict(Examples)
        self._unseen: dict[str, Examples] = defaultdict(Examples)
        self._extremes: dict[str, Examples] = defaultdict(Examples)
        self._rows = 0

    def batches(self) -> Iterator[Table]:
        """Rows on another scale are refused before the last batch, so a small file at once."""
        batches = self._stepped()
        if (batch := next(batches, None)) is None:
            raise Refusal(f"{self._title} has no rows to label.")
        for following in batches:
            yield batch
            batch = following
        if not self._force:
            self._scale.check()
        yield batch

    def notes(self) -> tuple[str, ...]:
        """How the batches so far were read."""
        odd = [counted_as_gaps(name, cells) for name, cells in self._unparsed.items()]
        odd += [
            f'In "{name}", the clustered rows had no value like that of {cells.listed()}.'
            for name, cells in self._unseen.items()
        ]
        if more := len(odd[_MOST_COLUMNS_NAMED:]):
            odd[_MOST_COLUMNS_NAMED:] = [f"There are such cells in {count(more, 'more column')}."]
        return (*self._read_notes, *odd, *filter(None, [too_far_out(self._extremes)]))

    def with_earlier_lines(self) -> Table | None:
        """The whole log before any step, if the batches were added to the clustered one."""
        if not self._steps.continues:
            return None
        return self._steps.with_earlier_lines(map(self._checked, self._tables()))

    def _stepped(self) -> Iterator[Table]:
        try:
            for batch in self._steps.grouped(map(self._checked, self._tables())):
                self._read_notes |= dict.fromkeys(batch.notes)
                yield batch
        except OtherPeriod as refusal:
            raise OtherUnits(str(refusal), "Give such a log") from None

    def _tables(self) -> Iterable[Table]:
        # Whether a number is too far out depends on the clustered rows, not on its own batch.
        # Nor does what its words mean, or its kind: the clustered numbers are asked for by name.
        source, called = self._source, self._clustered.whole_title
        codes = self._options.missing_in
        options = replace(
            self._options,
            keep_extremes=True,
            plain_words=True,
            levels=self._levels,
            categories=(),
            measurements=(),
            missing_in={called(name): own for name, own in codes.items()} | dict(codes),
        )
        numeric = list(dict.fromkeys([*self._numeric, *map(called, self._numeric)]))
        if is_path(source):
            batches = read_batches(Path(source), options, numeric)
            return (with_first_names(batch, self._clustered) for batch in batches)
        if is_frame(source):
            return [with_first_names(from_frame(source, options, numeric), self._clustered)]
        return [table_of_array(source, self._array_names(as_matrix(source).shape[1]))]

    def _array_names(self, width: int) -> list[str]:
        """An array holds the clustered columns, or else all that the table had."""
        needed, every = self._needed, self._all_names
        if width not in (len(needed), len(every)):
            raise Refusal(
                f"A new row needs {count(len(needed), 'number')} ({listing(needed)}), not {width}."
            )
        if len(needed) == len(every) and needed != every and every != array_names(width):
            raise Refusal(
                f"The table has the columns in one order ({listing(every)}), and they are "
                f"clustered in another ({listing(needed)}). Give the rows as a data frame."
            )
        return every if width == len(every) else needed

    def _checked(self, batch: Table) -> Table:
        names = set(batch.names)
        if absent := [name for name in self._needed if name not in names]:
            raise Refusal(
                f"{self._title} lacks {count(len(absent), 'column')}: "
                f"{quoted_listing(absent, 20)}. "
                "It needs every column that was used, under the same name."
            )
        for name in self._named:
            batch[name]  # refuses a misspelled name, which would do nothing
        batch = batch.with_columns(batch[name].with_values() for name in self._measurements)
        if not self._force:
            self._units.check(batch)
        batch = self._units.applied_to(batch)
        known = self._clustered
        odd = [
            n for n in self._numeric if n not in self._bounds and may_be_extreme(known[n], batch[n])
        ]
        found = bounds_for_new_rows(known, odd, self._options, codes_only=self._codes_only)
        sizeless = self._steps.sizeless
        self._bounds |= {n: Bounds(own.codes) if n in sizeless else own for n, own in found.items()}
        numeric = [batch[name] for name in self._numeric]
        changed = list(map(self._measured, numeric))
        changed += self._worded([batch[name] for name in self._texts])
        batch = batch.with_columns([*changed, *self._answered(batch)])
        self._rows += batch.rows
        batch = self._steps.row_by_row(replace(batch, options=self._options.chosen()))
        for column in numeric:
            bounds = self._bounds.get(column.name)
            self._scale.see(column, bounds.codes if bounds else (), batch.outside)
        return batch

    def _answered(self, batch: Table) -> Iterator[Column]:
        """An array has the numbers already, and so has a column whose levels were just given."""
        columns = []
        for name, answers in self._answers.items():
            if isinstance(answers, Scale) and batch[name].source_cells is None:
                yield self._within_scale(batch[name], answers)
            elif name not in self._levels:
                columns.append(batch[name])
        for read, tally in zip(columns, tallies([c.cells for c in columns]), strict=True):
            name = read.name
            column = answered(read, tally, self._answers[name], self._options.codes_of(name))
            column = with_bare_numbers(column, tally) if self._force else column
            unknown = column.unparsed
            if column.flags:
                has_none = ~np.any([flag.values == 1 for flag in column.flags], axis=0)
                unknown = np.flatnonzero(has_none & ~read.gaps)
            if len(unknown):
                self._unseen[name] += Examples.of(column, unknown, self._rows)
            if len(unknown) > max(_SLIPS, batch.rows / 4) and not (self._force or column.flags):
                raise OtherUnits(
                    f'"{name}" has answers of another scale: {self._unseen[name].listed()}.'
                )
            yield column

    def _within_scale(self, column: Column, scale: Scale) -> Column:
        """A few numbers past its ends are gaps, as unknown words are."""
        assert column.values is not None
        values, low, high = column.values, min(scale.levels), max(scale.levels)
        is_code = np.isin(values, [*map(bare_number, self._options.codes_of(column.name))])
        is_off = ((values < low) | (values > high)) & ~is_code & (not self._force)
        if len(off := np.flatnonzero(is_off)) > len(values) / 4:
            raise OtherUnits(
                f'"{column.name}" is on another scale: it has {number(values[off[0]])} '
                f"here, but its answers count from {number(low)} to {number(high)}."
            )
        return column.without_extremes(np.flatnonzero(is_off | is_code))

    def _worded(self, columns: list[Column]) -> list[Column]:
        gappy = [c for c in columns if c.source_cells is not None and c.gaps.any()]
        tallied = dict(zip(gappy, tallies([column.cells for column in gappy]), strict=True))
        columns = [self._with_true_gaps(column, tallied.get(column)) for column in columns]
        code_together(columns, by_value=False)
        for column in columns:
            known, (levels, codes) = self._texts[column.name], coded(column, by_value=False)
            if unseen := [at for at, level in enumerate(levels) if level_key(level) not in known]:
                rows = np.flatnonzero(np.isin(codes, unseen))
                self._unseen[column.name] += Examples.of(column, rows, self._rows)
        return columns

    def _with_true_gaps(self, column: Column, tally: Tally | None) -> Column:
        """A "3+" among 1s and 2s is still a value, and so is a "None" that was an answer."""
        gaps = column.gaps.copy()
        gaps[column.unparsed] = False
        if tally:
            codes = set(map(level_key, self._options.codes_of(column.name)))
            answers = self._texts[column.name] - codes
            gaps &= tally.by_row(lambda text, _: level_key(text) not in answers)
        return replace(column, gaps=gaps)

    def _measured(self, column: Column) -> Column:
        name = column.name
        if len(column.unparsed):
            self._unparsed[name] += Examples.of(column, column.unparsed, self._rows)
        if name not in self._bounds or column.values is None:
            return column
        if len(rows := np.flatnonzero(self._bounds[name].exclude(column.values))):
            self._extremes[name] += Examples.of(column, rows, self._rows)
        return column.without_extremes(rows)


def _with_inherited(options: ImportOptions, clustered: Table, source: Path | None) -> ImportOptions:
    lasting, sheet = list(_LASTING), clustered.options.get("sheet")
    if source and sheet is not None and sheet in sheet_names(source):
        lasting.append("sheet")
    is_same = same_file(source, clustered.source)
    inherited = {name: own for name, own in clustered.options.items() if is_same or name in lasting}
    codes = {**inherited.get("missing_in", {}), **options.missing_in}
    return replace(ImportOptions(**inherited | options.chosen()), missing_in=codes)
