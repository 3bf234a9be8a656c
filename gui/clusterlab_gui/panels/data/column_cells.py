"""How the cells of the Data page's list are painted and edited."""

import math
from collections.abc import Callable

from PySide6.QtCore import QObject, QPointF, QRectF
from PySide6.QtGui import QColor, QPainter, QPalette
from PySide6.QtWidgets import QStyle, QStyledItemDelegate, QStyleOptionViewItem, QWidget

from clusterlab.base.arrays import Floats
from clusterlab.features.preparation import WEIGHT
from clusterlab_gui.panels.data.column_lines import Place
from clusterlab_gui.plotting.strokes import pen
from clusterlab_gui.style.theme import Theme, tint
from clusterlab_gui.widgets.grid_view import Index
from clusterlab_gui.widgets.number_box import NumberBox

Look = Callable[[int], tuple[Theme, bool, Floats | None]]
"""For a line: the theme, whether its column is used, and the bars of its histogram."""


class ColumnCells(QStyledItemDelegate):
    def __init__(self, parent: QObject, look: Look) -> None:
        super().__init__(parent)
        self._look = look

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        theme, used, bars = self._look(index.row())
        place, area, option = index.column(), QRectF(option.rect), QStyleOptionViewItem(option)
        ink = QColor(theme.ink if used and place != Place.QUESTION else theme.muted)
        for role in (QPalette.ColorRole.Text, QPalette.ColorRole.HighlightedText):
            option.palette.setColor(role, ink)
        if option.state & QStyle.StateFlag.State_Selected:  # pale, so that ticks and bars show
            option.state &= ~QStyle.StateFlag.State_Selected
            painter.fillRect(area, QColor(theme.highlight))
        super().paint(painter, option, index)
        painter.save()
        painter.setPen(tint(theme.line, 0.5))
        painter.drawLine(option.rect.bottomLeft(), option.rect.bottomRight())
        if place == Place.DISTRIBUTION and bars is not None:
            fill = tint(theme.accent if used else theme.muted, 0.8 if used else 0.45)
            _paint_bars(painter, area.adjusted(5, 4, -8, -3), bars, fill)
        elif place == Place.KIND:  # it opens a menu
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(pen(theme.muted, 1.3))
            tip = QPointF(area.right() - 11, area.center().y() + 2)
            painter.drawPolyline([tip + QPointF(-3, -3), tip, tip + QPointF(3, -3)])
        painter.restore()

    def createEditor(self, parent: QWidget, option: QStyleOptionViewItem, index: Index) -> QWidget:
        if index.column() != Place.WEIGHT:
            return super().createEditor(parent, option, index)
        box = NumberBox(WEIGHT.label, WEIGHT.help, limits=(WEIGHT.low, WEIGHT.high), letters=2)
        box.setButtonSymbols(box.ButtonSymbols.NoButtons)
        box.setKeyboardTracking(True)  # or what is typed would be lost with the focus
        box.setParent(parent)
        return box


def _paint_bars(painter: QPainter, area: QRectF, bars: Floats, fill: QColor) -> None:
    step = area.width() / max(len(bars), 5)
    for place, share in enumerate(bars.tolist()):
        height = math.ceil(share * area.height())
        painter.fillRect(
            QRectF(area.left() + place * step, area.bottom() - height, step - 1, height), fill
        )
