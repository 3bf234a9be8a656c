"""The rows and columns of a table that are clustered, as points."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from clusterlab.base.arrays import Bools, Floats, Ints
from clusterlab.base.errors import Refusal
from clusterlab.base.wording import listing
from clusterlab.features.categories import is_categorical
from clusterlab.features.encoder import Encoder, Measure
from clusterlab.features.fitting import fit_parts
from clusterlab.features.pca import principal_axes
from clusterlab.features.preparation import Preparation
from clusterlab.geometry.space import Space
from clusterlab.tables.table import Table

EARTH_RADIUS_KM = 6371.0088


@dataclass(frozen=True, eq=False)
class Features:
    table: Table
    preparation: Preparation
    encoder: Encoder
    rows: Ints
    """(n,) the table row of each point, ascending."""
    space: Space
    gap_rows: int
    """How many rows were left out for a gap."""
    geographic: bool = False

    @property
    def points(self) -> Floats:
        return self.space.points

    @cached_property
    def scored_points(self) -> Floats:
        """Points whose straight-line distances mean something: places are put on a globe."""
        if not self.geographic:
            return self.points
        latitude, longitude = np.radians(self.points).T
        across = np.cos(latitude)
        globe = [across * np.cos(longitude), across * np.sin(longitude), np.sin(latitude)]
        placed: Floats = EARTH_RADIUS_KM * np.column_stack(globe)
        placed -= placed.mean(axis=0)
        return placed

    @property
    def radius_unit(self) -> str:
        """What a distance in the clustered space is measured in."""
        if self.geographic:
            return "km"
        unchanged = self.preparation.scale == "none" and not self.preparation.log
        return "data units" if unchanged else "scaled units"

    def part(self, points: Ints) -> "Features":
        """Some of the points, ascending, scaled as the whole is."""
        space = Space(self.points[points], self.space.rounding)
        return replace(self, rows=self.rows[points], space=space)


def prepare(
    table: Table,
    preparation: Preparation,
    removed: Ints | None = None,
    geographic: bool = False,
    encoder: Encoder | None = None,
) -> Features:
    """Fit the preparation to the rows that are not `removed`, unless its `encoder` is given."""
    kept = np.ones(table.rows, bool)
    if removed is not None:
        kept[removed] = False
    rows = _complete_rows(table, preparation, kept)
    if encoder is None:
        fit = _fit_places if geographic else _fit
        encoder = fit(table, preparation, rows)
    points = encoder.encode_rows(table, rows)
    space = Space(points, _rounding(encoder, points))
    gap_rows = int(np.count_nonzero(kept)) - len(rows)
    return Features(table, preparation, encoder, rows, space, gap_rows, geographic)


def _complete_rows(table: Table, preparation: Preparation, kept: Bools) -> Ints:
    if not kept.any():
        raise Refusal("There are no points to cluster. Add some, or open a file.")
    if not preparation.columns:
        raise Refusal(
            "No column is chosen. Choose the columns to cluster."
            if table.measurements
            else f"None of the columns ({listing(table.names)}) looks like a measurement. "
            "Choose the columns to cluster."
        )
    complete = kept.copy()
    for name in preparation.columns:
        present = ~table[name].gaps
        if not (present & kept).any():
            raise Refusal(f'The column "{name}" is empty. Cluster without it.')
        if preparation.missing == "skip":
            complete &= present
    if not complete.any():
        raise Refusal("Every row has a gap in a chosen column. Fill the gaps or use fewer columns.")
    return np.flatnonzero(complete)


def _fit(table: Table, preparation: Preparation, rows: Ints) -> Encoder:
    for name in preparation.log:
        if name not in preparation.columns or is_categorical(table[name]):
            raise Refusal(f'"{name}" is not a clustered column of numbers, so it has no logarithm.')
    encoder = Encoder(fit_parts(table, preparation, rows))
    if not preparation.components:
        return encoder
    if preparation.components > (width := len(encoder.titles)):
        raise Refusal(f"{width} columns cannot give {preparation.components} components.")
    scaled = encoder.encode_rows(table, rows)
    axes, _ = principal_axes(scaled)
    return Encoder(encoder.parts, axes[: preparation.components], scaled.mean(axis=0))


def _fit_places(table: Table, preparation: Preparation, rows: Ints) -> Encoder:
    """Degrees stay as they are."""
    columns = [table[name] for name in preparation.columns]
    if len(columns) != 2 or any(column.values is None for column in columns):
        raise Refusal("Distance on the globe needs exactly two columns: latitude, then longitude.")
    if any(column.gaps[rows].any() for column in columns):
        raise Refusal("A missing place cannot be filled in. Leave out the rows with gaps.")
    first, second = (column.name.lower() for column in columns)
    if "lat" in second and "lat" not in first:
        columns.reverse()
    return Encoder(tuple(Measure(column.name) for column in columns))


def _rounding(encoder: Encoder, points: Floats) -> float:
    offsets = [part.center / part.spread for part in encoder.parts if isinstance(part, Measure)]
    extent = max(-points.min(), points.max()) * np.sqrt(points.shape[1])
    return float(2 * np.finfo(float).eps * (np.linalg.norm(offsets) + extent))
