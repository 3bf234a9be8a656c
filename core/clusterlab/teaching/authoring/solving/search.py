"""The search for a state that meets a check, among those that a student can reach."""

import random
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import pairwise, product
from math import inf

import numpy as np

from clusterlab.algorithms.registry import ALGORITHMS
from clusterlab.base.errors import Refusal
from clusterlab.base.parameters import Settings, without
from clusterlab.base.work import checkpoint
from clusterlab.document.document import Document
from clusterlab.teaching.authoring.solving.attempts import Attempt, Goal, attempt
from clusterlab.teaching.authoring.solving.free_choices import (
    FreeChoice,
    between,
    changed,
    free_choices,
    nearby,
    prescribed,
)
from clusterlab.teaching.lessons.checks import State

_TRIES = (30, 500)
_CELLS_IN_ALL = 10**7
"""Large data gets fewer tries. A count, unlike a time, gives the same verdict on every machine."""
_ROUNDS = 2


@dataclass(frozen=True)
class _Try:
    base: Document
    """With the method, and all that the check prescribes."""
    changes: Settings
    attempt: Attempt

    @property
    def miss(self) -> float:
        return self.attempt.miss


class _Ended(Exception):
    """The check is met, or the tries are used up."""


class Search:
    """First each free choice alone, then the best of them together, then any at random."""

    def __init__(self, goal: Goal, start: State, document: Document) -> None:
        """`document` is that of `start`, with the points that the student has made of it."""
        self._goal, self._start, self._document = goal, start, document
        cells = document.dataset.remaining * len(document.preparation.columns)
        self._most = int(np.clip(_CELLS_IN_ALL // max(cells, 1), *_TRIES))
        self._tries: dict[tuple[str, str], _Try] = {}
        self.is_thorough = True
        """False if the tries ran out before each of the method's choices had its turn."""

    def nearest(self) -> Attempt:
        """One that meets the check, or else the nearest miss."""
        own = self._goal.check.algorithm or self._document.algorithm
        try:
            first = self._base(own)
        except Refusal as refusal:
            return Attempt(State(self._document), str(refusal), (inf,))
        with suppress(_Ended):
            self._explore(first)
        best = self._best
        return best.attempt if best.attempt.complaint else self._simplest(best)

    @property
    def _best(self) -> _Try:
        return min(self._tries.values(), key=lambda one: (bool(one.attempt.complaint), one.miss))

    def _base(self, algorithm: str) -> Document:
        document = self._document.with_algorithm(algorithm)
        for _ in range(2):  # one setting can clear another, as a distance does a radius
            document = changed(document, prescribed(self._goal.check, document))
        return document

    def _explore(self, first: Document) -> None:
        if not self._try(first, {}).miss or not first.dataset.remaining:
            return
        self.is_thorough = False
        self._vary_each(first, {}, with_rare=True)
        self.is_thorough = True
        bases = [first]
        for name in () if self._goal.check.algorithm else ALGORITHMS:
            if name != first.algorithm:
                with suppress(Refusal):
                    bases.append(self._base(name))
                    self._try(bases[-1], {})
                    self._vary_each(bases[-1], {}, with_rare=False)
        for _ in range(_ROUNDS):
            self._vary_nearby(self._best)
            self._vary_each(self._best.base, self._best.changes, with_rare=True)
        self._vary_at_random(bases)

    def _vary_each(self, base: Document, changes: Settings, with_rare: bool) -> None:
        for choice in self._choices(base, changes):
            if with_rare or not choice.rare:
                self._vary(base, changes, choice)

    def _vary(self, base: Document, changes: Settings, choice: FreeChoice) -> None:
        def sides(value: object) -> tuple[float, ...]:
            return tuple(np.sign(self._try(base, {**changes, choice.name: value}).attempt.gaps))

        def narrow(low: float, high: float) -> None:
            """The range that is wanted may lie between one value too low and one too high."""
            differ = len(sides(low)) == len(sides(high)) and sides(low) != sides(high)
            if differ and (middle := between(low, high)) is not None:
                narrow(low, middle)
                narrow(middle, high)

        for value in choice.values:
            sides(value)
        for low, high in pairwise(sorted(v for v in choice.values if type(v) in (int, float))):
            narrow(low, high)

    def _vary_nearby(self, best: _Try) -> None:
        """Small changes to the main numbers at once, since one can make up for another."""
        used = best.attempt.state.result.parameters if best.attempt.state.result else {}
        free = (own.name for own in self._choices(best.base, best.changes) if not own.rare)
        numbers = [name for name in free if type(used.get(name)) in (int, float)]
        for values in product(*(nearby(used[name]) for name in numbers)):
            self._try(best.base, {**best.changes, **dict(zip(numbers, values, strict=True))})

    def _vary_at_random(self, bases: list[Document]) -> None:
        dice = random.Random(0)
        choices = [(base, list(self._choices(base, {}))) for base in bases]
        for _ in range(self._most):
            base, own = dice.choice(choices)
            some = [choice for choice in own if choice.values and dice.random() < choice.chance]
            # The first values are the small ones, at which a safeguard is off.
            picks = {c.name: c.values[int(len(c.values) * dice.random() ** 2)] for c in some}
            self._try(base, picks)

    def _choices(self, base: Document, changes: Settings) -> Iterator[FreeChoice]:
        with suppress(Refusal):
            yield from free_choices(self._goal, changed(base, changes))

    def _try(self, base: Document, changes: Settings) -> _Try:
        checkpoint()
        key = base.algorithm, repr(sorted(changes.items()))
        if key not in self._tries:
            if len(self._tries) >= self._most:
                raise _Ended
            self._tries[key] = _Try(base, changes, self._attempt(base, changes))
            if not self._tries[key].attempt.complaint:
                raise _Ended
        return self._tries[key]

    def _attempt(self, base: Document, changes: Settings) -> Attempt:
        try:
            return attempt(self._goal, self._start, changed(base, changes))
        except Refusal as refusal:  # settings that do not go together
            return Attempt(State(base), str(refusal), (inf,))

    def _simplest(self, found: _Try) -> Attempt:
        """Without the changes that it turns out not to need."""
        changes, best = found.changes, found.attempt
        for name in found.changes if len(changes) > 1 else ():
            fewer = without(changes, name)
            if not (plainer := self._attempt(found.base, fewer)).complaint:
                changes, best = fewer, plainer
        return best
