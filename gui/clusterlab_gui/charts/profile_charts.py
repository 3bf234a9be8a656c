"""How the clusters differ, column by column: as a heat map, and as distributions."""

from collections.abc import Iterator, Sequence

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QResizeEvent
from PySide6.QtWidgets import QWidget

from clusterlab.analysis.profiles.answer_shares import AnswerShare
from clusterlab.analysis.profiles.column_profiles import QUANTILES, ColumnProfile
from clusterlab.base.arrays import Floats
from clusterlab.base.axis import Log
from clusterlab.base.wording import count, percent
from clusterlab.tables.row_titles import value_text
from clusterlab.tables.table import Column, Kind
from clusterlab_gui.charts.chart import Chart
from clusterlab_gui.charts.ranked_profiles import RankedProfiles
from clusterlab_gui.plotting.pixel_mapping import PixelMapping
from clusterlab_gui.plotting.strokes import pen
from clusterlab_gui.shown import Moment
from clusterlab_gui.style.theme import mix, tint
from clusterlab_gui.widgets.figures import Lines
from clusterlab_gui.widgets.layouts import em

_HIGH, _LOW = "#d95f2b", "#2f7fd0"
_MOST_COLUMNS = 64
_FULL_CONTRAST = 2.0
_LEFT, _RIGHT = Qt.AlignmentFlag.AlignLeft, Qt.AlignmentFlag.AlignRight
_CENTER = Qt.AlignmentFlag.AlignCenter
_QUANTILE_TITLES = ["Median" if share == 0.5 else f"{share:.0%}" for share in QUANTILES]


class ProfileChart(Chart):
    """Shows the most telling columns and the largest clusters that fit."""

    _profiles: RankedProfiles | None = None
    _moment: Moment | None = None
    _tips: Sequence[tuple[QRectF, str]] = ()

    def show_profiles(self, profiles: RankedProfiles, moment: Moment) -> None:
        self._profiles, self._moment = profiles, moment
        self.set_message(
            "" if self.lines_of(profiles) else "There is no column of numbers.", axes=False
        )
        self._ask_for_room()

    def show_instead(self, message: str) -> None:
        """In the middle of a tall chart, the message would be scrolled out of sight."""
        self._profiles = self._moment = None
        self.setMinimumHeight(0)
        self.set_message(message)

    def lines_of(self, profiles: RankedProfiles) -> Sequence[ColumnProfile | AnswerShare]:
        return profiles.columns

    def height_for(self, columns: int, clusters: int, width: int) -> float:
        raise NotImplementedError

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        super().resizeEvent(event)
        self._ask_for_room()

    def _ask_for_room(self) -> None:
        if (profiles := self._profiles) is not None:
            columns, clusters = (
                min(len(self.lines_of(profiles)), _MOST_COLUMNS),
                len(profiles.clusters),
            )
            self.setMinimumHeight(round(self.height_for(columns, clusters, self.width() - 16)) + 20)

    def draw(self, painter: QPainter, mapping: PixelMapping) -> None:
        if self._profiles is not None and self._moment is not None:
            self._tips = [*self.draw_profiles(painter, mapping.rect, self._profiles, self._moment)]

    def draw_profiles(
        self, painter: QPainter, room: QRectF, profiles: RankedProfiles, moment: Moment
    ) -> Iterator[tuple[QRectF, str]]:
        """Gives the tooltip of each part as it draws it."""
        raise NotImplementedError

    def lines(self) -> Lines:
        profiles, moment = self._profiles, self._moment
        return [] if profiles is None or moment is None else self.figures_of(profiles, moment)

    def figures_of(self, profiles: RankedProfiles, moment: Moment) -> Lines:
        """Also of the columns and clusters that there is no room for."""
        raise NotImplementedError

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


