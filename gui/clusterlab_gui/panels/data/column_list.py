"""The list of columns: tick those to cluster, and see what each one holds."""

from functools import partial
from typing import Any

import numpy as np
from PySide6.QtCore import QPoint, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QPainter
from PySide6.QtWidgets import QMenu, QStyle, QStyledItemDelegate, QStyleOptionViewItem

from clusterlab.base.wording import count, listing, number
from clusterlab.features.categories import is_categorical
from clusterlab.tables.answer_forms import Choices, Scale, Tick
from clusterlab.tables.cells.cell_notes import describe_extremes, describe_unparsed
from clusterlab.tables.import_options import ImportOptions
from clusterlab.tables.table import Column, Kind, Table
from clusterlab_gui.dialogs.levels_dialog import LevelsDialog
from clusterlab_gui.dialogs.short_forms import ask_for_codes
from clusterlab_gui.panels.data.column_summaries import ColumnSummary, summarize
from clusterlab_gui.state.jobs import Derived
from clusterlab_gui.state.workspace import Workspace
from clusterlab_gui.style.theme import tint
from clusterlab_gui.widgets.controls import literal
from clusterlab_gui.widgets.grid_view import Grid, Index, Role
from clusterlab_gui.widgets.layouts import em

NAME, LOG = 0, 1


def _kind_of(column: Column) -> str:
    match column.answers:
        case Scale(levels=levels):
            return f"a scale from {number(min(levels))} to {number(max(levels))}"
        case Tick():
            return "ticked or blank"
        case Choices(options=options):
            return f"any of {len(options)} options"
    return "minutes" if column.duration else str(column.kind)


def _legend(column: Column) -> str:
    match column.answers:
        case Scale(levels=levels):
            return "\n".join(f"{level} = {number(own)}" for own, level in levels.items())
        case Choices(options=options):
            return listing(options, 12)
    return ""


class ColumnList(Grid):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__("Columns", header=False, lines=2.15)
        self.workspace = workspace
        self._summaries = Derived[list[ColumnSummary]](workspace.jobs, "", self._follow)
        self._listed: object = None
        self.cells.extra_flags, self.cells.edit = self._flags, self._tick
        self.setItemDelegateForColumn(NAME, _ColumnDelegate(self))
        self.setSelectionMode(self.SelectionMode.NoSelection)
        self.setEditTriggers(self.EditTrigger.NoEditTriggers)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.customContextMenuRequested.connect(self._offer_menu)
        self.setMinimumHeight(em(self, 5))
        workspace.edited.connect(self._follow)
        self._follow()

    @property
    def table(self) -> Table:
        return self.workspace.document.dataset.source

    def summary(self, row: int) -> ColumnSummary | None:
        return self._summaries.value[row] if self._summaries.value else None

    def about(self, row: int) -> str:
        column, summary = self.table.columns[row], self.summary(row)
        used = column.name in self._ticked[NAME]
        is_unfit = (
            column.reason and not used and not (column.answers and column.kind is Kind.CATEGORY)
        )
        words = [column.reason if is_unfit else _kind_of(column)]
        if summary and summary.gaps and column.kind is not Kind.EMPTY:
            far = f" ({len(column.extremes):,} far out)" if column.extremes else ""
            words.append(count(summary.gaps, "gap") + far)
        if len(column.unparsed):
            words.append(f"{len(column.unparsed):,} unreadable")
        return ", ".join(words)

    def _follow(self) -> None:
        table, preparation = self.table, self.workspace.document.preparation
        summaries = self._summaries.want(table, lambda: summarize(table)) or []
        if self._listed == (listed := (table, preparation, bool(summaries), em(self))):
            return  # as for each move of a drag
        self._listed = listed
        self._ticked = {NAME: set(preparation.columns), LOG: set(preparation.log)}
        if self.fill(len(table.columns), ["Column", "Logarithm"], self._cell):
            self.stretch(NAME)
        offered = preparation.log or any(g.skewed for g in summaries)
        self.setColumnHidden(LOG, not offered)
        tick = self.style().pixelMetric(QStyle.PixelMetric.PM_IndicatorWidth)
        self.setColumnWidth(LOG, tick + em(self) + self.fontMetrics().horizontalAdvance("log"))

    def _offers_log(self, row: int) -> bool:
        name, summary = self.table.columns[row].name, self.summary(row)
        skewed = summary is not None and summary.skewed
        return name in self._ticked[LOG] or (name in self._ticked[NAME] and skewed)

    def _flags(self, row: int, place: int) -> Qt.ItemFlag:
        tickable = place == NAME or self._offers_log(row)
        return Qt.ItemFlag.ItemIsUserCheckable if tickable else Qt.ItemFlag(0)

    def _cell(self, row: int, place: int, role: Role) -> Any:
        if row >= len(self.table.columns) or (place == LOG and not self._offers_log(row)):
            return None
        column = self.table.columns[row]
        if role is Role.CheckStateRole:
            ticked = column.name in self._ticked[place]
            return Qt.CheckState.Checked if ticked else Qt.CheckState.Unchecked
        if place == LOG:
            tip = "A few very large values dwarf the rest. Cluster on the logarithm instead."
            return {Role.DisplayRole: "log", Role.ToolTipRole: tip}.get(role)
        if role in (Role.ToolTipRole, Role.AccessibleTextRole):
            unparsed = describe_unparsed(column) if len(column.unparsed) else ""
            lines = [column.name, column.description, self.about(row), _legend(column), unparsed]
            return "\n".join(filter(None, [*lines, describe_extremes([column])]))
        return None

    def _tick(self, row: int, place: int, _: Any) -> None:
        name, preparation = self.table.columns[row].name, self.workspace.document.preparation
        field = "log" if place == LOG else "columns"
        self._choose(field, set(getattr(preparation, field)) ^ {name})

    def _choose(self, field: str, names: set[str]) -> None:
        in_order = tuple(name for name in self.table.names if name in names)
        document = self.workspace.document.with_preparation(**{field: in_order})
        self.workspace.apply(document, "Take logarithms" if field == "log" else "Choose columns")

    def _offer_menu(self, at: QPoint) -> None:
        menu, row = QMenu(self), self.rowAt(at.y())
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        preparation = self.workspace.document.preparation
        if row >= 0:
            column = self.table.columns[row]
            log = menu.addAction(literal(f"Use the logarithm of {column.name:.40}"))
            log.setCheckable(True)
            log.setChecked(column.name in preparation.log)
            log.setEnabled(column.name in preparation.columns and not is_categorical(column))
            log.triggered.connect(lambda: self._tick(row, LOG, None))
            self._offer_readings(menu, column)
            self._offer_gaps(menu, column)
        usual = set(self.table.default_columns)
        menu.addAction("Tick the default columns", lambda: self._choose("columns", usual))
        menu.addAction("Untick all", lambda: self._choose("columns", set()))
        menu.popup(self.viewport().mapToGlobal(at))

    def _offer_readings(self, menu: QMenu, column: Column) -> None:
        from clusterlab.tables.cells.answers import level_lists  # the window starts without polars

        options = ImportOptions(**self.table.options)

        def order(names: list[str], levels: list[str], gaps: list[str]) -> None:
            document = self.workspace.document.with_levels(names, levels, gaps)
            self.workspace.apply(document, "Set the levels")

        def ask() -> None:
            answers = level_lists.answers_in_order(column, options.codes_of(column.name))
            alike = level_lists.columns_answered_with(self.table, answers)
            LevelsDialog(self, column, answers, [n for n in alike if n != column.name], order)

        def read_plainly(plain: bool) -> None:
            document = self.workspace.document.with_plain_categories(column.name, plain)
            self.workspace.apply(document, "Read as categories" if plain else "Read as at first")

        if level_lists.can_be_ordered(column):
            menu.addAction("Reorder the levels…" if column.answers else "Read as a scale…", ask)
        if column.answers or column.name in options.categories:
            plain = menu.addAction("Read as plain categories")
            plain.setCheckable(True)
            plain.setChecked(not column.answers)
            plain.triggered.connect(read_plainly)

    def _offer_gaps(self, menu: QMenu, column: Column) -> None:
        def keep() -> None:
            document = self.workspace.document.keeping_extremes([column.name])
            self.workspace.apply(document, "Keep as values")

        def recode(codes: list[str]) -> None:
            document = self.workspace.document.with_missing_codes(column.name, codes)
            self.workspace.apply(document, "Set missing codes")

        if column.extremes:
            menu.addAction("Keep the far-out numbers as values", keep)
        codes = ImportOptions(**self.table.options).missing_in.get(column.name, ())
        ask = menu.addAction("Missing codes…", partial(ask_for_codes, self, column, codes, recode))
        ask.setEnabled(not self.workspace.document.dataset.drawn)
        menu.addSeparator()


