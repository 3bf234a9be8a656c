"""How each column's values spread within the clusters."""

from collections.abc import Iterator, Sequence

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QResizeEvent
from PySide6.QtWidgets import QWidget

from clusterlab.analysis.profiles.cluster_profiles import Profiles
from clusterlab.analysis.profiles.column_profiles import QUANTILES, ColumnProfile
from clusterlab.analysis.profiles.members import largest
from clusterlab.base.arrays import Floats
from clusterlab.base.wording import count
from clusterlab.tables.row_titles import value_text
from clusterlab.tables.table import Column, Kind
from clusterlab_gui.charts.chart import Chart
from clusterlab_gui.plotting.pixel_mapping import PixelMapping
from clusterlab_gui.plotting.strokes import pen
from clusterlab_gui.shown import Moment
from clusterlab_gui.style.theme import tint
from clusterlab_gui.widgets.figures import Lines
from clusterlab_gui.widgets.layouts import em

_MOST_COLUMNS = 64
_LEFT, _RIGHT = Qt.AlignmentFlag.AlignLeft, Qt.AlignmentFlag.AlignRight
_CENTER = Qt.AlignmentFlag.AlignCenter
_QUANTILE_TITLES = ["Median" if share == 0.5 else f"{share:.0%}" for share in QUANTILES]


