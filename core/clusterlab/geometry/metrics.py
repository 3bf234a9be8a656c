"""The distances. A new one is a subclass of `Metric`, and its place in `METRICS`.

Each is a straight line or a city-block walk between *embedded* points, bent by a rising curve.
So one k-d tree and one set of kernels serve them all.
"""

import math
from collections.abc import Callable, Mapping, Sequence
from enum import Enum, auto
from types import MappingProxyType
from typing import Any, ClassVar, TypeVar

import numpy as np

from clusterlab.base.arrays import Bools, Floats
from clusterlab.base.parameters import Choice, Settings
from clusterlab.base.wording import figure, largest_terms
from clusterlab.geometry import globe
from clusterlab.geometry.distances.extent import largest_size
from clusterlab.geometry.distances.pairwise import ARC, BLOCKS, HALF_SQUARE, LINE

T = TypeVar("T")
Pairs = Sequence[tuple[str, str]]
"""Two positions as text, coordinate by coordinate."""


class Coordinates(Enum):
    """What a metric needs a table's columns to become."""

    CENTERED = auto()
    FROM_ZERO = auto()
    SHARES_OF_RANGE = auto()
    DEGREES = auto()


class Metric:
    """The straight line, from which the others say how they differ."""

    name: ClassVar = "euclidean"
    label: ClassVar = "Straight (euclidean)"
    form: ClassVar = LINE
    """How the kernels get the distance between two embedded points."""
    coordinates: ClassVar = Coordinates.CENTERED
    fixed: ClassVar[Mapping[str, Any]] = MappingProxyType({})
    """The choices of the preparation that the metric makes itself."""
    columns: ClassVar[int | None] = None
    """How many it needs, if just so many."""
    mean_noun: ClassVar = "mean"
    unit: ClassVar = ""
    """Empty if it is that of the coordinates."""
    periods: ClassVar[Mapping[int, float]] = MappingProxyType({})
    """The coordinates that wrap around, and after how much."""
    unmeasurable: ClassVar = ""
    """What is wrong with a row that `can_measure` turns down."""

    def __repr__(self) -> str:
        return f"<Metric {self.name}>"

    def __reduce__(self) -> tuple[Any, ...]:
        """There is one of each, also after a copy."""
        return metric_of, ({METRIC.name: self.name},)

    @property
    def power(self) -> int:
        """Of the differences that add up between embedded points."""
        return 1 if self.form == BLOCKS else 2

    def embed(self, points: Floats) -> Floats:
        return points

    def length(self, distance: float) -> float:
        """How far apart two embedded points are, if they are at this distance."""
        return distance

    def distances(self, lengths: Floats) -> Floats:
        """The reverse of `length`."""
        return lengths

    def paired(self, some: Floats, others: Floats) -> Floats:
        """(n,) the distance from each of (n, d) points to its partner."""
        gaps = self.embed(some) - self.embed(others)
        return self.distances(np.linalg.norm(gaps, self.power, axis=1))

    def can_measure(self, points: Floats) -> Bools:
        return np.ones(len(points), np.bool_)

    def rounding(self, points: Floats, offset: float) -> float:
        """How far a distance can be off, if the points had been `offset` from the origin."""
        extent = largest_size(points) * points.shape[1] ** (1 / self.power)
        return float(2 * np.finfo(float).eps * (offset + extent))

    def means(self, points: Floats, average: Callable[[Floats], Floats]) -> Floats:
        """(k, d) the middle of each group. `average` takes any (n, w) values to (k, w)."""
        return average(points)

    def usual_lengths(self, points: Floats, average: Callable[[Floats], Floats]) -> Floats | float:
        """The factors that take embedded centers back among their groups' points."""
        return 1.0

    def reach(self, center: Floats, directions: Floats, radius: float) -> Floats:
        """(m,) how many of each of (m, d) `directions` lead from `center` to that distance."""
        steps: Floats = radius / np.linalg.norm(directions, self.power, axis=1)
        return steps

    def stretch(self, point: Floats) -> Floats:
        """(d,) how much a step along each coordinate counts near `point`, against the others."""
        return np.ones(len(point))

    def across_first(self, coordinates: Sequence[T]) -> list[T]:
        """In the order of a plot's axes."""
        return list(coordinates)

    def place_name(self, point: Floats) -> str:
        """Words for a position, if they say more than high and low do."""
        return ""

    def formula(self, start: Floats, end: Floats, pairs: Pairs) -> str:
        """The calculation of a distance, for a student."""
        terms = [f"({ours} − {theirs})²" for ours, theirs in pairs]
        return f"√({largest_terms(terms, np.square(start - end))})"

    def sql(self, pairs: Pairs, total: Callable[[list[str]], str]) -> str:
        """What rises with the distance from a row to an embedded center; empty if SQL cannot."""
        return total([f"POWER({row} - {center}, 2)" for row, center in pairs])


class Manhattan(Metric):
    name = "manhattan"
    label = "City blocks (manhattan)"
    form = BLOCKS

    def formula(self, start: Floats, end: Floats, pairs: Pairs) -> str:
        return largest_terms([f"|{ours} − {theirs}|" for ours, theirs in pairs], abs(start - end))

    def sql(self, pairs: Pairs, total: Callable[[list[str]], str]) -> str:
        return total([f"ABS({row} - {center})" for row, center in pairs])


class Gower(Manhattan):
    """The mean of range-scaled differences and mismatches: city blocks, once prepared for it."""

    name = "gower"
    label = "Mixed columns (Gower)"
    coordinates = Coordinates.SHARES_OF_RANGE
    fixed = MappingProxyType({"scale": "minmax", "components": 0, "weigh": "mismatches"})
    unit = "Gower units"


