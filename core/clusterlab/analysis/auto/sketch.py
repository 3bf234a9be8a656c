"""Weighs density separation against likelihood, to sketch which groups the data has."""

from dataclasses import dataclass
from enum import Enum, auto

import numpy as np
from sklearn.metrics import homogeneity_score

from clusterlab.analysis.auto.auto_sample import Sample
from clusterlab.analysis.auto.compactness import compact_groups
from clusterlab.analysis.auto.steady_mixtures import (
    Fit,
    share_in_flats,
    share_in_tiles,
    sizable_groups,
    steady_fits,
)
from clusterlab.analysis.auto.valleys import LEAST_ROWS, Landscape
from clusterlab.base import work
from clusterlab.base.arrays import Bools, Floats, Ints

_SLIGHT_VALLEY = 0.4
_FAINT_VALLEY = 1.0
_CLEAR_VALLEY = 1.5
"""Evidence for a valley, in units of what luck gives among that many rows."""
_STEADY = 1.5
_LEAST_WORTH = 2.0
"""A mixture must gain this many times what BIC charges for it."""
_LEAST_CERTAINTY = 0.8
_LEAST_HOMOGENEITY = 0.75
_MOST_IN_DOUBT = 0.15
_GAIN_OF_FLATNESS = float(np.log(np.pi * np.e / 6) / 2)
"""The most likelihood that can be gained on uniform noise over a Gaussian, a row and column."""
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
    slight, faint, clear = (
        landscape.groups(strictness) if landscape else np.zeros(n, np.int64)
        for strictness in (_SLIGHT_VALLEY, _FAINT_VALLEY, _CLEAR_VALLEY)
    )
    fits = steady_fits(points, _ks_to_try(int(faint.max()) + 1, int(slight.max()) + 1, n), seed)
    verdict = _weigh(points, clear, faint, fits)
    if verdict is None:
        if (compact := compact_groups(points, sample.columns, seed)) is None:
            return None
        verdict = compact, Evidence.UNEVENNESS
    labels, evidence = verdict
    strays = landscape.strays(labels) if landscape else np.zeros(n, bool)
    k = int(labels.max()) + 1
    supported = {int(clear.max()) + 1, *(fit.k for fit in fits[:2] if fit.k <= 2 * k)}
    return Sketch(labels, evidence, strays, tuple(sorted(supported - {1, k})))


def _ks_to_try(sure_peaks: int, possible_peaks: int, rows: int) -> list[int]:
    """Small numbers, and those around the number of density peaks, in steps of about 3%."""
    ks, k = list(range(2, _ALWAYS_TRIED + 1)), max(2, sure_peaks - 3)
    while k <= 1.2 * possible_peaks + 4:
        ks.append(k)
        k += max(1, k // 30)
    most = min(rows // 2, max(3, rows // 5), _MOST_COMPONENTS)
    return [k for k in ks if k <= most]


def _weigh(
    points: Floats, clear: Ints, faint: Ints, fits: list[Fit]
) -> tuple[Ints, Evidence] | None:
    """The first of three kinds of evidence that holds, from the most telling to the least."""
    fit = next((fit for fit in fits if _is_plausible(fit, clear)), None)
    if fit:
        # Where both see the same groups, Gaussians draw the better borders only between bells.
        adds_groups = len(sizable_groups(fit.labels)) > len(sizable_groups(clear))
        share_in_doubt = share_in_tiles if adds_groups else share_in_flats
        if share_in_doubt(points, fit.labels) <= _MOST_IN_DOUBT:
            return fit.labels, Evidence.MIXTURE
    if clear.any():
        # Chance gaps cut curves and slabs into flat pieces; between bells, faint ones count too.
        are_bells = share_in_flats(points, faint) <= _MOST_IN_DOUBT
        return faint if are_bells else clear, Evidence.GAPS
    if fit and fit.gain - _LEAST_WORTH * fit.price > _GAIN_OF_FLATNESS * points.shape[1]:
        return fit.labels, Evidence.UNEVENNESS
    return None


def _is_plausible(fit: Fit, separated: Ints) -> bool:
    """A mixture may split what valleys leave together, but not join what they keep apart."""
    return (
        fit.steadiness >= _STEADY
        and fit.gain >= _LEAST_WORTH * fit.price
        and fit.certainty >= _LEAST_CERTAINTY
        and len(sizable_groups(fit.labels)) > 1
        and homogeneity_score(separated, fit.labels) >= _LEAST_HOMOGENEITY
    )
