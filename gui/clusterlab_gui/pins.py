"""Results that the user keeps at hand, to compare. They last as long as their table is open."""

from dataclasses import dataclass, replace

from PySide6.QtCore import QObject, Signal

from clusterlab.result import Result
from clusterlab.tables.table import Table
from clusterlab.wording import count, number
from clusterlab_gui.workspace import Workspace

MOST_PINS = 12


@dataclass(frozen=True, eq=False)
class Pin:
    title: str
    result: Result
    source: Table


class Pins(QObject):
    changed = Signal()

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._workspace = workspace
        self._pins: list[Pin] = []
        self._made = 0
        workspace.loaded.connect(self.clear)

    @property
    def current(self) -> list[Pin]:
        return [pin for pin in self._pins if pin.source is self._workspace.document.dataset.source]

    def pin(self) -> None:
        self._workspace.with_result(self._keep)

    def clear(self) -> None:
        self._pins, self._made = [], 0
        self.changed.emit()

    def _keep(self, result: Result) -> None:
        self._made += 1
        own = (
            f"{name} {number(value) if isinstance(value, float) else value}"
            for name, value in result.given.items()
            if name not in ("k", "centroids")
        )
        words = [result.algorithm.title, count(result.clusters, "cluster"), *own, _prepared(result)]
        pin = Pin(
            f"{self._made}. {', '.join(words)}",
            replace(result, frames=result.frames[-1:]),
            self._workspace.document.dataset.source,
        )
        self._pins = [*self._pins, pin][-MOST_PINS:]
        self._workspace.remarked.emit(f"Pinned as {pin.title}. See Compare.")
        self.changed.emit()


def _prepared(result: Result) -> str:
    preparation = result.features.preparation
    return f"{count(len(preparation.columns), 'column')}, scaling {preparation.scale}"
