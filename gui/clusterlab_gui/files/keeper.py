"""Saving the project, and never dropping unsaved work unasked."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from clusterlab.project import SUFFIX, Project
from clusterlab_gui.dialogs.basics import ask_to_save, choose
from clusterlab_gui.folders import preferences
from clusterlab_gui.promises import Promise
from clusterlab_gui.workspace import Workspace

_MOST_RECENT = 8

Then = Callable[[], object]


def write_project(path: Path, project: Project) -> None:
    from clusterlab.project.file import save_project  # the window starts without polars

    save_project(path, project)


def recent_files() -> list[Path]:
    stored = preferences().value("recent", [])
    return [Path(path) for path in ([stored] if isinstance(stored, str) else stored or [])]  # type: ignore[attr-defined]


def remember(path: Path) -> None:
    preferences().setValue("folder", str(path.absolute().parent))  # where file dialogs open
    paths = dict.fromkeys([path.absolute(), *recent_files()])
    preferences().setValue("recent", [str(path) for path in paths][:_MOST_RECENT])


class Keeper(QObject):
    changed = Signal()

    def __init__(self, window: QWidget, workspace: Workspace) -> None:
        super().__init__(window)
        self._window, self._workspace = window, workspace
        self.path: Path | None = None
        self._kept: Project | None = workspace.project()
        workspace.edited.connect(self.changed)
        workspace.coursework_changed.connect(self.changed)

    @property
    def name(self) -> str:
        source = self._workspace.document.dataset.source
        return (
            self.path.stem
            if self.path
            else source.source.stem
            if source.source
            else source.name or "Untitled"
        )

    @property
    def modified(self) -> bool:
        answered = self._kept is not None and self._workspace.coursework != self._kept.coursework
        return answered or self._document_modified

    @property
    def _document_modified(self) -> bool:
        """Trying settings on a sample is not work to ask about; drawing or naming is."""
        kept, document = self._kept, self._workspace.document
        if kept is None:
            return True
        if self.path or document.dataset.source.source:
            return replace(document, view=kept.document.view) != kept.document
        return document.dataset.remaining > 0 and (document.dataset.edited or bool(document.names))

    def load(self, project: Project, path: Path | None = None, *, unsaved: bool = False) -> None:
        self.path, self._kept = path, None if unsaved else project
        self._workspace.load(project)

    def after_asking(self, then: Then, *, answers_stay: bool = False) -> None:
        """Go on once nothing would be lost, or the user has said that it may be."""
        if not (self._document_modified if answers_stay else self.modified):
            then()
            return
        question = f'"{self.name}" has changes that are not saved in a project.'
        choose(self._window, question, {"Save": lambda: self.save(then), "Discard": then})

    def save(self, then: Then | None = None) -> None:
        if self.path is None:
            self.save_as(then)
        else:
            self._save_to(self.path, then)

    def save_as(self, then: Then | None = None) -> None:
        def save(path: Path) -> None:
            if path.suffix.lower() == SUFFIX:
                self._save_to(path, then)
            elif (whole := path.with_name(path.name + SUFFIX)).exists():
                choose(
                    self._window,
                    f"{whole.name} exists already.",
                    {"Replace it": lambda: self._save_to(whole, then)},
                )
            else:
                self._save_to(whole, then)

        ask_to_save(
            self._window, "Save the project", self.name, {SUFFIX: "ClusterLab project"}, save
        )

    def _save_to(self, path: Path, then: Then | None) -> None:
        workspace = self._workspace
        workspace.release()
        project, history = workspace.project(), workspace.history

        def done(_: None) -> None:
            remember(path)
            workspace.remarked.emit(f"Saved {path}")
            if workspace.history is history:
                self.path, self._kept = path, project
                self.changed.emit()
                if then is not None:
                    self.after_asking(then)  # asks again if more was changed meanwhile

        def add_result(_: object) -> None:
            """A long run must not hold up a save, so its result follows in a second one."""
            if workspace.document is project.document:
                self._save_to(path, None)

        workspace.errand("Saving", lambda: write_project(path, project), done)
        if workspace.live and project.result is None and then is None:
            workspace.promises.add(Promise(project.document, add_result))
