"""A cluster for every pixel of a picture, though only a sample of them was clustered."""

from collections.abc import Callable

import numpy as np

from clusterlab.algorithms.models import NearestRow
from clusterlab.base.arrays import UNLABELED, Ints, Labels
from clusterlab.base.errors import Refusal
from clusterlab.base.work import report
from clusterlab.features.gaps import usable_rows
from clusterlab.features.matrix import Features
from clusterlab.results.result import Result
from clusterlab.tables.formats.pictures.pixel_rows import PLACES, pixel_rows
from clusterlab.tables.table import Picture, Table

_COLORS = 2**24
_ROWS_AT_ONCE = 2**19


def picture_of(table: Table) -> Picture:
    if table.picture is None:
        raise Refusal(
            f"The rows of {table.name or 'this table'} are not a picture's pixels, so there is "
            "nothing to repaint. Write the labels to .csv, .xlsx or .parquet."
        )
    return table.picture


class Pixels:
    """Those of every `stride`-th line and column, as new rows for a clustered picture's table.

    A photograph has far fewer colors than pixels, so each color is labeled once, unless the
    pixel's place counts too.
    """

    def __init__(self, picture: Picture, clustered: Features, stride: int = 1) -> None:
        from clusterlab.tables.steps.later_steps import LaterSteps  # it needs polars

        self._picture, self._steps = picture, LaterSteps(clustered.table, force=True)
        self.values = np.ascontiguousarray(picture.pixels[::stride, ::stride])
        """(height, width, 4)"""
        height, width, _ = self.values.shape
        if {*clustered.encoder.columns, *self._steps.needed}.isdisjoint(PLACES):
            examples, self._row_of_pixel = _distinct(self.values.view("<u4").ravel() % _COLORS)
        else:
            examples = self._row_of_pixel = np.arange(height * width, dtype=np.int32)
        y, x = np.divmod(examples, width)
        self._places: Ints = (y * picture.pixels.shape[1] + x) * stride

    def labels(self, result: Result) -> Labels:
        """(height, width) by the rule for new rows; UNLABELED if transparent or left out."""
        return self._by_rule(result.label_rows)

    def nearest_points(self, features: Features) -> Labels:
        """As `labels`, but the nearest clustered point. A step in mid-run has no other rule."""
        points = np.arange(len(features.rows), dtype=np.int32)
        rule = NearestRow(features.points, points, metric=features.metric)

        def nearest(table: Table) -> Labels:
            rows = np.flatnonzero(usable_rows(table, features.preparation) & table.kept_rows())
            encoded = features.encoder_for_new_rows.encode_rows(table, rows)
            usable = features.metric.can_measure(encoded) & np.isfinite(encoded).all(axis=1)
            found = np.full(table.rows, UNLABELED, np.int32)
            if usable.any():
                found[rows[usable]] = rule.predict(encoded[usable])
            return found

        return self._by_rule(nearest)

    def _by_rule(self, rule: Callable[[Table], Labels]) -> Labels:
        parts = []
        for start in range(0, len(self._places), _ROWS_AT_ONCE):
            report("Repainting", start / len(self._places))
            rows = pixel_rows(self._picture, self._places[start : start + _ROWS_AT_ONCE])
            parts.append(rule(self._steps.row_by_row(rows)))
        labels = np.concatenate(parts)[self._row_of_pixel].reshape(self.values.shape[:2])
        if self._picture.visible < self._picture.size:
            labels[self.values[..., 3] == 0] = UNLABELED
        return labels


def _distinct(colors: Labels) -> tuple[Labels, Labels]:
    """A pixel of each color, and which of those each pixel is like. Sorting would take longer."""
    slots = np.zeros(_COLORS, np.int32)
    slots[colors] = np.arange(1, len(colors) + 1, dtype=np.int32)
    present = np.flatnonzero(slots)
    pixels = slots[present] - 1
    slots[present] = np.arange(len(present))
    return pixels, slots[colors]
