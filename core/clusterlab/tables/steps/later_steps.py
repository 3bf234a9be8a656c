"""A table's steps, taken again on a later file that comes a batch at a time."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial, reduce

from clusterlab.base.arrays import Bools
from clusterlab.base.errors import Refusal
from clusterlab.tables.step_forms import ByRow, Per
from clusterlab.tables.steps.column_values import as_written
from clusterlab.tables.steps.joined_logs import continued, in_form_of, joined
from clusterlab.tables.steps.log_periods import Period, period_of, purchase_days
from clusterlab.tables.steps.step_runner import formula_of, stages, taken
from clusterlab.tables.table import Kind, Table

_UNLIKE, _FEW_CUSTOMERS = 1.5, 20


class OtherPeriod(Refusal):
    pass


class LaterSteps:
    """With `force`, a log is taken as it is, whatever period it covers."""

    def __init__(self, table: Table, force: bool) -> None:
        self._force, self._notes = force, tuple[str, ...]()
        self._earlier_lines: Bools | None = None
        steps, self._grouping = table.steps, table.grouping
        cut = steps.index(self._grouping) if self._grouping else len(steps)
        self._first, self._rest = steps[:cut], steps[cut:]
        read, earlier = list[str](), list(stages(table, self._first))
        for step, stage in zip(self._first, earlier, strict=False):
            assert not isinstance(step, Per)
            read += step.columns if isinstance(step, ByRow) else formula_of(step, stage).columns
        self._log, self._summarized = earlier[-1], list[str]()
        if per := self._grouping:
            names = filter(None, (per.key, per.order, *(own.of for own in per.summaries)))
            self._summarized = list(dict.fromkeys(names))
        self.before = replace(earlier[0], outside=earlier[-1].outside) if steps else table
        """The table that a later file must be like."""
        self.sizeless = {n for own in self._first if isinstance(own, ByRow) for n in own.columns}
        """The columns in which no number is too large, since a row's size is taken out."""
        known = set(self.before.names)
        self.needed = [n for n in self.before.unsplit([*read, *self._summarized]) if n in known]
        worded = [self.before[n] for n in self.needed if self.before[n].values is None]
        self.categories = [c.name for c in worded if c.kind is Kind.CATEGORY and not c.answers]
        naming = {per.key, per.order}.difference(read) if per else set()
        self.labels = naming.union(column.name for column in worded)
        """Those of `needed` whose cells count as text."""

    @property
    def continues(self) -> bool:
        """Whether the later log has turned out to go on where the first ends."""
        return self._earlier_lines is not None

    def row_by_row(self, batch: Table) -> Table:
        """After the steps that come before any grouping."""
        if self.needed:
            batch = batch.with_columns(in_form_of(self.before[n], batch[n]) for n in self.needed)
        for step in self._first:
            batch = taken(batch, step, again=True)
        return batch

    def grouped(self, batches: Iterator[Table]) -> Iterator[Table]:
        """After the other steps too. A customer's lines may be in any of the batches."""
        if self._grouping is None:
            yield from batches
        elif parts := [self._summarized_part(batch) for batch in batches]:
            whole = joined(parts) if len(parts) > 1 else parts[0]
            log, step = self._comparable(whole, self._grouping)
            yield reduce(partial(taken, again=True), (step, *self._rest[1:]), log)

    def _comparable(self, log: Table, step: Per) -> tuple[Table, Per]:
        """Counts and totals mean the same only over as many days."""
        if not step.date or self._force:
            return log, step
        known = purchase_days(self._log[step.date])
        then, now = period_of(known), period_of(purchase_days(log[step.date]))
        if _UNLIKE * now.days < then.days and 0 < now.first - then.last <= then.days / 10 + 7:
            start = now.last - then.days + 1
            self._earlier_lines = known >= start
            self._notes = (
                f"This log goes on where the clustered one ends, so it is added to that. The "
                f"customers are summed up over {Period(start, now.last)}, as many days as before.",
            )
            named = self._earlier_lines & ~as_written(self._log[step.key]).gaps
            both = continued(self._summarized_part(self._log), named, log, step.key)
            return replace(
                log, columns=both.columns, outside=both.outside, notes=(*log.notes, *self._notes)
            ), step
        if log[step.key].cells.n_unique() < _FEW_CUSTOMERS:  # their last day is not the log's
            return log, replace(step, until=then.last)
        if max(now.days / then.days, then.days / now.days) > _UNLIKE:
            raise OtherPeriod(
                f"This log covers {now}, and the clustered one {then}. Counts and totals can "
                "only be compared over about as many days."
            )
        return log, step

    def with_earlier_lines(self, batches: Iterable[Table]) -> Table:
        """As it was read: the log that `grouped` made by adding these to the clustered one."""
        assert self._grouping is not None
        assert self._earlier_lines is not None
        later = joined([batch.as_read for batch in batches])
        log = continued(self._log.as_read, self._earlier_lines, later, self._grouping.key)
        name = f"{later.source.stem if later.source else 'Later log'} and earlier lines"
        return replace(log, name=name, source=None, notes=self._notes)

    def _summarized_part(self, batch: Table) -> Table:
        columns = tuple(map(batch.__getitem__, self._summarized))
        return replace(batch, columns=columns, before=None, text=None)