class Cosine(Metric):
    """One less the cosine of the angle at the origin: half the squared line between directions."""

    name = "cosine"
    label = "Direction (cosine)"
    form = HALF_SQUARE
    coordinates = Coordinates.FROM_ZERO
    mean_noun = "mean direction"
    unit = "cosine units"
    unmeasurable = "zero in every clustered column, which is no direction"

    _GRID = 2.0**42
    """Rows that differ only in size must come out equal, whatever their last bits."""

    def embed(self, points: Floats) -> Floats:
        largest = np.abs(points).max(axis=1, keepdims=True)
        directions = np.rint(points / np.where(largest > 0, largest, 1) * self._GRID)
        directions[largest[:, 0] == 0, 0] = 1  # opposites that cancel out suit any direction
        directions /= np.linalg.norm(directions, axis=1, keepdims=True)
        return np.ascontiguousarray(directions)

    def length(self, distance: float) -> float:
        return math.sqrt(2 * distance)

    def distances(self, lengths: Floats) -> Floats:
        return lengths * lengths / 2

    def can_measure(self, points: Floats) -> Bools:
        return np.asarray(points.any(axis=1))

    def rounding(self, points: Floats, offset: float) -> float:
        return 4 / self._GRID

    def means(self, points: Floats, average: Callable[[Floats], Floats]) -> Floats:
        return self.embed(average(self.embed(points))) * self.usual_lengths(points, average)

    def usual_lengths(self, points: Floats, average: Callable[[Floats], Floats]) -> Floats:
        return average(np.linalg.norm(points, axis=1, keepdims=True))

    def reach(self, center: Floats, directions: Floats, radius: float) -> Floats:
        """The law of sines, in the triangle of the origin, `center` and the spot that is sought."""
        angle = math.acos(max(1 - radius, -1))
        spare = (
            np.arccos((self.embed(directions) @ self.embed(center[None])[0]).clip(-1, 1)) - angle
        )
        across = np.linalg.norm(center) * math.sin(angle) / np.linalg.norm(directions, axis=1)
        return np.where(spare > 0, across / np.sin(spare.clip(min=1e-300)), np.inf)

    def formula(self, start: Floats, end: Floats, pairs: Pairs) -> str:
        products = largest_terms([f"{ours} × {theirs}" for ours, theirs in pairs], start * end)
        lengths = (figure(math.hypot(*point)) for point in (start, end))
        return f"1 − ({products}) / ({' × '.join(lengths)})"

    def sql(self, pairs: Pairs, total: Callable[[list[str]], str]) -> str:
        product = total([f"({row}) * {center}" for row, center in pairs])
        return f"-({product}) / NULLIF({total([f'ABS({row})' for row, _ in pairs])}, 0)"


class Haversine(Metric):
    """Kilometers along the Earth's surface, between latitudes and longitudes."""

    name = "haversine"
    label = "On Earth (haversine)"
    form = ARC
    coordinates = Coordinates.DEGREES
    fixed = MappingProxyType(
        {"scale": "none", "missing": "skip", "log": (), "components": 0, "weights": {}}
    )
    columns = 2
    unit = "km"
    periods = MappingProxyType({1: 360.0})

    def embed(self, points: Floats) -> Floats:
        return globe.on_sphere(points)

    def length(self, distance: float) -> float:
        return globe.chord(distance)

    def distances(self, lengths: Floats) -> Floats:
        return globe.arcs(lengths)

    def means(self, points: Floats, average: Callable[[Floats], Floats]) -> Floats:
        turn = np.radians(points[:, 1])  # longitude wraps at 180
        middle, east, north = average(np.column_stack([points[:, 0], np.sin(turn), np.cos(turn)])).T
        return np.column_stack([middle, np.degrees(np.arctan2(east, north))])

    def reach(self, center: Floats, directions: Floats, radius: float) -> Floats:
        degrees = math.degrees(radius / globe.EARTH_RADIUS)
        return super().reach(center, directions * self.stretch(center), degrees)

    def stretch(self, point: Floats) -> Floats:
        return np.array([1, max(math.cos(math.radians(point[0])), 0.05)])

    def across_first(self, coordinates: Sequence[T]) -> list[T]:
        return list(reversed(coordinates))

    def place_name(self, point: Floats) -> str:
        latitude, longitude = point
        north, east = "N" if latitude >= 0 else "S", "E" if longitude >= 0 else "W"
        return f"{abs(latitude):.3f}° {north}, {abs(longitude):.3f}° {east}"

    def formula(self, start: Floats, end: Floats, pairs: Pairs) -> str:
        return f"The arc from {self.place_name(start)} to {self.place_name(end)}"

    def sql(self, pairs: Pairs, total: Callable[[list[str]], str]) -> str:
        return ""


EUCLIDEAN, COSINE, HAVERSINE = Metric(), Cosine(), Haversine()
METRICS = {metric.name: metric for metric in (EUCLIDEAN, Manhattan(), COSINE, Gower(), HAVERSINE)}

METRIC = Choice(
    name="metric",
    label="Distance (metric)",
    help="How unlike two rows are. Of those that a method takes, cosine compares proportions and "
    "ignores size, manhattan adds up the differences, Gower weighs categories and numbers alike, "
    "and haversine gives kilometers when just a latitude and a longitude are clustered.",
    default=EUCLIDEAN.name,
    options={name: metric.label for name, metric in METRICS.items()},
    rare=True,
)
"""The parameter of an algorithm that works with any distance."""


def metric_of(settings: Settings) -> Metric:
    return METRICS[METRIC.check(settings.get(METRIC.name))]
