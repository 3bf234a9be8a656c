"""Writing positions down, in the user's units wherever the arithmetic holds in them."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from clusterlab.algorithms.working import MOST_ROWS, Sum
from clusterlab.base.arrays import Floats, Ints
from clusterlab.base.wording import count, number
from clusterlab.features.encoder import Measure
from clusterlab.features.matrix import Features

_MOST_TERMS = 4


def figure(value: float, digits: int = 4) -> str:
    """As `number`, with a minus sign that a line never breaks after."""
    return number(float(value), digits).replace("-", "−")


@dataclass(frozen=True, eq=False)
class Ruler:
    features: Features
    own_units: bool

    @classmethod
    def for_distances(cls, features: Features) -> "Ruler":
        """Centering changes no distance. Anything more does."""
        plain = all(isinstance(p, Measure) and p.spread == 1 for p in features.encoder.parts)
        return cls(features, plain and cls.for_means(features).own_units)

    @classmethod
    def for_means(cls, features: Features) -> "Ruler":
        """The mean of scaled values is the scaled mean. That is not so for logarithms."""
        return cls(features, not features.preparation.log and features.encoder.axes is None)

    @property
    def names(self) -> list[str]:
        encoder = self.features.encoder
        if encoder.axes is None:
            return encoder.titles
        return [f"Component {place + 1}" for place in range(len(encoder.axes))]

    def read(self, position: Floats) -> Floats:
        return self.features.encoder.decode(position[None])[0] if self.own_units else position

    def write(self, values: Floats) -> list[str]:
        """(d,) values as `read` gives them, each as exact as its column's spread calls for."""
        pairs = zip(values.tolist(), self._decimals.tolist(), strict=True)
        return [figure(round(value, decimals), 15) for value, decimals in pairs]

    def note(self, point: int | None) -> str:
        """What the units are, with the scaling of one of the point's values to show how."""
        features, first = self.features, self.features.encoder.parts[0]
        if features.geographic:
            return "Distances are in km."
        if self.own_units:
            return ""
        if features.encoder.axes is not None:
            return "Numbers are measured along the principal components, not in your own units."
        if point is None or not isinstance(first, Measure):
            return "Numbers are in scaled units."
        scaled = features.points[point, 0]
        value = figure(first.decode(features.points[point, :1])[0], 6)
        if first.log:
            return f"Numbers are in scaled units: {first.name} {value} becomes {figure(scaled)}."
        return (
            f"Numbers are in scaled units: {first.name} {value} becomes "
            f"({value} − {_term(figure(first.center, 6))}) / {figure(first.spread)} "
            f"= {figure(scaled)}."
        )

    def distance(self, start: Floats, end: Floats) -> Sum:
        """Pythagoras, with the largest terms written out."""
        squares = np.square(start - end)
        shown = leading(squares, _MOST_TERMS - (len(squares) > _MOST_TERMS))
        ours, theirs = self.write(self.read(start)), self.write(self.read(end))
        terms = [f"({ours[column]} − {_term(theirs[column])})²" for column in shown]
        if others := len(squares) - len(shown):
            rest = np.delete(squares, shown).sum()
            terms.append(f"{figure(rest)} from {count(others, 'more column')}")
        return Sum(f"√({' + '.join(terms)})", figure(np.sqrt(squares.sum())))

    @cached_property
    def _decimals(self) -> Ints:
        points = self.features.points
        some = points[:: len(points) // 1000 + 1]
        spreads = np.ptp(self.features.encoder.decode(some) if self.own_units else some, axis=0)
        decimals: Ints = 3 - np.floor(np.log10(np.where(spreads > 0, spreads, 1))).astype(np.int64)
        return decimals.clip(min=0)


def leading(differences: Floats, most: int = MOST_ROWS) -> list[int]:
    """The columns that differ most, in their own order."""
    return sorted(np.argsort(-np.abs(differences), kind="stable")[:most].tolist())


def _term(text: str) -> str:
    return f"({text})" if text.startswith("−") else text
