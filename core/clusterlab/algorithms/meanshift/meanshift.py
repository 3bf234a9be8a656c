"""Mean-shift: windows climb to the mean of the points within them, and merge where they meet."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import partial

import numpy as np

from clusterlab.algorithms.algorithm import END, Algorithm, Line, Offers, RadiusChart
from clusterlab.algorithms.frame import Frame, Stop
from clusterlab.algorithms.meanshift import meanshift_arithmetic
from clusterlab.algorithms.meanshift.bandwidth import estimate_bandwidth, widened
from clusterlab.algorithms.meanshift.window_kernels import node_sums, window_means
from clusterlab.algorithms.models import Model, NearestCenter, NearestRow
from clusterlab.algorithms.work_limits import max_iter_parameter
from clusterlab.base import work
from clusterlab.base.arrays import UNLABELED, Floats, Ints, Labels
from clusterlab.base.parameters import Number, Radius, Settings, Switch
from clusterlab.base.wording import count, number
from clusterlab.geometry.density_grid import DensityGrid, density_grid
from clusterlab.geometry.even_samples import evenly, in_slanted_order
from clusterlab.geometry.group_sums import group_sums
from clusterlab.geometry.search.kd_tree import ROOT, build_tree
from clusterlab.geometry.search.radius_walks import thinned
from clusterlab.geometry.space import Space

_USUAL_SHARE = 0.1
_FEW_ROWS = 500
"""With no more, the usual share is so few points that chance clumps pass for modes."""
_SHOWN_WINDOWS = 500
_AT_REST = 1e-3
"""A window has arrived once it moves no more than this share of the bandwidth."""
_MANY_MODES = 2_000
"""Above this, a tree finds the nearest mode sooner than a scan does."""


@dataclass(frozen=True, eq=False, kw_only=True)
class MeanShiftFrame(Frame):
    """A "start", "shift" or "merge" step. Points have no label until the merge.

    Of very many windows, it has an even sample.
    """

    radius: float
    space: Space = field(repr=False)
    final_labels: Labels | None = field(default=None, repr=False)

    def labels(self) -> Labels:
        if self.final_labels is None:
            return np.full(len(self.space.points), UNLABELED, np.int32)
        return self.final_labels

    def density(self) -> DensityGrid | None:
        return density_grid(self.space, self.radius)

    def model(self) -> Model:
        assert self.centers is not None
        return _nearest_of(self.centers)


def estimate(space: Space, settings: Settings) -> Settings:
    bandwidth, given = settings["bandwidth"], settings["quantile"]
    settings = {**settings, "quantile": _USUAL_SHARE if given is None else given}
    if bandwidth is not None:
        return settings

    def sizes_at(radius: float) -> Ints:
        *_, last = frames(space, **{**settings, "bandwidth": radius})
        return np.bincount(last.labels())

    bandwidth = estimate_bandwidth(space.points, settings["quantile"])
    if given is None and len(space.points) <= _FEW_ROWS:
        bandwidth = widened(bandwidth, sizes_at)
    return {**settings, "bandwidth": bandwidth}


def frames(
    space: Space, *, bandwidth: float, quantile: float, bin_seeding: bool, max_iter: int
) -> Iterator[MeanShiftFrame]:
    points, radius = space.points, space.forgiving(bandwidth)
    tree = space.tree
    work.report("Placing windows")
    sums = node_sums(tree)
    windows = (
        _bin_means(space, sums[ROOT] / len(points), bandwidth)
        if bin_seeding
        else tree.points.copy()
    )
    shown = evenly(in_slanted_order(windows), _SHOWN_WINDOWS)
    frame = partial(MeanShiftFrame, radius=bandwidth, space=space)
    placed, where = count(len(windows), "window"), "occupied bin" if bin_seeding else "point"
    yield frame(
        step="start",
        action="Place windows",
        caption=f"Placed {placed} of radius {number(bandwidth)}, one on each {where}.",
        iteration=0,
        windows=windows[shown],
    )

    moving, crowds, iteration = np.arange(len(windows)), np.zeros(len(windows), np.int64), 0
    while len(moving) and iteration < max_iter:
        work.report("Shifting windows", 1 - len(moving) / len(windows))
        iteration += 1
        before = windows.take(moving, axis=0)
        after, crowds[moving] = window_means(tree, sums, before, radius)
        windows[moving], moves = after, after - before
        moving = moving[np.sqrt(np.einsum("ij,ij->i", moves, moves)) > _AT_REST * bandwidth]
        resting = len(windows) - len(moving)
        yield frame(
            step="shift",
            action="Shift windows",
            caption=f"{count(len(moving), 'window')} climbed on, and {resting:,} came to rest.",
            iteration=iteration,
            windows=windows[shown],
        )

    work.report("Merging windows")
    modes, labels = _modes_and_labels(points, _distinct_modes(windows, crowds, radius))
    yield frame(
        step="merge",
        action="Merge windows",
        caption=f"{placed} merged into {count(len(modes), 'mode')}; points joined the nearest.",
        iteration=iteration,
        windows=windows[shown],
        centers=modes,
        stop=Stop.LIMIT if len(moving) else Stop.CONVERGED,
        final_labels=labels,
    )


def _bin_means(space: Space, mean: Floats, side: float) -> Floats:
    """(m, d) the mean of each occupied bin of a grid that is centered on the data's mean."""
    points, (low, high) = space.points, space.tree.boxes[ROOT]
    widths = np.maximum(side, (high - low) * 2.0**-52)  # finer bins could not be counted
    # No rounding decides a point's bin.
    edges = mean - [space.forgiving(half) for half in (widths / 2).tolist()]
    factors = np.random.default_rng(0).integers(2**62, size=len(mean)) * 2 + 1

    def hashed(start: int, stop: int) -> Ints:
        bins = np.floor((points[start:stop].T.copy() - edges[:, None]) / widths[:, None])
        return np.asarray((bins.astype(np.int64) * factors[:, None]).sum(axis=0))  # wraps around

    keys = np.concatenate(work.in_chunks(hashed, len(points), work.chunk_size(2000 * len(mean))))
    ordered = np.sort(keys)  # np.unique hashes, which takes ten times as long on many bins
    occupied = ordered[np.append(True, ordered[1:] != ordered[:-1])]
    bins = np.concatenate(
        work.in_chunks(lambda a, b: occupied.searchsorted(keys[a:b]), len(keys), 50_000)
    )
    return group_sums(points, bins, len(occupied)) / np.bincount(bins)[:, None]


