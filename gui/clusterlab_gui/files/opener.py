"""Opening tables, projects, samples and pasted cells, in the background."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QWidget

from clusterlab.base.errors import Refusal
from clusterlab.base.parameters import Settings
from clusterlab.document.document import Document
from clusterlab.document.project import SUFFIX, Project
from clusterlab.samples import SAMPLES
from clusterlab.tables.import_options import (
    AUTOMATIC,
    PICTURE_SUFFIXES,
    SUFFIXES,
    Ambiguous,
    ImportOptions,
)
from clusterlab.tables.table import Table
from clusterlab_gui.dialogs.import_dialog import ImportDialog, Reader
from clusterlab_gui.dialogs.prompts import ask_to_open
from clusterlab_gui.files.saver import ProjectSaver
from clusterlab_gui.state.column_names import names_of
from clusterlab_gui.state.jobs import STOPPED
from clusterlab_gui.state.notices import Notice, Offer, Tone
from clusterlab_gui.state.preferences import remember
from clusterlab_gui.state.workspace import Workspace

_PICTURES = (*PICTURE_SUFFIXES, ".heic", ".heif", ".avif")
"""No import option helps with one that is refused."""
_MOST_PIXELS_OFFERED = 1_000_000


def read_file(path: Path, options: ImportOptions) -> Table:
    from clusterlab.tables.reading import read_table  # the window starts without polars

    return read_table(path, options)


def _read_project(path: Path) -> Project:
    from clusterlab.document.storage.project_file import open_to_edit

    return open_to_edit(path)


def _read_paste(text: str, options: ImportOptions) -> Table:
    from clusterlab.tables.reading import read_text

    return read_text(text, options)


class Opener:
    """The question about unsaved work comes only once the new data has been read well."""

    def __init__(self, window: QWidget, workspace: Workspace, saver: ProjectSaver) -> None:
        self._window, self._workspace, self._saver = window, workspace, saver
        self.other_kinds: dict[str, Callable[[Path], object]] = {}
        """Suffix -> what opens such a file."""
        self.sample_options: Settings = {}
        """Those of the last sample that was asked for, which its table does not keep."""

    def ask(self) -> None:
        ask_to_open(self._window, "Open", [*SUFFIXES, SUFFIX, *self.other_kinds], self.open)

    def open(self, path: Path) -> None:
        suffix = path.suffix.lower()
        if suffix in self.other_kinds:
            self.other_kinds[suffix](path)
        elif suffix == SUFFIX:
            self._begin(lambda: _read_project(path), path)
        else:
            self._begin_table(partial(read_file, path), path)

    def paste(self) -> None:
        if text := QGuiApplication.clipboard().text():
            self._begin_table(partial(_read_paste, text), None)
        else:
            self._workspace.complain(
                "There is nothing to paste. Copy cells in a spreadsheet first."
            )

    def sample(self, name: str, options: Settings | None = None) -> None:
        sample, algorithm = SAMPLES[name], self._workspace.document.algorithm
        self.sample_options = options or {}

        def make() -> Project:
            document = sample.document(**(options or {}))
            return Project(document.for_watching().with_algorithm(algorithm))

        self._begin(make)

    def new(self) -> None:
        self._saver.open(Project(Document().for_watching()))

    def preview(self) -> None:
        """Of the open file, or else of one to be chosen."""
        table = self._workspace.document.dataset.source
        if table.source is None:
            ask_to_open(self._window, "Import", SUFFIXES, self._preview_file)
        else:
            self._preview_file(table.source, ImportOptions(**table.options))

    def _begin_table(
        self, reader: Reader, path: Path | None, options: ImportOptions = AUTOMATIC
    ) -> None:
        self._begin(lambda: Project(Document.of_table(reader(options))), path, reader)

    def _begin(
        self, work: Callable[[], Project], path: Path | None = None, reader: Reader | None = None
    ) -> None:
        def failed(refusal: Refusal) -> None:
            if isinstance(refusal, Ambiguous) and reader is not None:
                self._preview(reader, path)
            elif refusal is not STOPPED:
                readable = path is None or (path.is_file() and path.suffix.lower() not in _PICTURES)
                offers = (self._preview_offer(reader, path),) if reader and readable else ()
                source = f"{path.name}: " if path and path.name not in str(refusal) else ""
                self._workspace.tell(Notice(f"{source}{refusal}", Tone.PROBLEM, offers))

        def read() -> Project:
            project = work()
            names_of(project.document.dataset.source)  # or the GUI thread would have to
            return project

        jobs = self._workspace.jobs
        jobs.cancel(self)
        jobs.run(self, "Opening", read, lambda project: self._load(project, path, reader), failed)

    def _load(self, project: Project, path: Path | None, reader: Reader | None) -> None:
        def announce() -> None:
            if path is not None:
                remember(path)
            table = project.document.dataset.source
            if reader is not None and table.notes:
                offers = self._offers_for(table, reader, path)
                self._workspace.tell(Notice(" ".join(table.notes), offers=offers, minor=True))

        pasted = reader is not None and path is None  # it exists nowhere else
        sample = reader is None and path is None
        self._saver.open(project, announce, unsaved=pasted, with_answers=sample)

    def _offers_for(self, table: Table, reader: Reader, path: Path | None) -> tuple[Offer, ...]:
        """Other ways to read what was just opened."""
        if table.picture is None:
            return (self._preview_offer(reader, path, ImportOptions(**table.options)),)
        most = min(table.picture.visible, _MOST_PIXELS_OFFERED)
        if table.rows >= most:
            return ()
        words = "Use every pixel" if most == table.picture.visible else f"Use {most:,}"
        again = partial(self._begin_table, reader, path, ImportOptions(pixels=most))
        return (Offer(words, again, "Slower, and some methods cannot take so many rows."),)

    def _preview_file(self, path: Path, options: ImportOptions = AUTOMATIC) -> None:
        self._preview(partial(read_file, path), path, options)

    def _preview_offer(
        self, reader: Reader, path: Path | None, options: ImportOptions = AUTOMATIC
    ) -> Offer:
        return Offer("Import options…", lambda: self._preview(reader, path, options))

    def _preview(
        self, reader: Reader, path: Path | None, options: ImportOptions = AUTOMATIC
    ) -> None:
        def take(table: Table) -> None:
            self._load(Project(Document.of_table(table)), path, reader)

        ImportDialog(self._window, self._workspace.jobs, path, reader, options, take)
