"""Each column of numbers, cluster by cluster. Gaps are skipped, also where they were filled."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any

import numpy as np

from clusterlab.analysis.profiles.group_statistics import Moments, RowGroups
from clusterlab.analysis.profiles.lines import Line
from clusterlab.analysis.profiles.members import members_of
from clusterlab.analysis.profiles.quantities import has_true_zero, rounded
from clusterlab.base.arrays import NOISE, Floats, Ints
from clusterlab.base.axis import Log
from clusterlab.base.work import report
from clusterlab.results.result import Result
from clusterlab.tables.blocks import for_each_column
from clusterlab.tables.row_titles import value_text
from clusterlab.tables.table import Column, Kind, Table

QUANTILES = np.array([0.05, 0.25, 0.5, 0.75, 0.95])

_MOSTLY_POSITIVE = 0.8
"""The mean over the mean without signs. Below this, gains and losses spoil a ratio."""
_MOST_DECIMALS, _LARGEST_PLAIN = 10, 1e15


@dataclass(frozen=True, eq=False, kw_only=True)
class ColumnProfile(Line):
    """Its `telling` is the share of the column's variance that lies between the clusters."""

    quantiles: Floats
    """(k + 1, 5) at `QUANTILES` for each cluster, and last for the whole."""
    log: Log | None = None
    """Set if its logarithm is clustered."""
    is_share: bool = False
    """Its values are parts of 1, and read as percentages."""

    @property
    def medians(self) -> Floats:
        return self.quantiles[:-1, 2]

    @cached_property
    def decimals(self) -> int | None:
        """Enough to tell the clusters apart, even for latitudes in one town.

        None for dates, and for numbers that need an exponent.
        """
        low, high = float(np.nanmin(self.quantiles)), float(np.nanmax(self.quantiles))
        size = min(high - low or math.inf, self.mean if self.has_index else math.inf)
        size = size if size < math.inf else abs(self.mean) or 1.0
        decimals = max(2 - math.floor(math.log10(size)), 0)
        decimals = max(decimals - 3, 1) if self.is_share else decimals
        is_plain = decimals <= _MOST_DECIMALS and max(-low, high) < _LARGEST_PLAIN
        return decimals if is_plain and self.column.kind is not Kind.DATE else None

    def text(self, value: float) -> str:
        if self.decimals is None or math.isnan(value):
            return value_text(self.column, value)
        if self.is_share:
            return f"{value:z.{self.decimals}%}"
        return f"{value:z,.{self.decimals}f}" + "%" * self.column.in_percent

    def spoken(self, value: float, beside: float) -> str:
        if self.decimals is None or math.isnan(value):
            return self.text(value)
        unit = 100 if self.is_share else 1
        text = rounded(unit * value, unit * beside, self.decimals, is_amount=self.has_index)
        return text + "%" * (self.is_share or self.column.in_percent)


def profile_columns(result: Result, columns: Sequence[Column]) -> list[ColumnProfile]:
    """Those of these columns of numbers that vary."""
    report("Describing the columns")
    features, clustered = result.features, result.features.encoder.measures
    values = {column.name: column.values for column in columns if column.values is not None}
    rows = [features.rows[points] for points in members_of(result)]
    for at, period in features.metric.periods.items():
        if (name := features.encoder.columns[at]) in values:
            values[name] = _joined_across_the_seam(values[name], rows, period)
    groups = RowGroups.of([*rows, features.rows[result.point_labels == NOISE]])
    found = for_each_column(partial(_fields, groups), list(values.values()))
    profiles, made = {}, _made_by_steps(features.table)
    for column, own in zip(columns, found, strict=True):
        if own:
            own["is_share"] = made.get(column.name, "").endswith("shares")
            own["has_index"] &= made.get(column.name) != "shape"
            own["has_index"] &= has_true_zero(column, *own["quantiles"][-1, [0, -1]])
            is_clustered = column.name in clustered
            profiles[column.name] = ColumnProfile(column=column, clustered=is_clustered, **own)
    logs = {name: part.log for name, part in clustered.items() if part.log and name in profiles}
    on_logs = partial(_log_contrasts, groups)
    scaled = for_each_column(on_logs, [log.apply(values[name]) for name, log in logs.items()])
    for (name, log), own_scale in zip(logs.items(), scaled, strict=True):
        profiles[name] = _on_log_scale(replace(profiles[name], log=log), log, *own_scale)
    return list(profiles.values())


def _made_by_steps(table: Table) -> dict[str, str]:
    """How each column was made: "shape", "shares" or another summary."""
    makers = [table.series, *(table.grouping.summaries if table.grouping else ())]
    return {name: maker.how for maker in makers if maker for name in maker.made}


def _fields(groups: RowGroups, block: Floats) -> list[dict[str, Any]]:
    """For each column, the figures of its profile; none for one that does not vary."""
    values = groups.gathered(block)
    moments = Moments.of(values, groups)
    is_positive = np.nansum(values, axis=1) > _MOSTLY_POSITIVE * np.nansum(np.abs(values), axis=1)
    fields: dict[str, Any] = {
        "mean": moments.mean.tolist(),
        "means": moments.means,
        "contrasts": moments.contrasts,
        "chances": moments.chances,
        "quantiles": groups.quantiles(values, QUANTILES),
        "telling": moments.share_between.tolist(),
        "has_index": (is_positive & ~(moments.means < 0).any(axis=1)).tolist(),
    }
    return [
        {name: own[at] for name, own in fields.items()} if varies else {}
        for at, varies in enumerate(moments.varies & np.isfinite(moments.mean))
    ]


def _log_contrasts(groups: RowGroups, logs: Floats) -> list[tuple[Floats, float]]:
    """With each column's standard deviation, which is 0 if it does not vary."""
    moments = Moments.of(gathered := groups.gathered(logs), groups)
    spreads = np.nanstd(gathered, axis=1) * moments.varies
    return list(zip(moments.contrasts, spreads.tolist(), strict=True))


def _on_log_scale(profile: ColumnProfile, log: Log, scaled: Floats, spread: float) -> ColumnProfile:
    """Under a long tail no mean is far below the whole's, so logarithms say how far it is.

    A cluster is never called more than twice as far off as the mean that is shown for it: 8.5 is
    not high against 7.9, however many rows have 1 or 2.
    """
    if not spread:
        return profile
    shown = np.nan_to_num(log.apply(profile.means) - log.apply(np.array(profile.mean))) / spread
    nearer = np.where(2 * abs(shown) < abs(scaled), 2 * shown, scaled)
    return replace(profile, contrasts=np.where(scaled * shown > 0, nearer, 0.0))


def _joined_across_the_seam(values: Floats, members: list[Ints], period: float) -> Floats:
    """In a cluster that lies across the 180th meridian, count -179 as 181."""
    values = values.copy()
    for rows in members:
        own = values[rows]
        if np.ptp(own) > period / 2 > np.ptp(own % period):
            values[rows] = own % period
    return values
