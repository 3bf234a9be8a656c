"""The rows and columns of a table that are clustered, as points."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np

from clusterlab.algorithms.algorithm import Algorithm, Offers
from clusterlab.base.arrays import Bools, Floats, Ints
from clusterlab.base.errors import Refusal
from clusterlab.base.wording import listing
from clusterlab.features.encoder import Category, Encoder
from clusterlab.features.fitting import fit_encoder, with_typical_rows
from clusterlab.features.gaps import estimates_gaps, row_gaps, usable_rows
from clusterlab.features.preparation import Preparation
from clusterlab.features.weights import stretches, weights_of
from clusterlab.geometry.column_layout import ColumnLayout, OneHot
from clusterlab.geometry.metrics import EUCLIDEAN, Metric
from clusterlab.geometry.space import Space
from clusterlab.tables.row_titles import row_title
from clusterlab.tables.table import Column, Table


@dataclass(frozen=True, eq=False)
class Features:
    table: Table
    preparation: Preparation
    """As it was applied: with what the metric decides for itself."""
    encoder: Encoder
    rows: Ints
    """(n,) the table row of each point, ascending."""
    space: Space
    gap_rows: int
    """How many rows were left out for their gaps."""
    unmeasurable_rows: int = 0
    """How many were left out because the metric has no distance for them."""

    @property
    def points(self) -> Floats:
        return self.space.points

    @property
    def metric(self) -> Metric:
        return self.space.metric

    @property
    def radius_unit(self) -> str:
        """What a distance in the clustered space is measured in."""
        preparation = self.preparation
        unchanged = preparation.scale == "none" and not (preparation.log or preparation.weights)
        return self.metric.unit or ("data units" if unchanged else "scaled units")

    @cached_property
    def weights(self) -> Floats:
        """(parts,) of each of the encoder's columns."""
        return weights_of(self.table, self.preparation, self.encoder.columns)

    @property
    def stretches(self) -> Floats:
        """(parts,) what those weights have multiplied the scaled columns by."""
        return stretches(self.weights, self.preparation, self.metric)

    @cached_property
    def estimated(self) -> Bools:
        """(n,) the points that rest in part on estimates."""
        return row_gaps(self.table, self.preparation).estimated[self.rows]

    @cached_property
    def encoder_for_new_rows(self) -> Encoder:
        """It can estimate gaps, even if the clustered rows had none and so needed no such fit."""
        if self.encoder.typical or not estimates_gaps(self.preparation):
            return self.encoder
        scaled = self.encoder.scaled_rows(self.table, self.rows)
        return with_typical_rows(self.encoder, scaled, self.metric.coordinates)

    def gaps_skipped_by(self, algorithm: Algorithm) -> bool:
        """Principal components have no gaps to skip: they are made from the estimates."""
        return Offers.SKIPPED_GAPS in algorithm.offers and self.encoder.axes is None

    def title_of(self, encoder_title: str) -> str:
        """What views call one of `encoder.titles`."""
        return self._titles.get(encoder_title, encoder_title)

    def titles_by(self, title: Callable[[str], str]) -> list[str]:
        """`encoder.titles`, with the `title` of each column in place of its name."""
        parts = self.encoder.parts
        return [title(p.name) + own.removeprefix(p.name) for p in parts for own in p.titles]

    @cached_property
    def _titles(self) -> dict[str, str]:
        return dict(zip(self.encoder.titles, self.titles_by(self.table.title), strict=True))

    def unused_columns(self) -> dict[str, str]:
        """By name, why each is not clustered."""
        used = set(self.table.unsplit(self.encoder.columns))
        return {c.name: c.reason or "not chosen" for c in self.table.columns if c.name not in used}

    def point_title(self, point: int) -> str:
        return row_title(self.table, int(self.rows[point]))

    def part(self, points: Ints) -> "Features":
        """Some of the points, ascending, scaled as the whole is."""
        return replace(self, rows=self.rows[points], space=self.space.part(points))


def prepare(
    table: Table,
    preparation: Preparation,
    removed: Ints | None = None,
    metric: Metric = EUCLIDEAN,
    encoder: Encoder | None = None,
) -> Features:
    """Fit the preparation to the rows that are not `removed`, unless its `encoder` is given."""
    preparation, kept = replace(preparation, **metric.fixed), table.kept_rows(removed)
    rows = rows_to_cluster(table, preparation, removed)
    gap_rows = int(np.count_nonzero(kept)) - len(rows)
    if encoder:
        points = encoder.encode_rows(table, rows)
    else:
        encoder, points = fit_encoder(table, preparation, rows, metric)
    measurable = metric.can_measure(points)
    if not measurable.any():
        raise Refusal(f"Every row is {metric.unmeasurable}. Choose another distance.")
    if unmeasurable := len(rows) - int(np.count_nonzero(measurable)):
        rows, points = rows[measurable], points[measurable]
    offsets = [part.center / part.spread for part in encoder.measures.values()]
    rounding = metric.rounding(points, float(np.linalg.norm(offsets)))
    space = Space(points, rounding, metric, partial(_layout, encoder, table, rows))
    return Features(table, preparation, encoder, rows, space, gap_rows, unmeasurable)


def rows_to_cluster(table: Table, preparation: Preparation, removed: Ints | None) -> Ints:
    kept = table.kept_rows(removed)
    if not kept.any():
        raise Refusal("There are no points to cluster. Add some, or open a file.")
    if not preparation.columns:
        raise Refusal(
            "No column is chosen. Choose the columns to cluster."
            if table.default_columns
            else f"None of the columns ({listing(table.names)}) looks like a measurement or a "
            "category. Choose the columns to cluster."
        )
    with_gaps = table.with_gaps(preparation.columns)
    _require_values(with_gaps, kept, "is empty")
    usable = kept & usable_rows(table, preparation)
    if not usable.any():
        gaps = "gaps in half or more of the" if estimates_gaps(preparation) else "a gap in the"
        raise Refusal(f"Every row has {gaps} chosen columns. Fill the gaps or use fewer columns.")
    _require_values(with_gaps, usable, "has values only in rows that are mostly gaps")
    return np.flatnonzero(usable)


def _require_values(columns: list[Column], rows: Bools, fault: str) -> None:
    for column in columns:
        if not np.count_nonzero(rows & ~column.gaps):
            raise Refusal(f'The column "{column.name}" {fault}. Cluster without it.')


def _layout(encoder: Encoder, table: Table, rows: Ints) -> ColumnLayout | None:
    if encoder.axes is not None:
        return None
    categories = (
        OneHot(encoder.spans[part.name], *part.encode(np.outer([0, 1], np.ones(len(part.levels)))))
        for part in encoder.parts
        if isinstance(part, Category)
    )
    with_gaps = np.ascontiguousarray(encoder.scaled_rows(table, rows)) if encoder.typical else None
    return ColumnLayout(tuple(categories), with_gaps)
