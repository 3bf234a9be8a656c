"""Above the canvas: which view of the points it shows, and what colors them."""

from dataclasses import replace

from PySide6.QtCore import QSize

from clusterlab.analysis.layouts.axis_order import across_first
from clusterlab.analysis.layouts.projections import View, ViewKind
from clusterlab.analysis.profiles.separation import best_pair
from clusterlab.results.result import Result
from clusterlab_gui.panels.lazy_pages import Page
from clusterlab_gui.shown import Shown
from clusterlab_gui.state.coloring import OUTLIERS
from clusterlab_gui.state.column_names import names_of
from clusterlab_gui.state.workspace import Workspace
from clusterlab_gui.widgets.controls import Chooser, label
from clusterlab_gui.widgets.layouts import em, row

BEST_PAIR = "best pair"
_VIEWS = {
    ViewKind.COLUMNS: "Columns",
    BEST_PAIR: "Best pair",
    ViewKind.PCA: "PCA",
    ViewKind.TSNE: "t-SNE",
}
_ABOUT_VIEWS = (
    "Columns: any two. Best pair: the two that best separate the clusters. PCA: the flat view "
    "that keeps the most spread. t-SNE: keeps neighbors together, but not distances. "
    "The view never changes the clustering."
)


class ViewBar(Page):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.kind = Chooser("View", _ABOUT_VIEWS, self._choose_kind, letters=7)
        self.x_column = Chooser("Column along x", "", self._choose_column, 18)
        self.y_column = Chooser("Column along y", "", self._choose_column, 18)
        self.color = Chooser("Color by", "", lambda name: workspace.set_display(color_by=name), 12)
        self.color.setMinimumWidth(em(self, 5))
        self._pair = [label("x", "muted"), self.x_column, label("y", "muted"), self.y_column]
        self._color = [label("Color", "muted"), self.color]
        self.setLayout(row(self.kind, *self._pair, *self._color, None, spacing=6))
        for chooser in (self.x_column, self.y_column):
            chooser.setMinimumWidth(em(self, 4))

    def minimumSizeHint(self) -> QSize:
        """The choosers shrink before the window has to grow."""
        return QSize(em(self, 5), super().minimumSizeHint().height())

    def present(self, shown: Shown) -> None:
        layout, dataset = shown.layout, shown.document.dataset
        names, view = names_of(dataset.source), shown.document.view
        awaited = view.kind is ViewKind.TSNE and not (layout and layout.excuse)
        kind = layout.kind if layout and not awaited else view.kind
        own_axes = dataset.drawn and kind in (ViewKind.COLUMNS, ViewKind.USUAL)
        plain = own_axes or not dataset.remaining
        self.kind.setVisible(not plain)
        self.kind.offer(_VIEWS, kind)
        for part in self._pair:
            part.setVisible(not plain and kind is ViewKind.COLUMNS)
        for part in self._color:
            part.setVisible(not plain or bool(shown.display.color_by))
        if layout is not None:
            for chooser, axis in zip((self.x_column, self.y_column), layout.axes, strict=True):
                chooser.offer({**names.plottable, "": "Row number"}, axis.column, names.whole)
        colorings = {"": "Cluster", OUTLIERS: "Outlier score"} | names.every
        self.color.offer(colorings, shown.display.color_by, names.whole)

    def _choose_kind(self, kind: ViewKind | str) -> None:
        document = self.workspace.document
        if kind == BEST_PAIR:
            self.workspace.with_result(self._find_pair)
        elif kind is ViewKind.COLUMNS and not document.view.x:
            plottable = names_of(document.dataset.source).plottable
            clustered = filter(plottable.__contains__, document.preparation.columns)
            first = [*dict.fromkeys([*clustered, *plottable]), "", ""][:2]
            self._choose_pair(*across_first(first, document.metric))
        else:
            self._choose(replace(document.view, kind=ViewKind(kind)))
        self.refresh()

    def _find_pair(self, result: Result) -> None:
        def show(pair: tuple[str, str]) -> None:
            if result is self.workspace.result:
                self._choose_pair(*pair)

        self.workspace.run_task("Finding the best pair", lambda: best_pair(result), show, "pair")

    def _choose_column(self, _: str) -> None:
        self._choose_pair(self.x_column.value, self.y_column.value)

    def _choose_pair(self, x: str, y: str) -> None:
        self._choose(View(ViewKind.COLUMNS, x, y))

    def _choose(self, view: View) -> None:
        self.workspace.apply(replace(self.workspace.document, view=view), "Change the view")