def _distinct_modes(windows: Floats, crowds: Ints, radius: float) -> Floats:
    """From the fullest window down, those that are not within `radius` of one already kept."""
    order = in_slanted_order(windows)[::-1]
    work.checkpoint()
    ranked = windows.take(order[np.argsort(-crowds[order], kind="stable")], axis=0)
    return ranked[thinned(build_tree(ranked), radius)]


def _modes_and_labels(points: Floats, modes: Floats) -> tuple[Floats, Labels]:
    """The modes that are some point's nearest, and each point's."""
    labels = _nearest_of(modes).predict(points)
    used = np.bincount(labels, minlength=len(modes)) > 0
    return (modes, labels) if used.all() else _modes_and_labels(points, modes[used])


def _nearest_of(modes: Floats) -> Model:
    if len(modes) > _MANY_MODES:
        return NearestRow(modes, np.arange(len(modes), dtype=np.int32))
    return NearestCenter(modes)


ALGORITHM = Algorithm(
    name="meanshift",
    title="Mean-shift",
    summary="Slides windows uphill to the densest spots, and makes each spot a cluster.",
    parameters=(
        Radius(
            name="bandwidth",
            label="Window radius (bandwidth)",
            help="How far a window sees. Wider windows find fewer clusters.",
            default=None,
            overrules=("quantile",),
        ),
        Number(
            name="quantile",
            label="Share in a window (quantile)",
            help="An estimated bandwidth makes a window hold about this share of the points. "
            "Unless you set it, it is 0.1, and a small table's windows widen until its clusters "
            "hold steady.",
            default=None,
            high=1.0,
            rare=True,
        ),
        Switch(
            name="bin_seeding",
            label="Start from a grid (bin seeding)",
            help="Start one window in each occupied cell of a grid, not one on every point. "
            "It is much faster, and nearly always finds the same clusters.",
            default=True,
        ),
        max_iter_parameter(300, "shifts, even if windows still move"),
    ),
    frames=frames,
    estimate=estimate,
    new_rows="A new row joins the nearest mode.",
    offers=Offers.DENSITY,
    radius_chart=RadiusChart(
        title="Bandwidth",
        about="How many clusters each bandwidth gives.",
        advice="A long flat stretch is a count that the data supports. Click to use a bandwidth.",
    ),
    center_noun="mode",
    explain_point=meanshift_arithmetic.explain,
    first_action="Place windows",
    pseudocode=(
        Line("Place windows all over the points", ("start",)),
        Line("Shift each window to its points' mean", ("shift",)),
        Line("Repeat 2 until no window moves"),
        Line("Merge the windows that met into modes", ("merge",)),
        Line("Give each point to its nearest mode", (END,)),
    ),
)
