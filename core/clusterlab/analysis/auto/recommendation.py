"""Auto's answer: a preparation and a method with its settings, the verdict, and the runners-up.

In up to three columns it sketches the groups' shapes, and finds a method that reproduces them
(`sketch`, `trials`). In a table of more, methods and preparations vote (`entries`, `vote`).
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import asdict, dataclass, replace
from itertools import chain, islice
from typing import Any

import numpy as np
from threadpoolctl import threadpool_limits

from clusterlab.analysis.auto.auto_sample import draw
from clusterlab.analysis.auto.confirmation import confirmer
from clusterlab.analysis.auto.continuum import has_groups
from clusterlab.analysis.auto.entries import Entry, center_method, entries_for
from clusterlab.analysis.auto.preparations import FEW_COLUMNS, Views, usable_columns, views_of
from clusterlab.analysis.auto.reasons import ONE_CLOUD, Verdict, why_best, why_runner_up
from clusterlab.analysis.auto.request import Order, Request
from clusterlab.analysis.auto.sketch import Evidence, sketch_groups
from clusterlab.analysis.auto.table_sample import affordable_columns, without_estimates
from clusterlab.analysis.auto.trials import attempt, best_trial, other_readings, try_methods
from clusterlab.analysis.auto.vote import ALIKE, adjusted_rand, ks_to_try, leap_in_tree, ranked
from clusterlab.base.arrays import NOISE, Labels
from clusterlab.base.errors import Refusal
from clusterlab.base.parameters import SEED
from clusterlab.features.categories import is_categorical
from clusterlab.features.matrix import prepare
from clusterlab.features.preparation import Preparation
from clusterlab.geometry.distinct_rows import distinct_rows
from clusterlab.geometry.metrics import EUCLIDEAN, METRIC, metric_of
from clusterlab.geometry.space import Space

_RUNNERS_UP = 3
_NEIGHBORS = 5
_MOST_MINGLING, _OF_A_PLAIN_CUT = 0.02, 0.2
"""Between clear groups: the most neighbors in different ones, of all and of those a cut parts."""


@dataclass(frozen=True)
class Candidate:
    preparation: Preparation
    algorithm: str
    settings: dict[str, Any]
    """Plain JSON values, for the whole data."""
    clusters: int
    reason: str

    def applied_to(self, request: Request) -> Request:
        return replace(request, preparation=self.preparation, metric=metric_of(self.settings))


@dataclass(frozen=True)
class Recommendation:
    verdict: Verdict
    best: Candidate
    """With no groups it has one cluster, unless more were ordered."""
    runners_up: tuple[Candidate, ...]
    """Up to three with other results."""

    @property
    def has_groups(self) -> bool:
        return self.verdict is not Verdict.NONE

    def summary(self) -> dict[str, Any]:
        """Plain values, ready for JSON."""
        return {
            "verdict": str(self.verdict),
            "reason": self.best.reason,
            "preparation": asdict(self.best.preparation),
            "runners_up": [asdict(candidate) for candidate in self.runners_up],
        }


@dataclass(frozen=True)
class _Finding:
    verdict: Verdict
    merit: str = ""
    """What the first entry's method does with the groups."""
    entries: tuple[Entry, ...] = ()
    """The best first."""


def recommend(request: Request) -> Recommendation:
    columns = usable_columns(request)
    some = affordable_columns(request.table, columns)
    tried = request
    if some != columns:  # so nothing can be chosen column by column
        whole, settled = (
            request.preparation.of_columns(columns),
            {*request.settled, "columns", "log"},
        )
        request = replace(request, preparation=whole, settled=settled)
        tried = replace(request, preparation=whole.of_columns(some))
    # Thousands of small matrices: more threads only wait for each other, and round differently.
    with threadpool_limits(1, "blas"):
        advice = _recommend(tried)
    # The sample may have lacked some of the columns that are settled.
    own = {
        name: vars(request.preparation)[name] for name in {"columns", "log"} & {*request.settled}
    }
    best, *others = (
        replace(candidate, preparation=replace(candidate.preparation, **own))
        for candidate in (advice.best, *advice.runners_up)
    )
    return Recommendation(advice.verdict, best, tuple(others))


