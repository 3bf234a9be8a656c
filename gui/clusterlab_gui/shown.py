"""All that the views show at one time. Its parts belong together, and none of them changes."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from clusterlab.algorithms.frame import Embedding, Frame
from clusterlab.analysis.cautions import Caution, cautions
from clusterlab.analysis.layouts.embedded_layout import embedded_layout, fitted
from clusterlab.analysis.layouts.projections import Layout
from clusterlab.analysis.pixel_grid import grid_of
from clusterlab.analysis.scores.silhouette_words import describe_silhouette
from clusterlab.base.arrays import NOISE, UNLABELED, Bools, Bytes, Floats, Ints, Labels
from clusterlab.base.errors import Refusal
from clusterlab.document.cluster_names import ClusterName, cluster_titles, match_names
from clusterlab.document.document import Document
from clusterlab.document.palette import frame_colors
from clusterlab.features.matrix import Features
from clusterlab.results.frame_centers import centers_in
from clusterlab.results.numbering import renumber
from clusterlab.results.result import Result
from clusterlab_gui.style.theme import LIGHT, Theme

DOUBT_LEVELS = 8
_MOST_NAMED_CENTERS = 100


def no_rows() -> Ints:
    return np.empty(0, np.int64)


@dataclass(frozen=True)
class Display:
    """Choices that change the appearance and nothing else."""

    theme: Theme = LIGHT
    regions: bool = False
    backdrop: bool = True
    """What the method sees, behind the points."""
    spokes: bool = False
    shapes: bool = False
    row_names: bool = False
    directions: bool = True
    arrows: bool = True
    """To where each centroid goes next. Without them, regions do not give a step away either."""
    color_by: str = ""
    """A column's name or `coloring.OUTLIERS`; empty for the clusters."""
    radius: float | None = None
    """A radius that the user is changing."""
    magnify: float = 1.0
    """How much larger than usual the markers are."""


@dataclass(frozen=True, eq=False)
class Selection:
    rows: Ints = field(default_factory=no_rows)
    """Of the table, ascending."""

    def __len__(self) -> int:
        return len(self.rows)

    def among(self, features: Features) -> Bools:
        """(n,) which points are selected."""
        chosen = np.zeros(features.table.rows, bool)
        chosen[self.rows[self.rows < len(chosen)]] = True
        return chosen[features.rows]


@dataclass(frozen=True, eq=False)
class Moment:
    """One frame of a run, worked out for drawing. Labels are the numbers that the user sees."""

    result: Result
    index: int
    labels: Labels
    sizes: Ints
    noise: int
    colors: list[str]
    titles: list[str]
    changed: Ints = field(default_factory=no_rows)
    """The points to ring: those that changed cluster."""
    frontier: Ints = field(default_factory=no_rows)
    doubt: NDArray[np.uint8] | None = None
    """(n,) from 0 for a sure membership to DOUBT_LEVELS - 1."""
    core: Bools | None = None
    chances: Floats | None = None
    """(n,) to be picked next."""

    @property
    def frame(self) -> Frame:
        return self.result.frames[self.index]

    @property
    def is_last(self) -> bool:
        return self.index == self.result.last_index

    @property
    def has_labels(self) -> bool:
        return bool(self.noise or self.sizes.any())

    @cached_property
    def images(self) -> Bytes | None:
        """(k, height, width) each cluster's center by its number, if the rows are little images."""
        grid, clusters = grid_of(self.result.features.table), len(self.sizes)
        if grid is None or clusters > _MOST_NAMED_CENTERS:
            return None
        return grid.images(centers_in(self.result, self.frame, self.labels, clusters, grid.names))

    @property
    def caption(self) -> str:
        return self.result.caption(self.frame)

    def title_of(self, label: int) -> str:
        """Of a cluster's number, or of NOISE."""
        return self.titles[label] if label >= 0 else "Noise"

    def color_of(self, own: int) -> str:
        """The color of the algorithm's own label."""
        return self.colors[self.result.number_of(own)]

    @cached_property
    def center_names(self) -> dict[int, str]:
        """Cluster number -> the name of the row that is its center, if the centers are rows."""
        points, result = self.frame.center_rows, self.result
        return {
            result.number_of(own): result.features.point_title(point)
            for own, point in enumerate(() if points is None else points[:_MOST_NAMED_CENTERS])
        }

    def centers_by_number(self) -> Floats | None:
        centers = self.frame.centers
        if centers is None:
            return None
        return centers[
            np.argsort(renumber(np.arange(len(centers), dtype=np.int32), self.result.numbers))
        ]


