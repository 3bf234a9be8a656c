"""The condensed tree: each group hangs from its parent, as wide as it has rows."""

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QPainter

from clusterlab.base.arrays import NOISE, Floats, leading
from clusterlab.base.axis import Axis
from clusterlab.base.wording import count, number
from clusterlab.geometry.condensed_tree import CondensedTree
from clusterlab_gui.charts.chart import Chart
from clusterlab_gui.charts.tree_chart import why_no_tree
from clusterlab_gui.plotting.pixel_mapping import PixelMapping
from clusterlab_gui.plotting.plot import padded
from clusterlab_gui.plotting.strokes import lines, pen, polygon, text_box
from clusterlab_gui.shown import Moment, Shown
from clusterlab_gui.state.playback import Playback
from clusterlab_gui.style.theme import mix
from clusterlab_gui.widgets.figures import Lines

_MOST_GROUPS, _LEVELS = 80, 40
_GAP = 0.05
"""Between two branches, as a share of all rows."""


class CondensedChart(Chart):
    """Depth is 1 / the threshold, so a group's area is its stability."""

    hint = "A branch is as wide as its group has rows, and its area is the group's stability."

    def __init__(self, playback: Playback) -> None:
        super().__init__("Condensed tree", "", "Threshold")
        self.x_axis.setStyle(showValues=False, tickLength=0)
        self.x_axis.setHeight(6)
        self._playback = playback
        self._moment: Moment | None = None
        self._tree: CondensedTree | None = None
        self._outlines: dict[int, Floats] = {}
        self.picked.connect(self._seek)

    def present(self, shown: Shown) -> None:
        moment = shown.moment
        if moment is None or moment.frame.condensed is None:
            self.set_message(why_no_tree(shown))
            return
        self._moment, tree = moment, moment.frame.condensed.tree
        if tree is not self._tree:
            self._tree, self._outlines = tree, outlines(tree)
        (left, bottom), (right, top) = np.sort(np.vstack([*self._outlines.values()]), axis=0)[
            [0, -1]
        ]
        digits = 1 if bottom < 4 * top else 2
        lengths = (float(f"{-1 / depth:.{digits}g}") for depth in np.linspace(bottom, top, 30))
        names = {-1 / length: number(length, 3) for length in lengths}
        self.y_axis.set_axis(Axis("Threshold"), names=names)
        self.span(*padded(np.array([[left, bottom], [right, top]]), 0.03).T.ravel())

    def lines(self) -> Lines:
        if (tree := self._tree) is None or self._moment is None:
            return []
        number_of = self._moment.result.number_of
        kept = {group: number_of(own) for own, group in enumerate(tree.chosen.tolist())}
        columns = tree.parents, tree.sizes, tree.births, tree.deaths, tree.stabilities
        rows = enumerate(zip(*(column[1:].tolist() for column in columns), strict=True), start=1)
        header = "Group", "Parent", "Rows", "Begins at", "Ends at", "Stability", "Cluster"
        return [header, *((group, *own, kept.get(group, "")) for group, own in rows)]

    def tip_at(self, xy: Floats) -> str:
        at, tree = self.mapping.point(*xy), self._tree
        for group, outline in self._outlines.items():
            shape = polygon(self.mapping.pixels(outline))
            if tree is not None and shape.containsPoint(at, Qt.FillRule.OddEvenFill):
                rows = count(int(tree.sizes[group]), "row")
                return f"It begins with {rows}. Stability: {number(tree.stabilities[group])}."
        return self.hint

    def draw(self, painter: QPainter, mapping: PixelMapping) -> None:
        moment = self._moment
        if moment is None or moment.frame.condensed is None:
            return
        (tree, threshold), theme = moment.frame.condensed, self.theme
        waiting = mix(theme.muted, theme.paper, 0.7)
        painter.setPen(pen(theme.muted))
        for group in self._outlines.keys() - {0}:
            foot = _foot(self._outlines[int(tree.parents[group])])
            lines(painter, mapping.pixels(foot[None]), mapping.pixels(self._outlines[group][0]))
        self._fill(painter, dict.fromkeys(self._outlines, waiting))
        if threshold is None:
            self._draw_chosen(painter, moment, tree)
        elif np.isfinite(threshold):
            painter.save()
            painter.setClipRect(
                mapping.area(mapping.left, mapping.top, mapping.right, -1 / threshold)
            )
            begun = (group for group in self._outlines if tree.births[group] > threshold)
            self._fill(
                painter, {group: _color(moment, tree.numbers[group], waiting) for group in begun}
            )
            painter.restore()
            self.draw_level(painter, -1 / threshold, number(threshold, 3), handle=True)

    def _draw_chosen(self, painter: QPainter, moment: Moment, tree: CondensedTree) -> None:
        """The parts of a chosen group are pale, since they lost to it."""
        chosen, colors = set(tree.chosen.tolist()), {}
        for group in self._outlines:
            if (own := int(tree.clusters[group])) != NOISE:
                colors[group] = mix(
                    moment.color_of(own), self.theme.paper, 0.6 * (group not in chosen)
                )
        self._fill(painter, colors)
        for group in chosen & colors.keys():
            text, outline = (
                str(moment.result.number_of(tree.clusters[group])),
                self._outlines[group],
            )
            box, top = text_box(painter, text), self.mapping.area(*outline[0], *outline[-1])
            if top.width() >= box.width():
                corner = QPointF(top.center().x() - box.width() / 2, top.top() + box.height() + 2)
                self.draw_tag(painter, corner, text)

    def _fill(self, painter: QPainter, colors: dict[int, str]) -> None:
        for group, color in colors.items():
            painter.setPen(pen(color))
            painter.setBrush(QColor(color))
            painter.drawPolygon(polygon(self.mapping.pixels(self._outlines[group])))

    def _seek(self, xy: Floats) -> None:
        """To the step whose threshold is nearest."""
        frames = enumerate(self._moment.result.frames if self._moment else ())
        levels = {at: own.condensed.threshold for at, own in frames if own.condensed}
        depths = {at: abs(xy[1] + 1 / level) for at, level in levels.items() if level}
        if depths:
            self._playback.seek(min(reversed(depths), key=depths.__getitem__))


