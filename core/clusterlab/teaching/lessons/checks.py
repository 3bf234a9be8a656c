"""What a step asks the student to bring about, tested against the window's real state."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from clusterlab.algorithms.registry import ALGORITHMS
from clusterlab.base.parameters import Choice, Parameter, Positions, Settings, Switch
from clusterlab.base.wording import count, listing, number
from clusterlab.document.cluster_names import given_names
from clusterlab.document.document import Document
from clusterlab.features.preparation import COMPONENTS, SCALE
from clusterlab.results.result import Result
from clusterlab.teaching.lessons.file_formats import NEWEST_FORMAT, frame_zero
from clusterlab.teaching.lessons.step_setup import VIEWS, Data, Setup
from clusterlab.teaching.lessons.toml_fields import Fields, Span, blaming

OUTCOMES = {
    "clusters": "The number of clusters",
    "noise": "The number of noise points",
    "silhouette": "The silhouette",
    "objective": "The objective (such as inertia)",
}
CHECK_KEYS = (
    "points", "removed", "columns", "scale", "components", "view", "algorithm", "settings",
    "frame", "finished", *OUTCOMES, "named", "selected", "probe", "within",
)  # fmt: skip
USUAL_TOLERANCE = 0.01
OTHER_DATA = "This is not the step's data. Reset brings it back."
UNFINISHED = "Take the run to its end: press Run."


@dataclass(frozen=True)
class State:
    """What the student has on screen."""

    document: Document
    result: Result | None = None
    frame: int = 0
    view: str = ""
    selected: frozenset[int] = frozenset()
    """Rows are counted from 1, as the Rows tab does."""
    probe: tuple[float, ...] = ()

    @property
    def finished(self) -> Result | None:
        """The result, once the timeline stands at its end."""
        return self.result if self.result and self.frame == self.result.last_index else None


@dataclass(frozen=True, kw_only=True)
class Check:
    data: Data
    points: Span | None = None
    removed: frozenset[int] = frozenset()
    columns: tuple[str, ...] = ()
    scale: str = ""
    components: int | None = None
    view: str = ""
    algorithm: str = ""
    settings: Settings = field(default_factory=dict)
    """Each a value, or a Span."""
    frame: Span | None = None
    format: int = NEWEST_FORMAT
    """Of the lesson's file, which says where `frame` counts from."""
    finished: bool = False
    outcomes: dict[str, Span] = field(default_factory=dict)
    named: int = 0
    selected: frozenset[int] = frozenset()
    probe: tuple[float, ...] = ()
    within: float = USUAL_TOLERANCE
    """How far a centroid or a probe may be from its place, in the data's units."""

    def settings_to_change(self, document: Document) -> list[str]:
        """Those that the student has to reach."""
        now = document.all_settings | {SCALE.name: document.preparation.scale}
        wanted = {**self.settings, SCALE.name: self.scale or now[SCALE.name]}
        return [name for name, own in wanted.items() if not self._matches(now.get(name), own)]

    def unmet(self, state: State) -> str:
        """The first thing that is still to do; empty if there is none."""
        parts = self._of_data, self._of_settings, self._of_run, self._of_pointing
        return next((complaint for part in parts for complaint in part(state)), "")

    def _of_data(self, state: State) -> Iterator[str]:
        dataset, preparation = state.document.dataset, state.document.preparation
        if dataset.source.name != self.data.title:
            yield OTHER_DATA
        if self.points is not None:
            if not self.points.holds(dataset.remaining):
                yield f"The step needs {self.points} points, and you have {dataset.remaining:,}."
        elif self.removed and not dataset.patches:
            if frozenset((dataset.removed + 1).tolist()) != self.removed:
                yield f"Leave out the {count(len(self.removed), 'row')} in question, and no others."
        elif dataset.edited and self.data.title:
            yield "The points have been changed. Undo that, or press Reset."
        if self.columns and set(self.columns) != set(preparation.columns):
            yield f"On the Data page, tick {listing(self.columns)}, and no other column."
        if self.scale and self.scale != preparation.scale:
            yield f"Set {SCALE.label} to {SCALE.options[self.scale]}."
        if self.components not in (None, preparation.components):
            yield f"On the Data page, set {COMPONENTS.label} to {self.components or 'off'}."
        if self.view and self.view != state.view:
            yield f"Above the plot, switch the view to {VIEWS[self.view]}."

    def _of_settings(self, state: State) -> Iterator[str]:
        if not self.algorithm:
            return
        algorithm = ALGORITHMS[self.algorithm]
        if state.document.algorithm != self.algorithm:
            yield f"Choose {algorithm.title} as the method."
            return
        values = algorithm.settings(state.document.settings)
        for parameter in algorithm.parameters:
            if (wanted := self.settings.get(parameter.name)) is not None:
                value = values[parameter.name]
                if value is None and state.result is not None:
                    value = state.result.parameters.get(parameter.name)
                if not self._matches(value, wanted):
                    yield instruction(parameter, wanted)

    def _of_run(self, state: State) -> Iterator[str]:
        if self.frame is not None:
            frame = state.frame - frame_zero(state.result, self.format) if state.result else -1
            if frame < max(self.frame.low, 0):
                yield "Step forward: the timeline is not there yet."
            elif frame > self.frame.high:
                yield "The timeline has gone too far. Step back with the Left key."
        if not self.finished:
            return
        if (result := state.finished) is None:
            yield UNFINISHED
            return
        for name, span in self.outcomes.items():
            if not span.holds(value := outcome(result, name)):
                now = "undefined" if value is None else number(value)
                yield f"{OUTCOMES[name]} is {now}, and should be {span}."
        texts = set(given_names(state.document.names, result).values())
        if len(texts) < self.named:
            yield f"Give {count(self.named, 'cluster')} different names; so far, {len(texts)}."

    def _of_pointing(self, state: State) -> Iterator[str]:
        if self.selected and self.selected != state.selected:
            wanted = "the point" if len(self.selected) == 1 else "the points"
            yield f"That is not {wanted} to select." if state.selected else f"Select {wanted}."
        if self.probe and not self._matches(state.probe, self.probe):
            yield f"Use the Probe tool at {_spot(self.probe)}."

    def _matches(self, value: Any, wanted: Any) -> bool:
        if isinstance(wanted, Span):
            return wanted.holds(value)
        if isinstance(wanted, tuple):
            alike = np.shape(value) == np.shape(wanted)
            return alike and np.allclose(value, wanted, rtol=0, atol=self.within)
        return bool(value == wanted)


