"""Two views side by side, or one over the other where there is not the width."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QSplitter

from clusterlab_gui.widgets.layouts import em

_ROOMY_EM = 44


class TurningSplitter(QSplitter):
    def __init__(self) -> None:
        super().__init__(childrenCollapsible=False, handleWidth=8)

    def share_evenly(self) -> None:
        self.setSizes([1000] * self.count())

    def resizeEvent(self, event: QResizeEvent) -> None:
        is_wide = self.width() >= min(em(self, _ROOMY_EM), 1.4 * self.height())
        orientation = Qt.Orientation.Horizontal if is_wide else Qt.Orientation.Vertical
        if orientation is not self.orientation():
            self.setOrientation(orientation)
            self.share_evenly()
        super().resizeEvent(event)
