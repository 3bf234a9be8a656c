"""Weighs density separation against likelihood, to sketch which groups the data has."""

from dataclasses import dataclass
from enum import Enum, auto

import numpy as np
from sklearn.metrics import homogeneity_score

from clusterlab.analysis.auto.shapes.compactness import compact_groups
from clusterlab.analysis.auto.shapes.one_cloud import GAIN_OF_FLATNESS, gain_of_skew
from clusterlab.analysis.auto.shapes.point_sample import Sample
from clusterlab.analysis.auto.shapes.steady_mixtures import (
    Fit,
    share_in_tiles,
    sizable_groups,
    steady_fits,
)
from clusterlab.analysis.auto.shapes.valleys import LEAST_ROWS, Landscape, Level
from clusterlab.analysis.auto.shapes.weak_links import (
    LEAST_LINKED_ROWS,
    loosely_linked_groups,
    parted_neighbors,
)
from clusterlab.base import work
from clusterlab.base.arrays import Bools, Floats, Ints

_SLIGHT_VALLEY = 0.6
_CLEAR_VALLEY = 2.0
_CERTAIN_VALLEY = 6.0
"""Evidence for a valley, in units of what luck gives among that many rows."""
_STEADY = 1.5
_LEAST_CERTAINTY = 0.8
_LEAST_HOMOGENEITY = 0.75
_MOST_IN_TILES = 0.15
_MOST_CUT = 2.0
"""A mixture's borders may part this many times as many neighbors as the valleys do."""
_THIN = 1.5
"""Times what can be gained on an evenly filled box. A triangle allows 1.4."""
_ALWAYS_TRIED = 12
_MOST_COMPONENTS = 120


class Evidence(Enum):
    GAPS = auto()
    MIXTURE = auto()
    UNEVENNESS = auto()


@dataclass(frozen=True, eq=False)
class Sketch:
    labels: Ints
    """(n,) with no unused number."""
    evidence: Evidence
    strays: Bools
    """(n,) rows so far out that it does not matter where a method puts them."""
    other_ks: tuple[int, ...]
    """Other numbers of groups that have some support."""

    @property
    def k(self) -> int:
        return int(self.labels.max()) + 1


def sketch_groups(sample: Sample, seed: int) -> Sketch | None:
    """The groups among the sample's rows, or None if there are no clear ones."""
    points = sample.view
    n, d = points.shape
    if d == 0:
        return None
    work.report("Looking for gaps")
    landscape = Landscape(points) if n >= LEAST_ROWS else None
    whole = Level(np.zeros(n, np.int64), _SLIGHT_VALLEY, np.inf)
    levels = landscape.levels(_SLIGHT_VALLEY) if landscape else [whole]
    clear, gaps = _clear_and_steadiest(points, levels)
    fits = steady_fits(points, _ks_to_try(levels[0].k, n), seed)
    skew = gain_of_skew(sample.columns)
    separated = (gaps if gaps and gaps.k < clear.k else clear).labels
    firm = ~landscape.strays(separated) if landscape else np.ones(n, bool)
    fit = next((fit for fit in fits if _is_plausible(fit, skew, separated, firm)), None)
    labels: Ints | None
    if fit and _describes_better(points, fit, clear, gaps):
        labels, evidence = fit.labels, Evidence.MIXTURE
    elif gaps:
        labels, evidence = gaps.labels, Evidence.GAPS
    elif fit and fit.worth > GAIN_OF_FLATNESS * d:
        labels = loosely_linked_groups(points, seed) if n >= LEAST_LINKED_ROWS else fit.labels
        evidence = Evidence.UNEVENNESS
    else:
        labels, evidence = compact_groups(sample.columns, seed), Evidence.UNEVENNESS
    if labels is None and n >= LEAST_LINKED_ROWS and _lie_on_curves(fits, skew, d):
        labels = loosely_linked_groups(points, seed)
    if labels is None:
        return None
    strays = landscape.strays(labels) if landscape else np.zeros(n, bool)
    k = int(labels.max()) + 1
    supported = {clear.k, *(fit.k for fit in fits[:2] if fit.k <= 2 * k)}
    return Sketch(labels, evidence, strays, tuple(sorted(supported - {1, k})))


