"""A later file beside the clustered one: the verdict, the moves as tables, and their picture."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from PySide6.QtCore import QRectF, Qt, Signal
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QDialog, QFrame, QMenu, QTabBar, QWidget

from clusterlab.base.wording import count
from clusterlab.export.flow_picture import Look, flow_svg
from clusterlab.export.move_tables import Comparison, Listing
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

_TABLES: dict[str, Callable[[Comparison], Listing]] = {
    "From and to": Comparison.cross_table,
    "Largest moves": Comparison.largest_moves,
    "Sizes": Comparison.sizes,
}
_CROSS, _LARGEST, _SIZES = range(len(_TABLES))
_FEW_CLUSTERS = 6
"""With more, the cross table has to be scrolled, and the list is easier to read."""
_WIDEST_NAME, _NARROWEST_NAME = 13, 5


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


class LaterFileView(QDialog):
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
        body.setStretch(0, 6)
        body.setStretch(1, 5)
        close = button("Close", "Leave the clusters as they are.", self.reject)
        foot = row(self.status, self.more, self.save, close, grow=self.status)
        parts = self._verdict, matching, body, self.notes, foot
        self.setLayout(column(*parts, spacing=8, margin=12, grow=body))
        room = self.screen().availableSize()
        self.resize(min(em(self, 82), room.width() - 60), min(em(self, 44), room.height() - 90))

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
            if comparison.flows and not had_moves:
                is_small = comparison.result.clusters <= _FEW_CLUSTERS
                self.tabs.setCurrentIndex(_CROSS if is_small else _LARGEST)
        self._fill()

    def _describe(self, comparison: Comparison, problem: str) -> None:
        fit, moves = comparison.labeled.fit, comparison.labeled.moves
        self.headline.setText(fit.headline)
        self.grounds.setText(fit.grounds(comparison.titles))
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
            header, *texts = listing.texts()
            self.grid.fill(len(texts), header, partial(_cell, comparison, listing, texts))
            self._fit_columns(len(header))
        else:
            self.grid.fill(0, [], lambda *_: None)
        self._focus()

    def _fit_columns(self, columns: int) -> None:
        """Long names are cut, as far as that spares scrolling."""
        self.grid.fit_columns()
        widths = [self.grid.columnWidth(place) for place in range(columns)]
        room, widest = self.width() / 2, em(self, _WIDEST_NAME)
        first = min(widths[0], widest)
        while widest > em(self, _NARROWEST_NAME):
            if first + sum(min(width, widest) for width in widths[1:]) <= room:
                break
            widest -= 1
        for place, width in enumerate(widths):
            self.grid.setColumnWidth(place, min(width, widest) if place else first)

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
    if role is Role.DisplayRole or (role is Role.ToolTipRole and is_name):
        return texts[line][place]
    if role is Role.DecorationRole and place < len(labels):
        return QColor(comparison.color(labels[place]))
    return RIGHT if role is Role.TextAlignmentRole and not is_name else None
