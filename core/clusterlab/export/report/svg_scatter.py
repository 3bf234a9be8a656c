"""Every point in its cluster's color, as one picture whose size does not grow with the rows."""

import base64
import io
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

import numpy as np
from PIL import Image, ImageColor

from clusterlab.analysis.layouts.projections import Layout, View, ViewKind, lay_out
from clusterlab.analysis.profiles.separation import best_pair
from clusterlab.base.arrays import NOISE, Floats, Labels
from clusterlab.base.errors import Refusal
from clusterlab.base.work import checkpoint
from clusterlab.document.palette import NOISE_COLOR
from clusterlab.export.report.svg_scale import Scale, padded
from clusterlab.results.result import Result

WIDTH, HEIGHT = 720, 380
_SHARPNESS, _SMOOTHING = 2, 2
"""Picture pixels in a page pixel, and drawn pixels in a picture pixel."""


@dataclass(frozen=True, eq=False)
class Scatter:
    x: Scale
    y: Scale
    png: str
    """In base 64."""
    drawn: int
    """Every point, but for those with a gap in an unclustered column on an axis."""
    centers: Floats
    """(k, 2) in pixels; none if centers have no place in the view."""
    kind: ViewKind


def scatters(result: Result, view: View, colors: Sequence[str]) -> list[Scatter]:
    """The user's own `view`; and after PCA a pair of columns, in units that the reader knows."""
    if view.kind is ViewKind.TSNE:  # it would keep the report waiting
        view = View()
    layouts = [lay_out(result.features, view)]
    if any(axis.nominal for axis in layouts[0].axes):  # its dots would hide each other
        layouts = [lay_out(result.features, View())]
    if layouts[0].kind is ViewKind.PCA:
        with suppress(Refusal):
            layouts.append(lay_out(result.features, View(ViewKind.COLUMNS, *best_pair(result))))
    return [_scatter(result, layout, colors) for layout in layouts]


def _scatter(result: Result, layout: Layout, colors: Sequence[str]) -> Scatter:
    x, y = _scales(layout)

    def pixels(xy: Floats) -> Floats:
        return np.column_stack([x(xy[:, 0]), y(xy[:, 1])])

    placed = np.isfinite(layout.xy).all(axis=1)
    picture = io.BytesIO()
    draw(pixels(layout.xy[placed]), result.point_labels[placed], colors).save(picture, "PNG")
    centers = layout.projection(result.space_centers) if layout.projection else np.empty((0, 2))
    png = base64.b64encode(picture.getvalue()).decode()
    return Scatter(x, y, png, int(placed.sum()), pixels(centers), layout.kind)


def draw(pixels: Floats, labels: Labels, colors: Sequence[str]) -> Image.Image:
    """A dot for each of the (n, 2) page `pixels`, and beneath the dots a cross for noise."""
    zoom = _SHARPNESS * _SMOOTHING
    width, height = WIDTH * zoom, HEIGHT * zoom
    radius = round(zoom * float(np.clip(16 / max(len(labels), 1) ** 0.25, 0.5, 4.5)))
    across, down = np.rint(pixels * zoom).astype(int).T
    spots = down.clip(radius, height - radius - 1) * width + across.clip(radius, width - radius - 1)
    # Shuffled, so that no cluster hides another only because its rows come later.
    order = np.random.default_rng(0).permutation(len(labels))
    order = order[np.argsort(labels[order] != NOISE, kind="stable")]
    spots, labels = spots[order], labels[order]
    depths, noise = np.arange(len(labels), dtype=np.int32), np.count_nonzero(labels == NOISE)

    topmost = np.full(width * height, -1, np.int32)
    dy, dx = np.mgrid[-radius : radius + 1, -radius : radius + 1]
    dot = np.hypot(dx, dy) <= radius + 0.3
    cross = dot & (abs(abs(dx) - abs(dy)) <= radius // 4)
    for shape, points in (cross, slice(noise)), (dot, slice(noise, None)):
        for offset in (dy * width + dx)[shape]:
            checkpoint()
            np.maximum.at(topmost, spots[points] + offset, depths[points])

    inks = np.array(
        [ImageColor.getcolor(color, "RGBA") for color in (*colors, NOISE_COLOR)], np.uint8
    )
    paper = np.full((1, 4), 255, np.uint8)  # last, where a depth of -1 finds it
    # Four bytes as one number are looked up several times faster than three.
    packed = np.vstack([inks[labels], paper]).view(np.uint32).ravel()
    image = Image.frombuffer("RGBX", (width, height), packed[topmost], "raw", "RGBX", 0, 1)
    return image.reduce(_SMOOTHING).convert("RGB")


def _scales(layout: Layout) -> tuple[Scale, Scale]:
    ranges = np.array([padded(low, high) for low, high in layout.bounds.T])
    middles, spans = ranges.mean(axis=1), np.ptp(ranges, axis=1)
    if layout.aspect is not None:
        room = np.array([WIDTH / layout.aspect, HEIGHT])
        spans = room * (spans / room).max()
    (left, bottom), (right, top) = middles - spans / 2, middles + spans / 2
    x_axis, y_axis = layout.axes
    return Scale(x_axis, left, right, 0, WIDTH, 110), Scale(y_axis, bottom, top, HEIGHT, 0, 70)
