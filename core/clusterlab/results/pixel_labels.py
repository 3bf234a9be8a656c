"""A cluster for every pixel of a picture, though only a sample of them was clustered."""

from collections.abc import Callable

import numpy as np

from clusterlab.algorithms.models import NearestRow
from clusterlab.base.arrays import UNLABELED, Bytes, Labels
from clusterlab.base.errors import Refusal
from clusterlab.base.work import in_chunks, report
from clusterlab.features.gaps import usable_rows
from clusterlab.features.matrix import Features
from clusterlab.results.result import Result
from clusterlab.tables.formats.pictures.pixel_rows import PLACES, pixel_rows
from clusterlab.tables.table import Picture, Table

_COLORS = 2**24
_ROWS_AT_ONCE, _PIXELS_AT_ONCE = 2**19, 2**18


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

        self._steps = LaterSteps(clustered.table, force=True)
        self._has_holes = picture.visible < picture.size
        self.values = np.ascontiguousarray(picture.pixels[::stride, ::stride])
        """(height, width, 4)"""
        if {*clustered.encoder.columns, *self._steps.needed}.isdisjoint(PLACES):
            self._source, self._row_of_pixel = _distinct(self.values)
            self._places = np.arange(self._source.size)
        else:
            lines, width = picture.pixels.shape[:2]
            y, x = np.ogrid[:lines:stride, :width:stride]
            self._source, self._places = picture, (y * width + x).ravel()
            self._row_of_pixel = np.arange(len(self._places), dtype=np.int32)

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
            rows = pixel_rows(self._source, self._places[start : start + _ROWS_AT_ONCE])
            parts.append(rule(self._steps.row_by_row(rows)))
        labels = np.concatenate(parts)[self._row_of_pixel].reshape(self.values.shape[:2])
        if self._has_holes:
            labels[self.values[..., 3] == 0] = UNLABELED
        return labels


def _distinct(pixels: Bytes) -> tuple[Picture, Labels]:
    """The different colors in one line, and each pixel's place in it. Sorting would take longer."""
    packed = pixels.view("<u4").ravel()
    is_present, places = np.zeros(_COLORS, bool), np.empty(len(packed), np.int32)

    def note(start: int, stop: int) -> None:
        places[start:stop] = packed[start:stop] & np.uint32(_COLORS - 1)
        is_present[places[start:stop]] = True

    in_chunks(note, len(packed), _PIXELS_AT_ONCE)
    colors, place_of_color = np.flatnonzero(is_present).astype("<u4"), np.empty(_COLORS, np.int32)
    place_of_color[colors] = np.arange(len(colors))

    def place(start: int, stop: int) -> None:
        places[start:stop] = place_of_color.take(places[start:stop])

    in_chunks(place, len(packed), _PIXELS_AT_ONCE)
    return Picture(colors.view(np.uint8).reshape(1, -1, 4)), places
