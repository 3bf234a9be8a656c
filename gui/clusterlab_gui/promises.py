"""What is to be done with a result that is not there yet."""

from collections.abc import Callable
from dataclasses import dataclass

from clusterlab.document.document import Document
from clusterlab.results.result import Result


@dataclass(frozen=True)
class Promise:
    document: Document
    use: Callable[[Result], object]
    what: str = ""
    """Such as "The export". If it has a name, the user is told when it cannot be kept."""


class Promises:
    def __init__(self, complain: Callable[[str], None]) -> None:
        self._complain = complain
        self._open: list[Promise] = []

    @property
    def owed(self) -> str:
        """The name of one that the user is waiting for; empty if there is none."""
        return next((promise.what for promise in self._open if promise.what), "")

    def add(self, promise: Promise) -> None:
        self._open.append(promise)

    def keep(self, result: Result) -> None:
        due, self._open = self._open, []
        for promise in due:
            promise.use(result)

    def give_up(self, why: str, *, unless_about: Document | None = None) -> None:
        """All of them, but for those whose result `unless_about` would give too."""
        waiting, self._open = self._open, []
        for promise in waiting:
            if unless_about is not None and promise.document.runs_like(unless_about):
                self._open.append(promise)
            elif promise.what:
                self._complain(f"{promise.what} was not done. {why}")
