"""What every algorithm is: declared parameters, and a generator of frames."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from enum import StrEnum
from typing import TYPE_CHECKING, Any

from clusterlab.base.arrays import Floats, Labels
from clusterlab.base.parameters import Parameter, Settings, complete
from clusterlab.geometry.space import Space

if TYPE_CHECKING:
    from clusterlab.algorithms.models import Model


class Stop(StrEnum):
    """Why a run ended."""

    CONVERGED = "converged"
    LIMIT = "reached the iteration limit"
    FINISHED = "finished"


@dataclass(frozen=True, eq=False, kw_only=True)
class Frame(ABC):
    """One step of a run. It keeps the model and works out labels on request, so runs are small."""

    step: str
    """Which kind of step this is, for code: "assign"."""
    action: str
    """What the Step button says before it leads here: "Assign points"."""
    caption: str
    """One sentence on what just happened, in numbers. It names a label as "cluster 3"."""
    iteration: int
    objective: float | None = None
    centers: Floats | None = None
    """(k, d) in the clustered space, row j for label j; None if the method has no centers."""
    stop: Stop | None = None
    """Set on the last frame, and only there."""

    @abstractmethod
    def labels(self) -> Labels:
        """(n,) as of this step; a cluster keeps its number from one frame to the next."""

    @abstractmethod
    def model(self) -> Model:
        """The rule that labels new rows. Asked of the last frame only."""


def _as_given(space: Space, settings: Settings) -> Settings:
    return settings


@dataclass(frozen=True, kw_only=True)
class Algorithm:
    name: str
    title: str
    summary: str
    """One plain sentence for someone who has never heard of it."""
    parameters: tuple[Parameter, ...]
    frames: Callable[..., Iterator[Frame]]
    """`frames(space, **settings)`, given the settings that `estimate` returned."""
    estimate: Callable[[Space, Settings], Settings] = _as_given
    """The settings as they will be used: every None replaced by a value from the data."""
    objective: str = ""
    """The name of `Frame.objective`, if it has one."""
    stepped: bool = True
    new_rows: str
    """How a new row gets its label, in a sentence."""

    def settings(self, given: Settings) -> dict[str, Any]:
        return complete(self.parameters, given, self.title)

    def takes(self, name: str) -> bool:
        return any(parameter.name == name for parameter in self.parameters)
