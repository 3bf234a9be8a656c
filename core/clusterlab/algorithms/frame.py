"""One step of a run, and what it may offer to those who draw, export or explain it."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any, NamedTuple

from clusterlab.algorithms.models import Model
from clusterlab.base.arrays import Bools, Floats, Ints, Labels
from clusterlab.base.errors import Refusal
from clusterlab.geometry.condensed_tree import CondensedTree
from clusterlab.geometry.dendrogram import Dendrogram
from clusterlab.geometry.density_grid import DensityGrid

MOST_LINKS = 8_000
"""A frame offers no more, since nobody could tell them apart."""


class Stop(StrEnum):
    """Why a run ended."""

    CONVERGED = "converged"
    LIMIT = "reached the iteration limit"
    FINISHED = "finished"


class Caption(str):
    """A caption that names clusters, each at a `{}`, and can name them by other numbers."""

    _template: str
    _clusters: tuple[int, ...]

    def __new__(cls, template: str, *clusters: int) -> "Caption":
        caption = super().__new__(cls, template.format(*clusters))
        caption._template, caption._clusters = template, clusters
        return caption

    def __getnewargs__(self) -> tuple[Any, ...]:
        return self._template, *self._clusters

    def numbered(self, number_of: Callable[[int], int]) -> str:
        return self._template.format(*map(number_of, self._clusters))


class Ellipses(NamedTuple):
    means: Floats
    """(k, d)"""
    covariances: Floats
    """(k, d, d), or only the (k, d) variances of upright ones."""


class Merges(NamedTuple):
    tree: Dendrogram
    clusters: int
    """How many are left."""


class Condensed(NamedTuple):
    tree: CondensedTree
    threshold: float | None
    """Longer links are cut. It is infinite at first, and None once the clusters are chosen."""


class Embedding(NamedTuple):
    """A flat view of a space of the method's own, in about the unit circle."""

    places: Floats
    """(n, 2)"""
    centers: Floats | None = None
    """(k, 2)"""


@dataclass(frozen=True, eq=False, kw_only=True)
class Frame(ABC):
    """It keeps the model and works out labels on request, so runs are small.

    Whatever is None here is a capability: a layer, a chart or a column of an export appears for
    the frames that have it.
    """

    step: str
    """Which kind of step this is, for code: "assign"."""
    action: str
    """What the Step button says before it leads here: "Assign points"."""
    caption: str
    """One sentence on what just happened, in numbers; a `Caption` if it names a cluster."""
    iteration: int
    stop: Stop | None = None
    """Set on the last frame, and only there."""
    restored: bool = False
    """It was read back from a file, without the steps that led to it."""
    objective: float | None = None
    free_parameters: int | None = None
    """If the objective is a log-likelihood."""
    collapsed: bool = False
    """A component has too few rows for its shape, so the likelihood means nothing."""
    centers: Floats | None = None
    """(k, d) in the clustered space, row j for label j."""
    center_rows: Ints | None = None
    """(k,) the points that `centers` are, if they are real ones."""
    radius: float | None = None
    """Of the `frontier` or of the `windows`."""
    windows: Floats | None = None
    """(m, d) spots that travel, the same ones on every frame."""
    ellipses: Ellipses | None = None
    merges: Merges | None = None
    condensed: Condensed | None = None
    embedding: Embedding | None = None
    """Where the points stand during this step, if not in the clustered space."""

    @abstractmethod
    def labels(self) -> Labels:
        """(n,) as of this step; a cluster keeps its number from one frame to the next."""

    @abstractmethod
    def model(self) -> Model:
        """The rule that labels new rows. Asked of the last frame only."""

    @property
    def phase(self) -> str:
        """Where the pseudocode stands."""
        return self.step

    def changed(self) -> Bools | None:
        """(n,) the points that went from one cluster to another in this step."""
        return None

    def certainty(self) -> Floats | None:
        """(n,) the probability of each point's label."""
        return None

    def probabilities(self, points: Floats) -> Floats | None:
        """(m, k) the memberships of (m, d) points, as of this step."""
        return None

    def shares_of(self, point: int) -> Floats | None:
        """(k,) the memberships of one of the run's own points."""
        return None

    def core(self) -> Bools | None:
        """(n,) the points that clusters spread from."""
        return None

    def frontier(self) -> Ints | None:
        """The points whose neighborhoods this step looked into."""
        return None

    def chances(self) -> Floats | None:
        """(n,) of each point, to be drawn as the next center. `centers` has those so far."""
        return None

    def core_distances(self) -> Floats | None:
        """(n,) a radius for each point."""
        return None

    def links(self) -> Ints | None:
        """(m, 2) pairs of points that are joined."""
        return None

    def density(self) -> DensityGrid | None:
        """The hill that the `windows` climb, if the space is a plane."""
        return None


@dataclass(frozen=True, eq=False, kw_only=True)
class OutcomeFrame(Frame):
    """A result, without the steps that led to it."""

    final_labels: Labels = field(repr=False)
    rule: Model | None = field(repr=False)
    step: str = "result"
    action: str = "Find clusters"
    iteration: int = 1
    stop: Stop | None = Stop.FINISHED

    def labels(self) -> Labels:
        return self.final_labels

    def model(self) -> Model:
        if self.rule is None:
            raise Refusal("This result has no rule for new rows. Run it again to get one.")
        return self.rule
