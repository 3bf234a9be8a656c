"""What a check can ask for, one condition at a time: those that hold now, and their words."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from clusterlab.algorithms.algorithm import DEFAULT
from clusterlab.algorithms.registry import ALGORITHMS
from clusterlab.base.parameters import Choice, K, Parameter, Positions, Switch, without
from clusterlab.base.wording import count, listing
from clusterlab.document.cluster_names import given_names
from clusterlab.features.preparation import SCALE
from clusterlab.teaching.authoring.draft import Values, as_typed, merged
from clusterlab.teaching.authoring.solving.directions import rows_in_words, value_in_words
from clusterlab.teaching.lessons.checks import CHECK_KEYS, OUTCOMES, State
from clusterlab.teaching.lessons.step_setup import VIEWS
from clusterlab.teaching.lessons.toml_fields import Span

_AMOUNTS = {
    "points": "The number of points",
    "frame": "The timeline's position",
    **OUTCOMES,
}
_CLICK_ERROR = 0.02
"""As a share of the data's width."""


@dataclass(frozen=True)
class Condition:
    key: str
    value: Any
    algorithm: str = ""
    """That of a setting. `key` is then the name of its parameter."""
    within: float | None = field(default=None, compare=False)
    """For a position, how far off a click may be."""

    @property
    def parameter(self) -> Parameter | None:
        own = ALGORITHMS[self.algorithm].parameters if self.algorithm else ()
        return next((parameter for parameter in own if parameter.name == self.key), None)

    @property
    def subject(self) -> str:
        """What has the value, if that can be a range. Otherwise it is empty."""
        if (parameter := self.parameter) is None:
            return _AMOUNTS.get(self.key, "")
        return "" if isinstance(parameter, Choice | Switch | Positions) else parameter.label

    @property
    def span(self) -> Span:
        if isinstance(self.value, dict):
            return Span(self.value.get("min", -math.inf), self.value.get("max", math.inf))
        return Span(self.value, self.value)

    def spanning(self, span: Span) -> "Condition":
        ends = {"min": span.low, "max": span.high}
        ends = {key: as_typed(end) for key, end in ends.items() if math.isfinite(end)}
        is_exact = span.low == span.high
        return Condition(self.key, ends["min"] if is_exact else ends, self.algorithm)

    def __str__(self) -> str:
        if self.subject:
            return f"{self.subject} is {self.span}"
        match parameter := self.parameter:
            case Choice():
                return f'{parameter.label} is "{parameter.options[self.value]}"'
            case Parameter():
                return f"{parameter.label}: {value_in_words(self.value)}"
        return _WORDS.get(self.key, lambda value: f"{self.key} is {value}")(self.value)


_WORDS: dict[str, Callable[[Any], str]] = {
    "removed": lambda rows: f"The student has left out {rows_in_words(rows)}",
    "columns": lambda names: f"The clustered columns are {listing(names)}",
    "scale": lambda scale: f'{SCALE.label} is "{SCALE.options[scale]}"',
    "components": lambda amount: f"Components (PCA) is {amount or 'off'}",
    "view": lambda view: f"The view is {VIEWS[view]}",
    "algorithm": lambda name: f"The method is {ALGORITHMS[name].title}",
    "finished": lambda _: "The run has finished",
    "named": lambda amount: f"{count(amount, 'cluster is', 'clusters are')} named",
    "selected": lambda rows: f"The student has selected {rows_in_words(rows)}",
    "probe": lambda spot: f"The Probe tool was used at {value_in_words(spot)}",
    "within": lambda room: f"A position may be {room:g} off",
}


def conditions_of(check: Values) -> list[Condition]:
    algorithm = check.get("algorithm", DEFAULT)
    own = [Condition(key, value) for key, value in without(check, "settings").items()]
    own += [Condition(key, value, algorithm) for key, value in check.get("settings", {}).items()]
    return [condition for condition in own if condition != Condition("finished", False)]


