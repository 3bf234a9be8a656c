"""Label another file: its rows get the current clusters, with no refitting."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QWidget

from clusterlab.base.errors import Refusal
from clusterlab.base.wording import count
from clusterlab.document.project import Project
from clusterlab.export.labeled_file import Labeled, finished, first_rows, label_file
from clusterlab.results.scale_check import OtherUnits
from clusterlab.tables.import_options import AUTOMATIC, SUFFIXES, Ambiguous, ImportOptions
from clusterlab.tables.table import Table
from clusterlab_gui.dialogs.import_dialog import ImportDialog
from clusterlab_gui.dialogs.prompts import ask_to_open, ask_to_save
from clusterlab_gui.files.exporter import TABLE_KINDS, Exporter
from clusterlab_gui.state.jobs import Jobs
from clusterlab_gui.state.notices import Notice, Offer, Tone
from clusterlab_gui.state.workspace import Workspace


class Labeler:
    def __init__(self, window: QWidget, workspace: Workspace, exporter: Exporter) -> None:
        self._window, self._workspace, self._exporter = window, workspace, exporter

    def ask(self) -> None:
        def ask_which(_: object) -> None:
            then = partial(self._try_reading, self._workspace.project())
            ask_to_open(self._window, "Label another file", SUFFIXES, then)

        self._workspace.with_result(ask_which)

    def _try_reading(self, project: Project, source: Path, force: bool = False) -> None:
        """Before asking where to save, so that a file that will not do is turned away at once."""

        def read(options: ImportOptions) -> Table:
            # The preview shows how the cells are read; their units are judged on writing.
            return first_rows(finished(project), source, options, force=True)

        def ask_where(table: Table) -> None:
            write = partial(self._write, project, source, ImportOptions(**table.options), force)
            name, then = f"{source.stem} labels", self._exporter.guarded(write)
            ask_to_save(self._window, "Save the labeled rows", name, TABLE_KINDS, then)

        def failed(refusal: Refusal) -> None:
            if isinstance(refusal, Ambiguous):
                ImportDialog(self._window, self._workspace.jobs, source, read, AUTOMATIC, ask_where)
            else:
                self._refuse("Reading", partial(self._try_reading, project, source, True), refusal)

        def work() -> Table:
            return first_rows(finished(project), source, AUTOMATIC, force)

        self._workspace.jobs.run("labeling", "Reading", work, ask_where, failed)

    def _write(
        self, project: Project, source: Path, options: ImportOptions, force: bool, target: Path
    ) -> None:
        def done(labeled: Labeled) -> None:
            words = [f"Wrote {count(labeled.rows, 'row')} to {target.name}.", *labeled.notes]
            if labeled.estimated:
                words.insert(1, f"Gaps were estimated in {count(labeled.estimated, 'row')}.")
            if labeled.left_out:
                words.insert(1, f"Gaps left {labeled.left_out:,} without a label.")
            self._workspace.tell(Notice(" ".join(words)))

        work = partial(label_file, project, source, target, options, force)
        insist = partial(self._write, project, source, options, True, target)
        failed = partial(self._refuse, "Labeling", insist)  # a long file's units show at its end
        self._workspace.jobs.run(Jobs.WRITES, "Labeling", work, done, failed)

    def _refuse(self, title: str, insist: Callable[[], object], refusal: Refusal) -> None:
        if isinstance(refusal, OtherUnits):
            offer = Offer("Label anyway", insist, "Take the numbers as they are.")
            self._workspace.tell(Notice(f"Not labeled. {refusal.cause}", Tone.PROBLEM, (offer,)))
        else:
            self._workspace.report_failure(title, refusal)
