"""One bar a point, grouped and sorted by cluster. Drag across bars to select their points."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QPainter

from clusterlab.base.arrays import Floats, Ints
from clusterlab.base.axis import Axis
from clusterlab_gui.charts.chart import Chart
from clusterlab_gui.plotting.pixel_mapping import PixelMapping
from clusterlab_gui.shown import Shown, no_rows
from clusterlab_gui.state.workspace import Workspace
from clusterlab_gui.style.theme import legible, mix
from clusterlab_gui.widgets.figures import Lines

_GAP = 0.12
"""The share of the height that goes to the gaps between clusters."""
_MOST_NAMED = 50


class SilhouetteChart(Chart):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__("Silhouette of each point", "Silhouette")
        self._workspace, self._shown = workspace, Shown()
        self._bars: Ints = no_rows()
        self._starts: Ints = no_rows()
        self._values: Floats = np.empty(0)
        self._depths: Floats = np.empty(0)
        self._selected_before: Ints | None = None
        self._weights: Floats = np.empty(0)
        self._anchor = self._total = 0.0
        self.picked.connect(self._select_to)

    def present(self, shown: Shown) -> None:
        last, self._shown = self._shown, shown
        result, judgment = shown.finished, shown.judgment
        if result is None or judgment is None:
            self.set_message(shown.why_unfinished if result is None else "Scoring…")
            return
        if not judgment.scored or result.score is None:
            self.set_message(judgment.verdict + ". The labels stand." * judgment.scored)
            return
        if judgment.bars is not self._bars:
            self._bars, self._values = judgment.bars, result.score.values[judgment.bars]
            labels = result.point_labels[self._bars]
            self._starts = np.searchsorted(labels, np.arange(result.clusters + 1)).astype(np.int64)
            # In an estimate, a bar is as thick as the rows that it stands for.
            self._weights = (result.sizes / np.diff(self._starts).clip(min=1))[labels]
            self._total = float(self._weights.sum())
            gaps = _GAP * self._total * (labels + 1.0) / (result.clusters + 1)
            self._depths = self._weights.cumsum() - self._weights + gaps
            last = Shown()
        if shown.selection is not last.selection:
            self._selected_before = None
            if shown.selection:
                chosen = shown.selection.among(result.features)[self._bars]
                self._selected_before = np.concatenate([[0], chosen.cumsum()])
        self._name_clusters(result.sizes)
        self.span(min(self._values.min(), 0) - 0.03, 1.02, -(1 + _GAP) * self._total, 0)

    def lines(self) -> Lines:
        moment = self._shown.moment
        if moment is None or (score := moment.result.score) is None:
            return []
        blocks = np.split(self._values, self._starts[1:-1])
        means = (own.mean() if len(own) else None for own in blocks)
        return [
            ("Cluster", "Rows", "Mean silhouette" + " (estimated)" * score.estimated),
            *zip(moment.titles, moment.sizes.tolist(), means, strict=False),
            ("All", int(moment.sizes.sum()), score.mean),
        ]

    def draw(self, painter: QPainter, mapping: PixelMapping) -> None:
        moment = self._shown.moment
        if moment is None or moment.result.score is None:
            return
        thickness = abs(mapping.scale[1])
        # Bars thinner than a pixel share one: they are sorted, so it stands for them all.
        rows = np.arange(0, -mapping.bottom, 1 / thickness)
        firsts = np.unique(np.searchsorted(self._depths, rows).clip(max=len(self._bars) - 1))
        ends = np.append(firsts[1:], len(self._bars))
        tips = mapping.pixels(np.column_stack([self._values[firsts], -self._depths[firsts]]))
        heights, zero = self._weights[firsts] * thickness, mapping.point(0, 0).x()
        heights, before = np.where(heights > 3.5, heights - 1, heights + 1), self._selected_before
        faded = np.zeros(len(firsts), bool) if before is None else before[ends] == before[firsts]
        colors = (moment.colors[label] for label in moment.labels[self._bars[firsts]])
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        for (x, y), height, color, is_faded in zip(tips, heights, colors, faded, strict=True):
            fill = mix(color, self.theme.paper, 0.75) if is_faded else legible(color, self.theme)
            painter.fillRect(QRectF(zero, y, x - zero, height).normalized(), QColor(fill))
        score = moment.result.score
        foot = self.draw_upright(painter, score.mean)
        text = f"mean {'≈ ' * score.estimated}{score.mean:.2f}"
        self.draw_tag(painter, foot + QPointF(2, 0), text)

    def pressed(self, xy: Floats) -> None:
        self._anchor = float(xy[1])
        self._select_to(xy)

    def _select_to(self, xy: Floats) -> None:
        if (result := self._shown.finished) is not None:
            upper, lower = sorted([-self._anchor, -xy[1]])
            first, end = np.searchsorted(self._depths, [upper - 1, lower])
            self._workspace.select(result.features.rows[self._bars[first:end]])

    def tip_at(self, xy: Floats) -> str:
        features, bar = self._shown.features, int(np.searchsorted(self._depths, -xy[1] - 1))
        if features is None or bar >= len(self._bars):
            return ""
        title = features.point_title(self._bars[bar])
        return f"{title}: {self._values[bar]:.3f}\nClick or drag to select."

    def _name_clusters(self, sizes: Ints) -> None:
        """The largest first, since the axis leaves out those that it has no room for."""
        named = np.argsort(-sizes, kind="stable")[: min(np.count_nonzero(sizes), _MOST_NAMED)]
        middles = self._depths[self._starts[named].clip(max=len(self._bars) - 1)] + sizes[named] / 2
        names = {-float(depth): str(cluster) for depth, cluster in zip(middles, named, strict=True)}
        self.y_axis.set_axis(Axis("Cluster"), names=names)
