"""What the pointer is on, in words."""

import html
import textwrap

import numpy as np

from clusterlab.analysis.pixel_grid import grid_of
from clusterlab.base.arrays import NOISE, Ints, Labels
from clusterlab.base.wording import count, percent, shortened
from clusterlab.document.palette import NOISE_COLOR, hex_colors
from clusterlab.features.matrix import Features
from clusterlab.tables.formats.pictures.pixel_rows import colors_of_rows
from clusterlab_gui.canvas.positions import Position, axes_of
from clusterlab_gui.plotting.images import image_tag
from clusterlab_gui.shown import Shown
from clusterlab_gui.state.cell_text import cell_text

_MOST_COLUMNS, _MOST_GROUPS = 12, 8
_MOST_LETTERS, _MOST_LINES = 40, 10
_IMAGE_SIDE = 112


def coordinates(shown: Shown, position: Position) -> str:
    axes = axes_of(shown)
    x, y = (axis.text(value, 12) for axis, value in zip(axes, position.values(axes), strict=True))
    return f"x {x}   y {y}"


def points_tip(shown: Shown, points: Ints) -> str:
    """HTML, for the points on one spot."""
    return row_tip(shown, int(points[0])) if len(points) == 1 else _stack_tip(shown, points)


def name_tip(name: str) -> str:
    """HTML: a column's whole name, which may be a long question."""
    lines = textwrap.wrap(name, 60, max_lines=_MOST_LINES, placeholder="…")
    return "<br>".join(map(html.escape, lines))


def row_tip(shown: Shown, point: int) -> str:
    """The row's name, its cluster and its values, the clustered ones first."""
    assert shown.features is not None
    features, table = shown.features, shown.features.table
    heading = f"<b>{_text(features.point_title(point))}</b>"
    if shown.moment is not None and (label := shown.moment.labels[point]) >= NOISE:
        heading += f" · {_text(shown.moment.title_of(label))}"
    if features.estimated[point]:
        heading += " · gaps estimated"
    names = list(dict.fromkeys([*table.unsplit(features.encoder.columns), *table.names]))
    pictured = set(grid.names if (grid := grid_of(table)) else ())
    listed = [name for name in names if name not in pictured][:_MOST_COLUMNS]
    lines = [(_text(table.title(name)), _cell(features, name, point)) for name in listed]
    if more := len(names) - len(listed):
        lines.append((f"<i>{more:,} more under Rows</i>", ""))
    return _card(heading, [*_appearance(features, point), *lines])


def _appearance(features: Features, point: int) -> list[tuple[str, str]]:
    """A row that is an image, or a pixel, shows as one."""
    table, row = features.table, int(features.rows[point])
    if grid := grid_of(table):
        return [(image_tag(grid.image_of(table, row), _IMAGE_SIDE), "")]
    if not table.rows_are_pixels:
        return []
    (color,) = hex_colors(colors_of_rows(table, np.array([row])))
    return [(f"<span style='background:{color}'>{' ' * 10}</span>", color)]


def _stack_tip(shown: Shown, points: Ints) -> str:
    """What the rows have in common, and how many of them each cluster has."""
    assert shown.layout is not None
    features, moment, coloring = shown.layout.features, shown.moment, shown.coloring
    lines = []
    for along, axis in enumerate(shown.layout.axes):
        if axis.column:
            places = shown.layout.xy[points, along]
            ends = [int(points[places.argmin()]), int(points[places.argmax()])]
            texts = dict.fromkeys(_cell(features, axis.column, end) for end in ends)
            lines.append((_text(features.table.title(axis.column)), " to ".join(texts)))
    if moment is not None:
        titles, colors = ["Noise", *moment.titles], [NOISE_COLOR, *moment.colors]
        lines += _shares(moment.labels[points] - NOISE, titles, colors)
    if coloring is not None and not coloring.is_scale:
        lines.append((f"<b>{_text(coloring.title)}</b>", ""))
        lines += _shares(coloring.codes[points], coloring.names, coloring.colors)
    return _card(f"<b>{count(len(points), 'row')} here</b>", lines)


def _shares(codes: Labels, titles: list[str], colors: list[str]) -> list[tuple[str, str]]:
    """The largest groups first. A code below 0 is in none."""
    sizes = np.bincount(codes[codes >= 0], minlength=1)
    order = np.argsort(-sizes, kind="stable")[: np.count_nonzero(sizes)]
    named = [
        (f"<span style='color:{colors[code]}'>●</span> {_text(titles[code])}", sizes[code])
        for code in order[:_MOST_GROUPS]
    ]
    if len(rest := order[_MOST_GROUPS:]):
        named.append((f"{len(rest):,} more", sizes[rest].sum()))
    return [(title, f"{size:,} ({percent(size / len(codes))})") for title, size in named]


def _cell(features: Features, name: str, point: int) -> str:
    column, row = features.table[name], int(features.rows[point])
    is_estimated = features.estimated[point] and name in features.encoder.spans
    return _text(cell_text(column, row, is_estimated))


def _card(heading: str, lines: list[tuple[str, str]]) -> str:
    rows = "".join(f"<tr><td>{name}&nbsp;&nbsp;</td><td>{value}</td></tr>" for name, value in lines)
    return f"<table style='white-space:pre'><tr><td colspan='2'>{heading}</td></tr>{rows}</table>"


def _text(words: str) -> str:
    """The user's own, on one short line."""
    return html.escape(shortened(" ".join(words.split()), _MOST_LETTERS))
