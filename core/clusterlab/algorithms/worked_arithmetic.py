"""What an explanation is made of: sentences, sums and tables, and marks for the canvas.

All text is plain. Clusters go by the numbers that the user sees.
"""

from dataclasses import dataclass

from clusterlab.base.arrays import Floats, Ints

MOST_ROWS = 5
"""Of a table: with many clusters or columns, only those that matter most are listed."""

Spot = int | Floats
"""A point by its index, or a (d,) position in the clustered space."""


@dataclass(frozen=True)
class Sum:
    """A calculation and its outcome."""

    terms: str
    outcome: str


@dataclass(frozen=True)
class Row:
    name: str
    cells: tuple[str, ...]
    cluster: int | None = None
    wins: bool = False


@dataclass(frozen=True)
class Grid:
    header: tuple[str, ...]
    rows: tuple[Row, ...]
    rest: str = ""
    """What was left off."""


@dataclass(frozen=True, eq=False)
class Link:
    start: Spot
    end: Spot
    text: str = ""
    strong: bool = True
    arrow: bool = False


@dataclass(frozen=True, eq=False)
class Group:
    points: Ints
    text: str = ""
    cluster: int | None = None
    hub: int | None = None
    """A point that is measured against each of them."""


@dataclass(frozen=True, eq=False)
class Ball:
    center: Spot
    radius: float
    text: str = ""


Part = str | Sum | Grid
Mark = Link | Group | Ball


@dataclass(frozen=True, eq=False)
class Working:
    parts: tuple[Part, ...] = ()
    marks: tuple[Mark, ...] = ()
    units: str = ""
    """What the numbers are measured in, unless that is the user's own units."""

    def __add__(self, other: "Working") -> "Working":
        parts, marks = self.parts + other.parts, self.marks + other.marks
        return Working(parts, marks, self.units or other.units)
