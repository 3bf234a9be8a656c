"""What the pointer is on, in words."""

import html

from clusterlab.base.arrays import NOISE
from clusterlab.base.wording import day, number
from clusterlab.features.matrix import Features
from clusterlab_gui.canvas.positions import Position, axes_of
from clusterlab_gui.shown import Shown
from clusterlab_gui.state.cell_text import cell_text

_MOST_COLUMNS = 12


def coordinates(shown: Shown, position: Position) -> str:
    axes = axes_of(shown)
    x, y = (
        day(value) if axis.date else number(value, 12)
        for axis, value in zip(axes, position.values(axes), strict=True)
    )
    return f"x {x}   y {y}"


def row_tip(shown: Shown, point: int) -> str:
    """HTML: the row's name, its cluster and its values, the clustered ones first."""
    assert shown.features is not None
    table = shown.features.table
    heading = f"<b>{html.escape(shown.features.point_title(point))}</b>"
    if shown.moment is not None and (label := shown.moment.labels[point]) >= NOISE:
        heading += f" · {html.escape(shown.moment.titles[label] if label >= 0 else 'Noise')}"
    if shown.features.estimated[point]:
        heading += " · gaps estimated"
    names = list(dict.fromkeys([*table.unsplit(shown.features.encoder.columns), *table.names]))
    lines = (
        f"<tr><td>{html.escape(name[:40])}&nbsp;&nbsp;</td>"
        f"<td>{_cell(shown.features, name, point)}</td></tr>"
        for name in names[:_MOST_COLUMNS]
    )
    title = f"<tr><td colspan='2'>{heading}</td></tr>"
    return f"<table style='white-space:pre'>{title}{''.join(lines)}</table>"


def _cell(features: Features, name: str, point: int) -> str:
    column, row = features.table[name], int(features.rows[point])
    is_estimated = features.estimated[point] and name in features.encoder.spans
    return html.escape(cell_text(column, row, is_estimated)[:60])
