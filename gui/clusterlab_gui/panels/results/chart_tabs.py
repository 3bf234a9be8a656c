"""The charts beside the canvas. Two of the tabs change with the algorithm."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QSize, Signal
from PySide6.QtWidgets import QWidget

from clusterlab.algorithms.algorithm import Algorithm, Offers
from clusterlab_gui.charts.condensed_chart import CondensedChart
from clusterlab_gui.charts.silhouette_chart import SilhouetteChart
from clusterlab_gui.charts.tree_chart import TreeChart
from clusterlab_gui.panels.lazy_pages import Page, Pages, tab_bar
from clusterlab_gui.panels.method.choose_k import ChooseK
from clusterlab_gui.panels.method.choose_radius import radius_page
from clusterlab_gui.panels.results.check_page import CheckPage
from clusterlab_gui.panels.timeline.progress_chart import ProgressChart
from clusterlab_gui.shown import Shown
from clusterlab_gui.state.playback import Playback
from clusterlab_gui.state.workspace import Workspace
from clusterlab_gui.widgets.controls import tip_text
from clusterlab_gui.widgets.layouts import column, em

_CHOOSE, _PROGRESS = 1, 2
_ABOUT = {
    "Silhouette": "How well each point fits its cluster.",
    "Choose k": "Compare numbers of clusters.",
    "Progress": "The objective by iteration.",
    "Check": "Stability, and agreement with known groups.",
}
_TREES = {
    Offers.MERGES: "The dendrogram, with a cut line to drag.",
    Offers.CONDENSED_TREE: "The groups as they split and shrink, and which of them are chosen.",
}


class ChartPage(Page):
    """A page that is one chart and nothing else."""

    def __init__(
        self,
        workspace: Workspace,
        chart: SilhouetteChart | ProgressChart | TreeChart | CondensedChart,
    ) -> None:
        super().__init__(workspace)
        self.chart = chart
        self.setLayout(column(chart))

    def present(self, shown: Shown) -> None:
        self.chart.set_theme(shown.display.theme)
        self.chart.present(shown)


class ChartTabs(QWidget):
    asked = Signal()
    """For a chart, which must then be in sight."""

    def __init__(self, workspace: Workspace, playback: Playback) -> None:
        super().__init__()
        self._workspace = workspace
        self._algorithm: Algorithm | None = None
        self._tree: Offers | None = None
        self._builders: dict[str | Offers, Callable[[], Page]] = {
            "Silhouette": lambda: ChartPage(workspace, SilhouetteChart(workspace)),
            "Choose k": lambda: ChooseK(workspace),
            "Progress": lambda: ChartPage(workspace, ProgressChart(playback)),
            Offers.MERGES: lambda: ChartPage(workspace, TreeChart(workspace)),
            Offers.CONDENSED_TREE: lambda: ChartPage(workspace, CondensedChart(playback)),
            "Check": lambda: CheckPage(workspace),
        }
        self.tabs, self.pages = tab_bar("Charts", _ABOUT), Pages()
        self.tabs.currentChanged.connect(self._turn)
        self.setLayout(column(self.tabs, self.pages))
        workspace.edited.connect(self._follow)
        self._follow()

    @property
    def title(self) -> str:
        return self.tabs.tabText(self.tabs.currentIndex())

    @property
    def page(self) -> QWidget:
        return self._turn()

    def add(self, title: str, tip: str, build: Callable[[], Page]) -> None:
        self._builders[title] = build
        self.tabs.setTabToolTip(self.tabs.addTab(title), tip_text(tip))

    def turn_to(self, title: str) -> None:
        """Nothing happens if the algorithm has no such chart."""
        for index in range(self.tabs.count()):
            if self.tabs.tabText(index) == title:
                self.tabs.setCurrentIndex(index)
                self.asked.emit()

    def minimumSizeHint(self) -> QSize:
        return QSize(self.tabs.sizeHint().width(), em(self, 13))

    def _turn(self) -> QWidget:
        key = self._tree if self._tree and self.title == "Tree" else self.title
        return self.pages.turn_to(key, self._builders[key])

    def _follow(self) -> None:
        algorithm = self._workspace.document.method
        if algorithm is self._algorithm:
            return
        self._algorithm = algorithm
        self._tree = tree = next((kind for kind in _TREES if kind in algorithm.offers), None)
        choose = "Choose k", _ABOUT["Choose k"]
        if own := algorithm.radius_chart:
            choose = own.title, own.about
            self._builders[own.title] = partial(radius_page, self._workspace, algorithm, own)
        progress = ("Tree", _TREES[tree]) if tree else ("Progress", _ABOUT["Progress"])
        for index, (title, tip) in ((_CHOOSE, choose), (_PROGRESS, progress)):
            self.tabs.setTabText(index, title)
            self.tabs.setTabToolTip(index, tip_text(tip))
        if tree and self.tabs.currentIndex() == 0:
            self.tabs.setCurrentIndex(_PROGRESS)  # the steps play on the canvas and in the tree
        self._turn()
