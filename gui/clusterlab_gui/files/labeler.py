"""Label another file: its rows get the current clusters, with no refitting."""

from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QWidget

from clusterlab.handover.predict import Labeled, finished, label_file, open_for_labeling
from clusterlab.project import Project
from clusterlab.tables.options import AUTOMATIC, SUFFIXES, Ambiguous, ImportOptions
from clusterlab.tables.table import Table
from clusterlab.wording import count
from clusterlab_gui.dialogs.basics import ask_to_open, ask_to_save
from clusterlab_gui.dialogs.importing import ImportDialog
from clusterlab_gui.files.exporter import TABLE_KINDS, Exporter
from clusterlab_gui.notices import Notice
from clusterlab_gui.workspace import Workspace


class Labeler:
    def __init__(self, window: QWidget, workspace: Workspace, exporter: Exporter) -> None:
        self._window, self._workspace, self._exporter = window, workspace, exporter

    def ask(self) -> None:
        def ask_which(_: object) -> None:
            then = partial(self._try_reading, self._workspace.project())
            ask_to_open(self._window, "Label another file", SUFFIXES, then)

        self._workspace.with_result(ask_which)

    def _try_reading(self, project: Project, source: Path) -> None:
        """Before asking where to save, so that a file that will not do is turned away at once."""

        def read(options: ImportOptions) -> Table:
            return open_for_labeling(finished(project), source, options)[0]

        def first_rows() -> Table | None:
            try:
                return read(AUTOMATIC)
            except Ambiguous:
                return None

        def go_on(table: Table | None) -> None:
            if table is None:
                ImportDialog(self._window, self._workspace.jobs, source, read, AUTOMATIC, go_on)
                return
            write = partial(self._write, project, source, ImportOptions(**table.options))
            name, then = f"{source.stem} labels", self._exporter.guarded(write)
            ask_to_save(self._window, "Save the labeled rows", name, TABLE_KINDS, then)

        self._workspace.errand("Reading", first_rows, go_on, "labeling")

    def _write(self, project: Project, source: Path, options: ImportOptions, target: Path) -> None:
        def done(labeled: Labeled) -> None:
            words = [f"Wrote {count(labeled.rows, 'row')} to {target.name}.", *labeled.notes]
            if labeled.left_out:
                words.insert(1, f"Gaps left {labeled.left_out:,} without a label.")
            self._workspace.tell(Notice(" ".join(words)))

        work = partial(label_file, project, source, target, options)
        self._workspace.errand("Labeling", work, done)