def outlines(tree: CondensedTree) -> dict[int, Floats]:
    """Group -> its corners, down the left side and up the right. Of many groups, the largest."""
    groups = leading(tree.sizes.astype(float), _MOST_GROUPS)
    lengths = np.append(tree.deaths[groups], tree.exits)
    least = lengths[lengths > 0].min(initial=np.inf) / 1.1  # a pile of identical rows ends at 0
    least = least if np.isfinite(least) else 1.0
    most = 1.2 * lengths.max(initial=least)  # the root has no beginning
    gap = _GAP * tree.sizes[0] / max(len(groups) / 10, 1)
    needed = dict.fromkeys(groups, 0.0)
    for group in reversed(groups):
        needed[group] = max(needed[group], tree.sizes[group] + gap)
        needed[int(tree.parents[group])] += needed[group] * bool(group)
    drawn, free = {}, {0: 0.0}
    for group in groups:
        parent = int(tree.parents[group])
        free[group], free[parent] = (
            (free[parent], free[parent] + needed[group]) if group else (0, 0)
        )
        top, foot = 1 / np.array([tree.births[group], tree.deaths[group]]).clip(least, most)
        depths = np.linspace(top, foot, _LEVELS)
        halves = tree.sizes_at(group, (1 + 1e-12) / depths) / 2
        middle = free[group] + needed[group] / 2
        drawn[group] = np.column_stack(
            [middle + np.append(-halves, halves[::-1]), -np.append(depths, depths[::-1])]
        )
    return drawn


def _foot(outline: Floats) -> Floats:
    """The middle of its lower edge."""
    middle: Floats = outline[_LEVELS - 1 : _LEVELS + 1].mean(axis=0)
    return middle


def _color(moment: Moment, own: int, otherwise: str) -> str:
    """A group that has ended may have a number beyond those of the step."""
    number = moment.result.number_of(own)
    return moment.colors[number] if number < len(moment.colors) else otherwise
