"""What was on show lately, kept so that undo and going back need not work it out again."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any, TypeVar

from clusterlab.base.errors import Refusal
from clusterlab.base.work import linger
from clusterlab.features.matrix import Features
from clusterlab.results.result import Result
from clusterlab_gui.state.jobs import Derived, Jobs
from clusterlab_gui.state.memory_use import own_bytes

T = TypeVar("T")

MOST_BYTES = 400 * 2**20
"""Beside what is in use."""
MOST_VALUES = 400
_DRAG_DELAY = 0.15
"""During a drag, values are measured a few moves at a time, so that most moves are spared it."""


@dataclass(eq=False)
class _Entry:
    owner: object
    key: object
    value: Any
    in_use: bool = True
    lasting: bool = False
    """It was in use when a step of the undo history ended."""
    size: int | None = None
    """Measured once it is out of use, since a value grows while it is asked for things."""

    @property
    def sources(self) -> tuple[object, ...]:
        return self.key if isinstance(self.key, tuple) else (self.key,)

    @cached_property
    def parents(self) -> set[int]:
        """The ids of the other kept values that it was made from."""
        return {id(source) for source in self.sources if isinstance(source, Features | Result)}


class RecentValues:
    """When there are too many, those that came and went within one step of the undo history go
    first, such as the ones that a drag passed through. After them, the longest unused."""

    def __init__(self, jobs: Jobs) -> None:
        self.jobs = jobs
        self._entries: list[_Entry] = []
        """The longest unused comes first."""
        self._measuring = False
        self._gesture: object = None

    def take(self, owner: object, key: object) -> Any:
        """The value for `key`, which is then in use; or None."""
        if (entry := self._find(owner, key)) is None:
            return None
        entry.in_use, entry.size = True, None
        return entry.value

    def add(self, owner: object, key: object, value: object) -> None:
        if entry := self._find(owner, key):
            entry.value = value
        else:
            self._entries.append(_Entry(owner, key, value))

    def release(self, owner: object) -> None:
        """Its value is no longer in use."""
        if entry := next((e for e in self._entries if e.in_use and e.owner is owner), None):
            entry.in_use = False
            self._entries.remove(entry)
            self._entries.append(entry)
            self._measure()

    def before_change(self, gesture: object = None) -> None:
        """The document is about to change. Changes that name the same `gesture` are one step."""
        if gesture is None or gesture is not self._gesture:
            for entry in self._entries:
                entry.lasting |= entry.in_use
        self._gesture = gesture

    def clear(self) -> None:
        self._entries.clear()

    def _find(self, owner: object, key: object) -> _Entry | None:
        return next((e for e in self._entries if e.owner is owner and e.key == key), None)

    def _measure(self) -> None:
        new = [entry for entry in self._entries if entry.size is None and not entry.in_use]
        if self._measuring or not new:
            return

        def done(sizes: list[int]) -> None:
            for entry, size in zip(new, sizes, strict=True):
                entry.size = None if entry.in_use else size
            self._measuring = False
            self._trim()
            self._measure()

        def failed(_: Refusal) -> None:
            done([MOST_BYTES + 1] * len(new))  # what cannot be measured is not kept

        def measure(delay: float) -> list[int]:
            linger(delay)
            return [own_bytes(entry.value, entry.sources) for entry in new]

        self._measuring = True
        delay = 0 if self._gesture is None else _DRAG_DELAY
        self.jobs.run(self, "", partial(measure, delay), done, failed)

    def _trim(self) -> None:
        while True:
            idle = [entry for entry in self._entries if not entry.in_use]
            if not (gone := self._unreachable(idle) or _least_worth_keeping(idle)):
                return
            self._entries = [entry for entry in self._entries if entry not in gone]

    def _unreachable(self, entries: list[_Entry]) -> list[_Entry]:
        """Those made from a value that is gone. They would only keep it in memory."""
        kept = {id(entry.value) for entry in self._entries}
        return [entry for entry in entries if not entry.parents <= kept]


def _least_worth_keeping(entries: list[_Entry]) -> list[_Entry]:
    """None if all of them fit. One that could never fit goes before it pushes out the others."""
    if len(entries) <= MOST_VALUES and sum(entry.size or 0 for entry in entries) <= MOST_BYTES:
        return []
    return [min(entries, key=lambda entry: ((entry.size or 0) <= MOST_BYTES, entry.lasting))]


class Remembered(Derived[T]):
    """A derived value that is there at once if its key was wanted lately."""

    def __init__(self, recent: RecentValues, title: str, changed: Callable[[], object]) -> None:
        super().__init__(recent.jobs, title, changed)
        self._recent = recent

    def stream(self, key: object, work: Callable[[], Iterable[T]]) -> T | None:
        if key != self._key:
            self.drop()
            if (known := self._recent.take(self, key)) is None:
                self._start(key, work)
            else:
                self._key, self.value = key, known
        return self.value

    def revise(self, key: object, work: Callable[[T | None], Iterable[T]]) -> T | None:
        """As `stream`, but `work` always runs, and is given the remembered value, if any."""
        if key != self._key:
            self.drop()
            self._start(key, partial(work, self._recent.take(self, key)))
        return self.value

    def drop(self) -> None:
        self._recent.release(self)
        super().drop()

    def _finish(self, refusal: Refusal | None) -> None:
        if refusal is None:
            self._recent.add(self, self._key, self.value)
        super()._finish(refusal)
