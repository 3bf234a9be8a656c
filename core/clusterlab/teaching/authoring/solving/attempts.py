"""One try at a check: a document, and the rest of what the check asks, done as a student would."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace

from clusterlab.analysis.layouts.projections import View, ViewKind, lay_out
from clusterlab.base.errors import Refusal
from clusterlab.document.cluster_names import match_names, renamed
from clusterlab.document.document import Document
from clusterlab.results.result import Result
from clusterlab.teaching.lessons.checks import Check, State, outcome
from clusterlab.teaching.lessons.file_formats import frame_zero
from clusterlab.teaching.lessons.toml_fields import Span


@dataclass(frozen=True)
class Goal:
    check: Check
    requirement: Callable[[State], str] | None = None
    """A computed answer's further complaints. They leave only the method's settings free."""


@dataclass(frozen=True)
class Attempt:
    state: State
    complaint: str
    """What `Check.unmet` says of the state, or why there is no run. Empty for a success."""
    gaps: tuple[float, ...] = ()
    """How far each number of the run is from its range: from -1, far below, to 1."""

    @property
    def miss(self) -> float:
        """0 if other settings would not help."""
        return sum(map(abs, self.gaps))


def attempt(goal: Goal, start: State, document: Document) -> Attempt:
    check = goal.check
    rows = check.selected or start.selected
    kept = rows - frozenset((document.dataset.removed + 1).tolist())
    selected = frozenset(row for row in kept if 0 < row <= document.dataset.rows)
    state = State(document, view=check.view or start.view, selected=selected)
    try:
        if check.finished or check.probe or check.frame is not None:
            known = start.result if document.runs_like(start.document) else None
            state = _after_run(check, state, known or document.run())
        if check.view and not check.unmet(state):  # last, since a view can take long
            state = _in_view(state, ViewKind(check.view))
    except Refusal as refusal:
        return Attempt(state, str(refusal), (math.inf,))
    gaps = () if state.result is None else _gaps(check, state.result)
    complaint = check.unmet(state)
    if not complaint and goal.requirement and (complaint := goal.requirement(state)):
        gaps = (math.inf,)
    return Attempt(state, complaint, gaps)


def _after_run(check: Check, state: State, result: Result) -> State:
    names, last = state.document.names, result.last_index
    if len(match_names(names, result)) < check.named:
        for cluster in range(min(check.named, result.clusters)):
            names = renamed(names, result, cluster, f"Group {cluster}")
    document = replace(state.document, names=names)
    frame = math.ceil(min(_last_frames(check, result).low, last)) if stops_early(check) else last
    return replace(state, document=document, result=result, frame=frame, probe=check.probe)


def _in_view(state: State, kind: ViewKind) -> State:
    """Points on a canvas of their own have no choice of views."""
    document, features = state.document, state.document.features()
    if not document.dataset.drawn or document.view.kind in (ViewKind.PCA, ViewKind.TSNE):
        document = replace(document, view=View(kind))
    return replace(state, document=document, view=lay_out(features, document.view).kind)


def _gaps(check: Check, result: Result) -> tuple[float, ...]:
    gaps = [_gap(outcome(result, name), span) for name, span in check.outcomes.items()]
    gaps.append(_gap(result.clusters, Span(check.named)))
    return *gaps, _gap(result.last_index, _last_frames(check, result))


def stops_early(check: Check) -> bool:
    """The Probe tool takes a run to its end."""
    return check.frame is not None and not (check.finished or check.probe)


def _last_frames(check: Check, result: Result) -> Span:
    """Where the timeline may end, for it to hold the frame that is asked for."""
    wanted, zero = check.frame or Span(), frame_zero(result, check.format)
    return Span(zero + max(wanted.low, 0), math.inf if stops_early(check) else zero + wanted.high)


def _gap(value: float | None, span: Span) -> float:
    if value is None:
        return -1.0
    end = nearest(span, value)
    return (value - end) / (abs(value) + abs(end) or 1)


def nearest(span: Span, value: float) -> float:
    return min(max(value, span.low), span.high)
