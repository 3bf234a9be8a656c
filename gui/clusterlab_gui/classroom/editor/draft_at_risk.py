"""The lesson that is being written, as an autosave keeps it."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from clusterlab.teaching.authoring.draft import Draft
from clusterlab.teaching.authoring.draft_archive import read_archive, write_archive
from clusterlab_gui.files.saver import Then
from clusterlab_gui.state.workspace import Workspace

if TYPE_CHECKING:
    from clusterlab_gui.classroom.editor.editor_panel import EditorPanel

_BYTES_A_CELL = 8


class DraftAtRisk:
    name, suffix = "unfinished lesson", ".draft"

    def __init__(self, workspace: Workspace, panel: Callable[[], EditorPanel]) -> None:
        self._workspace, self._panel = workspace, panel

    @property
    def modified(self) -> bool:
        return self._panel().files.modified

    def cells(self) -> int:
        tables = self._panel().session.draft.folder.tables()
        return sum(table.stat().st_size for table in tables) // _BYTES_A_CELL

    def writer(self, path: Path) -> Callable[[], object]:
        return partial(write_archive, self._panel().session.draft, path)

    def recover(self, path: Path, then: Then) -> None:
        def begin(draft: Draft) -> None:
            self._panel().open()
            self._panel().files.recover(draft, then)

        self._workspace.run_task("Recovering", partial(read_archive, path), begin, "lesson")
