"""Find clusters, with the number of segments that it is to give."""

from PySide6.QtWidgets import QWidget

from clusterlab.analysis.auto.request import FEWEST, LEAST_SHARE, MOST, MOST_SEGMENTS
from clusterlab.base.parameters import Settings
from clusterlab_gui.dialogs.short_forms import ask_for_order
from clusterlab_gui.panels.find_button import find_button
from clusterlab_gui.state.advisor import Advisor
from clusterlab_gui.state.workspace import Workspace
from clusterlab_gui.widgets.controls import label
from clusterlab_gui.widgets.layouts import column, row
from clusterlab_gui.widgets.number_box import NumberBox


class FindClusters(QWidget):
    def __init__(self, workspace: Workspace, advisor: Advisor) -> None:
        super().__init__()
        self._workspace, self._advisor = workspace, advisor
        self.button = find_button(advisor)
        self.button.setObjectName("find")
        tip = "How many segments you want. Leave it at any, and the data decide."
        self.segments = NumberBox("Segments", tip, self._order, (1, MOST_SEGMENTS), whole=True)
        self.segments.lineEdit().returnPressed.connect(self.button.click)
        line = row(label("Segments"), self.segments, grow=self.segments)
        self.setLayout(column(self.button, line))
        workspace.edited.connect(self._follow)
        advisor.limits_wanted.connect(self._ask_for_limits)
        self._follow()

    def _order(self, segments: float) -> None:
        """The box's lowest value stands for no number."""
        limits = {FEWEST.name: segments, MOST.name: segments} if segments > 1 else {}
        share = self._workspace.document.order.min_share
        if not self._advisor.set_limits({**limits, LEAST_SHARE.name: share}):
            self._follow()

    def _ask_for_limits(self) -> None:
        def find(limits: Settings) -> None:
            if self._advisor.set_limits(limits):
                self._advisor.ask()

        ask_for_order(self.window(), self._workspace.document.order, find)

    def _follow(self) -> None:
        order = self._workspace.document.order
        is_open = order.k_from == 1 and order.k_to is None
        self.segments.setSpecialValueText("any" if is_open else order.amount)
        self.segments.put(order.k_from if order.k_from == order.k_to else 1)