class Distributions(Chart):
    """Shows the most telling columns and the largest clusters that fit."""

    _columns: Sequence[ColumnProfile] = ()
    _moment: Moment | None = None
    _tips: Sequence[tuple[QRectF, str]] = ()

    def __init__(self) -> None:
        super().__init__("Distributions by cluster")

    def show_profiles(self, profiles: Profiles, moment: Moment) -> None:
        self._columns, self._moment = profiles.table.numbers, moment
        self.set_message("" if self._columns else "There is no column of numbers.", axes=False)
        self._ask_for_room()

    def show_instead(self, message: str) -> None:
        """In the middle of a tall chart, the message would be scrolled out of sight."""
        self._columns, self._moment = (), None
        self.setMinimumHeight(0)
        self.set_message(message)

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        super().resizeEvent(event)
        self._ask_for_room()

    def _ask_for_room(self) -> None:
        if self._moment is not None:
            line, clusters = em(self), min(self._moment.result.clusters, 20)
            across = max((self.width() - 16) // (11 * line), 1)
            down = -(-min(len(self._columns), _MOST_COLUMNS) // across)
            self.setMinimumHeight(round(down * (2.8 * line + 9 * (clusters + 1)) + 1.3 * line) + 20)

    def draw(self, painter: QPainter, mapping: PixelMapping) -> None:
        if self._moment is not None:
            self._tips = [*self._draw_columns(painter, mapping.rect, self._moment)]

    def tip_at(self, xy: Floats) -> str:
        pixel = self.mapping.point(*xy)
        return next((tip for box, tip in self._tips if box.contains(pixel)), "")

    def _footnote(self, painter: QPainter, text: str, columns: int, clusters: int) -> None:
        """`columns` and `clusters` are how many there was no room for."""
        cut = [count(n, what) for what, n in (("column", columns), ("cluster", clusters)) if n > 0]
        more = f"No room for {' and '.join(cut)}. " if cut else ""
        line = painter.fontMetrics().height()
        box = QRectF(4, self.mapping.height - line, self.mapping.width - 4, line)
        _write(painter, box, more + text, self.theme.muted, _LEFT)

    def lines(self) -> Lines:
        """Also of the columns and clusters that there is no room for."""
        if (moment := self._moment) is None:
            return []
        table = moment.result.features.table
        titles = [*moment.titles[: moment.result.clusters], "All"]
        lines = (
            [table.whole_title(column.name), title, *_copied(table[column.name], own.tolist())]
            for column in self._columns
            for title, own in zip(titles, column.quantiles, strict=True)
        )
        return [["Column", "Cluster", *_QUANTILE_TITLES], *lines]

    def _draw_columns(
        self, painter: QPainter, room: QRectF, moment: Moment
    ) -> Iterator[tuple[QRectF, str]]:
        """Gives the tooltip of each part as it draws it."""
        line = painter.fontMetrics().height()
        usable = room.height() - 1.3 * line
        clusters = largest(moment.sizes, max(int((usable - 3 * line) / 7) - 1, 1))
        across = max(min(int(room.width() / (11 * line)), len(self._columns)), 1)
        most_down = max(int(usable / (2.8 * line + 9 * (len(clusters) + 1))), 1)
        down = min(-(-len(self._columns) // across), most_down)
        width, height = room.width() / across, usable / down
        for place, column in enumerate(self._columns[: across * down]):
            box = QRectF(place % across * width, place // across * height, width, height)
            if _in_sight(painter, box):
                inner = box.adjusted(10, 0, -10, -6)
                yield from self._draw_column(painter, inner, column, moment, clusters)
                yield box, column.name
        hidden = len(self._columns) - across * down, moment.result.clusters - len(clusters)
        self._footnote(painter, "Box: the middle half. Line: 5% to 95%. Gray: all rows.", *hidden)

    def _draw_column(
        self,
        painter: QPainter,
        box: QRectF,
        column: ColumnProfile,
        moment: Moment,
        clusters: list[int],
    ) -> Iterator[tuple[QRectF, str]]:
        theme, line = self.theme, painter.fontMetrics().height()
        quantiles: Floats = column.quantiles[[*clusters, -1]]
        low, high = np.nanmin(quantiles), np.nanmax(quantiles)
        table = moment.result.features.table
        source, log, title = table[column.name], column.log, table.title(column.name)
        if log is not None:
            quantiles, title = log.apply(quantiles), f"{title} (log scale)"
        quantiles = quantiles - np.nanmin(quantiles)
        places = box.left() + quantiles / (np.nanmax(quantiles) or 1.0) * box.width()
        _write(
            painter, QRectF(box.left(), box.top(), box.width(), line), title, theme.ink, name=True
        )
        foot = QRectF(box.left(), box.bottom() - line, box.width(), line)
        _write(painter, foot, value_text(source, low, 3), theme.muted, _LEFT)
        _write(painter, foot, value_text(source, high, 3), theme.muted, _RIGHT)
        painter.setPen(pen(theme.line))
        painter.drawLine(foot.topLeft(), foot.topRight())
        step = (box.height() - 2.4 * line) / len(places)
        colors = [*(moment.colors[cluster] for cluster in clusters), theme.unlabeled]
        for row, (cluster, color) in enumerate(zip([*clusters, -1], colors, strict=True)):
            start, lower, median, upper, end = places[row]
            if np.isnan(median):
                continue
            y, half = box.top() + 1.2 * line + (row + 0.5) * step, min(0.36 * step, 0.5 * line)
            painter.setPen(pen(color, 1.2))
            painter.setBrush(tint(color, 0.75))
            painter.drawLine(QPointF(start, y), QPointF(end, y))
            painter.drawRect(QRectF(lower, y - half, upper - lower, 2 * half))
            painter.setPen(pen(theme.ink, 1.6))
            painter.drawLine(QPointF(median, y - half), QPointF(median, y + half))
            values = map(column.text, column.quantiles[cluster])
            spread = ", ".join(map("{}: {}".format, _QUANTILE_TITLES, values))
            whose = moment.titles[cluster] if cluster >= 0 else "All"
            yield (
                QRectF(box.left(), y - step / 2, box.width(), step),
                f"{column.name}\n{whose}\n{spread}",
            )


def _copied(column: Column, values: Sequence[float]) -> Sequence[str | float]:
    return [value_text(column, value) for value in values] if column.kind is Kind.DATE else values


def _in_sight(painter: QPainter, box: QRectF) -> bool:
    """False for what is scrolled out of the window. A picture file has everything."""
    widget = painter.device()
    place = painter.worldTransform().mapRect(box).toAlignedRect()
    return not isinstance(widget, QWidget) or widget.visibleRegion().intersects(place)


def _write(
    painter: QPainter,
    box: QRectF,
    text: str,
    color: str,
    where: Qt.AlignmentFlag = _CENTER,
    *,
    name: bool = False,
) -> None:
    """A `name` that is too long keeps both of its ends, since either may tell it from the next."""
    cut = Qt.TextElideMode.ElideMiddle if name else Qt.TextElideMode.ElideRight
    painter.setPen(QColor(color))
    text = painter.fontMetrics().elidedText(text, cut, int(box.width()) - 2)
    painter.drawText(box, where | Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextSingleLine, text)
