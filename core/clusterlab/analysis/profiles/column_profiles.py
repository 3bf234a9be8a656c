"""Each column of numbers, cluster by cluster. Gaps are skipped, also where they were filled."""

from dataclasses import dataclass

import numpy as np

from clusterlab.base.arrays import NOISE, Floats, Ints
from clusterlab.base.work import report
from clusterlab.features.encoder import Measure
from clusterlab.results.result import Result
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

    @property
    def digits(self) -> int:
        """Enough significant digits to tell the clusters apart, even for latitudes in one town."""
        low, high = np.nanmin(self.quantiles), np.nanmax(self.quantiles)
        wasted = np.log10(max(-low, high) / (high - low)) if high > low else 0
        return min(4 + max(int(wasted), 0), 15)


def profile_columns(result: Result, members: list[Ints]) -> tuple[ColumnProfile, ...]:
    """The measurements and whatever else is clustered as a number, the most telling first."""
    features = result.features
    clustered = {part.name: part for part in features.encoder.parts if isinstance(part, Measure)}
    periods = {features.encoder.columns[at]: own for at, own in features.metric.periods.items()}
    profiles = []
    for place, column in enumerate(features.table.columns):
        report("Describing the columns", place / len(features.table.columns))
        if column.values is None or not (column.kind is Kind.NUMBER or column.name in clustered):
            continue
        values = column.values[features.rows]
        if column.name in periods:
            _join_across_the_seam(values, members, periods[column.name])
        if varies(values):
            part = clustered.get(column.name)
            profiles.append(_profile(column.name, part, values, result, members))
    return tuple(sorted(profiles, key=lambda profile: -profile.telling))


def varies(values: Floats) -> bool:
    """False for nothing but gaps, and for values that differ only by rounding."""
    low, high = np.fmin.reduce(values), np.fmax.reduce(values)
    return bool(high / 2 - low / 2 > 4 * np.spacing(max(-low, high)))


def standardized(values: Floats) -> Floats:
    """`values` that vary, in standard deviations from their mean."""
    deviations = values - np.nanmean(values)
    deviations /= np.nanmax(np.abs(deviations))  # so that no square overflows
    return np.divide(deviations, np.nanstd(deviations))


def _profile(
    name: str, part: Measure | None, values: Floats, result: Result, members: list[Ints]
) -> ColumnProfile:
    standard = standardized(values)
    contrasts = np.nan_to_num(result.known_means(standard))
    quantiles = _quantiles([*(values[points] for points in members), values])
    logs = part.log.apply(values) if part and part.log else None
    return ColumnProfile(
        name=name,
        clustered=part is not None,
        mean=float(np.nanmean(values)),
        median=float(quantiles[-1, 2]),
        means=result.known_means(values),
        medians=quantiles[:-1, 2],
        contrasts=contrasts if logs is None else _on_log_scale(contrasts, logs, result),
        quantiles=quantiles,
        telling=_share_between(standard, contrasts, result),
    )


def _on_log_scale(contrasts: Floats, logs: Floats, result: Result) -> Floats:
    """Under a long tail no mean is far below the whole's, so logarithms say how far it is.

    A cluster that is above on one scale and below on the other is called neither.
    """
    if not varies(logs):
        return contrasts
    scaled = np.nan_to_num(result.known_means(standardized(logs)))
    return np.where(scaled * contrasts > 0, scaled, 0.0)


def _share_between(values: Floats, means: Floats, result: Result) -> float:
    """The correlation ratio, squared. Noise is no cluster, so it has no part in it."""
    inside = values[(result.point_labels != NOISE) & ~np.isnan(values)]
    if result.clusters < 2 or not len(inside) or not varies(inside):
        return 0.0
    between = result.totals(~np.isnan(values)) @ (means - inside.mean()) ** 2
    return min(float(between / (len(inside) * inside.var())), 1.0)


def _quantiles(groups: list[Floats]) -> Floats:
    """(groups, 5) as `np.nanquantile` gives them, which is too slow for thousands of groups."""
    ordered = np.concatenate([np.sort(group) for group in groups])  # gaps sort last
    starts = np.cumsum([0, *map(len, groups[:-1])])
    present = np.add.reduceat(~np.isnan(ordered), starts)
    places = np.outer((present - 1).clip(min=0), QUANTILES)
    below, above = (ordered[starts[:, None] + to(places).astype(int)] for to in (np.floor, np.ceil))
    quantiles: Floats = below + (above - below) * (places % 1)
    return quantiles


def _join_across_the_seam(values: Floats, members: list[Ints], period: float) -> None:
    """In a cluster that lies across the 180th meridian, count -179 as 181."""
    for points in members:
        own = values[points]
        if np.ptp(own) > period / 2 > np.ptp(own % period):
            values[points] = own % period
