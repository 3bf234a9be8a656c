"""Beside the cloud of its colors: the picture as the step on show paints it, and the original."""

from functools import partial

import numpy as np
from PySide6.QtCore import QPoint, QSize, Qt
from PySide6.QtGui import QImage, QResizeEvent
from PySide6.QtWidgets import QBoxLayout

from clusterlab.base.arrays import NOISE, UNLABELED
from clusterlab.base.wording import count
from clusterlab_gui.panels.lazy_pages import Page
from clusterlab_gui.shown import Shown, no_rows
from clusterlab_gui.state.jobs import Derived
from clusterlab_gui.state.picture_preview import Preview, preview_of
from clusterlab_gui.state.workspace import Workspace
from clusterlab_gui.widgets.controls import checkbox
from clusterlab_gui.widgets.image_view import ImageView
from clusterlab_gui.widgets.layouts import column, em, row

_Direction = QBoxLayout.Direction
_LEAST_ORIGINAL_EM = 7
_NOTICE_EM = 2.5
"""Left free at the top, where a notice would hide a part of the picture."""


class PicturePane(Page):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._painting = Derived[Preview](workspace.jobs, "", self.refresh)
        self._preview: Preview | None = None
        self.large = ImageView("Picture", "Click a color to select the pixels of its cluster.")
        self.small = ImageView("Picture to compare with", "Click to swap the two pictures.")
        tip = "Put the picture as it was in the place of the repainted one."
        self.swap = checkbox("Show the original", tip, lambda _: self.refresh())
        self.large.clicked.connect(self._select)
        self.small.clicked.connect(lambda _: self.swap.click())
        self._pair = column(self.large, self.small)
        self.setLayout(lines := column(self._pair, row(None, self.swap, None), grow=self._pair))
        lines.setContentsMargins(0, em(self, _NOTICE_EM), 0, 0)
        workspace.loaded.connect(lambda: self.swap.setChecked(False))

    def present(self, shown: Shown) -> None:
        painting, features, table = self._painting, shown.features, shown.document.dataset.source
        if painting.stopped:  # Stop was meant for longer work
            painting.drop()
        self._preview = None if painting.refusal else painting.value or self._preview
        if self._preview and self._preview.features.table.picture is not table.picture:
            self._preview = None
        if features is None or not features.table.rows_are_pixels:
            painting.drop()
            self._preview = None if shown.settled else self._preview
        elif not painting.busy and shown.settled:  # or a quick Play would stop every repainting
            key = features, shown.moment, shown.selection
            painting.want(key, partial(preview_of, *key))
        self._show(shown)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._share_room()

    def _show(self, shown: Shown) -> None:
        preview, theme = self._preview, shown.display.theme
        is_repainted = preview is not None and preview.labels is not None
        self.swap.setEnabled(is_repainted)
        if preview is None:
            pair = [(QImage(), "")] * 2
        else:
            caption = _caption(preview) if shown.settled else "Working…"
            pair = [(preview.repainted, caption), (preview.original, "Original")]
        if is_repainted and self.swap.isChecked():
            pair.reverse()
        self.large.present(*pair[0], theme)
        self.small.present(*pair[1], theme)
        self._share_room()

    def _share_room(self) -> None:
        """The large picture is as large as fits, and the small one gets what is left."""
        caption, below = self.large.caption_height, self.swap.sizeHint().height()
        room = QSize(self.width(), self.height() - caption - below - em(self, _NOTICE_EM + 1))
        large = self.large.image.size().scaled(room, Qt.AspectRatioMode.KeepAspectRatio)
        spare = room - large
        if spare.width() > spare.height():
            direction, taken, left = _Direction.LeftToRight, large.width(), spare.width()
        else:
            direction, taken, left = (
                _Direction.TopToBottom,
                large.height() + caption,
                spare.height(),
            )
        has_run = self._preview is not None and self._preview.moment is not None
        self.small.setVisible(has_run and left >= em(self, _LEAST_ORIGINAL_EM))
        self._pair.setDirection(direction)
        self._pair.setStretchFactor(self.large, max(taken, 1))
        self._pair.setStretchFactor(self.small, max(min(left, taken), 1))

    def _select(self, pixel: QPoint) -> None:
        preview, shown = self._preview, self.workspace.shown
        if preview is None or preview.labels is None or preview.moment is not shown.moment:
            return
        label = preview.labels[pixel.y(), pixel.x()]
        if shown.moment is not None and label != UNLABELED:
            rows = preview.features.rows[shown.moment.labels == label]
            self.workspace.select(no_rows() if np.array_equal(rows, shown.selection.rows) else rows)


def _caption(preview: Preview) -> str:
    if (moment := preview.moment) is None:
        return "Play or Run repaints it"
    if preview.labels is None:
        return "No pixel has a cluster yet"
    colors = count(int(np.count_nonzero(moment.sizes)), "color")
    has_noise = moment.noise or (moment.is_last and (preview.labels == NOISE).any())
    return f"Repainted in {colors}" + ", with noise in gray" * bool(has_noise)