class _ColumnDelegate(QStyledItemDelegate):
    """Beside the tick: the name, a note under it, and a small histogram."""

    def __init__(self, owner: ColumnList) -> None:
        super().__init__(owner)
        self._owner = owner

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        super().paint(painter, option, index)
        owner, row = self._owner, index.row()
        theme, summary = owner.workspace.shown.display.theme, owner.summary(row)
        used = index.data(Role.CheckStateRole) == Qt.CheckState.Checked
        tick = owner.style().pixelMetric(QStyle.PixelMetric.PM_IndicatorWidth) + 10
        area = QRectF(option.rect).adjusted(tick, 3, -4, -2)
        chart = em(owner, 2.4) if summary and len(summary.bars) else 0
        small = QFont(owner.font())
        small.setPointSizeF(0.9 * small.pointSizeF())
        painter.save()
        painter.setPen(tint(theme.line, 0.5))
        painter.drawLine(option.rect.bottomLeft(), option.rect.bottomRight())
        # The items of a survey's question differ only at the end of their names.
        name = owner.fontMetrics().elidedText(
            owner.table.columns[row].name,
            Qt.TextElideMode.ElideMiddle,
            int(area.width() - chart - 4),
        )
        for text, font, color, edge, room in (
            (name, owner.font(), theme.ink if used else theme.muted,
             Qt.AlignmentFlag.AlignTop, area.width() - chart - 4),
            (owner.about(row), small, theme.muted, Qt.AlignmentFlag.AlignBottom, area.width()),
        ):  # fmt: skip
            painter.setFont(font)
            painter.setPen(QColor(color))
            fitted = painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, int(room))
            painter.drawText(area, edge | Qt.TextFlag.TextSingleLine, fitted)
        if summary and chart:
            step, tall = chart / max(len(summary.bars), 5), area.height() / 2 - 3
            fill = tint(theme.accent if used else theme.muted, 0.75 if used else 0.45)
            for place, share in enumerate(summary.bars):
                height, left = np.ceil(share * tall), area.right() - chart + place * step
                painter.fillRect(QRectF(left, area.center().y() - height, step - 0.6, height), fill)
        painter.restore()
