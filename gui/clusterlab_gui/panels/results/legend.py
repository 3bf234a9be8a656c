"""The clusters with their sizes. Click one to select it; rename, split and merge it here."""

from dataclasses import replace
from functools import lru_cache, partial
from typing import Any

import numpy as np
from PySide6.QtCore import QModelIndex, QPoint, Qt
from PySide6.QtGui import QColor, QIcon, QImage, QPixmap
from PySide6.QtWidgets import QColorDialog, QMenu

from clusterlab.analysis.scores.silhouette_words import describe_silhouette
from clusterlab.base.arrays import NOISE
from clusterlab.base.wording import percent
from clusterlab.document.cluster_names import renamed
from clusterlab.document.palette import NOISE_COLOR
from clusterlab_gui.canvas.layers.points import cluster_marker
from clusterlab_gui.panels.lazy_pages import Page
from clusterlab_gui.panels.results.little_images import center_image
from clusterlab_gui.plotting.markers import CROSS, Marker, sprite
from clusterlab_gui.shown import Moment, Shown, no_rows
from clusterlab_gui.state.editing import edit_clusters
from clusterlab_gui.state.workspace import Workspace
from clusterlab_gui.widgets.controls import Line, label, literal, named
from clusterlab_gui.widgets.grid_view import RIGHT, Grid, Role
from clusterlab_gui.widgets.layouts import column, em, row

_LINES_IN_SIGHT, _MOST_PARTNERS = 6, 24
_BEFORE_A_RUN = "Play or Run lists the clusters here, with their sizes."
_TIP = "Click to select its points. Double-click or F2 to rename; right-click to split or merge."
_ABOUT_SILHOUETTE = (
    "From −1 to 1: how much nearer points are to their own cluster than to the next. "
    "Noise is left out of it."
)