def _clear_and_steadiest(points: Floats, levels: list[Level]) -> tuple[Level, Level | None]:
    """The finest level whose valleys are all clear and, if that has groups, the steadiest one."""
    clear = next(level for level in levels if level.high > _CLEAR_VALLEY)
    if not _divides(clear):
        return clear, None
    steadiest = max(filter(_divides, levels), key=_steadiness)
    coarser = next((level for level in levels if level.low == steadiest.high), steadiest)
    is_certain = coarser.k < steadiest.k and coarser.high > _CERTAIN_VALLEY and _divides(coarser)
    if is_certain and _cuts_a_sheet(points, steadiest, coarser):
        return coarser, coarser
    return clear, steadiest


def _cuts_a_sheet(points: Floats, fine: Level, coarse: Level) -> bool:
    """Whether the added borders are broad and part flat pieces: one shape is just thin there."""
    pairs = np.unique(np.c_[coarse.labels, fine.labels], axis=0)
    is_cut = (np.bincount(pairs[:, 0]) > 1)[coarse.labels]
    rows, pieces = points[is_cut], np.unique(fine.labels[is_cut], return_inverse=True)[1]
    cross_section = len(rows) ** (1 - 1 / points.shape[1])
    is_broad = parted_neighbors(rows, pieces)[0] > cross_section
    return is_broad and share_in_tiles(rows, pieces) > _MOST_IN_TILES


def _lie_on_curves(fits: list[Fit], skew: float, columns: int) -> bool:
    """Whether tiles, which need not be groups, fit far better than any one cloud could.

    Half of BIC's price still covers what they gain by chance.
    """
    most = skew + _THIN * GAIN_OF_FLATNESS * columns
    return any(fit.gain - fit.price / 2 > most for fit in fits)


def _divides(level: Level) -> bool:
    return _count(level.labels) > 1


def _steadiness(level: Level) -> float:
    """By what factor the bar can vary while this level stands.

    Valleys made by chance have about the same evidence, and real ones stand well above them.
    """
    return min(level.high, _CERTAIN_VALLEY) / level.low


def _ks_to_try(peaks: int, rows: int) -> list[int]:
    """Small numbers, and those around the number of density peaks, in steps of about 3%."""
    ks, k = list(range(2, _ALWAYS_TRIED + 1)), max(2, int(0.8 * peaks) - 3)
    while k <= 1.3 * peaks + 5:
        ks.append(k)
        k += max(1, k // 30)
    most = min(rows // 2, max(3, rows // 5), _MOST_COMPONENTS)
    return [k for k in ks if k <= most]


def _is_plausible(fit: Fit, skew: float, separated: Ints, firm: Bools) -> bool:
    """A mixture may split what valleys leave together, but not join what they keep apart.

    Only `firm` rows count: a thin background goes to whichever peak is nearest.
    """
    return (
        fit.steadiness >= _STEADY
        and fit.worth > skew
        and fit.certainty >= _LEAST_CERTAINTY
        and _count(fit.labels) > 1
        and homogeneity_score(separated[firm], fit.labels[firm]) >= _LEAST_HOMOGENEITY
    )


def _describes_better(points: Floats, fit: Fit, clear: Level, gaps: Level | None) -> bool:
    """A mixture may redraw the valleys' groups with borders as thin, or add some but no tiles."""
    for level in (clear, gaps):
        if level and _count(level.labels) == _count(fit.labels):
            by_mixture, by_valleys = parted_neighbors(points, fit.labels, level.labels)
            if by_mixture <= _MOST_CUT * by_valleys:
                return True
    adds_groups = gaps is None or _count(fit.labels) > _count(gaps.labels)
    return adds_groups and share_in_tiles(points, fit.labels) <= _MOST_IN_TILES


def _count(labels: Ints) -> int:
    return len(sizable_groups(labels))
