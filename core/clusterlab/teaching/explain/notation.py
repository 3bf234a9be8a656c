"""Writing positions down, in the user's units wherever the arithmetic holds in them."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from clusterlab.algorithms.worked_arithmetic import MOST_ROWS, Grid, Row, Sum
from clusterlab.base.arrays import Floats, Ints, leading
from clusterlab.base.wording import count, figure, largest_terms
from clusterlab.features.encoder import Category, Measure
from clusterlab.features.matrix import Features
from clusterlab.geometry.metrics import Coordinates, Pairs
from clusterlab.tables.answer_forms import Scale


@dataclass(frozen=True, eq=False)
class Notation:
    features: Features
    own_units: bool

    @classmethod
    def for_distances(cls, features: Features) -> "Notation":
        """Centering changes no distance. Anything more does."""
        plain = all(isinstance(p, Measure) and p.spread == 1 for p in features.encoder.parts)
        plain |= features.metric.coordinates is Coordinates.SHARES_OF_RANGE  # they are written out
        return cls(features, plain and cls.for_means(features).own_units)

    @classmethod
    def for_means(cls, features: Features) -> "Notation":
        """The mean of scaled values is the scaled mean. That is not so for logarithms."""
        return cls(features, not features.preparation.log and features.encoder.axes is None)

    @property
    def names(self) -> list[str]:
        encoder = self.features.encoder
        if encoder.axes is None:
            return [*map(self.features.title_of, encoder.titles)]
        return [f"Component {place + 1}" for place in range(len(encoder.axes))]

    def read(self, position: Floats) -> Floats:
        return self.features.encoder.decode(position[None])[0] if self.own_units else position

    def write(self, values: Floats) -> list[str]:
        """(d,) values as `read` gives them, each as exact as its column's spread calls for."""
        pairs = zip(values.tolist(), self._decimals.tolist(), strict=True)
        return [figure(round(value, decimals), 15) for value, decimals in pairs]

    def cells(self, position: Floats, coordinates: Ints) -> list[str]:
        """Some coordinates by name and value, in the user's units unless they are components."""
        encoder, names = self.features.encoder, self.names
        if encoder.axes is not None:
            return [f"{names[at]}={figure(position[at])}" for at in coordinates]
        values = encoder.decode(position[None])[0].round(10)
        parts = [part for part in encoder.parts for _ in part.titles]

        def cell(at: int) -> str:
            if isinstance(parts[at], Category):
                return names[at]
            answers = self.features.table[parts[at].name].answers
            words = answers.levels if isinstance(answers, Scale) else {}
            return f"{names[at]}={words.get(values[at]) or figure(values[at], 6)}"

        return [*map(cell, coordinates.tolist())]

    def note(self, point: int | None) -> str:
        """What the units are, with the scaling of one of the point's values to show how."""
        features, first = self.features, self.features.encoder.parts[0]
        if self.own_units:
            return ""
        if features.encoder.axes is not None:
            return "Numbers are measured along the principal components, not in your own units."
        units = f"Numbers are in scaled{' and weighted' * bool(features.preparation.weights)} units"
        if point is None or not isinstance(first, Measure):
            return f"{units}."
        scaled, title = features.points[point, 0], features.table.title(first.name)
        value = figure(first.decode(features.points[point, :1])[0], 6)
        if first.log:
            return f"{units}: {title} {value} becomes {figure(scaled)}."
        stretch = features.stretches[0]
        return (
            f"{units}: {title} {value} becomes {_times(stretch)}"
            f"({value} − {_term(figure(first.center, 6))}) / {figure(first.spread * stretch)} "
            f"= {figure(scaled)}."
        )

    def distance(self, start: Floats, end: Floats) -> Sum:
        """With the largest terms written out."""
        metric = self.features.metric
        ours, theirs = (map(_term, self.write(self.read(spot))) for spot in (start, end))
        pairs = list(zip(ours, theirs, strict=True))
        if metric.coordinates is Coordinates.SHARES_OF_RANGE and self.own_units:
            terms = self._shares_of_range(start, end, pairs)
        else:
            terms = metric.formula(start, end, pairs)
        return Sum(terms, figure(metric.paired(start[None], end[None])[0]))

    def mean(self, total: Floats, amount: float, start: Floats, end: Floats) -> Grid:
        """The columns in which a center moves most."""
        shown = leading(end - start, MOST_ROWS)
        columns = self.read(start), self.read(total / amount) * amount, self.read(end)
        cells, names = list(zip(*map(self.write, columns), strict=True)), self.names
        others = len(start) - len(shown)
        return Grid(
            ("Column", "Was at", "Sum", f"Sum ÷ {figure(amount, 5)}"),
            tuple(Row(names[column], cells[column]) for column in shown),
            f"and {count(others, 'column')} with a smaller move" if others else "",
        )

    def _shares_of_range(self, start: Floats, end: Floats, pairs: Pairs) -> str:
        """One term a column, not one a coordinate: a category is alike or it is not."""
        parts, spans = self.features.encoder.parts, self.features.encoder.spans
        weights, total = self.features.weights, self.features.weights.sum()
        shares = np.array([abs(start - end)[span].sum() for span in spans.values()]) * total
        title_of = self.features.table.title
        terms = [
            "{}|{} − {}| / {}".format(
                _times(weight), *pairs[spans[part.name].start], figure(part.spread * weight / total)
            )
            if isinstance(part, Measure)
            else f"{figure(share)} ({title_of(part.name)} {'differs' if share else 'is the same'})"
            for part, share, weight in zip(parts, shares, weights, strict=True)
        ]
        return f"({largest_terms(terms, shares)}) / {figure(total, 6)}"

    @cached_property
    def _decimals(self) -> Ints:
        points = self.features.points
        some = points[:: len(points) // 1000 + 1]
        spreads = np.ptp(self.features.encoder.decode(some) if self.own_units else some, axis=0)
        decimals: Ints = 3 - np.floor(np.log10(np.where(spreads > 0, spreads, 1))).astype(np.int64)
        return decimals.clip(min=0)


def _times(factor: float) -> str:
    return "" if factor == 1 else f"{figure(factor)} × "


def _term(text: str) -> str:
    return f"({text})" if text.startswith("−") else text
