"""What leaves the window. All but a picture finish the run first, so none is out of date."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import QSize, QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QWidget

from clusterlab.base.safe_writes import atomic_write, same_file
from clusterlab.base.wording import count
from clusterlab.document.document import Document
from clusterlab.export import labels
from clusterlab.export.repainted import write_repainted
from clusterlab.results.result import Result
from clusterlab.tables.formats.pictures.pixel_rows import sample_note
from clusterlab_gui.dialogs.prompts import ask_to_save, choose
from clusterlab_gui.dialogs.short_forms import ask_for_extras, ask_for_picture
from clusterlab_gui.files.clipboard import copy_text
from clusterlab_gui.files.saver import ProjectSaver
from clusterlab_gui.plotting.picture_files import Pictured, picture_bytes
from clusterlab_gui.state.destination import Destination
from clusterlab_gui.state.notices import Notice, Offer
from clusterlab_gui.state.workspace import Workspace

TABLE_KINDS = {".csv": "CSV", ".xlsx": "Excel workbook", ".parquet": "Parquet"}
PNG_KIND = {".png": "PNG picture"}
_PICTURES = {**PNG_KIND, ".svg": "SVG drawing", ".pdf": "PDF"}


class Exporter:
    def __init__(self, window: QWidget, workspace: Workspace, saver: ProjectSaver) -> None:
        self._window, self._workspace, self._saver = window, workspace, saver

    def labels(self, extras: Sequence[str] = ()) -> None:
        def write(document: Document, result: Result, path: Path) -> str:
            rows = labels.labeled_rows(document, result, extras)
            rows.write(path)
            clusters = rows.added["cluster"]
            blank = clusters.null_count()
            left_out = f" ({blank:,} left out, with no label)" if blank else ""
            exported = f"Exported {count(len(clusters), 'row')}{left_out} to {path}"
            return ". ".join(filter(None, [exported, sample_note(document.dataset.source)]))

        self._to_file("labels", TABLE_KINDS, write)

    def copy_labels(self, extras: Sequence[str] = ()) -> None:
        def text(document: Document, result: Result) -> str:
            # the window starts without polars
            from clusterlab.tables.write.table_writer import clipboard_text

            rows = labels.labeled_rows(document, result, extras)
            return clipboard_text(rows.frame(), result.features.table.decimal)

        self.copy("the rows with their labels", text)

    def with_scores(self) -> None:
        self._workspace.with_result(
            lambda result: ask_for_extras(self._window, result, self.labels, self.copy_labels)
        )

    def centers(self) -> None:
        def write(document: Document, result: Result, path: Path) -> str:
            labels.write(labels.centers(document, result), path, result.features.table)
            return f"Exported {count(result.clusters, 'center')} to {path}"

        self._to_file("centers", TABLE_KINDS, write)

    def repainted(self) -> None:
        def write(document: Document, result: Result, path: Path) -> str:
            return write_repainted(path, result, document.names)

        self._to_file("repainted", PNG_KIND, write, viewable=True)

    def report(self) -> None:
        self._to_file("report", {".html": "Web page"}, _write_report, viewable=True)

    def workbook(self) -> None:
        self._to_file("workbook", {".xlsx": "Excel workbook"}, _write_report, viewable=True)

    def copy(self, what: str, text: Callable[[Document, Result], str]) -> None:
        workspace = self._workspace

        def begin(result: Result) -> None:
            copy_text(workspace, what, partial(text, workspace.document, result))

        workspace.with_result(begin, f"Copying {what}")

    def picture(self) -> None:
        workspace = self._workspace

        def write(path: Path, data: bytes) -> str:
            with atomic_write(path) as file:
                file.write(data)
            return f"Exported {path}"

        def save(plot: Pictured, size: QSize, to: Destination) -> None:
            if (suffix := to.path.suffix.lower()) in _PICTURES:
                work = partial(write, to.path, picture_bytes(plot, suffix, size))
                workspace.write("Exporting", to, work, workspace.remarked.emit)
            else:
                workspace.complain("A picture's name must end in .png, .svg or .pdf.")

        def ask_where(plot: Pictured, size: QSize) -> None:
            self.ask_where(plot.name.lower(), _PICTURES, partial(save, plot, size))

        views = sorted(self._window.findChildren(QWidget), key=lambda view: -view.width())
        if plots := [
            v for v in views if v.isVisible() and isinstance(v, Pictured) and not v.message
        ]:
            ask_for_picture(self._window, plots, ask_where)
        else:
            workspace.complain("No plot is on show. Run first, or turn to Plot.")

    def ask_where(
        self, what: str, kinds: Mapping[str, str], then: Callable[[Destination], object]
    ) -> None:
        self.ask_over(self._window, f"Export {what}", f"{self._saver.name} {what}", kinds, then)

    def ask_over(
        self,
        parent: QWidget,
        title: str,
        stem: str,
        kinds: Mapping[str, str],
        then: Callable[[Destination], object],
    ) -> None:
        """As `ask_where`, from any window."""

        def begin(path: Path) -> None:
            then(Destination(path, partial(begin, path), partial(ask, path)))

        def ask(instead_of: Path | None) -> None:
            ask_to_save(parent, title, stem, kinds, self._guarded(begin), instead_of)

        ask(None)

    def offer_to_open(self, path: Path, message: str) -> None:
        view = partial(QDesktopServices.openUrl, QUrl.fromLocalFile(path))
        self._workspace.tell(Notice(message, offers=(Offer("Open it", view),)))

    def _to_file(
        self,
        what: str,
        kinds: Mapping[str, str],
        write: Callable[[Document, Result, Path], str],
        viewable: bool = False,
    ) -> None:
        workspace = self._workspace

        def done(path: Path, message: str) -> None:
            workspace.remarked.emit(message)
            if viewable:
                self.offer_to_open(path, message)

        def begin(to: Destination, result: Result) -> None:
            work = partial(write, workspace.document, result, to.path)
            workspace.write("Exporting", to, work, partial(done, to.path))

        def start(to: Destination) -> None:
            workspace.with_result(partial(begin, to), f"The export to {to.path.name}")

        # The run goes on behind the dialog, so that a long one does not hold the question up.
        workspace.seek(None)
        if workspace.live and not workspace.shown.problem:
            self.ask_where(what, kinds, start)

    def _guarded(self, then: Callable[[Path], object]) -> Callable[[Path], object]:
        """The file dialog asks before replacing any file; the source deserves its own words."""

        def check(path: Path) -> None:
            table = self._workspace.document.dataset.source
            if same_file(path, self._saver.path):
                self._workspace.complain(
                    f"{path.name} is the open project. Export to another name."
                )
            elif same_file(path, table.source) and table.as_read.picture:
                self._workspace.complain(
                    f"{path.name} is your own picture. Export to another name."
                )
            elif same_file(path, table.source):
                question = (
                    f"{path.name} is the file that your data came from. "
                    "Anything in it beside the table would be lost."
                )
                answers = {"Keep my file": lambda: None, "Replace it": lambda: then(path)}
                choose(self._window, question, answers)
            else:
                then(path)

        return check


def _write_report(document: Document, result: Result, path: Path) -> str:
    from clusterlab.export.report_file import write_report  # its templates are slow to load

    _, notes = write_report(path, document, result)
    kind = "workbook" if path.suffix.lower() == ".xlsx" else "report"
    return " ".join([f"Wrote the {kind} to {path}{'.' * bool(notes)}", *notes])