class HeatMap(ProfileChart):
    def __init__(self) -> None:
        super().__init__("Heat map of cluster means")

    def lines_of(self, profiles: RankedProfiles) -> Sequence[ColumnProfile | AnswerShare]:
        return profiles.lines

    def height_for(self, columns: int, clusters: int, width: int) -> float:
        return em(self, 1.2) * (columns + 3.2)

    def figures_of(self, profiles: RankedProfiles, moment: Moment) -> Lines:
        table = moment.result.features.table

        def cells(line: ColumnProfile | AnswerShare) -> Sequence[str | float]:
            means = [*line.means, line.mean]
            return means if isinstance(line, AnswerShare) else _copied(table[line.name], means)

        lines = ([line.called(table.whole_title), *cells(line)] for line in profiles.lines)
        return [["Column", *moment.titles[: len(profiles.clusters)], "All"], *lines]

    def draw_profiles(
        self, painter: QPainter, room: QRectF, profiles: RankedProfiles, moment: Moment
    ) -> Iterator[tuple[QRectF, str]]:
        theme, table = self.theme, moment.result.features.table
        line = painter.fontMetrics().height()
        every = self.lines_of(profiles)
        columns = every[: max(int(room.height() / (1.2 * line)) - 3, 1)]
        names = [
            column.called(table.title) + ("" if column.clustered else " *") for column in columns
        ]
        widest = max(map(painter.fontMetrics().horizontalAdvance, names))
        left = min(widest + line, room.width() / 3)
        clusters = _largest(moment, int((room.width() - left) / (1.5 * line)) - 1)
        width = (room.width() - left) / (len(clusters) + 1)
        height = min((room.height() - 3 * line) / len(columns), 2.4 * line)
        for place, cluster in enumerate([*clusters, None]):
            head = QRectF(left + place * width, 0, width - 2, 1.2 * line)
            title = "All" if cluster is None else moment.titles[cluster]
            fits = width > 4 * line or cluster is None
            _write(painter, head, title if fits else str(cluster), theme.ink, name=True)
            yield head, title
            color = theme.muted if cluster is None else moment.colors[cluster]
            painter.fillRect(QRectF(head.left(), head.bottom(), head.width(), 4), QColor(color))
            for row, column in enumerate(columns):
                box = QRectF(head.left(), 1.7 * line + row * height, width - 2, height - 2)
                if not _in_sight(painter, box):
                    continue
                mean, contrast = column.mean, 0.0
                if cluster is not None:
                    mean, contrast = column.means[cluster], column.contrasts[cluster]
                strength = 0.8 * min(abs(float(contrast)) / _FULL_CONTRAST, 1)
                fill = mix(theme.window, _HIGH if contrast > 0 else _LOW, strength)
                painter.fillRect(box, QColor(fill))
                if isinstance(column, AnswerShare):
                    text = exact = "" if np.isnan(mean) else percent(mean)
                else:
                    text = value_text(table[column.name], mean, 3)
                    exact = f"mean {value_text(table[column.name], mean, column.digits)}"
                if width >= 3 * line:  # else the color and the tooltip must do
                    _write(painter, box, text, theme.ink)
                yield box, f"{column.name}\n{title}: {exact}"
        for row, (name, column) in enumerate(zip(names, columns, strict=True)):
            box = QRectF(0, 1.7 * line + row * height, left - 8, height - 2)
            _write(painter, box, name, theme.ink, _RIGHT, name=True)
            yield box, column.name
        what = "Means and shares" if profiles.answers else "Means"
        note = f"{what}: orange is above the whole, blue below."
        note += "" if all(column.clustered for column in columns) else "  * Not clustered."
        hidden = len(every) - len(columns), len(profiles.clusters) - len(clusters)
        self._footnote(painter, note, *hidden)


class Distributions(ProfileChart):
    def __init__(self) -> None:
        super().__init__("Distributions by cluster")

    def height_for(self, columns: int, clusters: int, width: int) -> float:
        line = em(self)
        down = -(-columns // max(width // (11 * line), 1))
        return down * (2.8 * line + 9 * (min(clusters, 20) + 1)) + 1.3 * line

    def figures_of(self, profiles: RankedProfiles, moment: Moment) -> Lines:
        table = moment.result.features.table
        titles = [*moment.titles[: len(profiles.clusters)], "All"]
        lines = (
            [table.whole_title(column.name), title, *_copied(table[column.name], own.tolist())]
            for column in profiles.columns
            for title, own in zip(titles, column.quantiles, strict=True)
        )
        return [["Column", "Cluster", *_QUANTILE_TITLES], *lines]

    def draw_profiles(
        self, painter: QPainter, room: QRectF, profiles: RankedProfiles, moment: Moment
    ) -> Iterator[tuple[QRectF, str]]:
        line = painter.fontMetrics().height()
        usable = room.height() - 1.3 * line
        clusters = _largest(moment, int((usable - 3 * line) / 7) - 1)
        across = max(min(int(room.width() / (11 * line)), len(profiles.columns)), 1)
        most_down = max(int(usable / (2.8 * line + 9 * (len(clusters) + 1))), 1)
        down = min(-(-len(profiles.columns) // across), most_down)
        width, height = room.width() / across, usable / down
        for place, column in enumerate(profiles.columns[: across * down]):
            box = QRectF(place % across * width, place // across * height, width, height)
            if _in_sight(painter, box):
                inner = box.adjusted(10, 0, -10, -6)
                yield from self._draw_column(
                    painter, inner, column, moment, clusters, profiles.logs
                )
                yield box, column.name
        hidden = len(profiles.columns) - across * down, len(profiles.clusters) - len(clusters)
        self._footnote(painter, "Box: the middle half. Line: 5% to 95%. Gray: all rows.", *hidden)

    def _draw_column(
        self,
        painter: QPainter,
        box: QRectF,
        column: ColumnProfile,
        moment: Moment,
        clusters: list[int],
        logs: dict[str, Log],
    ) -> Iterator[tuple[QRectF, str]]:
        theme, line = self.theme, painter.fontMetrics().height()
        quantiles: Floats = column.quantiles[[*clusters, -1]]
        low, high = np.nanmin(quantiles), np.nanmax(quantiles)
        table = moment.result.features.table
        source, log, title = table[column.name], logs.get(column.name), table.title(column.name)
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
            values = (value_text(source, own, column.digits) for own in column.quantiles[cluster])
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


def _largest(moment: Moment, most: int) -> list[int]:
    return sorted(np.argsort(-moment.sizes, kind="stable")[: max(most, 1)].tolist())
