"""The project, as an autosave keeps it."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from clusterlab.document.project import SUFFIX, Project
from clusterlab_gui.files.saver import ProjectSaver, Then, write_project
from clusterlab_gui.state.workspace import Workspace


class ProjectAtRisk:
    name, suffix = "work", SUFFIX

    def __init__(self, workspace: Workspace, saver: ProjectSaver) -> None:
        self._workspace, self._saver = workspace, saver

    @property
    def modified(self) -> bool:
        return self._saver.modified

    def cells(self) -> int:
        dataset = self._saver.work_at_risk().document.dataset
        read = dataset.source.as_read  # a grouped log is saved line by line
        pixels = read.picture.size if read.picture else 0
        return (read.rows + dataset.added) * len(read.columns) + pixels

    def writer(self, path: Path) -> Callable[[], object]:
        return partial(write_project, path, self._saver.work_at_risk())

    def recover(self, path: Path, then: Then) -> None:
        def read() -> Project:
            # the window starts without polars
            from clusterlab.document.storage.project_file import open_project

            return open_project(path)

        ask = partial(self._saver.open, then=then, unsaved=True)
        self._workspace.run_task("Recovering", read, ask, "recover")
