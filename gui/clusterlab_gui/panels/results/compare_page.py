"""The Compare tab: every method, or two pinned results."""

from PySide6.QtWidgets import QWidget

from clusterlab_gui.panels.lazy_pages import Pages, tab_bar
from clusterlab_gui.panels.results.all_methods import AllMethods
from clusterlab_gui.panels.results.pinned_pair import PinnedPair
from clusterlab_gui.state.editing import pin_result
from clusterlab_gui.state.workspace import Workspace
from clusterlab_gui.widgets.controls import button
from clusterlab_gui.widgets.layouts import column, row


class ComparePage(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._builders = (lambda: AllMethods(workspace), lambda: PinnedPair(workspace))
        tabs = {"All methods": "Click one to use it.", "Pinned": "Two results that you kept."}
        self.tabs, self.pages = tab_bar("Comparisons", tabs), Pages()
        self.tabs.currentChanged.connect(self._turn)
        tip = "Keep it, to compare with another (Ctrl+P)."
        self.pin = button("Pin the current result", tip, lambda: pin_result(workspace))
        self.setLayout(column(row(self.tabs, None, self.pin), self.pages))
        self._turn(0)

    def _turn(self, index: int) -> None:
        self.pages.turn_to(index, self._builders[index])
