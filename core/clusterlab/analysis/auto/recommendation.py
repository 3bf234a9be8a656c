"""Auto's answer: a preparation and a method with its settings, the verdict, and the runners-up."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import asdict, dataclass, replace
from itertools import islice
from typing import Any

import numpy as np

from clusterlab.analysis.auto.confirmation import confirmer
from clusterlab.analysis.auto.entries import Entry, center_method
from clusterlab.analysis.auto.findings import finding_in
from clusterlab.analysis.auto.preparations import rows_to_leave_out, usable_columns, views_of
from clusterlab.analysis.auto.reasons import (
    ONE_CLOUD,
    Verdict,
    headline,
    why_best,
    why_left_out,
    why_runner_up,
)
from clusterlab.analysis.auto.request import Order, Request
from clusterlab.analysis.auto.table_sample import affordable_columns
from clusterlab.analysis.auto.vote import ALIKE
from clusterlab.analysis.scores.agreement import adjusted_rand
from clusterlab.base.arrays import NOISE
from clusterlab.base.blas import one_blas_thread
from clusterlab.base.errors import Refusal
from clusterlab.features.preparation import Preparation
from clusterlab.features.weights import require_clustered
from clusterlab.geometry.distinct_rows import distinct_rows
from clusterlab.geometry.metrics import EUCLIDEAN, METRIC, metric_of
from clusterlab.geometry.space import Space
from clusterlab.results.running import USUAL_COLORS

_RUNNERS_UP = 3


@dataclass(frozen=True)
class Candidate:
    preparation: Preparation
    algorithm: str
    settings: dict[str, Any]
    """Plain JSON values, for the whole data."""
    clusters: int
    reason: str
    leave_out: tuple[int, ...] = ()
    """Rows from 0 that lie far from all others, beside those that the user has removed."""

    def applied_to(self, request: Request) -> Request:
        metric = metric_of(self.settings)
        return replace(request.without(self.leave_out), preparation=self.preparation, metric=metric)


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

    @property
    def headline(self) -> str:
        return headline(self.verdict, self.best.clusters)

    @property
    def grounds(self) -> str:
        """The reason, less the sentence that the headline stands for."""
        return self.best.reason.partition(". ")[2]

    def summary(self) -> dict[str, Any]:
        """Plain values, ready for JSON."""
        return {
            "verdict": str(self.verdict),
            "reason": self.best.reason,
            "preparation": asdict(self.best.preparation),
            "leave_out": self.best.leave_out,
            "runners_up": [asdict(candidate) for candidate in self.runners_up],
        }


def recommend(request: Request) -> Recommendation:
    columns = usable_columns(request)
    weights = request.preparation.weights
    require_clustered(weights, columns)
    some = affordable_columns(request.table, columns)
    far = rows_to_leave_out(request, some)
    tried = request = request.without(far)
    if some != columns:  # so nothing can be chosen column by column
        whole = request.preparation.of_columns(columns)
        settled = {*request.settled, "columns", "log"}
        request = replace(request, preparation=whole, settled=settled)
        weighted = affordable_columns(request.table, tuple(weights))
        tried = replace(
            request, preparation=whole.of_columns(tuple(dict.fromkeys(some + weighted)))
        )
    # Thousands of small matrices: more threads only wait for each other, and round differently.
    with one_blas_thread():
        advice = _recommend(tried)
    best, *others = (
        replace(candidate, preparation=_completed(candidate.preparation, request), leave_out=far)
        for candidate in (advice.best, *advice.runners_up)
    )
    if far:
        best = replace(best, reason=f"{best.reason} {why_left_out(request.table, far)}")
    return Recommendation(advice.verdict, best, tuple(others))


def _completed(chosen: Preparation, request: Request) -> Preparation:
    """The sample may have lacked some of the columns that are settled, or that have a weight."""
    given = request.preparation
    own = {name: getattr(given, name) for name in {"columns", "log"}.intersection(request.settled)}
    chosen = replace(chosen, columns=given.and_weighted(chosen.columns), weights=given.weights)
    return replace(chosen, **own)


def _recommend(request: Request) -> Recommendation:
    views = views_of(request)
    main, noise = views.main, views.noise
    finding = finding_in(request, views)
    is_ordered = request.order.k_from > 1
    fitting = (entry for entry in finding.entries if request.order.is_met_by(entry.labels))
    if request.table.rows_are_pixels:  # each needs a color
        fitting = (entry for entry in fitting if NOISE not in entry.labels)
    holds = confirmer(request, views, finding.by_vote)
    chosen = list(islice(_unlike(fitting, holds), 1 + _RUNNERS_UP))
    has_groups_to_give = finding.verdict is not Verdict.NONE and request.order != Order()
    if not chosen and (is_ordered or has_groups_to_give):
        raise Refusal(f"No method gave {request.order}. Loosen the limits.")
    has_clear_groups = finding.verdict is Verdict.CLEAR and finding.entries[0] in chosen[:1]
    if request.table.rows_are_pixels and request.order == Order() and not has_clear_groups:
        space = chosen[0].space if chosen else main.space  # the same rows as the other answers
        verdict, best = Verdict.NONE, _plain_cut(request, space, USUAL_COLORS)
        reason = why_best(best, verdict, "picks a palette", request, noise)
    elif is_ordered or (chosen and finding.verdict is not Verdict.NONE):
        verdict, best = finding.verdict, chosen.pop(0)
        reason = why_best(best, verdict, finding.merit, request, noise)
    else:
        verdict, best, reason = Verdict.NONE, _plain_cut(request, main.space, 1), ONE_CLOUD
    others = (_candidate(own, why_runner_up(own, best, request, noise)) for own in chosen)
    return Recommendation(verdict, _candidate(best, reason), tuple(islice(others, _RUNNERS_UP)))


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


def _plain_cut(request: Request, space: Space, k: int) -> Entry:
    name, k = center_method(request.metric), min(k, len(distinct_rows(space)))
    metric = {} if request.metric is EUCLIDEAN else {METRIC.name: request.metric.name}
    labels = np.zeros(len(space.points), np.int32)
    entry = Entry(request.preparation, name, {"k": k} | metric, labels, space)
    return replace(entry, labels=entry.labels_in(space)) if k > 1 else entry


def _candidate(entry: Entry, reason: str) -> Candidate:
    return Candidate(entry.preparation, entry.algorithm, entry.settings, entry.clusters, reason)
