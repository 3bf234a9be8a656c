"""Saving the project, and never dropping unsaved work unasked."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import numpy as np
from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from clusterlab.base.safe_writes import same_file
from clusterlab.document.document import Document
from clusterlab.document.project import SUFFIX, Origin, Project
from clusterlab.results.result import Result
from clusterlab_gui.dialogs.prompts import ask_to_save, choose
from clusterlab_gui.state.destination import Destination
from clusterlab_gui.state.preferences import remember
from clusterlab_gui.state.workspace import Workspace

Then = Callable[[], object]


def write_project(path: Path, project: Project, over: Origin | None = None) -> Origin | None:
    """None, with nothing written, if the file is no longer as `over` knew it."""
    # it needs polars
    from clusterlab.document.storage.project_file import ChangedOnDisk, save_project

    try:
        return save_project(path, project, over)
    except ChangedOnDisk:
        return None


@dataclass
class _File:
    """Where the project is saved. Each write notes `known` for the next, which may be queued."""

    path: Path
    known: Origin | None = None
    """None replaces whatever is there."""


class ProjectSaver(QObject):
    changed = Signal()

    def __init__(self, window: QWidget, workspace: Workspace) -> None:
        super().__init__(window)
        self._window, self._workspace = window, workspace
        self.in_lesson: Callable[[], bool] = lambda: False
        self.name_to_hand_in: Callable[[], str] = lambda: ""
        self._file: _File | None = None
        self._kept: Project | None = workspace.project()
        """What can be had again from a file or a menu; None if nothing can."""
        self._with_points: Document | None = None
        """The last document since then that was not empty."""
        self._result: Result | None = None
        workspace.edited.connect(self._note_edit)
        workspace.changed.connect(self._note_result)
        workspace.coursework_changed.connect(self.changed)
        workspace.pins_changed.connect(self.changed)

    @property
    def path(self) -> Path | None:
        return None if self._file is None else self._file.path

    @property
    def name(self) -> str:
        source = self._workspace.document.dataset.source
        path = source.source if self._has_later_table else self.path or source.source
        return path.stem if path else source.name or "Untitled"

    @property
    def _has_later_table(self) -> bool:
        """As after a refit. Saving must not replace last month's project unasked."""
        source, kept = self._workspace.document.dataset.source.source, self._kept
        return kept is not None and source not in (None, kept.document.dataset.source.source)

    @property
    def modified(self) -> bool:
        return self._answers_modified or self._rest_modified

    def work_at_risk(self) -> Project:
        """What an autosave holds. After Clear, that is the points that Undo would bring back."""
        workspace, earlier = self._workspace, self._with_points
        project = replace(workspace.project(), origin=self._file.known if self._file else None)
        unchanged = self._kept is not None and self._kept.document == project.document
        if project.document.dataset.remaining or earlier is None or unchanged:
            return project
        return replace(project, document=earlier, result=None, pins=workspace.pins_of(earlier))

    def open(
        self,
        project: Project,
        then: Then = lambda: None,
        *,
        unsaved: bool = False,
        with_answers: bool = False,
    ) -> None:
        """Load it once nothing would be lost.

        Unless it has answers of its own, ours come along: always in mid-lesson, and else if asked.
        """
        stay = not project.coursework and (with_answers or self.in_lesson())

        def load() -> None:
            self.load(project, unsaved=unsaved, answers_stay=stay)
            then()

        self.after_asking(load, answers_stay=stay)

    def load(self, project: Project, *, unsaved: bool = False, answers_stay: bool = False) -> None:
        origin, kept = project.origin, project
        if answers_stay:
            if origin is None and self._kept is not None:  # those that were saved, still are
                kept = replace(project, coursework=self._kept.coursework)
            project = replace(project, coursework=self._workspace.coursework)
        self._file = None if origin is None else _File(origin.path, origin)
        self._kept, self._with_points = None if unsaved else kept, None
        self._workspace.load(project)

    def way_back(self) -> Then:
        """It loads the present project again, with its file, and no more unsaved than it is now."""
        project, now = self._workspace.project(), (self._file, self._kept, self._with_points)

        def load() -> None:
            self._file, self._kept, self._with_points = now
            self._workspace.load(project)

        return load

    def after_asking(self, then: Then, *, answers_stay: bool = False) -> None:
        """Go on once nothing would be lost, or the user has said that it may be."""
        if self._answers_modified and not answers_stay:
            rest = f', and your changes to "{self.name}",' if self._rest_modified else ""
            question = f"Your answers to the lesson{rest} are not saved in a project."
        elif self._rest_modified:
            question = f'"{self.name}" has changes that are not saved in a project.'
        else:
            then()
            return
        choose(self._window, question, {"Save": lambda: self.save(then), "Discard": then})

    def save(self, then: Then | None = None) -> None:
        if self._file is None or self._has_later_table:
            self.save_as(then)
        else:
            self._save_to(self._file, then)

    def save_as(self, then: Then | None = None, instead_of: Path | None = None) -> None:
        def save(path: Path) -> None:
            own = self._file if same_file(path, self.path) else None
            self._save_to(own or _File(path), then)

        def complete(path: Path) -> None:
            if path.suffix.lower() == SUFFIX:
                save(path)
            elif (whole := path.with_name(path.name + SUFFIX)).exists():
                question = f"{whole.name} exists already."
                choose(self._window, question, {"Replace it": lambda: save(whole)})
            else:
                save(whole)

        kinds = {SUFFIX: "ClusterLab project"}
        stem = (self.path is None and self.name_to_hand_in()) or self.name
        ask_to_save(self._window, "Save the project", stem, kinds, complete, instead_of)

    @property
    def _answers_modified(self) -> bool:
        return self._workspace.coursework != (self._kept.coursework if self._kept else {})

    @property
    def _rest_modified(self) -> bool:
        """Trying settings on a sample is not work to ask about; drawing, naming or pinning is."""
        kept = self._kept
        if kept is None:
            return True
        project = self.work_at_risk() if self._file is None else self._workspace.project()
        document, dataset = project.document, project.document.dataset
        if project.pins != kept.pins:
            return True
        if self._file is not None and _is_new(project.result, kept.result):
            return True
        if self._file is not None or dataset.source.source:
            return replace(document, view=kept.document.view) != kept.document
        return dataset.remaining > 0 and (dataset.edited or bool(document.names))

    def _note_edit(self) -> None:
        if (document := self._workspace.document).dataset.remaining:
            self._with_points = document
        self.changed.emit()

    def _note_result(self) -> None:
        if (result := self._workspace.result) is not self._result:
            self._result = result
            self.changed.emit()

    def _save_to(self, file: _File, then: Then | None) -> None:
        workspace = self._workspace
        workspace.release()
        project, history = workspace.project(), workspace.history

        def write() -> bool:
            written = write_project(file.path, project, file.known)
            file.known = written or file.known
            return written is not None

        def done(written: bool) -> None:
            if not written:
                self._ask_about_conflict(file.path, then, current=workspace.history is history)
                return
            remember(file.path)
            workspace.remarked.emit(f"Saved {file.path}")
            if workspace.history is history:
                self._file, self._kept = file, project
                self.changed.emit()
                if then is not None:
                    self.after_asking(then)  # asks again if more was changed meanwhile
                elif project.result is None:
                    self._add_result(file, project.document)

        again, elsewhere = (
            partial(self._save_to, file, then),
            partial(self.save_as, then, file.path),
        )
        workspace.write("Saving", Destination(file.path, again, elsewhere), write, done)

    def _add_result(self, file: _File, document: Document) -> None:
        """A long run must not hold up a save, so its result follows in a second one."""
        workspace = self._workspace

        def save_again(_: Result) -> None:
            if workspace.document is document and self._file is file:
                self._save_to(file, None)

        if workspace.result is not None:
            save_again(workspace.result)
        elif workspace.live:
            workspace.requests.add(document, save_again)

    def _ask_about_conflict(self, path: Path, then: Then | None, current: bool) -> None:
        """`current` is false if the window has gone on to other work."""
        cause = f"{path.name} was changed by another window or program"
        if not current:
            self._workspace.complain(f"{cause}, so it was not saved.")
            return
        answers = {
            "Save under another name…": lambda: self.save_as(then),
            "Replace it": lambda: self._save_to(_File(path), then),
        }
        choose(self._window, f"{cause}. Replacing it would lose those changes.", answers)


def _is_new(result: Result | None, saved: Result | None) -> bool:
    """A run that gives the saved labels again, as one does on opening, is no change."""
    if result is None or result is saved:
        return False
    return saved is None or not np.array_equal(result.point_labels, saved.point_labels)
