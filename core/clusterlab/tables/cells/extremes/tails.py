"""How far out a true value of a column may lie, and which numbers look like codes."""

import math
from dataclasses import dataclass

import numpy as np

from clusterlab.base.arrays import Floats

_FALSE_ALARMS = 0.01
"""The chance to aim at that a table of true values loses one. A short tail is measured roughly."""
SIDES = (1, -1)
LEAST_ROWS = 10
_FEWEST_IN_TAIL, _MOST_IN_TAIL = 5, 50
_SURENESS = 30
"""A tail's length counts as known from this many values: from fewer, it comes out too long."""
MANY_LEVELS = 10
_CODE_SPANS, SLIP_SPANS = 1, 5
"""How far past the others a value must lie at least, in multiples of their range."""
_MOST_IF_NEAR = 0.25
"""A larger share of 9s, or of 99s that are not very far out, is a group."""

_CODES = [
    *("9" * nines + end for nines in range(10) for end in "789"),
    *("9" * nines + end for nines in range(1, 7) for end in (".9", ".99")),
    *(digit * times for digit in "678" for times in range(2, 7)),
]
RARITY = {
    float(code): 3 * 0.1 ** len(code.replace(".", ""))
    for code in (*_CODES, *(f"-{code}" for code in _CODES), "-1", "-999.25")
}
"""The chance that a true value of its size looks like a code. A minus counts as a digit."""


@dataclass(frozen=True)
class Tail:
    """The high end of a column's ordinary values. For the low end, they are negated."""

    top: float
    span: float
    """The range of the values."""
    origin: float
    """The lower quartile, which a long tail at the other end does not move."""
    length: float
    """Hill's estimate: the mean log ratio among the highest distances from `origin`."""
    step: float
    """The least difference between two values."""
    levels: int
    """How many different values there are."""
    repeats: bool
    """They are a few levels, each used several times."""

    @classmethod
    def of(cls, ordered: Floats) -> "Tail | None":
        """None if too few values differ from the lowest."""
        if len(ordered) < _FEWEST_IN_TAIL:
            return None
        top, quartile = float(ordered[-1]), float(ordered[len(ordered) // 4])
        origin = quartile if quartile < ordered[-_FEWEST_IN_TAIL] else float(ordered[0])
        distances = ordered[ordered > origin] - origin
        if len(distances) < _FEWEST_IN_TAIL:
            return None
        highest = distances[-np.clip(len(distances) // 5, _FEWEST_IN_TAIL, _MOST_IN_TAIL) :]
        steps = np.diff(ordered)
        step, levels = float(steps[steps > 0].min()), int(np.count_nonzero(steps)) + 1
        # Half a step lower, or a tie at the top would look like a wall that nothing can pass.
        length = float(np.log(highest[1:] / (highest[0] - step / 2)).mean())
        repeats = levels < min(MANY_LEVELS, len(ordered) / 2)
        return cls(top, top - float(ordered[0]), origin, length, step, levels, repeats)

    def past(self, spans: float) -> float:
        return self.top + spans * self.span

    def reach(self, chance: float) -> float:
        """The value that a true one passes with this chance."""
        growth = self.length * _SURENESS * (chance ** (-1 / _SURENESS) - 1)
        return self.origin + (self.top - self.origin) * math.exp(min(growth, 200))

    def slips_past(self, columns: int, spans: float = SLIP_SPANS) -> float:
        return max(self.reach(_FALSE_ALARMS / columns), self.past(spans * _farther(columns)))

    def could_be_code(self, value: float, code: float, share: float) -> bool:
        """`value` is the `code` as this tail sees it, and `share` of the column has it."""
        if 0 < code < 9.5 and self.step < 1:  # among decimals, a 9 is just a number
            return False
        if code < 0 < value and self.top <= 0:  # the only negative number
            return value - self.top > 1.5 * self.step
        # A few levels with room between them are prices or doses, and one more is no surprise.
        if self.repeats and self.span >= self.levels:
            return value >= self.past(2 * SLIP_SPANS)
        is_scale = self.repeats and self.levels >= 5
        if share > _MOST_IF_NEAR and 0 < code < 99.5 and not is_scale:
            return code > 9 and value >= self.past(SLIP_SPANS)
        return value >= self.past(_CODE_SPANS)

    def rules_out(self, value: float, code: float, times: int, columns: int) -> bool:
        if code > 0 and times < 3 and value < self.past(_CODE_SPANS * _farther(columns)):
            return False
        coincidence = max(RARITY[code] ** times, 1e-300)
        return value >= self.reach(min(1, _FALSE_ALARMS / columns / coincidence))


def _farther(columns: int) -> float:
    """Among many columns, one cell must be this much farther out to shape the clusters."""
    return max(1, math.sqrt(columns) / 2)


def in_order(values: Floats) -> Floats:
    """Ascending and without gaps; empty if differences between them would overflow."""
    return known_part(np.sort(values))


def known_part(ordered: Floats) -> Floats:
    ordered = ordered[: ordered.searchsorted(np.inf)]
    return ordered if len(ordered) and max(-ordered[0], ordered[-1]) < 1e200 else ordered[:0]


def turned_to(ordered: Floats, sign: int) -> Floats:
    """Ascending, with the end that `sign` points to on top."""
    return ordered if sign > 0 else -ordered[::-1]
