"""Where each point stands on a flat canvas. A view never changes the clustering."""

from dataclasses import dataclass, field, replace
from enum import StrEnum
from functools import cached_property

import numpy as np

from clusterlab.analysis.layouts import tsne
from clusterlab.analysis.layouts.axis_order import across_first
from clusterlab.base.arrays import Floats
from clusterlab.base.axis import Axis
from clusterlab.features.categories import coded
from clusterlab.features.encoder import Measure
from clusterlab.features.matrix import Features
from clusterlab.features.pca import principal_axes
from clusterlab.geometry.metrics import EUCLIDEAN, Metric
from clusterlab.tables.answer_forms import Scale
from clusterlab.tables.table import Column, Kind

MOST_TSNE_ROWS = 20_000
_FAR = 20
"""Times the extent of the points."""
_FINE_TURNS = np.geomspace(1e-4, 0.05, 10)[:, None] * [1, -1]
_SECTORS = 180
"""In more columns than this, a ring is measured in fewer that stand for them."""


class ViewKind(StrEnum):
    USUAL = "usual"
    """The clustered columns if there are two at most, else PCA."""
    COLUMNS = "columns"
    PCA = "pca"
    TSNE = "tsne"


@dataclass(frozen=True)
class View:
    kind: ViewKind = ViewKind.USUAL
    x: str = ""
    y: str = ""


