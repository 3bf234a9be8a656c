"""One row for each customer, from a log with a line for each purchase."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property

import numpy as np
import polars as pl

from clusterlab.base.arrays import Floats, Ints
from clusterlab.base.errors import Refusal
from clusterlab.base.wording import count
from clusterlab.base.work import report
from clusterlab.tables.cells.kinds import CODE
from clusterlab.tables.step_forms import Per, Summary
from clusterlab.tables.steps.column_values import (
    as_written,
    category_keys,
    days_of,
    number_column,
    numbered,
    text_column,
    texts_of,
)
from clusterlab.tables.table import Column, Kind, Table

MOST_SHARES = 30


def can_summarize(takes: str, column: Column) -> bool:
    match takes:
        case "numbers":
            return column.values is not None and column.kind is not Kind.DATE
        case "dates":
            return days_of(column) is not None
    return takes == "any" or column.kind is not Kind.DATE


def group_of_each_line(log: Table, key: str) -> tuple[Ints, Ints]:
    """(lines,) from 0, or -1 for a line that is filtered out or has no key; and (groups,) lines."""
    column = as_written(log[key])
    return numbered(replace(column, gaps=column.gaps | ~log.kept_rows()))


def last_day(log: Table, name: str) -> float:
    """Of the whole file, so that a filter on some products leaves "now" where it is."""
    days = days_of(log[name])
    return np.nan if days is None else float(np.fmax.reduce(days))


class Grouping:
    def __init__(self, log: Table, step: Per) -> None:
        self._log, self._step = log, step
        groups, self._first_lines = group_of_each_line(log, step.key)
        if not len(self._first_lines):
            raise Refusal(f'No line has a "{step.key}".')
        self._lines = np.flatnonzero(groups >= 0)
        self._groups, self._size = groups[self._lines], len(self._first_lines)

    def settled(self) -> Per:
        """The step, with the categories that get a share: the commonest."""
        summaries = []
        for summary in dict.fromkeys(self._step.summaries):
            if summary.how == "shares" and not summary.levels:
                codes, names = self._codes(summary.of)
                times = np.bincount(codes + 1, minlength=len(names) + 1)[1:]
                commonest = np.argsort(-times, kind="stable")[: min(MOST_SHARES, (times > 0).sum())]
                summary = replace(summary, levels=tuple(names.gather(np.sort(commonest))))
            summaries.append(summary)
        self._step = replace(self._step, summaries=tuple(dict.fromkeys(summaries)))
        return self._step

    def table(self) -> Table:
        log, step = self._log, self._step
        key = as_written(log[step.key]).part(self._first_lines)
        columns = [replace(key, kind=CODE.kind, reason=CODE.reason, answers=None)]
        for place, summary in enumerate(step.summaries):
            report(f"Making one row for each {step.key}", place / len(step.summaries))
            if summary.of and not can_summarize(summary.kind.takes, log[summary.of]):
                raise Refusal(f'"{summary.name}" needs {summary.kind.takes} in "{summary.of}".')
            columns += self._columns(summary)
        if len({column.name for column in columns}) < len(columns):
            raise Refusal("Two of the summaries, or one and the ID, would have the same name.")
        notes = log.notes
        if nameless := int(log.kept_rows().sum()) - len(self._lines):
            notes += (f'Left out {count(nameless, "line")} with no "{step.key}".',)
        none = log.outside[:0]
        return replace(
            log, columns=tuple(columns), outside=none, notes=notes, text=None, identity=object()
        )

    def _columns(self, summary: Summary) -> Iterator[Column]:
        if summary.how == "commonest":
            yield text_column(summary.name, self._commonest(summary.of))
        elif summary.how == "shares":
            for name, shares in zip(summary.made, self._shares(summary), strict=False):
                yield number_column(name, shares)
        elif summary.how in ("recency", "tenure"):
            days, end = days_of(self._log[summary.of]), last_day(self._log, summary.of)
            assert days is not None
            own = self._reduced(days[self._lines], "max" if summary.how == "recency" else "min")
            yield number_column(summary.name, end - own)
        else:
            column = number_column(summary.name, self._numbers(summary))
            implied = {Summary("count"), replace(summary, how="total")} if summary.of else set()
            if summary.how == "mean" and implied <= set(self._step.summaries):
                column = replace(column, reason=column.reason or "follows from total and purchases")
            yield column

    def _numbers(self, summary: Summary) -> Floats:
        if summary.how == "count":
            return self._purchases(np.arange(len(self._lines)))
        if summary.how == "distinct":
            return self._distinct(self._groups, self._codes(summary.of)[0])
        values = self._log[summary.of].values
        assert values is not None
        values = values[self._lines]
        if summary.how not in ("total", "mean"):
            return self._reduced(values, summary.how)
        known = np.flatnonzero(~np.isnan(values))
        groups, values = self._groups[known], values[known]
        totals, sizes = (np.bincount(groups, own, self._size) for own in (values, abs(values)))
        # A purchase and its refund must give 0, and not 1e-15, whose logarithm is far out.
        totals = np.where(abs(totals) > 1e-12 * sizes, totals, 0.0)
        totals[np.bincount(groups, minlength=self._size) == 0] = np.nan
        divisors = self._purchases(known).clip(min=1) if summary.how == "mean" else 1
        return pl.Series(totals / divisors).round_sig_figs(12).to_numpy(writable=True)

    def _purchases(self, lines: Ints) -> Floats:
        groups = self._groups[lines]
        if not self._step.order:
            return np.bincount(groups, minlength=self._size).astype(float)
        orders = self._orders[lines]
        return self._distinct(groups, orders) + np.bincount(groups, orders < 0, self._size)

    @cached_property
    def _orders(self) -> Ints:
        """Any number that tells them apart: putting a million in order would take far longer."""
        column = as_written(self._log[self._step.order])
        hashes = (texts_of(column).hash().to_numpy() >> 1).astype(np.int64)
        return np.where(column.gaps, -1, hashes)[self._lines]

    def _distinct(self, groups: Ints, codes: Ints) -> Floats:
        pairs = pl.DataFrame({"group": groups, "code": codes}).filter(codes >= 0).unique()
        return np.bincount(pairs["group"].to_numpy(), minlength=self._size).astype(float)

    def _reduced(self, values: Floats, how: str) -> Floats:
        lines = pl.DataFrame({"group": self._groups, "value": values}, nan_to_null=True)
        found = lines.group_by("group").agg(getattr(pl.col("value"), how)()).sort("group")
        return found["value"].to_numpy(writable=True)

    def _codes(self, name: str) -> tuple[Ints, pl.Series]:
        """For the lines that count; and what each code is called."""
        codes, first_rows = numbered(column := as_written(self._log[name]))
        return codes[self._lines], texts_of(column.part(first_rows))

    def _commonest(self, name: str) -> pl.Series:
        codes, names = self._codes(name)
        lines = pl.DataFrame({"group": self._groups, "code": codes})
        code = pl.col("code")
        found = lines.group_by("group").agg(code.filter(code >= 0).mode().min()).sort("group")
        return names.gather(found["code"])

    def _shares(self, summary: Summary) -> Iterator[Floats]:
        codes, names = self._codes(summary.of)
        keys, wanted = (
            pl.select(category_keys(pl.lit(own))).to_series().to_list()
            for own in (names, pl.Series(summary.levels, dtype=pl.String))
        )
        lines = np.bincount(self._groups, codes >= 0, self._size)
        for level in wanted:
            has_it = codes == (keys.index(level) if level in keys else len(keys))
            yield np.bincount(self._groups, has_it, self._size) / np.where(lines, lines, np.nan)
