"""The profile table: clusters across and every column down, shaded by how far each stands out."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from PySide6.QtCore import QItemSelectionModel, QPoint, QRect, QSize, Qt
from PySide6.QtGui import QColor, QFontMetrics, QPainter, QResizeEvent
from PySide6.QtWidgets import QHeaderView, QStyle, QStyledItemDelegate, QStyleOptionViewItem

from clusterlab.analysis.profiles.cluster_profiles import Profiles
from clusterlab.analysis.profiles.lines import Line
from clusterlab.analysis.profiles.profile_table import (
    ABOUT_CLUSTERED_MARKS,
    HIGHER,
    LOWER,
    Cell,
    ProfileTable,
    Row,
)
from clusterlab.base.wording import count, percent
from clusterlab.tables.table import Kind
from clusterlab_gui.shown import Moment
from clusterlab_gui.style.theme import LIGHT, Theme, mix
from clusterlab_gui.widgets.controls import tip_text
from clusterlab_gui.widgets.figures import Figures
from clusterlab_gui.widgets.grid_view import RIGHT, Grid, GridModel, Index, Role
from clusterlab_gui.widgets.layouts import em

KEY = (
    f"Small figures: the index, 100 for all rows. * Not clustered. {HIGHER}{LOWER} Significant. On "
    "clustered columns, marks describe and do not test."
)
_MEASURED_ROWS, _PICTURED_ROWS = 400, 40
_ALL = "All rows"
_NOTHING = ProfileTable((), 0.0, ())
_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter


class ProfileGrid(Grid):
    """Its first column is for all rows. The titles are headers, so they stay in sight."""

    name = "Profile table"

    def __init__(self) -> None:
        super().__init__(self.name, lines=1.45)
        self.table, self.theme = _NOTHING, LIGHT
        self.moment: Moment | None = None
        self.cells = _Model(self)
        self.setHorizontalHeader(_Header(Qt.Orientation.Horizontal, self))
        self.setVerticalHeader(_Header(Qt.Orientation.Vertical, self))
        self.setModel(self.cells)
        for header in (self.horizontalHeader(), self.verticalHeader()):
            header.setSelectionModel(QItemSelectionModel(self.cells, self))  # as in `Grid`
            header.show()
        self.setItemDelegate(_Shaded(self))
        self.setSelectionMode(self.SelectionMode.NoSelection)
        self.setCornerButtonEnabled(False)
        self.setShowGrid(False)

    def set_theme(self, theme: Theme) -> None:
        self.theme = theme
        blank = f"QHeaderView, QTableCornerButton::section {{background: {theme.paper}; border: 0}}"
        if blank != self.styleSheet():
            self.setStyleSheet(blank)

    def show_profiles(self, profiles: Profiles, moment: Moment) -> None:
        self.placeholder = "Every column is the same in all rows."
        self._show(profiles.table, moment, [_ALL, *moment.titles[: len(profiles.clusters)]])

    def show_instead(self, message: str) -> None:
        self.placeholder = message
        self._show(_NOTHING, None, [])

    def label(self, row: Row) -> str:
        assert self.moment is not None
        if row.is_answer:
            return f"    {row.line.answer}"
        title = self.moment.result.features.table.title(row.line.name)
        return title if row.line.clustered else f"{title} *"

    def cell_at(self, row: int, place: int) -> Cell | None:
        line, _, has_figures = self.table.rows[row]
        if not has_figures:
            return None
        if place:
            return self.table.cell(line, place - 1)
        return Cell(line.text(line.mean), "", "", self.theme.paper, 0)

    def figures(self) -> Figures | None:
        """All of it, with whole names and all digits."""
        if self.moment is None:
            return None
        table, lines, titles = self.table, self.table.lines, self.cells.titles
        whole_title = self.moment.result.features.table.whole_title

        def columns() -> Iterator[tuple[str, Sequence[str | float | None]]]:
            yield "Column", [whole_title(line.name) for line in lines]
            yield "Answer", [line.answer for line in lines]
            yield "Clustered", ["yes" if line.clustered else "no" for line in lines]
            yield titles[0], [_copied(line, line.mean) for line in lines]
            indexes = [line.indexes for line in lines]
            for cluster, title in enumerate(titles[1:]):
                yield title, [_copied(line, line.means[cluster]) for line in lines]
                yield f"{title}: mark", [table.mark(line, cluster) for line in lines]
                yield f"{title}: index", [own[cluster] for own in indexes]

        return Figures("the profile table", columns)

    @property
    def message(self) -> str:
        return "" if self.table.rows else self.placeholder

    def paint_at(self, painter: QPainter, size: QSize) -> None:
        """Every cluster and the first lines, scaled to fit."""
        twin, lines = ProfileGrid(), min(len(self.table.rows), _PICTURED_ROWS)
        twin.set_theme(self.theme)
        twin.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        twin.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        twin.resize(max(size.width(), em(self, 20 + 7 * len(self.cells.titles))), 1)
        twin._show(self.table, self.moment, list(self.cells.titles))
        heading = twin.horizontalHeader().maximumHeight() + 2 * self.frameWidth()
        twin.resize(twin.width(), heading + lines * twin.verticalHeader().defaultSectionSize())
        rest = len(self.table.rows) - lines
        key = KEY + f" {count(rest, 'more line')} left off." * bool(rest)
        below = QRect(0, twin.height() + em(self, 0.5), twin.width(), em(self, 2.5))
        whole = below.united(twin.rect()).size()
        scale = min(size.width() / whole.width(), size.height() / whole.height())
        painter.fillRect(QRect(QPoint(), size), QColor(self.theme.paper))
        painter.translate(QRect(QPoint(), size - whole * scale).center())
        painter.scale(scale, scale)
        painter.setFont(self.font())
        painter.setPen(QColor(self.theme.muted))
        painter.drawText(below.adjusted(5, 0, 0, 0), Qt.TextFlag.TextWordWrap, key)
        twin.render(painter, QPoint())
        twin.deleteLater()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit()

    def _show(self, table: ProfileTable, moment: Moment | None, titles: list[str]) -> None:
        self.table, self.moment = table, moment
        self.fill(len(table.rows), titles, self._cell)
        self._fit()
        for header in (self.horizontalHeader(), self.verticalHeader()):
            header.viewport().update()

    def _fit(self) -> None:
        rows, measure = self.table.rows[:_MEASURED_ROWS], self.fontMetrics().horizontalAdvance
        labels = max((measure(self.label(row)) + em(self) for row in rows), default=0)
        figure = max((measure(row.line.text(row.line.mean)) for row in rows), default=0) + em(self)
        highest = (
            self.table.cell(row.line, int(np.nan_to_num(row.line.means).argmax())) for row in rows
        )
        needed = max((measure(cell.text + cell.index) for cell in highest), default=0)
        needed = max(needed + em(self, 1.2), em(self, 5))
        overall, clusters = (
            max(figure, measure(_ALL) + em(self)),
            max(len(self.cells.titles) - 1, 1),
        )
        room, across = self.width() - overall - em(self, 1.3), self.horizontalHeader()
        # Long labels give way to the clusters, but only so far.
        labels = min(labels, max(room - clusters * needed, self.width() // 4))
        width = max((room - labels) // clusters, needed)
        self.verticalHeader().setFixedWidth(labels)
        self.verticalHeader().setDefaultSectionSize(em(self, 1.45))
        across.setDefaultSectionSize(min(width, em(self, 14)))
        across.resizeSection(0, overall)
        is_long = any(measure(title) > across.sectionSize(1) - 8 for title in self.cells.titles)
        across.setFixedHeight(em(self, 2.6 + is_long) if rows else 0)
        self.updateGeometries()

    def _cell(self, row: int, place: int, role: Role) -> str | None:
        if (cell := self.cell_at(row, place)) is None:
            return None
        if role is not Role.ToolTipRole:
            is_text = role in (Role.DisplayRole, Role.AccessibleTextRole)
            return " ".join(filter(None, (cell.text, cell.mark, cell.index))) if is_text else None
        line = self.table.rows[row].line
        said = [line.name if line.answer is None else f"{line.name}: {line.answer}"]
        said += [f"{self.cells.titles[place]}: {'mean ' * (line.answer is None)}{cell.text}"]
        said += [f"Index {cell.index}, where all rows are 100."] * bool(cell.index)
        if cell.mark:
            way = "higher" if cell.mark == HIGHER else "lower"
            said += [f"Significantly {way} than in the other rows."]
            said += [ABOUT_CLUSTERED_MARKS] * line.clustered
        return "\n".join(said)


class _Model(GridModel):
    def __init__(self, grid: ProfileGrid) -> None:
        super().__init__(grid)
        self._grid = grid

    def headerData(self, section: int, way: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        rows = self._grid.table.rows
        if way is Qt.Orientation.Horizontal or section >= len(rows):
            return super().headerData(section, way, role)
        if role != Role.ToolTipRole:
            return self._grid.label(rows[section]) if role == Role.DisplayRole else None
        line = rows[section].line
        use = "Clustered" if line.clustered else "Not clustered"
        name = f"{line.name}: {line.answer}" if rows[section].is_answer else line.name
        return tip_text(f"{name}\n{use}. The clusters explain {percent(line.telling)} of it.")


class _Header(QHeaderView):
    def __init__(self, way: Qt.Orientation, grid: ProfileGrid) -> None:
        super().__init__(way, grid)
        self._grid = grid
        self.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)

    def paintSection(self, painter: QPainter, rect: QRect, section: int) -> None:
        grid, theme, metrics = self._grid, self._grid.theme, self.fontMetrics()
        if (moment := grid.moment) is None:
            return
        painter.fillRect(rect, QColor(theme.paper))
        box, middle = rect.adjusted(5, 0, -3, 0), Qt.TextElideMode.ElideMiddle
        painter.setPen(QColor(theme.ink))
        if self.orientation() is Qt.Orientation.Vertical:
            row = grid.table.rows[section]
            _rule_off(painter, rect, row, theme)
            text = metrics.elidedText(grid.label(row), middle, box.width())
            painter.drawText(box, _LEFT | Qt.TextFlag.TextSingleLine, text)
            return
        size = moment.sizes[section - 1] if section else len(moment.labels)
        color = moment.colors[section - 1] if section else theme.line
        painter.fillRect(rect.adjusted(2, rect.height() - 4, 0, 0), QColor(color))
        box.setBottom(rect.bottom() - 6)
        low = Qt.AlignmentFlag.AlignHCenter | Qt.AlignmentFlag.AlignBottom
        title = _in_two_lines(grid.cells.titles[section], metrics, box.width())
        painter.drawText(box.adjusted(0, 0, 0, -em(self)), low, title)
        painter.setPen(QColor(theme.muted))
        painter.drawText(box, low, count(int(size), "row") if section else f"{size:,}")


class _Shaded(QStyledItemDelegate):
    """The figure, and then its mark and its index, each in line with those above."""

    def __init__(self, grid: ProfileGrid) -> None:
        super().__init__(grid)
        self._grid = grid

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        grid, theme, box = self._grid, self._grid.theme, option.rect.adjusted(2, 1, 0, 0)
        _rule_off(painter, option.rect, grid.table.rows[index.row()], theme)
        if option.state & QStyle.StateFlag.State_HasFocus:
            painter.fillRect(
                option.rect.adjusted(0, 0, 2 - option.rect.width(), 0), QColor(theme.accent)
            )
        if (cell := grid.cell_at(index.row(), index.column())) is None:
            return
        fill = mix(theme.paper, cell.color, cell.shade)
        painter.fillRect(box, QColor(fill))
        painter.save()
        painter.setPen(QColor(theme.ink))
        # A figure that is too long for its place, such as a date, has no index and takes that room.
        mark, needed = em(grid, 0.8), option.fontMetrics.horizontalAdvance(cell.text) + 3
        end = max((box.width() - em(grid, 0.8)) // 2, min(needed, box.width() - mark))
        end = end if index.column() else box.width() - em(grid, 0.4)
        painter.drawText(QRect(box.left(), box.top(), end, box.height()), RIGHT, cell.text)
        small = painter.font()
        small.setPointSizeF(0.8 * grid.fontInfo().pointSizeF())
        painter.setFont(small)
        painter.drawText(box.adjusted(end + 2, 0, 0, 0), _LEFT, cell.mark)
        painter.setPen(QColor(mix(theme.ink, fill, 0.25)))
        right = max(
            end + mark + painter.fontMetrics().horizontalAdvance(cell.index), end + em(grid, 2.5)
        )
        painter.drawText(
            QRect(box.left(), box.top(), min(right, box.width()), box.height()), RIGHT, cell.index
        )
        painter.restore()


def _in_two_lines(text: str, metrics: QFontMetrics, width: int) -> str:
    words = text.split()
    fit = (
        n
        for n in range(len(words), 0, -1)
        if metrics.horizontalAdvance(" ".join(words[:n])) <= width
    )
    cut = next(fit, len(words))
    lines = filter(None, (" ".join(words[:cut]), " ".join(words[cut:])))
    return "\n".join(metrics.elidedText(line, Qt.TextElideMode.ElideRight, width) for line in lines)


def _rule_off(painter: QPainter, box: QRect, row: Row, theme: Theme) -> None:
    """A line above each column."""
    if not row.is_answer:
        painter.fillRect(box.left(), box.top(), box.width(), 1, QColor(theme.line))


def _copied(line: Line, value: float) -> str | float:
    return line.text(value) if line.answer is None and line.column.kind is Kind.DATE else value
