"""What is to be done with a result that is not there yet."""

from collections.abc import Callable
from dataclasses import dataclass

from clusterlab.document.document import Document
from clusterlab.results.result import Result


@dataclass(frozen=True)
class ResultRequest:
    document: Document
    use: Callable[[Result], object]
    what: str = ""
    """Such as "The export". If it has a name, the user is told when it cannot be met."""


class ResultRequests:
    def __init__(self, complain: Callable[[str], None]) -> None:
        self._complain = complain
        self._open: list[ResultRequest] = []

    @property
    def awaited(self) -> str:
        """The name of one that the user is waiting for; empty if there is none."""
        return next((request.what for request in self._open if request.what), "")

    def add(self, document: Document, use: Callable[[Result], object], what: str = "") -> None:
        self._open.append(ResultRequest(document, use, what))

    def fulfill(self, result: Result) -> None:
        due, self._open = self._open, []
        for request in due:
            request.use(result)

    def give_up(self, why: str, *, unless_about: Document | None = None) -> None:
        """All of them, but for those whose result `unless_about` would give too."""
        waiting, self._open = self._open, []
        for request in waiting:
            if unless_about is not None and request.document.runs_like(unless_about):
                self._open.append(request)
            elif request.what:
                self._complain(f"{request.what} was not done. {why}")