def outcome(result: Result, name: str) -> float | None:
    """One of `OUTCOMES`."""
    value: float | None = result.final.objective if name == "objective" else getattr(result, name)
    return value


def read_check(fields: Fields, setup: Setup) -> Check:
    algorithm = fields.choice("algorithm", ALGORITHMS)
    algorithm = algorithm or (setup.algorithm if "settings" in fields else "")
    outcomes = {name: span for name in OUTCOMES if (span := fields.span(name)) is not None}
    named, within = fields.whole("named") or 0, fields.number("within", least=0)
    probe = fields.list_of("probe", float, "a position, such as [6.5, 3.1]")
    if len(probe) not in (0, 2):
        raise fields.refusal("probe", "must have two numbers, x and y.")
    return Check(
        data=setup.data,
        points=fields.span("points"),
        removed=frozenset(fields.list_of("removed", int, "a list of row numbers")),
        columns=fields.list_of("columns", str, "a list of column names"),
        scale=fields.choice("scale", SCALE.options),
        components=fields.whole("components"),
        view=fields.choice("view", VIEWS),
        algorithm=algorithm,
        settings=_read_settings(fields, algorithm) if algorithm else {},
        frame=fields.span("frame"),
        format=setup.format,
        finished=fields.switch("finished") or bool(outcomes or named),
        outcomes=outcomes,
        named=named,
        selected=frozenset(fields.list_of("selected", int, "a list of row numbers")),
        probe=probe,
        within=USUAL_TOLERANCE if within is None else within,
    )


def _read_settings(fields: Fields, algorithm: str) -> Settings:
    parameters = {parameter.name: parameter for parameter in ALGORITHMS[algorithm].parameters}
    own, wanted = fields.part("settings", parameters), {}
    for name, value in own.items():
        is_number = not isinstance(parameters[name], Choice | Switch | Positions)
        if is_number and isinstance(value, dict):
            wanted[name] = own.span(name)
        else:
            with blaming("check.settings"):
                wanted[name] = parameters[name].check(value)
    return wanted


def instruction(parameter: Parameter, wanted: Any) -> str:
    match parameter:
        case Positions() if not wanted:
            return "Remove the centroids that were placed by hand."
        case Positions():
            spots = listing([_spot(spot) for spot in wanted])
            return f"Place centroids at {spots}, in that order, and no others."
        case Switch():
            return f"{'Tick' if wanted else 'Untick'} {parameter.label}."
        case Choice():
            return f"Set {parameter.label} to {parameter.options[wanted]}."
    if isinstance(wanted, Span):
        return f"{parameter.label} should be {wanted}."
    return f"Set {parameter.label} to {wanted:.10g}."


def _spot(position: tuple[float, ...]) -> str:
    return f"({', '.join(f'{value:g}' for value in position)})"
