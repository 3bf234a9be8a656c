"""The middle of the window: the canvas, or a page that stands in its place."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QSplitter, QWidget

from clusterlab_gui.canvas.view import Canvas
from clusterlab_gui.files.exporter import TABLE_KINDS, Exporter
from clusterlab_gui.panels.data.data_page import DataPage
from clusterlab_gui.panels.lazy_pages import Pages, tab_bar
from clusterlab_gui.panels.results.compare_page import ComparePage
from clusterlab_gui.panels.results.legend import Legend
from clusterlab_gui.panels.results.picture_pane import PicturePane
from clusterlab_gui.panels.results.profile_page import ProfilePage
from clusterlab_gui.panels.results.row_table import RowTable
from clusterlab_gui.panels.results.view_bar import ViewBar
from clusterlab_gui.panels.rules.rules_page import RulesPage
from clusterlab_gui.panels.timeline.timeline_bar import Timeline
from clusterlab_gui.shell.notice_bar import NoticeBar
from clusterlab_gui.shown import no_rows
from clusterlab_gui.state.workspace import Workspace
from clusterlab_gui.widgets.layouts import column, em
from clusterlab_gui.widgets.overlay import Overlaid
from clusterlab_gui.widgets.turning_splitter import TurningSplitter

TABS = {
    "Data": ("Which columns are clustered, and how they are read.", "Ctrl+D"),
    "Plot": ("The points.", "Ctrl+1"),
    "Rows": ("The rows with their labels, under the plot.", "Ctrl+2"),
    "Profiles": ("What each cluster is.", "Ctrl+3"),
    "Compare": ("Every method side by side, and pinned results.", "Ctrl+4"),
    "Rules": ("What goes with what: association rules.", "Ctrl+5"),
}


class ViewTabs(QWidget):
    def __init__(
        self,
        workspace: Workspace,
        canvas: Canvas,
        timeline: Timeline,
        legend: Legend,
        data: Callable[[], DataPage],
        exporter: Exporter,
    ) -> None:
        super().__init__()
        self._workspace, self.canvas, self._timeline = workspace, canvas, timeline
        self._exporter = exporter
        self.tabs = tab_bar("Views", {own: f"{tip} ({key})" for own, (tip, key) in TABS.items()})
        self.tabs.setUsesScrollButtons(False)
        self.tabs.setObjectName("views")
        self.view_bar = ViewBar(workspace)
        self.notices, self.pages = NoticeBar(workspace), Pages()
        self.table: RowTable | None = None
        self._split = QSplitter(Qt.Orientation.Vertical, childrenCollapsible=False)
        self.picture: PicturePane | None = None
        self._beside = TurningSplitter()
        self._beside.addWidget(canvas)
        self._split.addWidget(self._beside)
        self._builders = {
            "Data": data,
            "Plot": lambda: self._split,
            "Profiles": lambda: ProfilePage(workspace, legend),
            "Compare": lambda: ComparePage(workspace),
            "Rules": self._rules_page,
        }
        self._stage = Overlaid(self.pages, self.notices)
        self._rows = column(self._stage, timeline, grow=self._stage)
        self.setLayout(self._rows)
        self.tabs.currentChanged.connect(self._turn)
        workspace.loaded.connect(self._turn_to_new_data)
        # A moment later, since whoever made the edit may go on to turn to another tab.
        workspace.edited.connect(lambda: QTimer.singleShot(0, self, self._follow_edit))
        workspace.edited.connect(self._offer_rules)
        workspace.edited.connect(self._offer_picture)
        self._offer_rules()

    @property
    def title(self) -> str:
        return self.tabs.tabText(self.tabs.currentIndex())

    @property
    def shows_points(self) -> bool:
        return self.title in ("Plot", "Rows")

    def resizeEvent(self, event: QResizeEvent) -> None:
        """On a low screen the caption gives way to the canvas."""
        self._timeline.caption.setMaximumHeight(max(self.height() // 11, em(self, 2.1)))

    def why_not(self, title: str) -> str:
        """Empty if the tab is there."""
        is_pointless = title == "Rules" and self._workspace.document.dataset.drawn
        return "Rules need a table of baskets, orders or categories." if is_pointless else ""

    def turn_to(self, title: str) -> None:
        if not self.why_not(title):
            self.tabs.setCurrentIndex(list(TABS).index(title))

    def show_result(self) -> None:
        """Any other page shows it already."""
        if self.title == "Data":
            self.turn_to("Plot")

    def add_above(self, bar: QWidget) -> None:
        self._rows.insertWidget(0, bar)

    def select_all(self) -> None:
        """While a list is on show, that is the lines that it lists."""
        if isinstance(page := self.pages.currentWidget(), DataPage):
            page.columns.selectAll()
        elif isinstance(page, RulesPage):
            page.grid.selectAll()
        elif self.table is not None and self.table.isVisible():
            self.table.select_all()
        else:
            features = self._workspace.features
            self._workspace.select(no_rows() if features is None else features.rows)

    def _rules_page(self) -> RulesPage:
        return RulesPage(self._workspace, partial(self._exporter.ask_where, "rules", TABLE_KINDS))

    def _offer_rules(self) -> None:
        if self.why_not(self.title):
            self.turn_to("Plot")
        place, is_offered = list(TABS).index("Rules"), not self.why_not("Rules")
        if self.tabs.isTabVisible(place) != is_offered:
            self.tabs.setTabVisible(place, is_offered)
            self.tabs.updateGeometry()  # Qt would keep the old width

    def _offer_picture(self) -> None:
        has_picture = self._workspace.document.dataset.source.rows_are_pixels
        if has_picture and self.picture is None:
            self.picture = PicturePane(self._workspace)
            self._beside.insertWidget(0, self.picture)
            self._beside.share_evenly()
        if self.picture is not None:
            self.picture.setVisible(has_picture)
            self._place_notices()

    def _turn_to_new_data(self) -> None:
        """An empty canvas and a picture are of use on the plot alone.

        Profiles and Compare would cluster a table before its notices have been read.
        """
        dataset = self._workspace.document.dataset
        would_run = self.title in ("Profiles", "Compare") and not self._workspace.live
        if not dataset.remaining or dataset.source.rows_are_pixels or would_run:
            self.turn_to("Plot")
        elif dataset.drawn:
            self.show_result()

    def _place_notices(self) -> None:
        """Over a canvas, which has room for one. Elsewhere it would hide controls or a picture."""
        has_picture = self._workspace.document.dataset.source.rows_are_pixels
        self._stage.set_over(self.shows_points and not has_picture)

    def _follow_edit(self) -> None:
        if not self._workspace.live:
            self._run_for_profiles()

    def _run_for_profiles(self) -> None:
        if self.title == "Profiles" and self._workspace.document.dataset.remaining:
            self._workspace.seek(None)

    def _turn(self) -> None:
        key = "Plot" if self.shows_points else self.title
        page = self.pages.turn_to(key, self._builders[key])
        if not self.tabs.hasFocus():  # or the focus would fall to whatever control comes next
            (self.canvas if key == "Plot" else page.focusProxy() or self.window()).setFocus()
        self._timeline.setVisible(key == "Plot")
        self.view_bar.setVisible(key in ("Plot", "Compare"))
        self._place_notices()
        self._run_for_profiles()
        if self.title == "Rows" and self.table is None:
            self.table = RowTable(self._workspace)
            self._split.addWidget(self.table)
            self._split.setSizes([1000, 1000])
        if self.table is not None:
            self.table.setVisible(self.title == "Rows")
