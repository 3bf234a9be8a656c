"""The one bridge between the document and the widgets: edits come in, signals go out."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from typing import Any, TypeVar

import numpy as np
from PySide6.QtCore import QObject, QTimer, Signal

from clusterlab.analysis.layouts.projections import View
from clusterlab.base.arrays import Ints
from clusterlab.base.errors import Refusal
from clusterlab.document.cluster_edits import without_outdated_edits
from clusterlab.document.document import Document
from clusterlab.document.history import History
from clusterlab.document.pins import Pin
from clusterlab.document.project import Project
from clusterlab.features.matrix import Features
from clusterlab.results.result import Result
from clusterlab_gui.shown import Selection, Shown
from clusterlab_gui.state.destination import Destination
from clusterlab_gui.state.jobs import STOPPED, Jobs
from clusterlab_gui.state.notices import Notice, Offer, Tone
from clusterlab_gui.state.pipeline import QUICK_TO_SCORE, Pipeline
from clusterlab_gui.state.recent_values import RecentValues
from clusterlab_gui.state.result_requests import ResultRequests

T = TypeVar("T")
Edit = Callable[[Document], Document]
_NO_POINTS = "There are no points yet. Click on the canvas, or open a file or a sample."

PATIENCE_MS = 150
"""How long the last picture stays up while its successor is worked out, so nothing flickers."""


class Workspace(QObject):
    edited = Signal()
    """The document changed. Controls follow this."""
    changed = Signal()
    """`shown` changed. Views follow this."""
    loaded = Signal()
    interrupted = Signal()
    """A change came from elsewhere, so a drag that is under way must end."""
    told = Signal(object)
    remarked = Signal(str)
    coursework_changed = Signal()
    pins_changed = Signal()

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.jobs = Jobs()
        self.shown = self._wanted = Shown(document=Document().for_watching())
        self.history = History(self.shown.document)
        self.coursework: Mapping[str, Any] = {}
        self.pins: tuple[Pin, ...] = ()
        """Also those of a table that Undo can bring back."""
        self.live = False
        """Once true, every change is clustered at once."""
        self.cursor: int | None = None
        """The frame on show; None keeps to the last."""
        self.recent = RecentValues(self.jobs)
        self._pipeline = Pipeline(self.recent, self._refresh)
        self._held: tuple[Edit, str, object] | None = None
        self.requests = ResultRequests(
            lambda message: self.tell(Notice(message, Tone.PROBLEM, lasting=True))
        )
        self._patience = QTimer(self, singleShot=True, interval=PATIENCE_MS)
        self._patience.timeout.connect(lambda: self._refresh(patient=False))

    # The document

    @property
    def document(self) -> Document:
        return self.history.current

    def load(self, project: Project) -> None:
        """Start afresh. Nothing of the last document is left to undo."""
        self.history, self.coursework = History(project.document), project.coursework
        self.pins = project.pins
        self.live, self.cursor, self._held = project.result is not None, None, None
        self.interrupted.emit()
        self.recent.clear()
        self._pipeline.start_from(project)
        display = replace(self._wanted.display, color_by="")
        self._wanted = replace(self._wanted, display=display, selection=Selection())
        self.loaded.emit()
        self.coursework_changed.emit()
        self._after_edit()

    def apply(self, document: Document, label: str, gesture: object = None) -> None:
        """One undoable change. Changes that name the same `gesture` are undone as one."""
        before, self._held = self.document, None
        if document == before:
            return
        if gesture is None:
            self.interrupted.emit()
        # A Play or a Step that was refused must not set off by itself some edits later.
        refused = self.cursor is not None and self.shown.problem
        same_rows = document.dataset.source.has_rows_of(before.dataset.source)
        has_other_values = not document.dataset.has_values_of(before.dataset)
        if (refused and not document.placed) or not same_rows:
            self.live, self.cursor = False, None
        elif document.algorithm != before.algorithm and self.cursor is not None:
            self.cursor = 0
        elif has_other_values and document.preparation == before.preparation:
            document = self._keeping_centroids(document)
        edits, document = document.edits, without_outdated_edits(document, before)
        self.recent.before_change(gesture)
        self.history.record(document, label, gesture)
        self._after_edit()
        if edits and not document.edits:
            self.tell_of_dropped_edits()

    def tell_of_dropped_edits(self) -> None:
        message = "The clusters are found anew, without your splits and merges and their names."
        self.tell(Notice(message, offers=(Offer("Undo", self.undo, "Bring them back."),)))

    def adopt(self, document: Document, result: Result, label: str) -> None:
        """One undoable change, whose clusters get the numbers that `result` has."""
        self._pipeline.number_like(document, result)
        self.apply(document, label)
        self.seek(None)

    def follow(self, edit: Edit, label: str, gesture: object) -> None:
        """An edit in the middle of a drag. It waits for the picture of the one before, briefly.

        So results keep coming while the hand moves, and each belongs to the current document.
        """
        self._held = edit, label, gesture
        if gesture is None or not self._patience.isActive():
            self.release()

    def start_from(self, positions: list[list[float]], label: str, gesture: object = None) -> None:
        """Centroids placed by hand. If points had colors, they take those of the new places."""
        if not self.document.method.positions:  # the picture that was clicked lagged behind
            return
        self.cursor = int(self.live and self.cursor != 0)
        self.live = bool(positions) and self.document.dataset.remaining > 0
        self.follow(lambda document: document.with_placed(positions), label, gesture)

    def release(self) -> None:
        """Apply the edit that `follow` still holds."""
        if self._held is not None:
            (edit, label, gesture), self._held = self._held, None
            self.apply(edit(self.document), label, gesture)

    def undo(self) -> None:
        self._travel(self.history.undo)

    def redo(self) -> None:
        self._travel(self.history.redo)

    def set_coursework(self, coursework: Mapping[str, Any]) -> None:
        self.coursework = coursework
        self.coursework_changed.emit()

    def set_pins(self, pins: tuple[Pin, ...]) -> None:
        self.pins = pins
        self.pins_changed.emit()

    def pins_of(self, document: Document) -> tuple[Pin, ...]:
        source = document.dataset.source
        return tuple(pin for pin in self.pins if pin.document.dataset.source.has_rows_of(source))

    def project(self) -> Project:
        return Project(self.document, self.result, self.coursework, self.pins_of(self.document))

    # The run

    @property
    def features(self) -> Features | None:
        """The points of the current document, once they are ready."""
        return self._pipeline.features.value

    @property
    def result(self) -> Result | None:
        """The result for the current document, and never an earlier one's."""
        return self._pipeline.result.value

    def seek(self, cursor: int | None) -> None:
        """Show this frame of the run, or its end; run first if need be."""
        if not self.document.dataset.remaining:
            self.complain(_NO_POINTS)
            return
        if self._pipeline.result.refusal is not None and self.result is None:
            self.told.emit(None)  # brings back a problem that the user had closed
        self.live, self.cursor = True, cursor
        self._pipeline.resume()
        self._refresh()

    def rerun(self, cursor: int | None) -> None:
        """As `seek`, with cluster numbers that owe nothing to earlier results."""
        self._pipeline.forget_numbers(self.document)
        self.seek(cursor)

    def keep_numbers_fresh(self, fresh: bool) -> None:
        """While true, each run is numbered as `rerun` would number it."""
        self._pipeline.keep_numbers_fresh(fresh, self.document)
        self._refresh()

    def clear_run(self) -> None:
        self.live, self.cursor = False, None
        self._pipeline.forget_numbers()
        self._refresh()

    def with_result(self, use: Callable[[Result], object], what: str = "") -> None:
        """Finish the run, then `use` its result. Failing that, a complaint names `what`."""
        self.release()
        if self.document.dataset.remaining:
            self.requests.add(self.document, use, what)
        self.seek(None)

    # Appearance

    def select(self, rows: Ints) -> None:
        if len(rows) or self._wanted.selection:
            self._restyle(selection=Selection(np.sort(rows)))

    def set_display(self, **changes: Any) -> None:
        display = replace(self._wanted.display, **changes)
        if display != self._wanted.display:
            self._restyle(display=display)

    # Messages and tasks

    def tell(self, notice: Notice) -> None:
        self.told.emit(notice)

    def complain(self, message: object, *offers: Offer) -> None:
        self.tell(Notice(str(message), Tone.PROBLEM, offers))

    def run_task(
        self,
        title: str,
        work: Callable[[], T],
        done: Callable[[T], object],
        lane: str = Jobs.WRITES,
    ) -> None:
        """Do something once in the background; a refusal goes to the bar."""
        self.jobs.run(lane, title, work, done, partial(self.report_failure, title))

    def write(
        self,
        verb: str,
        to: Destination,
        work: Callable[[], T],
        done: Callable[[T], object],
        lane: str = Jobs.WRITES,
    ) -> None:
        """As `run_task`, for a file. If that cannot be written, the bar offers another name."""
        title, history = f"{verb} {to.path.name}", self.history

        def failed(refusal: Refusal) -> None:
            # Once other work is open, a second try would write that instead.
            offers = to.offers(refusal) if self.history is history else ()
            self.report_failure(title, refusal, *offers)

        self.jobs.run(lane, title, work, done, failed)

    def report_failure(self, title: str, refusal: Refusal, *offers: Offer) -> None:
        if refusal is STOPPED:
            self.remarked.emit(f"{title}: stopped.")
        else:
            self.complain(refusal, *offers)

    @property
    def unfinished(self) -> str:
        """The name of a save or an export that is under way, or waits for the run; or empty."""
        return self.jobs.writing or self.requests.awaited

    def close(self) -> None:
        self._patience.stop()
        self.jobs.close()

    def _keeping_centroids(self, document: Document) -> Document:
        """An edit in mid-run makes the current centroids a start placed by hand."""
        moment = self.shown.moment
        if self.cursor is None or moment is None or not document.method.positions:
            return document
        centers = moment.centers_by_number()
        already = document.placed and self.cursor <= 1
        is_picking = moment.chances is not None  # too few centroids would lower k
        if already or is_picking or centers is None or moment.result is not self.result:
            return document
        self.cursor = min(self.cursor, 1)
        self.remarked.emit("The run goes on from these centroids, so Start is now By hand.")
        return document.with_placed(moment.result.features.encoder.decode(centers))

    def _travel(self, move: Callable[[], None]) -> None:
        self.interrupted.emit()
        self.release()
        self.recent.before_change()
        move()
        self._after_edit()

    def _after_edit(self) -> None:
        dataset, before = self.document.dataset, self._wanted.document.dataset
        selection = self._wanted.selection
        if not dataset.source.has_rows_of(before.source):
            selection = Selection()
        elif selection and dataset is not before:
            rows = selection.rows[selection.rows < dataset.rows]
            rows = rows[~np.isin(rows, dataset.removed, kind="table")]
            selection = selection if len(rows) == len(selection) else Selection(rows)
        self._wanted = replace(self._wanted, document=self.document, selection=selection)
        self.requests.give_up("The data or the settings changed first.", unless_about=self.document)
        self._refresh()
        self.edited.emit()

    def _restyle(self, **changes: Any) -> None:
        """The appearance changes at once, even while the last picture is being kept up."""
        self._wanted = replace(self._wanted, **changes)
        self.shown = replace(self.shown, **changes)
        self.changed.emit()
        self._refresh()

    def _refresh(self, patient: bool = True) -> None:
        pipeline = self._pipeline
        if pipeline.run.stopped and self.result is None:
            self.live, self.cursor = False, None
        if pipeline.layout.stopped:
            pipeline.layout.drop()
            if self.document.view != View():
                self.apply(replace(self.document, view=View()), "Change the view")
                return
        shown = pipeline.show(self._wanted, self.live, self.cursor)
        if shown.moment is not None and shown.moment.is_last and shown.moment.index:
            self.cursor = None
        small = shown.features is not None and len(shown.features.rows) <= QUICK_TO_SCORE
        whole = shown.settled and not (small and shown.judgment is None and pipeline.judgment.busy)
        if not whole and patient and self._can_wait(shown):
            if not self._patience.isActive():
                self._patience.start()
            return
        self._patience.stop()
        self._publish(shown)
        if shown.settled and (result := self.result) is not None:
            self.requests.fulfill(result)
        elif shown.settled:
            self.requests.give_up(shown.problem or "The run was stopped.")
        self.release()

    def _can_wait(self, shown: Shown) -> bool:
        """Not once this document is on show unfinished: then each new part shows as it comes."""
        return self.shown.settled or self.shown.document is not shown.document

    def _publish(self, shown: Shown) -> None:
        last = self.shown
        if shown.layout is None:
            # Until the new places are ready, the old ones are better than an empty canvas.
            same_table = last.document.dataset.source.has_rows_of(shown.document.dataset.source)
            kept = last.layout if same_table and not shown.settled else None
            if kept is None or kept.features is not self.features:
                shown = replace(shown, moment=None, coloring=None, judgment=None)
            shown = replace(shown, layout=kept)
        elif shown.moment is None and last.result is self.result and self._pipeline.moment.busy:
            shown = replace(shown, moment=last.moment)
        if shown != last:
            self.shown = shown
            self.changed.emit()
