"""Each algorithm in four or five lines, and the lines that a frame stands at."""

from typing import NamedTuple

from clusterlab.algorithms.algorithm import Frame
from clusterlab.algorithms.density.dbscan import DbscanFrame

_END = "end"
"""In place of a step: the last frame, whatever its kind."""


class Line(NamedTuple):
    text: str
    steps: tuple[str, ...] = ()
    """The values of `Frame.step` that light it."""


PSEUDOCODE = {
    "kmeans": (
        Line("Place k centroids", ("start",)),
        Line("Assign each point to its nearest centroid", ("assign",)),
        Line("Move each centroid to its points' mean", ("move",)),
        Line("Relocate an empty or stuck centroid", ("mend", "relocate")),
        Line("Repeat from 2 until no point changes", (_END,)),
    ),
    "gmm": (
        Line("Place k ellipses on k-means centers", ("start",)),
        Line("E: share each point among the ellipses", ("expect",)),
        Line("M: refit each ellipse to its shares", ("maximize",)),
        Line("Repeat from 2 until the fit stops rising", (_END,)),
    ),
    "meanshift": (
        Line("Place windows all over the points", ("start",)),
        Line("Shift each window to its points' mean", ("shift",)),
        Line("Repeat 2 until no window moves"),
        Line("Merge the windows that met into modes", ("merge",)),
        Line("Give each point to its nearest mode", (_END,)),
    ),
    "dbscan": (
        Line("Find the core points: the crowded ones", ("core",)),
        Line("Start a cluster at a free core point", ("begin",)),
        Line("Add all within eps of its core points", ("grow",)),
        Line("Repeat from 2 until no core point is free"),
        Line("Mark the rest as noise", (_END,)),
    ),
    "hierarchical": (
        Line("Make each point a cluster", ("start",)),
        Line("Find the two closest clusters", ("merge",)),
        Line("Merge them", ("merge",)),
        Line("Repeat from 2 until k clusters are left", (_END,)),
    ),
    "genie": (
        Line("Make each point a cluster", ("start",)),
        Line("Measure how uneven the sizes are (Gini)", ("merge",)),
        Line("If even enough, merge the closest two", ("merge",)),
        Line("If not, merge a smallest with its closest", ("merge",)),
        Line("Repeat from 2 until k clusters are left", (_END,)),
    ),
    "hdbscan": (
        Line("Measure each point's core distance"),
        Line("Link the points, sparse ones last"),
        Line("Cut links, longest first, to split groups"),
        Line("Keep lasting groups; the rest is noise", (_END,)),
    ),
    "spectral": (
        Line("Link each point to its neighbors"),
        Line("Find where a random walk gets trapped"),
        Line("Give the points new places from that"),
        Line("Run k-means on the new places", (_END,)),
    ),
}


def lit_lines(algorithm: str, frame: Frame) -> list[int]:
    """Counted from 0."""
    begins = isinstance(frame, DbscanFrame) and frame.waves.start in frame.growth.first_waves
    step = "begin" if begins and frame.step == "grow" else frame.step
    steps = {step, _END} if frame.stop else {step}
    return [place for place, line in enumerate(PSEUDOCODE[algorithm]) if steps & {*line.steps}]