def on_offer(check: Values, holding: list[Condition]) -> list[Condition]:
    """Those that are asked for and those that hold, in an order that a tick does not change."""

    def place(condition: Condition) -> tuple[int, int, str]:
        if (parameter := condition.parameter) is None:
            return CHECK_KEYS.index(condition.key), 0, str(condition)
        at = ALGORITHMS[condition.algorithm].parameters.index(parameter)
        return CHECK_KEYS.index("settings"), at, str(condition)

    asked = conditions_of(check)
    return sorted([*asked, *(own for own in holding if own not in asked)], key=place)


def asking(check: Values, condition: Condition, wanted: bool = True) -> Values:
    """With this condition in place of any like it, or without it. Settings go with their method."""
    value = condition.value if wanted else None
    changes: Values
    if condition.algorithm:
        check = asking(check, Condition("algorithm", condition.algorithm))
        settings = {**check.get("settings", {}), condition.key: value}
        changes = {"settings": settings if wanted else without(settings, condition.key)}
    elif condition.key == "algorithm" and value != check.get("algorithm"):
        changes = {"algorithm": value, "settings": None}
    else:
        changes = {condition.key: value}
    check = merged(check, changes)
    has_position = any(_is_position(own) for own in conditions_of(check))
    within = check.get("within", condition.within) if has_position else None
    return merged(check, {"within": within})


def holding_now(state: State, scored: bool) -> list[Condition]:
    """`scored` says that the silhouette is known already."""
    return [*_of_data(state), *_of_settings(state), *_of_run(state, scored), *_of_pointing(state)]


def _of_data(state: State) -> Iterator[Condition]:
    dataset, preparation = state.document.dataset, state.document.preparation
    if dataset.patches:
        yield Condition("points", {"min": dataset.remaining})
    elif len(dataset.removed):
        yield Condition("removed", (dataset.removed + 1).tolist())
    if not dataset.drawn:
        yield Condition("columns", list(preparation.columns))
        yield Condition("scale", preparation.scale)
        if state.view in VIEWS:
            yield Condition("view", str(state.view))
    elif preparation.scale != "none":
        yield Condition("scale", preparation.scale)
    if preparation.components:
        yield Condition("components", preparation.components)


def _of_settings(state: State) -> Iterator[Condition]:
    document = state.document
    yield Condition("algorithm", document.algorithm)
    values = document.all_settings
    given = document.method.for_watching
    chosen = [name for name, value in document.settings.items() if value != given.get(name)]
    for own in document.method.parameters:
        value = values[own.name]
        if isinstance(own, Positions) and value:
            spots = [[as_typed(x, 6) for x in spot] for spot in value]
            yield Condition(own.name, spots, document.algorithm, _click_error(state))
        elif value not in (None, ()) and (not own.rare or own.name in chosen):
            yield Condition(own.name, value, document.algorithm)


def _of_run(state: State, scored: bool) -> Iterator[Condition]:
    """A score is rounded toward the worse, so that the run on show meets it."""
    if (result := state.result) is None:
        return
    if state.frame < result.last_index:
        yield Condition("frame", state.frame)
        return
    yield Condition("finished", True)
    yield Condition("clusters", result.clusters)
    if result.noise or not result.algorithm.takes(K.name):
        yield Condition("noise", {"max": result.noise})
    if scored and result.silhouette is not None:
        yield Condition("silhouette", {"min": math.floor(100 * result.silhouette) / 100})
    if (score := result.final.objective) is not None and math.isfinite(score):
        end, worse = ("min", -1) if result.algorithm.maximizes else ("max", 1)
        yield Condition("objective", {end: as_typed(score + worse * 0.006 * abs(score), 3)})
    if named := set(given_names(state.document.names, result).values()):
        yield Condition("named", len(named))


def _of_pointing(state: State) -> Iterator[Condition]:
    if state.selected:
        yield Condition("selected", sorted(state.selected))
    if state.probe:
        yield Condition("probe", [as_typed(x, 6) for x in state.probe], within=_click_error(state))


def _is_position(condition: Condition) -> bool:
    return condition.key == "probe" or isinstance(condition.parameter, Positions)


def _click_error(state: State) -> float | None:
    table = state.document.dataset.table()
    columns = (table[name].values for name in state.document.preparation.columns[:2])
    widths = [np.nanmax(own) - np.nanmin(own) for own in columns if own is not None and len(own)]
    return as_typed(_CLICK_ERROR * max(widths), 1) if widths else None
