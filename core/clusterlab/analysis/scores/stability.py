"""Which clusters come back when the rows are resampled (Hennig 2007)."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from clusterlab.base.arrays import Floats, Ints, Labels
from clusterlab.base.errors import Refusal
from clusterlab.base.parameters import SEED
from clusterlab.base.work import report
from clusterlab.results.numbering import overlaps
from clusterlab.results.result import Result
from clusterlab.results.running import run

ROUNDS = 20
MOST_CLUSTERS = 200
SHARE_KEPT = 0.7
HOLDS, DISSOLVES = 0.85, 0.6


@dataclass(frozen=True, eq=False)
class Stability:
    scores: Floats
    """(k,) each cluster's mean Jaccard index with its best match in a rerun."""
    rounds: int


def verdict(score: float) -> str:
    return "holds up" if score >= HOLDS else "doubtful" if score >= DISSOLVES else "falls apart"


def stability(result: Result) -> Iterator[Stability]:
    """The estimate so far, after each rerun on a random share of the rows."""
    if not 2 <= result.clusters <= MOST_CLUSTERS:
        raise Refusal(f"Stability needs from 2 to {MOST_CLUSTERS} clusters.")
    features, random = result.features, np.random.default_rng(0)
    size = max(round(SHARE_KEPT * len(features.rows)), 1)
    totals, seen = np.zeros(result.clusters), np.zeros(result.clusters)
    for done in range(ROUNDS):
        report("Resampling", done / ROUNDS)
        kept = np.sort(random.choice(len(features.rows), size, replace=False))
        seed = {SEED.name: done + 1} if result.algorithm.takes(SEED.name) else {}
        again = run(features.part(kept), result.algorithm, {**result.given, **seed})
        own = result.point_labels[kept]
        totals += _best_matches(
            own, _edited_like(result, again, kept).point_labels, result.clusters
        )
        seen += np.isin(np.arange(result.clusters), own)
        yield Stability(totals / seen.clip(min=1), done + 1)


def _edited_like(result: Result, again: Result, kept: Ints) -> Result:
    """With each split and merge made anew, on the clusters that overlap most."""
    if result.earlier is None:
        return again
    again = _edited_like(result.earlier, again, kept)
    old, new, _ = overlaps(result.earlier.point_labels[kept], again.point_labels)
    best = dict(zip(old[::-1].tolist(), new[::-1].tolist(), strict=True))
    with suppress(Refusal, KeyError):  # they have merged by themselves, or are gone
        return again.edited_at(*(best[own] for own in result.edit_rules[-1].clusters))
    return again


def _best_matches(own: Labels, again: Labels, clusters: int) -> Floats:
    first, second, shared = overlaps(own, again)
    either = np.bincount(own + 1)[first + 1] + np.bincount(again + 1)[second + 1] - shared
    best = np.zeros(clusters)
    np.maximum.at(best, first, shared / either)
    return best
