"""The tree of merges, with a cut line to drag. Only as many branches as fit are drawn."""

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter

from clusterlab.base.arrays import Floats
from clusterlab.base.axis import Axis
from clusterlab.base.parameters import K
from clusterlab.base.wording import count
from clusterlab.geometry.dendrogram import Dendrogram
from clusterlab_gui.charts.chart import Chart
from clusterlab_gui.plotting.pixel_mapping import PixelMapping
from clusterlab_gui.plotting.strokes import pen, point, polygon
from clusterlab_gui.shown import Moment, Shown, no_rows
from clusterlab_gui.state.workspace import Workspace
from clusterlab_gui.style.theme import mix, tint
from clusterlab_gui.widgets.figures import Lines

_MOST_MERGES, _MOST_NAMED = 400, 32
_LEVEL_LETTERS = 24
"""So many fit side by side. More are written upright."""
_OF_LETTER, _MOST_LETTERS = 0.035, 14
"""The room under the tree for a letter of an upright name, as a share of the tree's height."""


def why_no_tree(shown: Shown) -> str:
    edited = "Undo the splits and merges to see the tree."
    return edited if shown.document.edits else shown.why_unfinished


class TreeChart(Chart):
    hint = "Drag the line to cut the tree into more or fewer clusters."

    def __init__(self, workspace: Workspace) -> None:
        super().__init__("Dendrogram", "", "Merge height")
        self.x_axis.setStyle(showValues=False, tickLength=0)
        self.x_axis.setHeight(6)
        self._workspace = workspace
        self._moment: Moment | None = None
        self._tree: Dendrogram | None = None
        self._row_under = no_rows()
        self._names: list[str] = []
        self.picked.connect(self._cut)
        self.let_go.connect(workspace.release)

    def present(self, shown: Shown) -> None:
        moment = shown.moment
        if moment is None or moment.frame.merges is None:
            if self.gesture is None:
                self.set_message(why_no_tree(shown))
            return
        self._moment, tree = moment, moment.frame.merges.tree
        if tree is not self._tree:
            self._tree = tree
            self._row_under = np.empty(tree.leaves, np.int64)
            places = tree.positions()[tree.leaf_of_row].astype(int)
            self._row_under[places] = np.arange(len(places))
            named = self._row_under.tolist() if tree.leaves <= _MOST_NAMED else ()
            self._names = [moment.result.features.point_title(point) for point in named]
        margin, top = 0.02 * tree.leaves + 0.5, 1.1 * tree.heights.max(initial=0) or 1.0
        letters = 2 if self._are_level else min(max(map(len, self._names)), _MOST_LETTERS)
        under = _OF_LETTER * (letters + 1) * bool(self._names)
        heights = Axis("Merge height")
        self.y_axis.set_axis(heights, names=heights.ticks(0, top, 5) if under else None)
        self.span(-margin, tree.leaves - 1 + margin, -under * top, top)

    @property
    def _are_level(self) -> bool:
        return max(map(len, self._names), default=0) * len(self._names) <= _LEVEL_LETTERS

    def lines(self) -> Lines:
        if (tree := self._tree) is None:
            return []
        left = range(tree.leaves - 1, 0, -1)
        return [("Clusters left", "Merge height"), *zip(left, tree.heights.tolist(), strict=False)]

    def draw(self, painter: QPainter, mapping: PixelMapping) -> None:
        moment, tree = self._moment, self._tree
        if moment is None or tree is None or moment.frame.merges is None:
            return
        merges = np.arange(max(len(tree.heights) - _MOST_MERGES, 0), len(tree.heights))
        clusters = moment.frame.merges.clusters
        done = tree.leaves - clusters
        x, children = tree.positions(), tree.children[merges]
        bases = np.where(
            children < tree.leaves, 0, tree.heights[(children - tree.leaves).clip(min=0)]
        )
        # A branch whose own merges are not drawn runs down to the floor, in its cluster's color.
        folded = children - tree.leaves < (merges[0] if len(merges) else 0)
        tops = np.repeat(tree.heights[merges], 2).reshape(-1, 2)
        corners = np.stack(
            [x[children[:, [0, 0, 1, 1]]], np.hstack([bases[:, :1], tops, bases[:, 1:]])], axis=2
        )
        waiting = mix(self.theme.muted, self.theme.paper, 0 if moment.is_last else 0.55)
        for merge, outline in zip(merges.tolist(), mapping.pixels(corners), strict=True):
            color = self._color_at(x[tree.leaves + merge]) if merge < done else waiting
            painter.setPen(pen(color, 2.6 if merge == done - 1 and not moment.is_last else 1.0))
            painter.drawPolyline(polygon(outline))
        for node, base in zip(children[folded].tolist(), bases[folded].tolist(), strict=True):
            painter.setPen(pen(tint(self._color_at(x[node]), 0.6)))
            painter.drawLine(*map(point, mapping.pixels(np.array([[x[node], base], [x[node], 0]]))))
        steps = np.concatenate([[0], tree.heights[max(done - 1, 0) : done + 1], [mapping.top]])
        cut = steps[:2].mean() if done == 0 else steps[1:3].mean()
        self.draw_level(painter, float(cut), count(clusters, "cluster"), handle=True)
        self._write_names(painter, mapping)

    def _write_names(self, painter: QPainter, mapping: PixelMapping) -> None:
        slot, floor = mapping.scale[0], mapping.point(0, 0).y() + 3
        font, room = painter.font(), mapping.height - floor
        font.setPixelSize(max(min(self.fontInfo().pixelSize(), round(slot)), 1))
        painter.setFont(font)
        painter.setPen(QColor(self.theme.ink))
        box, place = QRectF(-slot / 2, 0, slot, room), Qt.AlignmentFlag.AlignHCenter
        if not self._are_level:
            box = QRectF(-room, -slot, room, 2 * slot)
            place = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
        for leaf, name in enumerate(self._names):
            painter.save()
            painter.translate(mapping.point(leaf, 0).x(), floor)
            painter.rotate(0 if self._are_level else -90)
            text = painter.fontMetrics().elidedText(
                name, Qt.TextElideMode.ElideRight, int(box.width())
            )
            painter.drawText(box, place, text)
            painter.restore()

    def tip_at(self, xy: Floats) -> str:
        """Near the floor, the name of the leaf."""
        leaf, moment = round(xy[0]), self._moment
        if moment and 0 <= leaf < len(self._row_under) and xy[1] < 0.08 * self.mapping.top:
            return moment.result.features.point_title(self._row_under[leaf])
        return self.hint

    def _cut(self, xy: Floats) -> None:
        if (tree := self._tree) is not None:
            k = min(tree.leaves - int(np.searchsorted(tree.heights, xy[1])), K.high)
            self._workspace.follow(
                lambda d: d.with_settings_if_taken(k=k), "Cut the tree", self.gesture
            )
            self._workspace.seek(None)

    def _color_at(self, x: float) -> str:
        assert self._moment is not None
        label = self._moment.labels[self._row_under[round(x)]]
        return self._moment.colors[label] if label >= 0 else self.theme.unlabeled
