"""Every method on the same points, side by side. A click adopts one."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial

from PySide6.QtGui import QContextMenuEvent
from PySide6.QtWidgets import QGridLayout

from clusterlab.algorithms.registry import ALGORITHMS
from clusterlab.analysis.scores.run_series import Attempt, every_method
from clusterlab.base.parameters import Settings
from clusterlab.base.wording import count, percent
from clusterlab.features.matrix import Features
from clusterlab.results.result import Result
from clusterlab_gui.charts.thumbnail import Thumbnail
from clusterlab_gui.panels.lazy_pages import Page
from clusterlab_gui.shown import Moment, Shown, moment_of
from clusterlab_gui.state.editing import switch_method
from clusterlab_gui.state.jobs import Derived, growing
from clusterlab_gui.state.workspace import Workspace
from clusterlab_gui.widgets.controls import Line, tip_text
from clusterlab_gui.widgets.figures import Figures, offer_copy
from clusterlab_gui.widgets.grid_view import RIGHT
from clusterlab_gui.widgets.layouts import column, row

_ACROSS = 4

Entry = tuple[Attempt, Moment | None]


class Tile:
    def __init__(self, title: str) -> None:
        self.plot = Thumbnail(title)
        self.title, self.time = Line("heading"), Line("muted")
        self.sizes, self.score = Line(), Line()
        self.result: Result | None = None
        self.title.setText(title)
        self.time.setAlignment(RIGHT)
        heading = row(self.title, self.time)
        heading.setStretch(0, 2)
        heading.setStretch(1, 1)
        self.layout = column(heading, self.plot, self.sizes, self.score, spacing=1, grow=self.plot)

    def describe(self, result: Result | None) -> None:
        """`result` has been scored already."""
        self.result = result
        sizes = score = " "
        if result is not None:
            sizes, score = count(result.clusters, "cluster"), "Silhouette undefined"
            if result.noise:
                sizes += f", {percent(result.noise / len(result.point_labels))} noise"
            if result.score is not None:
                score = f"Silhouette {'≈ ' * result.score.estimated}{result.score.mean:.2f}"
        self.sizes.setText(sizes)
        self.score.setText(score)


class TilePage(Page):
    """Its tiles' scores can be copied."""

    def named_tiles(self) -> Iterable[tuple[str, Tile]]:
        raise NotImplementedError

    def figures(self) -> Figures | None:
        results = [(name, tile.result) for name, tile in self.named_tiles() if tile.result]
        lines = ((name, own.clusters, own.noise, own.silhouette) for name, own in results)
        sampled = any(own.score and own.score.estimated for _, own in results)
        header = "Result", "Clusters", "Noise points", "Silhouette" + " (estimated)" * sampled
        return Figures.of_lines("the scores", [header, *lines])

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        offer_copy(self, event)


class AllMethods(TilePage):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._entries = Derived[tuple[Entry, ...]](workspace.jobs, "Comparing", self.refresh)
        self.tiles = {name: Tile(algorithm.title) for name, algorithm in ALGORITHMS.items()}
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setSpacing(8)
        for place, (name, tile) in enumerate(self.tiles.items()):
            grid.addLayout(tile.layout, *divmod(place, _ACROSS))
            grid.setColumnStretch(place % _ACROSS, 1)
            tile.plot.clicked.connect(partial(self._adopt, name))
            tile.plot.setToolTip(tip_text(f"{ALGORITHMS[name].summary}\nClick to use it."))
        link([tile.plot for tile in self.tiles.values()])

    def named_tiles(self) -> Iterable[tuple[str, Tile]]:
        return ((ALGORITHMS[name].title, tile) for name, tile in self.tiles.items())

    def present(self, shown: Shown) -> None:
        features, entries = shown.features, None
        if features is None:
            self._entries.drop()
        else:
            settings, like = shown.document.settings_of_every_method(), shown.finished
            entries = self._entries.stream(
                (features, settings), lambda: growing(_compare(features, settings, like))
            )
        done = {attempt.algorithm.name: (attempt, moment) for attempt, moment in entries or ()}
        waiting = (
            "Add points to see its clusters." if features is None else self._entries.why_missing
        )
        for name, tile in self.tiles.items():
            attempt, moment = done.get(name, (None, None))
            tile.plot.marked = name == shown.document.algorithm
            on_canvas = tile.plot.marked and shown.finished  # in the legend's very colors
            tile.plot.present(
                replace(shown, moment=shown.moment if on_canvas else moment, coloring=None),
                attempt.refusal if attempt else waiting,
            )
            tile.time.setText(_duration(attempt.seconds) if attempt and moment else "")
            tile.describe(moment.result if moment else None)

    def _adopt(self, name: str) -> None:
        switch_method(self.workspace, name)
        self.workspace.seek(None)


def link(plots: list[Thumbnail]) -> None:
    for leader in plots:
        for other in plots:
            leader.moved.connect(partial(other.follow, leader))


def scored_moment(result: Result, like: Result | None) -> Moment:
    """Its end, in the colors of `like` where the clusters match."""
    result = result.numbered_like(like.row_labels) if like else result
    _ = result.score  # here in the worker, so that the window never waits for it
    return moment_of(result, result.last_index)


def _compare(
    features: Features, settings: dict[str, Settings], like: Result | None
) -> Iterator[Entry]:
    for attempt in every_method(features, settings):
        like = like or attempt.result
        yield attempt, scored_moment(attempt.result, like) if attempt.result else None


def _duration(seconds: float) -> str:
    return f"{seconds:.1f} s" if seconds >= 1 else f"{max(seconds * 1000, 1):.0f} ms"
