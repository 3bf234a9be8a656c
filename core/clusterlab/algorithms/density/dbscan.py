"""DBSCAN: points with enough neighbors are core points, and clusters spread from core to core."""

import math
from collections.abc import Iterator
from functools import partial

import numpy as np

from clusterlab.algorithms.algorithm import END, Algorithm, Line, Offers, RadiusChart
from clusterlab.algorithms.density import dbscan_arithmetic
from clusterlab.algorithms.density.dbscan_frame import DbscanFrame
from clusterlab.algorithms.density.dbscan_growth import grow
from clusterlab.algorithms.frame import Caption, Stop
from clusterlab.base import work
from clusterlab.base.arrays import Floats, Ints
from clusterlab.base.parameters import Integer, Radius, Settings
from clusterlab.base.wording import count, number
from clusterlab.geometry.even_samples import evenly, in_slanted_order
from clusterlab.geometry.metrics import METRIC
from clusterlab.geometry.search.neighbors import kth_distances
from clusterlab.geometry.space import Space, remembered

_USUAL_CORE = 5
_MOST_FRAMES = 200
_MOST_QUERIES = 2_000


@remembered
def k_distances(space: Space, min_samples: int) -> Floats:
    """Sorted: the least eps that makes each point a core point. An even sample on big data."""
    points = space.tree.points
    work.report("Measuring neighborhoods")
    places = np.sort(evenly(in_slanted_order(points), _MOST_QUERIES))
    lengths = kth_distances(space.index, places, min(min_samples, len(points)))
    return np.sort(space.metric.distances(lengths))


def estimate(space: Space, settings: Settings) -> Settings:
    settings = {**settings, "min_samples": core_size(len(space.points), settings)}
    if settings["eps"] is not None:
        return settings
    eps = _fence(space, max(settings["min_samples"], 2))
    return {**settings, "eps": eps or _spacing(space)}


def core_size(rows: int, settings: Settings) -> int:
    """`min_samples`. On big data 5 is so few that a cluster's thin edge breaks into specks.

    A first drawing has groups of 4 or 5 points, so there it is a fifth of the rows, or 3.
    A radius that was given without it comes from elsewhere, and there the default is 5.
    """
    least = min(max(rows // 5, 3), _USUAL_CORE)
    grown = _USUAL_CORE if settings.get("eps") else max(round(math.sqrt(rows) / 5), least)
    return int(settings.get("min_samples") or grown)


def _along_with(space: Space, settings: Settings, name: str) -> Settings:
    """The estimate on show must not jump back to its small-data value under the user's hand."""
    return {"min_samples": core_size(len(space.points), settings)} if name == "eps" else {}


def _thresholds(space: Space, settings: Settings) -> tuple[str, Floats]:
    size = core_size(len(space.points), settings)
    return f"Radius that holds {size} points", k_distances(space, size)


def _fence(space: Space, min_samples: int) -> float:
    """Tukey's fence on the k-distances: where the ordinary ones end and the outliers begin.

    The emptiest spot in an even cluster has a volume that grows with the log of the number of
    neighborhoods, and each further column makes a given volume need less extra radius.
    """
    rows, columns = space.points.shape
    low, high = np.quantile(k_distances(space, min_samples), [0.25, 0.75])
    return float(high + max(math.log(rows / min_samples), 1) / columns * (high - low))


def _spacing(space: Space) -> float:
    """For rows that nearly all have duplicates: half the usual gap between distinct ones."""
    sample = space.part(evenly(in_slanted_order(space.points), _MOST_QUERIES))
    distinct = sample.part(np.unique(sample.embedded, axis=0, return_index=True)[1])
    return float(np.median(k_distances(distinct, 2))) / 2 or 1.0


def frames(space: Space, *, eps: float, min_samples: int) -> Iterator[DbscanFrame]:
    growth = grow(space.index, space.metric.length(space.forgiving(eps)), min_samples)
    frame = partial(DbscanFrame, radius=eps, growth=growth, space=space)
    cores, within = np.count_nonzero(growth.core), f"{number(eps)} {space.metric.unit}".strip()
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
        return Caption(f"Cluster {{}} began with {points}.", clusters[0])
    return Caption(f"Cluster {{}} reached {count(size, 'more point')}.", clusters[0])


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
        METRIC,
    ),
    frames=frames,
    estimate=estimate,
    new_rows="A new row joins the nearest core point within eps, or else is noise.",
    along_with=_along_with,
    offers=Offers.CORE_POINTS,
    radius_chart=RadiusChart(
        title="Choose eps",
        about="The k-distance plot, with an eps line to drag.",
        advice="Points under the line are core points. Drag it to where the curve bends upward.",
        thresholds=_thresholds,
    ),
    neighbor_noun="core point",
    explain_point=dbscan_arithmetic.explain,
    first_action="Find core points",
    pseudocode=(
        Line("Find the core points: the crowded ones", ("core",)),
        Line("Start a cluster at a free core point", ("begin",)),
        Line("Add all within eps of its core points", ("grow",)),
        Line("Repeat from 2 until no core point is free"),
        Line("Mark the rest as noise", (END,)),
    ),
)
