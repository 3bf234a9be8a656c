"""A later file beside the clustered one: the verdict, the moves as tables, and their picture."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from PySide6.QtCore import QRectF, Qt, Signal
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QFrame, QMenu, QTabBar, QWidget

from clusterlab.base.wording import count
from clusterlab.export.flow_picture import Look, flow_svg
from clusterlab.export.move_tables import Comparison, Listing
from clusterlab.export.name_lines import name_lines
from clusterlab_gui.plotting.paint_guard import guarded_painting
from clusterlab_gui.widgets.controls import (
    Chooser,
    Line,
    button,
    label,
    menu_button,
    named,
    restyle,
)
from clusterlab_gui.widgets.grid_view import RIGHT, Grid, Role
from clusterlab_gui.widgets.layouts import column, em, row
from clusterlab_gui.widgets.side_window import SideWindow

_TABLES: dict[str, Callable[[Comparison], Listing]] = {
    "From and to": Comparison.cross_table,
    "Largest moves": Comparison.largest_moves,
    "Sizes": Comparison.sizes,
}
_CROSS, _LARGEST = 0, 1
_FEW_CLUSTERS = 6
"""With more, the cross table has to be scrolled, and the list is easier to read."""
_TABLE_SHARE = 0.58
_LETTERS_OF_A_NAME, _LETTERS_OF_A_HEADER = 22, range(24, 8, -1)
_LINES_OF_A_NAME, _LINES_OF_A_HEADER = 3, 7


class FlowView(QWidget):
    def __init__(self) -> None:
        super().__init__()
        named(self, "Picture of the moves", "Click a line of the table to bring out its ribbons.")
        self.comparison: Comparison | None = None
        self.focus: Sequence[int] = ()

    def paintEvent(self, event: QPaintEvent) -> None:
        with guarded_painting(), QPainter(self) as painter:
            painter.fillRect(self.rect(), self.palette().base())
            if self.comparison:
                font, palette = self.fontInfo(), self.palette()
                colors = palette.text().color().name(), palette.base().color().name()
                look = Look(self.width(), self.height(), font.family(), font.pixelSize(), *colors)
                drawing = QSvgRenderer(flow_svg(self.comparison, look, self.focus).encode())
                drawing.setAspectRatioMode(Qt.AspectRatioMode.KeepAspectRatio)
                drawing.render(painter, QRectF(self.rect()))
            painter.setPen(self.palette().mid().color())
            painter.drawRect(self.rect().adjusted(0, 0, -1, -1))


class LaterFileView(SideWindow):
    """It is not modal, so that Stop and the clusters' profiles stay within reach."""

    id_chosen = Signal(object)
    labels_wanted = Signal()
    table_wanted = Signal()
    lost_wanted = Signal()
    picture_wanted = Signal()
    refit_wanted = Signal()

    def __init__(self, parent: QWidget, name: str) -> None:
        super().__init__(parent)
        self.setWindowTitle(f"{name} beside the clustered rows")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._comparison: Comparison | None = None
        self._listing: Listing | None = None
        self.headline, self.grounds = label(role="headline", wrap=True), label(wrap=True)
        tip = f"Cluster {name} with the same settings. Clusters that continue keep their names."
        self.refit = button("Refit on this file", tip, self.refit_wanted.emit)
        self._verdict, words = QFrame(), column(self.headline, self.grounds, spacing=2)
        self._verdict.setLayout(row(words, self.refit, spacing=12, margin=9, grow=words))
        tip = "The column that names a row in both files, such as a customer number."
        self.id = Chooser("Match rows by", tip, self.id_chosen.emit, 14)
        self.finding, self.notes, self.status = (
            label(wrap=True),
            label("", "muted", wrap=True),
            Line(),
        )
        self.notes.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.notes.setMaximumHeight(em(self, 3.1))
        self.tabs, self.grid, self.picture = QTabBar(), Grid("Moves"), FlowView()
        named(self.tabs, "Tables", "Choose a table.").setExpanding(False)
        self.tabs.setDrawBase(False)
        for title in _TABLES:
            self.tabs.addTab(title)
        self.tabs.currentChanged.connect(self._fill)
        self.grid.copied_cell = self._copied
        self.grid.horizontalHeader().setTextElideMode(Qt.TextElideMode.ElideNone)
        self.grid.selectionModel().selectionChanged.connect(self._focus)
        menu = QMenu(self)
        menu.addAction("The table…", self.table_wanted.emit)
        menu.addAction("The picture…", self.picture_wanted.emit)
        self._lost = menu.addAction("The rows that are gone…", self.lost_wanted.emit)
        self.more = menu_button("Save", "The table, the picture, or the rows that are gone.", menu)
        tip = "Every row with its cluster and, if rows are matched, the one that it had."
        self.save = button("Save the labeled rows…", tip, self.labels_wanted.emit, "primary")
        self._arrange()
        self.save.setFocus()

    def _arrange(self) -> None:
        matching = row(label("Match rows by"), self.id, self.finding, spacing=8, grow=self.finding)
        body = row(column(self.tabs, self.grid, spacing=0), self.picture, spacing=10)
        body.setStretch(0, round(100 * _TABLE_SHARE))
        body.setStretch(1, round(100 - 100 * _TABLE_SHARE))
        close = button("Close", "Leave the clusters as they are.", self.reject)
        foot = row(self.status, self.more, self.save, close, grow=self.status)
        parts = self._verdict, matching, body, self.notes, foot
        self.setLayout(column(*parts, spacing=8, margin=12, grow=body))
        room = self.screen().availableSize()
        self.resize(min(em(self, 90), room.width() - 60), min(em(self, 44), room.height() - 90))

    def present(self, comparison: Comparison | None, problem: str = "") -> None:
        """`problem` is why there is no `comparison`, or why that has no moves."""
        had_moves = bool(self._comparison and self._comparison.flows)
        self._comparison = self.picture.comparison = comparison
        for control in (self.refit, self.save, self.more, self.tabs):
            control.setEnabled(comparison is not None)
        self.finding.setText(problem)
        self.grid.placeholder = "Nobody moved." if comparison else ""
        if comparison:
            self._describe(comparison, problem)
            for tab in (_CROSS, _LARGEST):
                self.tabs.setTabVisible(tab, bool(comparison.flows))
            self.tabs.updateGeometry()
            if comparison.flows and not had_moves:
                is_small = comparison.result.clusters <= _FEW_CLUSTERS
                self.tabs.setCurrentIndex(_CROSS if is_small else _LARGEST)
        self._fill()

    def _describe(self, comparison: Comparison, problem: str) -> None:
        fit, moves = comparison.labeled.fit, comparison.labeled.moves
        self.headline.setText(fit.headline)
        self.grounds.setText(fit.grounds(comparison.titles, "\n"))
        restyle(self._verdict, "tone", "CAUTION" if fit.fits is False else "NEWS")
        rows = count(comparison.labeled.rows, "row")
        unmatched = f"{rows}. To see who moved, choose the column that names a row in both files."
        self.finding.setText(problem or (moves.sentence if moves else unmatched))
        notes = " ".join(filter(None, [comparison.labeled.exceptions, *comparison.notes]))
        named(self.notes, "Notes", notes).setText(notes)
        self.notes.setVisible(bool(notes))
        self._lost.setEnabled(bool(moves and moves.lost))

    def _fill(self, _: object = None) -> None:
        comparison, make = self._comparison, list(_TABLES.values())[self.tabs.currentIndex()]
        self._listing = listing = make(comparison) if comparison else None
        self.grid.clearSelection()
        if comparison and listing:
            self._show(comparison, listing)
        else:
            self.grid.fill(0, [], lambda *_: None)
        self._focus()

    def _show(self, comparison: Comparison, listing: Listing) -> None:
        """Names take several lines, and those above the columns as many as spares scrolling."""
        header, *texts = listing.texts()
        for line, labels in zip(texts, listing.labels, strict=True):
            for place, own in enumerate(labels):
                lines = name_lines(line[place], own, _LETTERS_OF_A_NAME, _LINES_OF_A_NAME)
                line[place] = "\n".join(lines)
        measure = self.grid.fontMetrics().horizontalAdvance

        def width(text: str) -> int:
            return max(map(measure, text.split("\n"))) + em(self, 0.9)

        cells = [max((width(line[at]) for line in texts), default=0) for at in range(len(header))]
        for place in range(max(map(len, listing.labels), default=0)):
            cells[place] += em(self, 1.5)  # its color
        clusters = comparison.result.clusters if self.tabs.currentIndex() == _CROSS else 0
        for letters in _LETTERS_OF_A_HEADER:
            titles = [
                "\n".join(name_lines(title, at - 1, letters, _LINES_OF_A_HEADER))
                if 0 < at <= clusters
                else title
                for at, title in enumerate(header)
            ]
            widths = [*map(max, cells, map(width, titles))]
            if sum(widths) <= _TABLE_SHARE * self.width() - em(self, 3):
                break
        self.grid.fill(len(texts), titles, partial(_cell, comparison, listing, texts), header)
        for place, own in enumerate(widths):
            self.grid.setColumnWidth(place, own)
        tallest = max((text.count("\n") for line in texts for text in line), default=0)
        self.grid.verticalHeader().setDefaultSectionSize(em(self, 1.35 + tallest))

    def _copied(self, line: int, place: int) -> str | int | None:
        return self._listing.lines[line][place] if self._listing else None

    def _focus(self, *_: object) -> None:
        lines = self.grid.selected_lines
        self.picture.focus = self._listing.labels[lines[0]] if self._listing and lines else ()
        self.picture.update()


def _cell(
    comparison: Comparison,
    listing: Listing,
    texts: list[list[str]],
    line: int,
    place: int,
    role: Role,
) -> Any:
    labels = listing.labels[line]
    is_name = place < max(len(labels), 1)
    if role is Role.DisplayRole:
        return texts[line][place]
    if role is Role.ToolTipRole and is_name:
        return listing.lines[line][place]
    if role is Role.DecorationRole and place < len(labels):
        return QColor(comparison.color(labels[place]))
    return RIGHT if role is Role.TextAlignmentRole and not is_name else None
