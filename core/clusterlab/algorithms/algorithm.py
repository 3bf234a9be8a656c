"""What an algorithm declares. Nothing outside its folder needs to know which one it is."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from enum import Enum, Flag, auto
from typing import Any, NamedTuple

from clusterlab.algorithms.explained_step import ExplainedStep
from clusterlab.algorithms.frame import Frame
from clusterlab.algorithms.worked_arithmetic import Working
from clusterlab.base.arrays import Floats
from clusterlab.base.errors import Refusal
from clusterlab.base.parameters import Choice, Parameter, Positions, Settings, complete, without
from clusterlab.base.wording import listing
from clusterlab.geometry.metrics import METRIC, metric_of
from clusterlab.geometry.space import Space

DEFAULT = "kmeans"
END = "end"
"""In pseudocode, in place of a step: the last frame, whatever its kind."""
Thresholds = Callable[[Space, Settings], tuple[str, Floats]]
"""An axis title, and the sorted radii at which the points come in."""


class Offers(Flag):
    """What its frames will have, for the menus and options that are shown before a run."""

    NOTHING = 0
    NEAREST_CENTERS = auto()
    """At every step, a point belongs to the nearest center: so regions, spokes and SQL."""
    PROBABILITIES = auto()
    CORE_POINTS = auto()
    MERGES = auto()
    CONDENSED_TREE = auto()
    DENSITY = auto()
    SKIPPED_GAPS = auto()
    """It goes by `Space.observed`, so an estimate in a gap decides no label."""


class Asks(Enum):
    """What a student can guess before a step."""

    WHICH_CLUSTER = auto()
    WHERE_TO = auto()


class Line(NamedTuple):
    """Of pseudocode."""

    text: str
    phases: tuple[str, ...] = ()
    """The values of `Frame.phase` that light it."""
    asks: Asks | None = None
    aside: bool = False
    """It has no number, and is shown only for a run that comes to it."""


@dataclass(frozen=True, kw_only=True)
class RadiusChart:
    """The chart that helps to choose the algorithm's radius, in place of Choose k."""

    title: str
    about: str
    advice: str
    thresholds: Thresholds | None = None
    """Without them, it counts the clusters at each radius."""


def always(_: Settings) -> bool:
    """Not a lambda, which would keep scikit-learn from storing a fitted estimator."""
    return True


def never(_: Settings) -> bool:
    return False


@dataclass(frozen=True, kw_only=True)
class Algorithm:
    name: str
    title: str
    summary: str
    """One plain sentence for someone who has never heard of it."""
    parameters: tuple[Parameter, ...]
    """With `METRIC`, or a part of it, if it can measure more than straight lines."""
    frames: Callable[..., Iterator[Frame]]
    """`frames(space, **settings)`, given what `estimate` returned. The space has the metric."""
    new_rows: str
    """How a new row gets its label, in a sentence."""
    pseudocode: tuple[Line, ...]
    explain_point: Callable[[ExplainedStep, int], Working]
    """A step's arithmetic for one point."""
    explain_step: Callable[[ExplainedStep], Working] | None = None
    """What there is to show while no point is chosen."""
    estimate: Callable[[Space, Settings], Settings] | None = None
    """The settings as they will be used: every None replaced by a value from the data."""
    check: Callable[[Settings], None] | None = None
    """Refuses settings that do not go together."""
    along_with: Callable[[Space, Settings, str], Settings] | None = None
    """The other changes to these settings when a user sets the parameter of this name."""
    heeds_weights: Callable[[Settings], bool] = always
    """False where it fits each column's own spread, which undoes a weight."""
    for_watching: Settings = field(default_factory=dict, hash=False)
    """Settings that give the default's answer by steps which show more."""
    offers: Offers = Offers.NOTHING
    objective: str = ""
    """The name of `Frame.objective`, if it has one."""
    maximizes: bool = False
    """Whether a higher objective is the better one."""
    criteria: tuple[str, ...] = ()
    """Its own criteria for k, which come before those that suit every algorithm."""
    first_k: int = 2
    """Where a search for k starts, unless the user says."""
    radius_chart: RadiusChart | None = None
    first_action: str = "Start"
    """What the Step button says before there is a frame to ask."""
    center_noun: str = "center"
    neighbor_noun: str = "row"
    """What a new row is compared with, if not a center."""
    iterates: bool = True
    """False if its steps are stages, which are counted one by one."""

    def takes(self, name: str) -> bool:
        return name in self.names_of(Parameter)

    def names_of(self, kind: type) -> list[str]:
        return [own.name for own in self.parameters if isinstance(own, kind)]

    @property
    def metrics(self) -> list[str]:
        choice = next((own for own in self.parameters if own.name == METRIC.name), None)
        return list(choice.options) if isinstance(choice, Choice) else [METRIC.default]

    def settings(self, given: Settings) -> dict[str, Any]:
        """A checked value for every parameter."""
        if (metric := metric_of(given).name) not in self.metrics:
            raise Refusal(
                f"{self.title} does not work with {metric} distance, "
                f"only with {listing(self.metrics)}. Choose another method or distance.",
                mend={METRIC.name: METRIC.default},
            )
        own = given if self.takes(METRIC.name) else without(given, METRIC.name)
        settings = complete(self.parameters, own, self.title)
        if self.check:
            self.check(settings)
        return settings

    def accepts(self, given: Settings) -> bool:
        try:
            self.settings(given)
        except Refusal:
            return False
        return True

    @property
    def positions(self) -> Positions | None:
        """The parameter for centers that are placed by hand."""
        return next((own for own in self.parameters if isinstance(own, Positions)), None)

    def placed(self, settings: Settings) -> Sequence[Sequence[float]]:
        """The centers that the user has placed by hand, in their own units."""
        return settings.get(self.positions.name) or () if self.positions else ()

    def start(self, space: Space, settings: Settings) -> tuple[Settings, Iterator[Frame]]:
        """For checked settings: those that will be used, and the run itself, not yet begun."""
        used = {**settings, **self.estimate(space, settings)} if self.estimate else settings
        return used, self.frames(space, **without(used, METRIC.name))

    def run(self, space: Space, **given: Any) -> Iterator[Frame]:
        """The frames, with the space's own distance."""
        return self.start(space, self.settings({**given, METRIC.name: space.metric.name}))[1]

    def last_frame(self, space: Space, **given: Any) -> Frame:
        return deque(self.run(space, **given), maxlen=1)[0]

    def lines_for(self, frames: Sequence[Frame]) -> list[Line]:
        """The pseudocode of a run."""
        met = {frame.phase for frame in frames}
        return [line for line in self.pseudocode if not line.aside or met & {*line.phases}]

    def lit_lines(self, frame: Frame) -> list[Line]:
        """The lines of the pseudocode that a frame stands at."""
        phases = {frame.phase, END} if frame.stop else {frame.phase}
        return [line for line in self.pseudocode if phases & {*line.phases}]
