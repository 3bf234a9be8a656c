"""A saved state, brought about again on the data that the instructor's lesson gives."""

import hashlib
from typing import Any

from clusterlab.base.work import checkpoint
from clusterlab.document.document import Document
from clusterlab.results.result import Result
from clusterlab.teaching.lessons.checks import State
from clusterlab.teaching.lessons.lesson import Lesson, step_name
from clusterlab.teaching.lessons.snapshots import unpack
from clusterlab.teaching.lessons.toml_fields import blaming

_MOST_RUNS = 64


class Replayer:
    """For one lesson. Equal runs are made once, whoever asks for them."""

    def __init__(self, lesson: Lesson) -> None:
        self._lesson = lesson
        self._shared: dict[str, Document] = {}
        self._runs: dict[tuple[object, str], Result] = {}
        """The longest unused first."""

    def data_of(self, student: str) -> list[Document]:
        """What each step's data give this student. A refusal is the lesson's fault."""
        own: dict[str, Document] = {}
        loaded = []
        for index, step in enumerate(self._lesson.steps):
            data = step.setup.data
            known = own if data.per_student else self._shared
            if repr(data) not in known:
                with blaming(f"{self._lesson.title}, {step_name(index, step.title)}"):
                    known[repr(data)] = data.load(student)
            loaded.append(known[repr(data)])
        return loaded

    def state(self, packed: str, loaded: Document) -> State:
        """It may raise any of `snapshots.DAMAGE`."""
        checkpoint()
        snapshot, table = unpack(packed), loaded.dataset.source
        document = snapshot.document_on(table)
        result = self._run(table.identity, document) if snapshot.has_run else None
        return snapshot.state(document, result)

    def _run(self, table: object, document: Document) -> Result:
        key = table, _digest(document)
        self._runs[key] = self._runs.pop(key) if key in self._runs else document.run()
        if len(self._runs) > _MOST_RUNS:
            del self._runs[next(iter(self._runs))]
        return self._runs[key]


def _digest(document: Document) -> str:
    """Of all that decides the run, beside the lesson's table."""
    dataset, table = document.dataset, document.dataset.source
    arrays: list[Any] = [dataset.removed]
    for patch in dataset.patches.values():
        arrays += [patch.rows, patch.values]
    rows = table.options, table.steps, dataset.added, [*dataset.patches], [*map(len, arrays)]
    settings = document.all_settings
    text = ascii((rows, document.preparation, document.algorithm, settings, document.edits))
    return hashlib.sha256(text.encode() + b"".join(own.tobytes() for own in arrays)).hexdigest()
