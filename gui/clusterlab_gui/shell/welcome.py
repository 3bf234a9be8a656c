"""What an empty canvas offers."""

from functools import partial

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QColor, QFont
from PySide6.QtWidgets import QMenu, QToolButton, QWidget

from clusterlab.samples import SAMPLES
from clusterlab_gui.canvas.drawing import Drawing
from clusterlab_gui.canvas.view import Canvas
from clusterlab_gui.files.opener import Opener
from clusterlab_gui.state.workspace import Workspace
from clusterlab_gui.style.icons import sample_picture
from clusterlab_gui.widgets.controls import button, menu_button, tool_button
from clusterlab_gui.widgets.layouts import column, em, row

_PICTURED = ("blobs", "moons", "circles", "iris")
_HEADING, _LARGER = "Click anywhere to add points", 1.9


class Welcome(QWidget):
    """Buttons at the foot of the canvas. The words are painted, so that clicks go through them."""

    def __init__(
        self, workspace: Workspace, canvas: Canvas, opener: Opener, lessons: QMenu
    ) -> None:
        super().__init__(canvas)
        self._workspace, self._canvas = workspace, canvas
        self.samples = {name: _sample_button(name, opener) for name in _PICTURED}
        tip = "A spreadsheet, a CSV file, a picture or a project. You can also drop it here."
        self.open = button("Open a table…", tip, opener.ask)
        self.lesson = menu_button("Start a lesson", "Five to ten minutes each.", lessons)
        pictures = row(*self.samples.values(), spacing=10)
        self._rows = column(pictures, row(self.open, self.lesson, spacing=10), spacing=12)
        self.setLayout(self._rows)
        canvas.layers.append(self._draw_words)
        canvas.laid_out.connect(self._place)
        workspace.changed.connect(self._place)

    def _place(self) -> None:
        document, mapping = self._workspace.shown.document, self._canvas.mapping
        self.setVisible(not document.dataset.remaining and not document.placed)
        if self.isHidden():
            return
        side = min(em(self, 5.3), round(mapping.height / 5), round(mapping.width / 6))
        for control in self.samples.values():
            control.setIconSize(QSize(side, side))
        self._rows.activate()  # or the size would be that for the pictures before
        self.adjustSize()
        left, top = self._canvas.position_of(mapping.corner)
        lowest = mapping.height - self.height() - em(self, 0.7)
        down = min(0.56 * mapping.height, lowest)  # the middle stays free for a first click
        self.move(round(left + (mapping.width - self.width()) / 2), round(top + down))

    def _draw_words(self, drawing: Drawing) -> None:
        if self.isHidden() or drawing.for_file:
            return
        painter, room = drawing.painter, drawing.mapping.rect
        room.setBottom(self.y() - self._canvas.position_of(drawing.mapping.corner)[1] - 8)
        painter.setPen(QColor(drawing.theme.muted))
        where = Qt.AlignmentFlag.AlignHCenter | Qt.AlignmentFlag.AlignBottom
        painter.drawText(room, where, "or try one of these")
        font = QFont(painter.font())
        font.setPointSizeF(_LARGER * font.pointSizeF())
        painter.setFont(font)
        painter.setPen(QColor(drawing.theme.ink))
        painter.drawText(room, Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap, _HEADING)


def _sample_button(name: str, opener: Opener) -> QToolButton:
    sample = SAMPLES[name]
    made = tool_button(sample.title, sample.title, sample.about, partial(opener.sample, name))
    made.setIcon(sample_picture(name))
    made.setProperty("role", "picture")
    made.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextUnderIcon)
    return made
