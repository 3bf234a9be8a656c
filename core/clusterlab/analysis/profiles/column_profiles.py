"""Each column of numbers, cluster by cluster. Gaps are skipped, also where they were filled."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from clusterlab.analysis.profiles.cluster_runs import Moments, Runs
from clusterlab.base.arrays import NOISE, Floats, Ints
from clusterlab.base.work import report
from clusterlab.features.encoder import Measure
from clusterlab.results.result import Result
from clusterlab.tables.blocks import for_each_column
from clusterlab.tables.table import Kind

QUANTILES = np.array([0.05, 0.25, 0.5, 0.75, 0.95])


@dataclass(frozen=True, eq=False)
class ColumnProfile:
    """In the user's units. The whole is every clustered row, noise included."""

    name: str
    clustered: bool
    mean: float
    median: float
    means: Floats
    """(k,); NaN for a cluster that has only gaps here, as in `medians` and `quantiles`."""
    medians: Floats
    """(k,)"""
    contrasts: Floats
    """(k,) how many standard deviations of the whole each mean lies above the whole's; no NaN.

    The heat map's colors and the sentences both come from these.
    """
    quantiles: Floats
    """(k + 1, 5) at `QUANTILES` for each cluster, and last for the whole."""
    telling: float
    """The share of the column's variance that lies between the clusters, from 0 to 1."""

    def called(self, title_of: Callable[[str], str]) -> str:
        return title_of(self.name)

    @property
    def digits(self) -> int:
        """Enough significant digits to tell the clusters apart, even for latitudes in one town."""
        low, high = np.nanmin(self.quantiles), np.nanmax(self.quantiles)
        wasted = np.log10(max(-low, high) / (high - low)) if high > low else 0
        return min(4 + max(int(wasted), 0), 15)


def profile_columns(result: Result, members: list[Ints]) -> tuple[ColumnProfile, ...]:
    """The measurements and whatever else is clustered as a number, the most telling first."""
    report("Describing the columns")
    features = result.features
    clustered = {part.name: part for part in features.encoder.parts if isinstance(part, Measure)}
    values = {
        column.name: column.values
        for column in features.table.columns
        if column.values is not None and (column.kind is Kind.NUMBER or column.name in clustered)
    }
    rows = [features.rows[points] for points in members]
    for at, period in features.metric.periods.items():
        name = features.encoder.columns[at]
        values[name] = _joined_across_the_seam(values[name], rows, period)
    runs = Runs.of([*rows, features.rows[result.point_labels == NOISE]])
    found = for_each_column(partial(_profiles, runs), list(values.values()))
    profiles = {
        name: ColumnProfile(name, name in clustered, *own)
        for name, own in zip(values, found, strict=True)
        if own
    }
    logs = {name: part.log for name, part in clustered.items() if part.log and name in profiles}
    on_logs = partial(_log_contrasts, runs)
    scaled = for_each_column(on_logs, [log.apply(values[name]) for name, log in logs.items()])
    for name, own in zip(logs, scaled, strict=True):
        profiles[name] = _on_log_scale(profiles[name], own)
    return tuple(sorted(profiles.values(), key=lambda profile: -profile.telling))


def _profiles(runs: Runs, block: Floats) -> list[tuple[Any, ...]]:
    """For each column, a profile's fields from `mean` on; nothing for one that does not vary."""
    values = runs.gathered(block)
    moments, quantiles = Moments.of(values, runs), runs.quantiles(values, QUANTILES)
    fields = zip(
        moments.mean.tolist(),
        quantiles[:, -1, 2].tolist(),
        moments.means,
        quantiles[:, :-1, 2],
        moments.contrasts,
        quantiles,
        moments.share_between.tolist(),
        strict=True,
    )
    return [own if varies else () for own, varies in zip(fields, moments.varies, strict=True)]


def _log_contrasts(runs: Runs, logs: Floats) -> list[Floats | None]:
    moments = Moments.of(runs.gathered(logs), runs)
    pairs = zip(moments.contrasts, moments.varies, strict=True)
    return [contrasts if varies else None for contrasts, varies in pairs]


def _on_log_scale(profile: ColumnProfile, scaled: Floats | None) -> ColumnProfile:
    """Under a long tail no mean is far below the whole's, so logarithms say how far it is.

    A cluster that is above on one scale and below on the other is called neither.
    """
    if scaled is None:
        return profile
    return replace(profile, contrasts=np.where(scaled * profile.contrasts > 0, scaled, 0.0))


def _joined_across_the_seam(values: Floats, members: list[Ints], period: float) -> Floats:
    """In a cluster that lies across the 180th meridian, count -179 as 181."""
    values = values.copy()
    for rows in members:
        own = values[rows]
        if np.ptp(own) > period / 2 > np.ptp(own % period):
            values[rows] = own % period
    return values