@dataclass(frozen=True, eq=False)
class Projection:
    """The linear map from the clustered space to the canvas."""

    matrix: Floats
    """(d, 2)"""
    offset: Floats

    def __call__(self, points: Floats) -> Floats:
        return points @ self.matrix + self.offset

    def shape(self, covariances: Floats) -> Floats:
        """(k, 2, 2) from (k, d, d)."""
        if covariances.ndim == 2:  # only the diagonals
            return self.matrix.T @ (covariances[:, :, None] * self.matrix)
        return self.matrix.T @ covariances @ self.matrix

    def reach(self, metric: Metric, center: Floats, radius: float) -> tuple[Floats, Floats]:
        """(m, 2) strides on the canvas, all around `center`, and how many of each make `radius`."""
        across, up = center @ self._plane
        fine = np.arctan2(up, across) + _FINE_TURNS  # to and from the origin
        turns = np.append(np.linspace(0, 2 * np.pi, 96), [fine, fine + np.pi])
        turns = np.sort(turns % (2 * np.pi))
        compass, plane = np.column_stack([np.cos(turns), np.sin(turns)]), self._plane
        if len(center) > _SECTORS and metric.power == 1:
            center, plane = np.zeros(_SECTORS), self._plane_by_sector
        elif len(center) > _SECTORS:  # lines and angles are the same in the space that they span
            off = np.linalg.norm(center - plane @ [across, up])
            center, plane = np.array([across, up, off]), np.eye(3, 2)
        directions = compass @ plane.T
        moving = directions.any(axis=1)  # one column has no up and down
        strides = compass[moving] @ (self._plane.T @ self.matrix)
        return strides, metric.reach(center, directions[moving], radius)

    @cached_property
    def _plane_by_sector(self) -> Floats:
        """(sectors, 2) in city blocks, columns that point the same way add up to one."""
        angles = np.arctan2(self._plane[:, 1], self._plane[:, 0])
        sectors, merged = np.floor(angles / np.pi * _SECTORS).astype(int), np.zeros((_SECTORS, 2))
        np.add.at(
            merged, sectors % _SECTORS, self._plane * (-1.0) ** (sectors // _SECTORS)[:, None]
        )
        return merged

    @cached_property
    def _plane(self) -> Floats:
        """(d, 2) its axes, at right angles and of length 1."""
        axes = np.linalg.qr(self.matrix)[0]
        return np.pad(axes, ((0, 0), (0, 2 - axes.shape[1])))

    def slide(self, point: Floats, xy: Floats) -> Floats:
        """`point`, moved within the plane of the view until it shows at `xy`."""
        return point + (xy - self(point)) @ np.linalg.pinv(self.matrix)


@dataclass(frozen=True, eq=False)
class Layout:
    features: Features
    kind: ViewKind
    xy: Floats
    """(n, 2); NaN where a category or an unclustered column on an axis has a gap."""
    axes: tuple[Axis, Axis]
    aspect: float | None = None
    """The length of a unit of x over a unit of y, if what looks near is near."""
    projection: Projection | None = None
    """None if centers and shapes have no place in this view."""
    directions: dict[str, Floats] = field(default_factory=dict)
    """In a PCA view, where each column points; the longest arrow first."""
    excuse: str = ""
    """Why this stands in for the view that was asked for."""

    @property
    def shows_true_lines(self) -> bool:
        """Whether what looks nearest is nearest: it is the whole space, and lines are distances."""
        is_whole = self.projection is not None and self.features.points.shape[1] == 2
        return is_whole and self.features.metric is EUCLIDEAN

    @cached_property
    def bounds(self) -> Floats:
        """(2, 2): the lowest and the highest x and y."""
        ends = [(np.fmin.reduce(along), np.fmax.reduce(along)) for along in self.xy.T]
        return np.nan_to_num(np.array(ends).T)

    def ring(self, center: Floats, radius: float) -> Floats:
        """(m, 2) the outline of what lies within `radius` of a (d,) point, in the view's plane."""
        assert self.projection is not None
        strides, steps = self.projection.reach(self.features.metric, center, radius)
        middle = self.projection(center)
        # A distance of directions never ends along some of them: those run out of the picture.
        extent = np.abs(self.bounds - middle).max(axis=0).clip(min=1e-300)
        endless = _FAR / np.abs(strides / extent).max(axis=1).clip(min=1e-300)
        outline: Floats = middle + strides * np.where(np.isfinite(steps), steps, endless)[:, None]
        return outline


def is_plottable(column: Column) -> bool:
    return column.values is not None or (column.kind is Kind.CATEGORY and not column.flags)


def lay_out(features: Features, view: View) -> Layout:
    plottable = [column.name for column in features.table.columns if is_plottable(column)]
    measures = list(features.encoder.measures)
    if view.kind is ViewKind.TSNE:
        return _tsne(features)
    if view.kind is ViewKind.COLUMNS and {view.x, view.y} <= {"", *plottable}:
        return _columns(features, view.x, view.y)
    plain = len(measures) == len(features.encoder.parts) <= 2 and features.encoder.axes is None
    if view.kind is ViewKind.PCA or not plain:
        return _pca(features)
    x, y = [*across_first(measures, features.metric), ""][:2]
    return _columns(features, x, y)


def _columns(features: Features, x: str, y: str) -> Layout:
    """A pair of columns; an empty name stands for the row number."""
    encoder, measures, width = features.encoder, features.encoder.measures, features.points.shape[1]
    (x_axis, across), (y_axis, up) = (_column_axis(features, n, measures.get(n)) for n in (x, y))
    xy = np.column_stack([across, up])
    if x not in measures or y not in measures:
        return Layout(features, ViewKind.COLUMNS, xy, (x_axis, y_axis))
    places = [encoder.spans[x].start, encoder.spans[y].start]
    spreads = np.array([measures[x].spread, measures[y].spread])
    centers = np.array([measures[x].center, measures[y].center])
    origin = encoder.expand(np.zeros((1, width)))[0, places]
    axes = encoder.axes
    picked = np.arange(width)[:, None] == places if axes is None else axes[:, places]
    projection = Projection(picked * spreads, origin * spreads + centers)
    aspect = None
    if width == 2 and x != y and axes is None:  # two components are not these two columns
        units = features.metric.stretch(features.points.mean(axis=0))[places] / spreads
        aspect = float(units[0] / units[1])
    return Layout(features, ViewKind.COLUMNS, xy, (x_axis, y_axis), aspect, projection)


def _column_axis(features: Features, name: str, measure: Measure | None) -> tuple[Axis, Floats]:
    if not name:
        return Axis("Row"), features.rows.astype(np.float64) + 1
    column, title = features.table[name], features.table.title(name)
    if column.values is None:
        levels, codes = coded(column)
        places = np.where(codes < 0, np.nan, codes)[features.rows]
        return Axis(title, name, words=tuple(enumerate(levels)), nominal=True), places
    values = (measure or Measure(name)).read(column, features.rows)[:, 0]
    if measure and (gaps := np.isnan(values)).any():  # shown where they are clustered
        filled = features.encoder.filled_rows(features.table, features.rows[gaps])
        values[gaps] = measure.decode(filled[:, features.encoder.spans[name].start])
    if measure and measure.log:
        return Axis(f"{title} (log scale)", name, measure.log), measure.log.apply(values)
    words = tuple(column.answers.levels.items()) if isinstance(column.answers, Scale) else ()
    return Axis(title, name, date=column.kind is Kind.DATE, words=words), values


def _pca(features: Features) -> Layout:
    points, encoder = features.points, features.encoder
    axes, shares = principal_axes(points, most=2)
    matrix = np.zeros((points.shape[1], 2))
    matrix[:, : len(axes)] = axes.T
    if encoder.axes is not None:  # the shares are of the columns, not of the kept components
        everything = encoder.filled_rows(features.table, features.rows)
        shares = shares * points.var(axis=0).sum() / (everything.var(axis=0).sum() or 1.0)
    first, second = (
        Axis(f"PC {index + 1} ({share:.0%} of variance)")
        for index, share in enumerate([*shares, 0.0][:2])
    )
    projection = Projection(matrix, -points.mean(axis=0) @ matrix)
    loadings = matrix if encoder.axes is None else encoder.axes.T @ matrix
    xy = projection(points)
    # Weighted by the spread, or a component that shows next to nothing would bend every arrow.
    arrows, titles = loadings * xy.std(axis=0), encoder.titles
    directions = {titles[j]: arrows[j] for j in np.argsort(-np.hypot(*arrows.T), kind="stable")}
    return Layout(features, ViewKind.PCA, xy, (first, second), 1.0, projection, directions)


def _tsne(features: Features) -> Layout:
    points = features.space.embedded
    if not 5 <= len(points) <= MOST_TSNE_ROWS or points.shape[1] < 2 or not points.std(0).any():
        excuse = (
            f"t-SNE needs two columns or more, and 5 to {MOST_TSNE_ROWS:,} rows that differ, "
            "so another view is shown."
        )
        return replace(lay_out(features, View()), excuse=excuse)
    xy = tsne.embed(points / points.std(), features.metric.power)
    return Layout(features, ViewKind.TSNE, xy, (Axis("t-SNE 1"), Axis("t-SNE 2")), 1.0)
