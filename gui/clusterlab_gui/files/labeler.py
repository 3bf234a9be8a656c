"""Label another file: see what has changed, and then save the labels or refit."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QWidget

from clusterlab.analysis.later.labeling import Labeled, Labeling
from clusterlab.base.errors import Refusal
from clusterlab.base.wording import count
from clusterlab.document.document import Document
from clusterlab.document.project import Project
from clusterlab.export.flow_picture import write_picture
from clusterlab.export.labeled_file import first_rows, label_file, lost_rows, protect_rows
from clusterlab.export.move_tables import Comparison
from clusterlab.export.repainted import names_a_picture
from clusterlab.results.scale_check import OtherUnits
from clusterlab.samples import later_file
from clusterlab.tables.import_options import (
    AUTOMATIC,
    PICTURE_SUFFIXES,
    SUFFIXES,
    Ambiguous,
    ImportOptions,
)
from clusterlab.tables.table import Table
from clusterlab_gui.dialogs.import_dialog import ImportDialog
from clusterlab_gui.dialogs.later_file import LaterFileView
from clusterlab_gui.dialogs.prompts import ask_to_open, choose, offer_ways_on
from clusterlab_gui.files.exporter import PNG_KIND, TABLE_KINDS, Exporter
from clusterlab_gui.state.column_names import names_of
from clusterlab_gui.state.destination import Destination
from clusterlab_gui.state.jobs import STOPPED, Jobs
from clusterlab_gui.state.notices import Notice, Offer, Tone
from clusterlab_gui.state.workspace import Workspace

if TYPE_CHECKING:
    from clusterlab.document.refit import Refit


@dataclass(frozen=True)
class _Request:
    project: Project
    source: Path
    options: ImportOptions = AUTOMATIC
    force: bool = False

    def is_about(self, document: Document) -> bool:
        own = self.project.document
        return document.runs_like(own) and document.edits == own.edits


@dataclass(frozen=True)
class _Answer:
    labeled: Labeled
    columns: list[str]
    """Those that both tables have."""
    id_column: str
    problem: str = ""
    """Why the ID will not do."""


def _answer(request: _Request, id_column: str | None) -> _Answer:
    """None looks for an ID, and an empty name does without."""
    result = request.project.require_result()
    labeling = Labeling(
        result, request.source, request.options, request.force, id_column, find_id=True
    )
    labeled, problem = labeling.run(), ""
    try:
        labeled = labeling.with_moves(labeled)
    except Refusal as refusal:
        problem = str(refusal)
    return _Answer(labeled, labeling.shared_columns, labeling.id_column or "", problem)


class Labeler:
    def __init__(self, window: QWidget, workspace: Workspace, exporter: Exporter) -> None:
        self._window, self._workspace, self._exporter = window, workspace, exporter

    def ask(self) -> None:
        def ask_which(_: object) -> None:
            project = self._workspace.project()

            def read(source: Path) -> None:
                self._read(_Request(project, source))

            browse = partial(ask_to_open, self._window, "Label another file", SUFFIXES, read)
            if later := later_file(project.document.dataset.source):
                answers = {"Use next month's file": partial(read, later), "Choose a file…": browse}
                choose(self._window, "This sample comes with a file for the next month.", answers)
            else:
                browse()

        self._workspace.with_result(ask_which)

    def _read(self, request: _Request) -> None:
        workspace = self._workspace

        def show(answer: _Answer) -> None:
            if request.is_about(workspace.document):
                _LaterFile(self._window, workspace, self._exporter, request, answer)
            else:
                workspace.complain("Not labeled. The data or the settings changed first.")

        def preview(options: ImportOptions) -> Table:
            # It shows how the cells are read; their units are judged afterward.
            return first_rows(request.project.require_result(), request.source, options, force=True)

        def read_like(table: Table) -> None:
            self._read(replace(request, options=ImportOptions(**table.options)))

        def failed(refusal: Refusal) -> None:
            if isinstance(refusal, Ambiguous):
                source, options = request.source, request.options
                ImportDialog(self._window, workspace.jobs, source, preview, options, read_like)
            elif isinstance(refusal, OtherUnits):
                insist = partial(self._read, replace(request, force=True))
                offer = Offer("Label anyway", insist, "Take the numbers as they are.")
                workspace.tell(Notice(f"Not labeled. {refusal.cause}", Tone.PROBLEM, (offer,)))
            else:
                workspace.report_failure("Labeling", refusal)

        workspace.jobs.run("labeling", "Labeling", partial(_answer, request, None), show, failed)


class _LaterFile(QObject):
    """What the view's controls do. The view closes once the result has changed."""

    def __init__(
        self,
        window: QWidget,
        workspace: Workspace,
        exporter: Exporter,
        request: _Request,
        answer: _Answer,
    ) -> None:
        self._view = view = LaterFileView(window, request.source.name)
        super().__init__(view)
        self._workspace, self._exporter, self._request = workspace, exporter, request
        self._is_open, self._lane = True, object()
        view.id_chosen.connect(self._match_by)
        view.labels_wanted.connect(self._save_labels)
        view.table_wanted.connect(self._save_table)
        view.picture_wanted.connect(self._save_picture)
        view.lost_wanted.connect(self._save_lost)
        view.refit_wanted.connect(self._refit)
        view.finished.connect(self._end)
        workspace.edited.connect(self._follow)
        self._present(answer)
        view.show()

    def _present(self, answer: _Answer) -> None:
        project, self._answer = self._request.project, answer
        result = project.require_result()
        self._comparison = Comparison(result, answer.labeled, project.document.names)
        titles = {name: result.features.table.title(name) for name in answer.columns}
        self._view.id.offer({"": "Nothing", **titles}, answer.id_column)
        self._view.present(self._comparison, answer.problem)

    def _follow(self) -> None:
        """A cluster may be renamed meanwhile. A deeper change outdates the answer."""
        project, document = self._request.project, self._workspace.document
        if not self._request.is_about(document):
            self._view.reject()
            return
        self._request = replace(self._request, project=replace(project, document=document))
        if document.names != project.document.names:
            self._present(self._answer)

    def _end(self) -> None:
        self._is_open = False
        self._workspace.jobs.cancel(self._lane)

    def _match_by(self, name: str) -> None:
        def failed(refusal: Refusal) -> None:
            self._present(self._answer)
            self._report(refusal)

        jobs = self._workspace.jobs
        self._view.present(None, "Matching the rows…")
        jobs.cancel(self._lane)
        jobs.run(
            self._lane, "Matching", partial(_answer, self._request, name), self._present, failed
        )

    def _refit(self) -> None:
        workspace, asked = self._workspace, self._request

        def work() -> "Refit":
            from clusterlab.document.refit import refit  # the window starts without polars

            document, result = asked.project.document, asked.project.require_result()
            again = refit(document, result, asked.source, asked.options, asked.force)
            names_of(again.document.dataset.source)  # or the GUI thread would have to
            return again

        def adopt(again: "Refit") -> None:
            if self._request.project.document.names != asked.project.document.names:
                self._refit()  # a cluster was renamed meanwhile
                return
            workspace.adopt(again.document, again.result, f"Refit on {asked.source.name}")
            undo = Offer("Undo", workspace.undo, "Go back to the earlier table and its clusters.")
            workspace.tell(Notice(" ".join(again.sentences), offers=(undo,)))

        self._view.status.setText("Refitting…")
        workspace.jobs.run(self._lane, "Refitting", work, adopt, self._report)

    def _save_labels(self) -> None:
        asked, moves = self._request, self._answer.labeled.moves
        id_column = moves.ids.name if moves else ""

        def write(target: Path) -> str:
            project, source = asked.project, asked.source
            done = label_file(project, source, target, asked.options, asked.force, id_column)
            what = "the repainted picture" if names_a_picture(target) else count(done.rows, "row")
            return f"Wrote {what} to {target.name}."

        is_picture = asked.source.suffix.lower() in PICTURE_SUFFIXES
        if is_picture and asked.project.document.dataset.source.rows_are_pixels:
            self._save("the repainted picture", "repainted", PNG_KIND | TABLE_KINDS, write)
        else:
            self._save("the labeled rows", "labels", TABLE_KINDS, write)

    def _save_table(self) -> None:
        self._save("the table", "moves", TABLE_KINDS, self._comparison.write_table)

    def _save_picture(self) -> None:
        write = partial(write_picture, self._comparison)
        self._save("the picture", "moves", {".svg": "SVG drawing"}, write)

    def _save_lost(self) -> None:
        if moves := self._answer.labeled.moves:
            write = lost_rows(self._request.project, moves).write
            self._save("the rows that are gone", "gone", TABLE_KINDS, write)

    def _save(
        self, what: str, stem: str, kinds: Mapping[str, str], write: Callable[[Path], str | None]
    ) -> None:
        project, source = self._request.project, self._request.source

        def work(target: Path) -> str:
            protect_rows(project.require_result(), source, target)
            return write(target) or f"Wrote {what} to {target.name}."

        def failed(to: Destination, refusal: Refusal) -> None:
            if self._is_open and to.offers(refusal):
                self._say(str(refusal))
                offer_ways_on(self._view, refusal, to)
            else:
                self._report(refusal)

        def begin(to: Destination) -> None:
            self._say(f"Writing {to.path.name}…")
            title, jobs = f"Exporting {to.path.name}", self._workspace.jobs
            jobs.run(Jobs.WRITES, title, partial(work, to.path), self._say, partial(failed, to))

        self._exporter.ask_over(self._view, f"Save {what}", f"{source.stem} {stem}", kinds, begin)

    def _say(self, message: str) -> None:
        self._workspace.remarked.emit(message)
        if self._is_open:
            self._view.status.setText(message)

    def _report(self, refusal: Refusal) -> None:
        self._say("Stopped." if refusal is STOPPED else str(refusal))
        if refusal is not STOPPED:
            self._workspace.complain(refusal)