class Legend(Page):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._shown = Shown()
        self._lines: list[int] = []
        """The label that each line stands for."""
        self._picked: list[int] = []
        self._listed: object = None
        self.list = Grid("Clusters", header=False)
        self.list.placeholder = _BEFORE_A_RUN
        self.list.setSelectionMode(self.list.SelectionMode.NoSelection)
        self.list.setEditTriggers(
            self.list.EditTrigger.DoubleClicked | self.list.EditTrigger.EditKeyPressed
        )
        self.list.cells.extra_flags, self.list.copied_cell = self._flags, self._copied
        self.list.cells.edit = lambda line, _, text: self.restyle(self._lines[line], text=text)
        self.list.clicked.connect(self._select)
        self.list.activated.connect(self._select)
        self.list.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.list.customContextMenuRequested.connect(self._offer_menu)
        self.list.setMinimumHeight(em(self, 4.3))
        self.note = Line("muted")
        self.note.setAlignment(RIGHT)
        self.verdict = named(label(wrap=True), "Silhouette", _ABOUT_SILHOUETTE)
        heading = row(label("Clusters", "heading"), self.note)
        heading.setStretchFactor(self.note, 1)
        self.setLayout(column(heading, self.list, self.verdict))

    def present(self, shown: Shown) -> None:
        last, self._shown, moment = self._shown, shown, shown.moment
        is_typing = self.list.state() is self.list.State.EditingState
        if is_typing and shown.result is not last.result:
            self.list.reset()  # a name half typed was meant for another clustering
        if (moment, shown.selection) != (last.moment, last.selection):
            self._lines, self._picked = _lines(moment), _clusters_selected(shown)
        listed = _contents(moment), self._lines, self._picked, shown.display, em(self)
        if listed != self._listed:
            self._listed = listed  # most moves of a drag change none of it
            self._fill(0 if moment is None else len(moment.labels))
        picked = [line for line, cluster in enumerate(self._lines) if cluster in self._picked]
        if shown.selection is not last.selection and len(picked) == 1:
            self.list.scrollTo(self.list.cells.index(picked[0], 0))
        selected = f"{len(shown.selection):,} selected" if shown.selection else ""
        self.note.setText(selected)
        if shown.finished is None:
            self.verdict.setText("Silhouette: once the run has finished" if moment else " ")
        elif shown.scored and shown.document.standing_verdict:
            # Auto has said how clear they are, on more evidence than this one number.
            self.verdict.setText(describe_silhouette(shown.scored, graded=False))
        else:
            self.verdict.setText(shown.judgment.verdict if shown.judgment else "Silhouette …")

    def _fill(self, points: int) -> None:
        self.list.placeholder = "No point has a cluster yet." if points else _BEFORE_A_RUN
        self.list.fill(len(self._lines), ["Cluster", "Points", "Share"], self._cell)
        self.list.stretch(0)
        for place, text in ((1, f"{points:,}"), (2, "100%")):
            self.list.setColumnWidth(place, self.fontMetrics().horizontalAdvance(text) + em(self))

    def restyle(self, cluster: int, text: str | None = None, color: str | None = None) -> None:
        result, document = self._shown.finished, self.workspace.document
        if result is None or result is not self.workspace.result or self._shown.moment is None:
            return
        if text is not None:
            self.workspace.select(no_rows())  # the first click of the double click selected it
        if text != self._shown.moment.titles[cluster]:
            names = renamed(document.names, result, cluster, text, color)
            what = "Rename a cluster" if color is None else "Recolor a cluster"
            self.workspace.apply(replace(document, names=names), what)

    def _flags(self, line: int, place: int) -> Qt.ItemFlag:
        result = self._shown.finished
        nameable = place == 0 and result is not None and self._lines[line] != NOISE
        return Qt.ItemFlag.ItemIsEditable if nameable else Qt.ItemFlag(0)

    def _cell(self, line: int, place: int, role: Role) -> Any:
        moment, display = self._shown.moment, self._shown.display
        if moment is None:
            return None
        cluster = self._lines[line]
        is_noise = cluster == NOISE
        title, size = _title_and_size(moment, cluster)
        center = moment.center_names.get(cluster)
        match role:
            case Role.DisplayRole:
                named_title = (
                    title if is_noise or title == f"Cluster {cluster}" else f"{cluster}  {title}"
                )
                named_title += f" · {center}" if center else ""
                return (named_title, f"{size:,}", percent(size / len(moment.labels)))[place]
            case Role.EditRole:
                return title
            case Role.DecorationRole if place == 0:
                return self._icon(moment, cluster)
            case Role.TextAlignmentRole if place:
                return RIGHT
            case Role.BackgroundRole if cluster in self._picked:
                return QColor(display.theme.highlight)
            case Role.ToolTipRole:
                noun = moment.result.algorithm.center_noun
                return "\n".join([title, *[f"Its {noun} is {center}."] * bool(center), _TIP])
        return None

    def _icon(self, moment: Moment, cluster: int) -> QIcon | QImage:
        if cluster == NOISE:
            return swatch(Marker(NOISE_COLOR, CROSS))
        display, side = self._shown.display, self.list.verticalHeader().defaultSectionSize() - 1
        image = center_image(moment, cluster, side, display.theme)
        return image or swatch(cluster_marker(cluster, moment.colors[cluster], display))

    def _copied(self, line: int, place: int) -> str | float:
        moment, cluster = self._shown.moment, self._lines[line]
        assert moment is not None
        title, size = _title_and_size(moment, cluster)
        return (title, size, size / len(moment.labels))[place]

    def _select(self, index: QModelIndex) -> None:
        moment, features = self._shown.moment, self._shown.features
        if moment is not None and features is not None:
            rows = features.rows[moment.labels == self._lines[index.row()]]
            again = np.array_equal(rows, self._shown.selection.rows)
            self.workspace.select(no_rows() if again else rows)

    def _offer_menu(self, at: QPoint) -> None:
        menu, line = QMenu(self), self.list.rowAt(at.y())
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        if line >= 0 and self._flags(line, 0):
            cluster = self._lines[line]
            menu.addAction("Rename", lambda: self.list.edit(self.list.cells.index(line, 0)))
            menu.addAction("Recolor…", lambda: self.ask_color(cluster))
            menu.addAction("Usual name and color", lambda: self.restyle(cluster, "", ""))
            menu.addSeparator()
            self._offer_edits(menu, cluster)
            menu.addSeparator()
        self.list.add_copy(menu)
        menu.popup(self.list.viewport().mapToGlobal(at))

    def _offer_edits(self, menu: QMenu, cluster: int) -> None:
        workspace, moment, result = self.workspace, self._shown.moment, self._shown.finished
        if moment is None or result is None or result is not workspace.result:
            return
        split = menu.addAction("Split in two", partial(edit_clusters, workspace, cluster))
        split.setEnabled(int(moment.sizes[cluster]) > 1)
        others = menu.addMenu("Merge with")
        centers = result.space_centers
        distances = result.features.metric.paired(centers, centers[[cluster]])
        nearest = [own for own in np.argsort(distances).tolist() if own != cluster]
        for other in nearest[:_MOST_PARTNERS]:
            icon = swatch(cluster_marker(other, moment.colors[other], self._shown.display))
            title = literal(moment.titles[other][:60]) + "\tnearest" * (other == nearest[0])
            others.addAction(icon, title, partial(edit_clusters, workspace, cluster, other))
        others.setEnabled(bool(nearest))
        if (document := workspace.document).edits:
            undo = partial(workspace.apply, replace(document, edits=()), "Undo splits and merges")
            menu.addAction("Undo all splits and merges", undo)

    def ask_color(self, cluster: int) -> None:
        if (moment := self._shown.moment) is not None:
            dialog = QColorDialog(QColor(moment.colors[cluster]), self)
            dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
            dialog.colorSelected.connect(lambda color: self.restyle(cluster, color=color.name()))
            dialog.open()


@lru_cache(maxsize=512)
def swatch(marker: Marker) -> QIcon:
    return QIcon(QPixmap.fromImage(sprite(marker, 16.0, 48, 1.0)))


def _title_and_size(moment: Moment, cluster: int) -> tuple[str, int]:
    if cluster == NOISE:
        return "Noise", moment.noise
    return moment.titles[cluster], int(moment.sizes[cluster])


def _contents(moment: Moment | None) -> object:
    """What the cells show of it."""
    if moment is None:
        return None
    sizes = moment.sizes.tolist(), moment.noise, len(moment.labels)
    images = None if moment.images is None else moment.images.tobytes()
    return sizes, moment.titles, moment.colors, moment.center_names, images


def _lines(moment: Moment | None) -> list[int]:
    """A cluster is listed once it has a point or a center. Noise must not scroll out of sight."""
    if moment is None:
        return []
    centers = 0 if moment.frame.centers is None else len(moment.frame.centers)
    with_center = map(moment.result.number_of, range(centers))
    clusters = sorted({*np.flatnonzero(moment.sizes).tolist(), *with_center})
    noise = [NOISE] if moment.noise or moment.core is not None else []
    return clusters + noise if len(clusters) < _LINES_IN_SIGHT else noise + clusters


def _clusters_selected(shown: Shown) -> list[int]:
    if not shown.selection or shown.moment is None or shown.features is None:
        return []
    counts = np.bincount(shown.moment.labels[shown.selection.among(shown.features)] + 2)
    return [int(label) for label in np.flatnonzero(counts) - 2]
