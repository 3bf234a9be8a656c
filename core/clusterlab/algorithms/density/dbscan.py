"""DBSCAN: points with enough neighbors are core points, and clusters spread from core to core."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import partial

import numpy as np

from clusterlab.algorithms.algorithm import Algorithm, Frame, Stop
from clusterlab.algorithms.density.dbscan_growth import Growth, grow
from clusterlab.algorithms.models import NearestRow
from clusterlab.base import work
from clusterlab.base.arrays import UNLABELED, Bools, Floats, Ints, Labels
from clusterlab.base.parameters import Choice, Integer, Radius, Settings
from clusterlab.base.wording import count, number
from clusterlab.geometry.even_samples import evenly, forgiving, in_slanted_order, tree_of
from clusterlab.geometry.globe import arcs, chord
from clusterlab.geometry.neighbors import kth_distances
from clusterlab.geometry.space import Space

_USUAL_CORE = 5
_MOST_FRAMES = 200
_MOST_QUERIES = 2_000


@dataclass(frozen=True, eq=False, kw_only=True)
class DbscanFrame(Frame):
    """A "core", "grow" or "noise" step."""

    eps: float
    metric: str
    waves: range
    """The waves that this step added."""
    growth: Growth = field(repr=False)
    space: Space = field(repr=False)

    def labels(self) -> Labels:
        if self.step == "noise":
            return self.growth.labels
        reached = (self.growth.waves >= 0) & (self.growth.waves < self.waves.stop)
        return np.where(reached, self.growth.labels, UNLABELED)

    def core(self) -> Bools:
        """(n,) the points with at least `min_samples` points within eps."""
        return self.growth.core

    def frontier(self) -> Ints:
        """The rows of the core points that this step reached."""
        waves = self.growth.waves
        return np.flatnonzero(self.core() & (waves >= self.waves.start) & (waves < self.waves.stop))

    def model(self) -> NearestRow:
        core, reach = self.core(), forgiving(self.eps, self.space)
        return NearestRow(self.space.points[core], self.growth.labels[core], reach, self.metric)


def k_distances(space: Space, min_samples: int, metric: str = "euclidean") -> Floats:
    """Sorted: the least eps that makes each point a core point. An even sample on big data."""
    tree = tree_of(space, metric)
    work.report("Measuring neighborhoods")
    places = np.sort(evenly(in_slanted_order(tree.points), _MOST_QUERIES))
    distances = kth_distances(tree, tree.points[places], min(min_samples, len(tree.points)))
    return np.sort(arcs(distances) if metric == "haversine" else distances)


def estimate(space: Space, settings: Settings) -> Settings:
    settings = {**settings, "min_samples": core_size(len(space.points), settings)}
    if settings["eps"] is not None:
        return settings
    eps = _fence(space, max(settings["min_samples"], 2), settings["metric"])
    return {**settings, "eps": eps or _spacing(space, settings["metric"])}


def core_size(rows: int, settings: Settings) -> int:
    """`min_samples`. On big data 5 is so few that a cluster's thin edge breaks into specks.

    A radius that was given without it comes from elsewhere, and there the default is 5.
    """
    grown = _USUAL_CORE if settings.get("eps") else max(round(math.sqrt(rows) / 5), _USUAL_CORE)
    return int(settings.get("min_samples") or grown)


def _fence(space: Space, min_samples: int, metric: str) -> float:
    """Tukey's fence on the k-distances: where the ordinary ones end and the outliers begin.

    The emptiest spot in an even cluster has a volume that grows with the log of the number of
    neighborhoods, and each further column makes a given volume need less extra radius.
    """
    rows, columns = space.points.shape
    low, high = np.quantile(k_distances(space, min_samples, metric), [0.25, 0.75])
    return float(high + max(math.log(rows / min_samples), 1) / columns * (high - low))


def _spacing(space: Space, metric: str) -> float:
    """For rows that nearly all have duplicates: half the usual gap between distinct ones."""
    sample = space.points[evenly(in_slanted_order(space.points), _MOST_QUERIES)]
    distinct = Space(np.unique(sample, axis=0))
    return float(np.median(k_distances(distinct, 2, metric))) / 2 or 1.0


def frames(space: Space, *, eps: float, min_samples: int, metric: str) -> Iterator[DbscanFrame]:
    reach = forgiving(eps, space)
    radius = chord(reach) if metric == "haversine" else reach
    growth = grow(tree_of(space, metric), radius, min_samples)
    frame = partial(DbscanFrame, eps=eps, metric=metric, growth=growth, space=space)
    cores, within = np.count_nonzero(growth.core), number(eps, 3) + " km" * (metric == "haversine")
    yield frame(
        step="core",
        action="Find core points",
        caption=f"Found {count(int(cores), 'core point')}, "
        f"with at least {count(min_samples, 'point')} within {within}.",
        iteration=0,
        waves=range(0),
    )

    noise, *sizes = np.bincount(growth.waves + 1, minlength=1).tolist()
    stages = list(_stages(growth.first_waves))
    for iteration, (clusters, waves) in enumerate(stages, 1):
        begins = bool(waves.start == growth.first_waves[clusters.start])
        yield frame(
            step="grow",
            action="Start a cluster" if begins else "Grow the cluster",
            caption=_caption(clusters, sum(sizes[waves.start : waves.stop]), begins),
            iteration=iteration,
            waves=waves,
        )
    found = count(len(growth.first_waves) - 1, "cluster")
    yield frame(
        step="noise",
        action="Mark noise",
        caption=f"Found {found}, and left {count(noise, 'point')} as noise.",
        iteration=len(stages),
        waves=range(len(sizes), len(sizes)),
        stop=Stop.FINISHED,
    )


def _stages(first_waves: Ints) -> Iterator[tuple[range, range]]:
    """The clusters and waves of each frame: one wave, unless that would make too many frames."""
    clusters = len(first_waves) - 1
    if clusters > _MOST_FRAMES:
        for stage in range(_MOST_FRAMES):
            first, stop = stage * clusters // _MOST_FRAMES, (stage + 1) * clusters // _MOST_FRAMES
            yield range(first, stop), range(first_waves[first], first_waves[stop])
        return
    stride = -(-first_waves[-1] // _MOST_FRAMES)
    for cluster in range(clusters):
        stop = first_waves[cluster + 1]
        for wave in range(first_waves[cluster], stop, stride):
            yield range(cluster, cluster + 1), range(wave, min(wave + stride, stop))


def _caption(clusters: range, size: int, begins: bool) -> str:
    points = count(size, "point")
    if len(clusters) > 1:
        return f"{clusters[-1] - clusters[0] + 1:,} clusters gathered {points}."
    if begins:
        return f"Cluster {clusters[0]} began with {points}."
    return f"Cluster {clusters[0]} reached {count(size, 'more point')}."


ALGORITHM = Algorithm(
    name="dbscan",
    title="DBSCAN",
    summary="Follows dense regions of any shape, and leaves lone points as noise.",
    parameters=(
        Radius(
            name="eps",
            label="Neighborhood radius (eps)",
            help="Points this close are neighbors. A larger radius leaves less noise.",
            default=None,
        ),
        Integer(
            name="min_samples",
            label="Core size (min_samples)",
            help="A core point has at least this many points within eps, itself included.",
            default=None,
            slider_high=30,
        ),
        Choice(
            name="metric",
            label="Distance (metric)",
            help="Haversine reads two columns as latitude and longitude, and eps as kilometers.",
            default="euclidean",
            options={"euclidean": "Straight (euclidean)", "haversine": "On Earth (haversine)"},
            rare=True,
        ),
    ),
    frames=frames,
    estimate=estimate,
    new_rows="A new row joins the nearest core point within eps, or else is noise.",
)
