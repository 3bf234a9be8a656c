"""One row for each customer, from a log with a line for each purchase."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property

import numpy as np
import polars as pl

from clusterlab.base.arrays import Bools, Floats, Ints
from clusterlab.base.errors import Refusal
from clusterlab.base.wording import count, day
from clusterlab.base.work import report
from clusterlab.tables.cells.column_names import words_of
from clusterlab.tables.cells.kinds.kinds import CODE
from clusterlab.tables.step_forms import Per, Summary
from clusterlab.tables.steps.column_values import (
    as_written,
    category_keys,
    commonest,
    days_of,
    number_column,
    numbered,
    text_column,
    texts_of,
)
from clusterlab.tables.steps.log_periods import period_of, purchase_days
from clusterlab.tables.table import Column, Kind, Table

MOST_SHARES = 30
MOST_REFUNDS = 0.25
"""With more lines below zero, it is a balance and not money spent."""
_OF_AN_ORDER = re.compile(r"total|.*\b(?:order|invoice|basket|receipt|cart|grand)\b.*")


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


def remarks(log: Table, step: Per) -> Iterator[str]:
    """What the summaries take for granted."""
    if step.date and not np.isnan(last := period_of(days := purchase_days(log[step.date])).last):
        yield f"Days are counted to the log's last, {day(last)}."
        if strays := int(np.count_nonzero(np.isnan(days) & ~log[step.date].gaps)):
            yield f"{count(strays, 'date lies', 'dates lie')} years from the rest, and is skipped."
    if refunds := int(np.count_nonzero(_refunds(log, step) & log.kept_rows())):
        yield f"{count(refunds, 'line')} below zero: refunds count in totals, but not as purchases."
    blank = step.spend and int(np.count_nonzero(log[step.spend].gaps & log.kept_rows()))
    if blank:
        yield f'{count(blank, "line")} with no "{step.spend}" added nothing to the totals.'
    yield from (f'"{name}" repeats within an order, and counts once.' for name in step.once)


def _refunds(log: Table, step: Per) -> Bools:
    values = log[step.spend].values if step.spend else None
    return np.zeros(log.rows, bool) if values is None else values < 0


class Grouping:
    def __init__(self, log: Table, step: Per) -> None:
        self._log, self._step = log, step
        groups, self._first_lines = group_of_each_line(log, step.key)
        if not len(self._first_lines):
            raise Refusal(f'No line has a "{step.key}".')
        self._lines = np.flatnonzero(groups >= 0)
        self._groups, self._size = groups[self._lines], len(self._first_lines)

    def settled(self) -> Per:
        """The step, with all that later files must take over from this one."""
        summaries = []
        for summary in dict.fromkeys(self._step.summaries):
            if summary.kind.takes == "categories" and not summary.levels:
                codes, names = self._codes(summary.of)
                levels = names.gather(commonest(codes, MOST_SHARES)[0])
                summary = replace(summary, levels=tuple(levels))
            summaries.append(summary)
        summed = {own.of: self._values(own) for own in summaries if own.how in ("total", "mean")}
        spend = next((n for n, own in summed.items() if np.mean(own < 0) <= MOST_REFUNDS), "")
        once = tuple(name for name, own in summed.items() if self._is_of_whole_order(name, own))
        summaries = list(dict.fromkeys(summaries))
        self._step = replace(self._step, summaries=tuple(summaries), spend=spend, once=once)
        return self._step

    def _is_of_whole_order(self, name: str, values: Floats) -> bool:
        """By its name too, since two tickets in one order may well cost the same."""
        if not self._step.order or not _OF_AN_ORDER.fullmatch(words_of(name)):
            return False
        firsts = self._first_of_order
        pairs = pl.DataFrame({"group": self._groups, "order": self._orders, "value": values})
        return bool(
            not firsts.all() and (pairs.to_struct().is_first_distinct().to_numpy() <= firsts).all()
        )

    @cached_property
    def _first_of_order(self) -> Bools:
        pairs = pl.DataFrame({"group": self._groups, "order": self._orders})
        return np.asarray(pairs.to_struct().is_first_distinct().to_numpy() | (self._orders < 0))

    @cached_property
    def _is_purchase(self) -> Bools:
        return ~_refunds(self._log, self._step)[self._lines]

    def _values(self, summary: Summary) -> Floats:
        """For the lines that count."""
        column = self._log[summary.of]
        if column.values is None or not can_summarize("numbers", column):
            raise Refusal(f'"{summary.name}" needs numbers in "{summary.of}".')
        values = column.values[self._lines]
        is_repeated = summary.of in self._step.once
        return np.where(self._first_of_order, values, np.nan) if is_repeated else values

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
            log,
            columns=tuple(columns),
            outside=none,
            notes=notes,
            picture=None,
            text=None,
            identity=object(),
        )

    def _columns(self, summary: Summary) -> Iterator[Column]:
        if summary.how == "commonest":
            yield text_column(summary.name, self._commonest(summary.of))
        elif summary.kind.takes == "categories":
            # They are many, and all or nothing for a customer with one purchase.
            others = {own.how for own in self._step.summaries if own.kind.takes != "categories"}
            reason = "would drown out the other summaries" * bool(others - {"commonest"})
            for name, shares in zip(summary.made, self._shares(summary), strict=False):
                column = number_column(name, shares)
                yield replace(column, reason=column.reason or reason)
        elif summary.how in ("recency", "tenure"):
            # The whole file's last day, so that a filter on some products leaves "now" as it is.
            days = purchase_days(self._log[summary.of])
            end = np.fmax(period_of(days).last, self._step.until or -np.inf)
            days = np.where(self._is_purchase, days[self._lines], np.nan)
            own = self._reduced(days, "max" if summary.how == "recency" else "min")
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
        values = self._values(summary)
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
        groups = self._groups[lines := lines[self._is_purchase[lines]]]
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
        if how == "median":
            lines = pl.DataFrame({"group": self._groups, "value": values}, nan_to_null=True)
            return lines.group_by("group").median().sort("group")["value"].to_numpy(writable=True)
        found = np.full(self._size, np.nan)
        (np.fmax if how == "max" else np.fmin).at(found, self._groups, values)
        return found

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
        weights = 1.0 * ((codes >= 0) & self._is_purchase)
        if summary.how != "shares":
            if not self._step.spend or self._step.spend in self._step.once:
                raise Refusal("A share of spend needs the total of an amount that each line has.")
            weights *= np.nan_to_num(self._values(Summary("total", self._step.spend)))
        whole = np.bincount(self._groups, weights, self._size)
        for level in wanted:
            has_it = codes == (keys.index(level) if level in keys else len(keys))
            own = np.bincount(self._groups, weights * has_it, self._size)
            yield own / np.where(whole, whole, np.nan)
