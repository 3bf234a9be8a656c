"""Undo and redo over immutable documents."""

from dataclasses import dataclass

from clusterlab.document.document import Document

MOST_STEPS = 500
MOST_EDIT_BYTES = 200 * 2**20


@dataclass(frozen=True)
class _Step:
    document: Document
    label: str = ""
    """The change that led to `document`."""


class History:
    def __init__(self, document: Document) -> None:
        self._steps = [_Step(document)]
        self._at = 0
        self._gesture: object = None

    @property
    def current(self) -> Document:
        return self._steps[self._at].document

    @property
    def undo_label(self) -> str:
        """Empty if there is nothing to undo."""
        return self._steps[self._at].label if self._at else ""

    @property
    def redo_label(self) -> str:
        return self._steps[self._at + 1].label if self._at + 1 < len(self._steps) else ""

    def record(self, document: Document, label: str, gesture: object = None) -> None:
        """Changes in a row that name the same `gesture` are undone as one."""
        if document == self.current:
            return
        if gesture is None or gesture is not self._gesture:
            self._at += 1
        self._steps[self._at :] = [_Step(document, label)]
        self._gesture = gesture
        while self._at > 1 and (self._at > MOST_STEPS or self._edit_bytes() > MOST_EDIT_BYTES):
            del self._steps[0]
            self._at -= 1

    def undo(self) -> None:
        self._at, self._gesture = max(self._at - 1, 0), None

    def redo(self) -> None:
        self._at, self._gesture = min(self._at + 1, len(self._steps) - 1), None

    def _edit_bytes(self) -> int:
        datasets = {step.document.dataset for step in self._steps}
        return sum(dataset.edit_bytes for dataset in datasets)