def _recommend(request: Request) -> Recommendation:
    views = views_of(request)
    main, noise = views.main, views.noise
    are_numbers = not any(is_categorical(main.table[name]) for name in main.encoder.columns)
    shapes = None
    if main.points.shape[1] <= FEW_COLUMNS and are_numbers and main.metric is EUCLIDEAN:
        shapes = _by_shape(request, main.preparation)
    if shapes and shapes.entries and request.order.is_met_by(shapes.entries[0].labels):
        finding = shapes
    else:
        finding = _by_vote(request, views, shapes)
    is_ordered = request.order.k_from > 1
    fitting = (entry for entry in finding.entries if request.order.is_met_by(entry.labels))
    holds = confirmer(request, views, by_vote=finding is not shapes)
    chosen = list(islice(_unlike(fitting, holds), 1 + _RUNNERS_UP))
    has_groups_to_give = finding.verdict is not Verdict.NONE and request.order != Order()
    if not chosen and (is_ordered or has_groups_to_give):
        raise Refusal(f"No method gave {request.order}. Loosen the limits.")
    if is_ordered or (chosen and finding.verdict is not Verdict.NONE):
        verdict, best = finding.verdict, chosen.pop(0)
        reason = why_best(best, verdict, finding.merit, request, noise)
    else:
        verdict, best, reason = Verdict.NONE, _one_cluster(request, main.space), ONE_CLOUD
    others = (_candidate(own, why_runner_up(own, best, request, noise)) for own in chosen)
    return Recommendation(verdict, _candidate(best, reason), tuple(islice(others, _RUNNERS_UP)))


def _by_shape(request: Request, preparation: Preparation) -> _Finding:
    seed = SEED.default
    sample = draw(without_estimates(prepare(request.table, preparation, request.removed)), seed)
    sketch = sketch_groups(sample, seed)
    if sketch is None or not (scores := try_methods(sketch, sample, seed)):
        return _Finding(Verdict.NONE)
    best, shuffled = best_trial(scores), sample.space.part(sample.rows)
    others = [*scores, *filter(None, (attempt(p, sample, seed) for p in other_readings(sketch)))]
    others.sort(key=lambda trial: (trial.clusters not in sketch.other_ks, -trial.agreement(sketch)))
    entries = (
        Entry(preparation, t.algorithm, t.settings, t.labels, shuffled) for t in (best, *others)
    )
    is_found = scores[best] >= ALIKE
    is_clear = (
        is_found
        and sketch.evidence is not Evidence.UNEVENNESS
        and _are_apart(shuffled, best.labels)
    )
    merit = "finds them" if is_found else "comes closest to them"
    return _Finding(Verdict.CLEAR if is_clear else Verdict.OVERLAPPING, merit, tuple(entries))


def _by_vote(request: Request, views: Views, shapes: _Finding | None) -> _Finding:
    """`shapes` has the last word on whether there are groups."""
    space = views.smooth
    leap = leap_in_tree(space)
    entries = entries_for(
        views, ks_to_try(space, request.order, leap), request.is_open("components")
    )
    entries = ranked(entries, views, leap, request.order)
    fitting = (entry for entry in entries if request.order.is_met_by(entry.labels))
    best = next(chain(fitting, entries), None)
    merit = f"wins a vote among {len(entries)} tries"
    if best is None or not (bool(shapes.entries) if shapes else has_groups(views)):
        return _Finding(Verdict.NONE, merit, tuple(entries))
    rivals = [entry for entry in entries if entry.clusters == best.clusters and entry is not best]
    seconded = any(adjusted_rand(best.labels, rival.labels) >= ALIKE for rival in rivals)
    is_clear = seconded and _are_apart(space, best.labels)
    return _Finding(Verdict.CLEAR if is_clear else Verdict.OVERLAPPING, merit, tuple(entries))


def _are_apart(space: Space, labels: Labels) -> bool:
    distinct = distinct_rows(space)
    labels = labels[distinct.first_rows()]
    nearest = min(_NEIGHBORS + 1, np.bincount(labels[labels != NOISE]).min(initial=len(labels)))
    found = distinct.among_nearest(max(1, int(nearest)), lambda _, indices: labels[indices])
    own, theirs = labels[:, None], np.concatenate(found)
    mingled = (own != theirs) & (own != NOISE) & (theirs != NOISE)
    # Among many rows, even a cut through the thick of them parts a small share.
    most = min(_MOST_MINGLING, _OF_A_PLAIN_CUT * np.sqrt(labels.max() / len(labels)))
    return bool(mingled.sum() <= most * len(labels) * (nearest - 1))


def _unlike(entries: Iterable[Entry], holds: Callable[[Entry], bool]) -> Iterator[Entry]:
    """Those that hold on the whole table, and neither read nor look like one before."""
    chosen: list[Entry] = []
    for entry in entries:
        if entry.clusters > 1 and all(_differ(entry, other) for other in chosen) and holds(entry):
            chosen.append(entry)
            yield entry


def _differ(a: Entry, b: Entry) -> bool:
    if a.clusters != b.clusters:
        return True
    return a.algorithm != b.algorithm and adjusted_rand(a.labels, b.labels) < ALIKE


def _one_cluster(request: Request, space: Space) -> Entry:
    name = center_method(request.metric)
    settings = {"k": 1} | (
        {} if request.metric is EUCLIDEAN else {METRIC.name: request.metric.name}
    )
    return Entry(request.preparation, name, settings, np.zeros(len(space.points), np.int32), space)


def _candidate(entry: Entry, reason: str) -> Candidate:
    return Candidate(entry.preparation, entry.algorithm, entry.settings, entry.clusters, reason)