def moment_of(result: Result, index: int, names: tuple[ClusterName, ...] = ()) -> Moment:
    frame = result.frames[index]
    labels = (
        result.point_labels if frame is result.final else renumber(frame.labels(), result.numbers)
    )
    least = max(result.clusters, 0 if frame.centers is None else len(frame.centers))
    counts = np.bincount(labels - UNLABELED, minlength=least + 2)
    sizes, matched = counts[2:], match_names(names, result)
    ringed, certainty, frontier = frame.changed(), frame.certainty(), frame.frontier()
    changed = np.flatnonzero(ringed) if ringed is not None and not ringed.all() else no_rows()
    frontier, doubt, core = no_rows() if frontier is None else frontier, None, frame.core()
    if certainty is not None and sizes.any():
        doubt = np.rint((1 - certainty).clip(0, 0.5) * 2 * (DOUBT_LEVELS - 1)).astype(np.uint8)
    colors = frame_colors(result, frame, labels, len(sizes), matched)
    titles = cluster_titles(matched, len(sizes))
    noise = int(counts[NOISE - UNLABELED])
    marks = changed, frontier, doubt, core, frame.chances()
    return Moment(result, index, labels, sizes, noise, colors, titles, *marks)


@dataclass(frozen=True, eq=False)
class Coloring:
    """Points colored by something other than their cluster."""

    title: str
    """Empty if the colors need no key."""
    codes: Labels
    """(n,) an index into `colors`, or -1 for a gap."""
    colors: list[str]
    names: list[str]
    """One a color for groups; for a scale, its lowest, middle and highest value."""
    is_scale: bool


@dataclass(frozen=True, eq=False)
class Judgment:
    verdict: str
    cautions: list[Caution]
    bars: Ints
    """The scored points, by cluster and then from the best silhouette down."""
    scored: bool = True
    """False if scoring was stopped: asking the result for its score would then take long."""


def judge(features: Features, result: Result | None) -> Judgment:
    if result is None:
        return Judgment("", cautions(features), no_rows())
    bars = no_rows()
    if result.score is not None:
        scored = np.flatnonzero(np.isfinite(result.score.values))
        bars = scored[np.argsort(result.point_labels[scored] * 4.0 - result.score.values[scored])]
    return Judgment(describe_silhouette(result), cautions(features, result), bars)


@dataclass(frozen=True)
class Shown:
    document: Document = field(default_factory=Document)
    display: Display = field(default_factory=Display)
    selection: Selection = field(default_factory=Selection)
    layout: Layout | None = None
    moment: Moment | None = None
    judgment: Judgment | None = None
    coloring: Coloring | None = None
    refusal: Refusal | None = None
    settled: bool = True
    """False while the points or the result are still being worked out."""
    awaits_raster: bool = False
    """True while many points are drawn one by one. Its end is a reason to repaint."""

    @property
    def problem(self) -> str:
        return str(self.refusal or "")

    @property
    def features(self) -> Features | None:
        return None if self.layout is None else self.layout.features

    @property
    def hollow_estimates(self) -> Bools | None:
        """(n,) the points with estimated gaps, unless hollow means something else just now."""
        is_taken = self.coloring is not None or (self.moment and self.moment.core is not None)
        if is_taken or self.features is None or not self.features.estimated.any():
            return None
        return self.features.estimated

    @property
    def embedding(self) -> Embedding | None:
        """Where the step on show has put the points, if not in their own places."""
        return None if self.moment is None else self.moment.frame.embedding

    @cached_property
    def standing(self) -> Layout | None:
        """The layout that the points stand in just now."""
        if self.layout is None or (embedding := self.embedding) is None:
            return self.layout
        return embedded_layout(self.layout, fitted(self.layout, embedding.places, embedding.places))

    @property
    def result(self) -> Result | None:
        return None if self.moment is None else self.moment.result

    @property
    def finished(self) -> Result | None:
        """The result, once the timeline stands at its end."""
        return self.moment.result if self.moment and self.moment.is_last else None

    @property
    def scored(self) -> Result | None:
        """The finished result, once its silhouette can be had at no cost."""
        return self.finished if self.judgment and self.judgment.scored else None

    @property
    def why_unfinished(self) -> str:
        """For a view that needs a finished run."""
        if self.moment is not None:
            return "Appears when the run has finished."
        return "Press Play or Run to cluster the points." if self.settled else "Working…"
