"""Where each point stands on a flat canvas. A view never changes the clustering."""

from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property

import numpy as np

from clusterlab.base.arrays import Floats
from clusterlab.base.axis import Axis
from clusterlab.base.errors import Refusal
from clusterlab.base.work import report
from clusterlab.features.encoder import Encoder, Measure
from clusterlab.features.matrix import EARTH_RADIUS_KM, Features
from clusterlab.features.pca import principal_axes
from clusterlab.tables.table import Kind

MOST_TSNE_ROWS = 20_000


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
        return self.matrix.T @ covariances @ self.matrix

    def slide(self, point: Floats, xy: Floats) -> Floats:
        """`point`, moved within the plane of the view until it shows at `xy`."""
        return point + (xy - self(point)) @ np.linalg.pinv(self.matrix)


@dataclass(frozen=True, eq=False)
class Layout:
    features: Features
    kind: ViewKind
    xy: Floats
    """(n, 2); NaN where an unclustered column on an axis has a gap."""
    axes: tuple[Axis, Axis]
    aspect: float | None = None
    """The length of a unit of x over a unit of y, if what looks near is near."""
    projection: Projection | None = None
    """None if centers and shapes have no place in this view."""
    directions: dict[str, Floats] = field(default_factory=dict)
    """In a PCA view, where each column points."""

    @property
    def shows_everything(self) -> bool:
        """True if the view is the whole clustered space, not a shadow of it."""
        return self.projection is not None and self.features.points.shape[1] == 2

    @cached_property
    def bounds(self) -> Floats:
        """(2, 2): the lowest and the highest x and y."""
        ends = [(np.fmin.reduce(along), np.fmax.reduce(along)) for along in self.xy.T]
        return np.nan_to_num(np.array(ends).T)

    def balls(self, xy: Floats, radius: float) -> Floats:
        """(m, 2, 2) the shapes, as covariances, that balls of `radius` have at (m, 2) `xy`."""
        if self.projection is None:
            return np.empty((0, 2, 2))
        stretch = np.ones((len(xy), self.features.points.shape[1]))
        if self.features.geographic:
            latitude = xy[:, int(self.projection.matrix[0].argmax())]
            stretch[:, 1] = 1 / np.cos(np.radians(latitude)).clip(min=0.01)
            radius = np.degrees(radius / EARTH_RADIUS_KM)
        matrix = self.projection.matrix
        shapes: Floats = np.einsum("di,md,dj->mij", matrix, (stretch * radius) ** 2, matrix)
        return shapes


def lay_out(features: Features, view: View) -> Layout:
    plottable = [column.name for column in features.table.columns if column.values is not None]
    measures = [part.name for part in features.encoder.parts if isinstance(part, Measure)]
    if view.kind is ViewKind.TSNE:
        return _tsne(features)
    if view.kind is ViewKind.COLUMNS and {view.x, view.y} <= {"", *plottable}:
        return _columns(features, view.x, view.y)
    plain = len(measures) == len(features.encoder.parts) <= 2 and features.encoder.axes is None
    if view.kind is ViewKind.PCA or not plain:
        return _pca(features)
    x, y = measures[::-1] if features.geographic else [*measures, ""][:2]
    return _columns(features, x, y)


def _columns(features: Features, x: str, y: str) -> Layout:
    """A pair of columns; an empty name stands for the row number."""
    encoder, width = features.encoder, features.points.shape[1]
    measures = {part.name: part for part in encoder.parts if isinstance(part, Measure)}
    (x_axis, across), (y_axis, up) = (_column_axis(features, n, measures.get(n)) for n in (x, y))
    xy = np.column_stack([across, up])
    if x not in measures or y not in measures:
        return Layout(features, ViewKind.COLUMNS, xy, (x_axis, y_axis))
    places = [encoder.spans[x].start, encoder.spans[y].start]
    spreads = np.array([measures[x].spread, measures[y].spread])
    centers = np.array([measures[x].center, measures[y].center])
    origin = encoder.expand(np.zeros((1, width)))[0, places]
    picked = (
        np.arange(width)[:, None] == places if encoder.axes is None else encoder.axes[:, places]
    )
    matrix = picked * spreads
    projection = Projection(matrix, origin * spreads + centers)
    aspect = float(spreads[1] / spreads[0]) if width == 2 and x != y else None
    if features.geographic and x != y:
        narrowing = max(float(np.cos(np.radians(features.points[:, 0].mean()))), 0.05)
        aspect = narrowing if y == encoder.columns[0] else 1 / narrowing
    whole = encoder.axes is None or width != 2  # two components are not these two columns
    return Layout(
        features, ViewKind.COLUMNS, xy, (x_axis, y_axis), aspect if whole else None, projection
    )


def _column_axis(features: Features, name: str, measure: Measure | None) -> tuple[Axis, Floats]:
    if not name:
        return Axis("Row"), features.rows.astype(np.float64) + 1
    column = features.table[name]
    measure = measure or Measure(name)
    values = measure.read(column, features.rows)[:, 0]
    if measure.log:
        return Axis(f"{name} (log scale)", name, measure.log), measure.log.apply(values)
    return Axis(name, name, date=column.kind is Kind.DATE), values


def _pca(features: Features) -> Layout:
    points, encoder = features.points, features.encoder
    axes, shares = principal_axes(points)
    matrix = np.zeros((points.shape[1], 2))
    matrix[:, : len(axes)] = axes[:2].T
    if encoder.axes is not None:  # the shares are of the columns, not of the kept components
        everything = Encoder(encoder.parts).encode_rows(features.table, features.rows)
        shares = shares * points.var(axis=0).sum() / (everything.var(axis=0).sum() or 1.0)
    first, second = (
        Axis(f"PC {index + 1} ({share:.0%} of variance)")
        for index, share in enumerate([*shares, 0.0][:2])
    )
    projection = Projection(matrix, -points.mean(axis=0) @ matrix)
    loadings = matrix if encoder.axes is None else encoder.axes.T @ matrix
    xy = projection(points)
    # Weighted by the spread, or a component that shows next to nothing would bend every arrow.
    directions = dict(zip(encoder.titles, loadings * xy.std(axis=0), strict=True))
    return Layout(features, ViewKind.PCA, xy, (first, second), 1.0, projection, directions)


def _tsne(features: Features) -> Layout:
    from clusterlab.base import isolated

    points = features.scored_points
    if not 5 <= len(points) <= MOST_TSNE_ROWS or points.shape[1] < 2 or not points.std(0).any():
        raise Refusal(
            f"t-SNE needs two columns or more, and 5 to {MOST_TSNE_ROWS:,} rows that differ. "
            "The PCA view takes any data."
        )
    report("Laying out with t-SNE")
    xy = isolated.call(_embed, points / points.std())
    return Layout(features, ViewKind.TSNE, xy, (Axis("t-SNE 1"), Axis("t-SNE 2")), 1.0)


def _embed(points: Floats) -> Floats:
    from sklearn.manifold import TSNE

    perplexity = min(30.0, (len(points) - 1) / 3)
    return np.asarray(TSNE(perplexity=perplexity, random_state=0).fit_transform(points), float)
