"""Which numbers, and so which colors, a new result's clusters get."""

from collections import deque
from collections.abc import Callable
from weakref import WeakKeyDictionary

from clusterlab.document.dataset import Dataset
from clusterlab.document.document import Document
from clusterlab.results.result import Result

_MOST_REMEMBERED = 100


class StableNumbers:
    """A run that was seen before gets its numbers back, so that undo restores them. Any other is
    numbered like the last one, so that colors hold through live edits."""

    def __init__(self) -> None:
        self.are_fresh = False
        """In a lesson, the numbers must not depend on the way that a student came."""
        self._last: tuple[Document, Result] | None = None
        self._seen = WeakKeyDictionary[Dataset, deque[tuple[object, list[int]]]]()

    @property
    def remembers(self) -> bool:
        return self._last is not None

    def forget(self, only: Document | None = None) -> None:
        """The last run, and all that were seen or else `only` that of one document."""
        self._last = None
        if only is None:
            self._seen.clear()
        elif seen := self._seen.get(only.dataset):
            others = (own for own in seen if own[0] != only.recipe)
            self._seen[only.dataset] = deque(others, _MOST_REMEMBERED)

    def note(self, document: Document, result: Result) -> None:
        if result.clusters and (self._last is None or self._last[1] is not result):
            self._last = document, result
            seen = self._seen.setdefault(document.dataset, deque(maxlen=_MOST_REMEMBERED))
            seen.appendleft((document.recipe, result.numbers.tolist()))

    def rule_for(self, document: Document) -> Callable[[Result], Result]:
        """The rule holds all that it needs, so a worker can apply it."""
        if self.are_fresh and not document.dataset.patches:  # drawn points are in no answer key
            return lambda fresh: fresh
        seen = self._seen.get(document.dataset, ())
        numbers = next((numbers for recipe, numbers in seen if recipe == document.recipe), None)
        like, source = None, document.dataset.source
        if self._last is not None and self._last[0].dataset.source.has_rows_of(source):
            like = None if document.placed else self._last[1]

        def rule(fresh: Result) -> Result:
            if numbers is not None and len(numbers) == fresh.clusters:
                return fresh.numbered(numbers)
            return fresh if like is None else fresh.numbered_like(like.row_labels)

        return rule
