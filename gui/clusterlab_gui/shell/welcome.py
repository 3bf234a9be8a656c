"""What an empty canvas says."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QFont
from PySide6.QtWidgets import QMenu, QPushButton, QWidget

from clusterlab_gui.canvas.drawing import Drawing
from clusterlab_gui.canvas.view import Canvas
from clusterlab_gui.state.workspace import Workspace
from clusterlab_gui.widgets.controls import button
from clusterlab_gui.widgets.layouts import em, row


class Welcome(QWidget):
    """Buttons under a few words. The words are painted, so that clicks go through them."""

    def __init__(
        self,
        workspace: Workspace,
        canvas: Canvas,
        open_file: Callable[[], None],
        samples: QMenu,
        lessons: QMenu,
    ) -> None:
        super().__init__(canvas)
        self._workspace, self._canvas = workspace, canvas
        self.open = button("Open a file…", "A spreadsheet, a CSV file or a project.", open_file)
        self.sample = _menu_button("Pick a sample", "Data to try things on.", samples)
        self.lesson = _menu_button("Take a lesson", "Five to ten minutes each.", lessons)
        self.setLayout(row(self.open, self.sample, self.lesson))
        canvas.layers.append(_draw_words)
        canvas.laid_out.connect(self._place)
        workspace.changed.connect(self._place)

    def _place(self) -> None:
        self.setVisible(not self._workspace.shown.document.dataset.remaining)
        if not self.isHidden():
            self.adjustSize()
            x, y = self._canvas.position_of(self._canvas.mapping.box.mean(axis=0))
            self.move(round(x) - self.width() // 2, round(y) + em(self, 1.2))


def _menu_button(text: str, tip: str, menu: QMenu) -> QPushButton:
    made: QPushButton = button(
        text, tip, lambda: menu.popup(made.mapToGlobal(made.rect().bottomLeft()))
    )
    return made


def _draw_words(drawing: Drawing) -> None:
    if drawing.shown.document.dataset.remaining or drawing.for_file:
        return
    painter, line = drawing.painter, drawing.painter.fontMetrics().height()
    upper = drawing.mapping.rect.adjusted(0, 0, 0, -drawing.mapping.height / 2)
    where = Qt.AlignmentFlag.AlignHCenter | Qt.AlignmentFlag.AlignBottom
    painter.setPen(QColor(drawing.theme.muted))
    painter.drawText(upper, where, "Or drop a spreadsheet here.")
    font = QFont(painter.font())
    font.setPointSizeF(1.6 * font.pointSizeF())
    painter.setFont(font)
    painter.setPen(QColor(drawing.theme.ink))
    upper.adjust(0, 0, 0, -1.5 * line)
    painter.drawText(upper, where, "Click to add points, then press Play")
