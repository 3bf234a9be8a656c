"""Sets the window up for a step, and reads back what the student has made of it."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from clusterlab.base.errors import Refusal
from clusterlab.document.document import Document
from clusterlab.document.project import Project
from clusterlab.teaching.lessons.checks import State
from clusterlab.teaching.lessons.file_formats import FIRST_FORMAT
from clusterlab.teaching.lessons.lesson import Lesson, Step, step_name
from clusterlab.teaching.lessons.requirements import is_same_data
from clusterlab.teaching.lessons.step_setup import Data, Setup
from clusterlab.teaching.lessons.toml_fields import blaming
from clusterlab_gui.shell.host import Host
from clusterlab_gui.shown import no_rows
from clusterlab_gui.state.jobs import STOPPED

_COMPARING = "lesson data"
"""A lane of its own, since opening a sample must not end it."""


class _Loaded(NamedTuple):
    data: Data
    owner: str
    document: Document


class StepLoader:
    """In the lesson's own project, a setup is an edit that can be undone, and nothing is asked.

    Any other work is left for a new project, so that saving cannot write over it.
    """

    def __init__(self, host: Host, compared: Callable[[], object] = lambda: None) -> None:
        """`compared` is called once `has_other_data` can tell, after `resume`."""
        self._host, self._workspace, self._compared = host, host.workspace, compared
        self._loaded: _Loaded | None = None
        self._setup: Setup | None = None
        self._owner = ""
        """Whose data `_setup` was put up with."""
        self._at_entry: Document | None = None
        self._own_project = self._attending = False
        self.loading = False
        """True while the window is being changed for a step."""

    @property
    def disturbed(self) -> bool:
        """The data or a setting is no longer as the step found it."""
        then, now = self._at_entry, self._workspace.document
        return then is not None and replace(now, names=then.names, view=then.view) != then

    def loaded(self, step: Step, student: str) -> Document | None:
        """What the step's data gave; None until they have been read."""
        known, wanted = self._loaded, (step.setup.data, step.owner(student))
        return known.document if known and (known.data, known.owner) == wanted else None

    def has_other_data(self, step: Step, student: str) -> bool:
        loaded, table = self.loaded(step, student), self._workspace.document.dataset.source
        return loaded is not None and not is_same_data(table, loaded.dataset.source)

    def state(self) -> State | None:
        """None until the picture has caught up with the document."""
        shown, probed = self._workspace.shown, self._host.toolbox.probe.probed
        if self.loading or not shown.settled or shown.document is not self._workspace.document:
            return None
        return State(
            shown.document,
            shown.result,
            shown.moment.index if shown.moment else 0,
            shown.layout.kind if shown.layout else "",
            frozenset((shown.selection.rows + 1).tolist()),
            probed.values if probed else (),
        )

    def load(
        self, lesson: Lesson, index: int, afresh: bool, then: Callable[[], None], student: str = ""
    ) -> None:
        """`then` is not called if the data cannot be read, or the user cancels."""
        step = lesson.steps[index]
        known, owner = self.loaded(step, student), step.owner(student)
        if step.setup is self._setup and owner == self._owner and not afresh:
            self._turn_to(step, then)
            return

        def fetch() -> tuple[Document, Document, int | None]:
            with blaming(f"{lesson.title}, {step_name(index, step.title)}"):
                loaded = known or step.setup.data.load(owner)
                document = step.setup.document(loaded)
                return loaded, document, _cursor(step.setup, document)

        def put(fetched: tuple[Document, Document, int | None]) -> None:
            def put_it() -> None:
                self._loaded, self._owner = _Loaded(step.setup.data, owner, fetched[0]), owner
                self._put(step, *fetched[1:], then)

            if self._attending and self._own_project:
                put_it()
            else:
                self._host.saver.after_asking(put_it, answers_stay=True)

        def failed(refusal: Refusal) -> None:
            if refusal is not STOPPED:
                self._workspace.complain(refusal)

        self._workspace.jobs.cancel(self)
        self._workspace.jobs.run(self, "Setting up the step", fetch, put, failed)

    def note_load(self, own_project: bool) -> None:
        """The user opened something: a project with answers in it, or other work."""
        self._workspace.jobs.cancel(self)
        self._own_project, self._setup = own_project, None

    def resume(self, step: Step | None, student: str = "") -> None:
        """Take the window as the student left it."""
        self._attending, self._at_entry = True, None
        if step is not None and self._own_project:
            self._setup, self._owner = step.setup, step.owner(student)
            self._show(step)
        if step is not None and self.loaded(step, student) is None:
            self._load_to_compare(step.setup.data, step.owner(student))

    def suspend(self) -> None:
        self._workspace.jobs.cancel(self)
        self._attending, self._setup = False, None

    def _load_to_compare(self, data: Data, owner: str) -> None:
        """A lesson's table may be on another computer. The project's own then stands for it."""
        table, before = self._workspace.document.dataset.source.as_read, self._loaded

        def keep(document: Document) -> None:
            if self._loaded is before:
                self._loaded = _Loaded(data, owner, document)
                self._compared()

        def load() -> Document:
            try:
                return data.load(owner)
            except Refusal:
                return Document.of_table(table)

        self._workspace.jobs.cancel(_COMPARING)
        self._workspace.jobs.run(_COMPARING, "", load, keep)

    def _put(
        self, step: Step, document: Document, cursor: int | None, then: Callable[[], None]
    ) -> None:
        host, workspace = self._host, self._workspace
        self.loading = True
        host.playback.pause()
        if self._own_project:
            if document.dataset.source is workspace.document.dataset.source:
                document = replace(document, names=workspace.document.names)
            workspace.clear_run()
            workspace.apply(document, "Set up the step")
        else:
            host.saver.load(Project(document), answers_stay=True)
        workspace.told.emit(None)  # the last step's notices
        workspace.select(no_rows())
        workspace.set_display(color_by="")
        if step.setup.run:
            workspace.seek(cursor)
        host.canvas.fit()
        self._own_project = self._attending = True
        self._setup, self.loading = step.setup, False
        self._turn_to(step, then)

    def _turn_to(self, step: Step, then: Callable[[], None]) -> None:
        self._at_entry = self._workspace.document
        self._show(step)
        then()

    def _show(self, step: Step) -> None:
        host, workspace, show = self._host, self._workspace, step.show
        host.charts.turn_to(show.chart)
        host.views.turn_to(show.tab)
        if step.check is not None:
            host.method.reveal(step.check.settings_to_change(workspace.document))
        host.toolbox.choose(next(t for t in host.toolbox.tools if t.name == show.tool))
        workspace.set_display(regions=show.regions, row_names=show.row_names)
        if rows := [row - 1 for row in show.select if 0 < row <= workspace.document.dataset.rows]:
            workspace.select(np.unique(rows))
        host.panes.want(host.panes.results, bool(show.chart))


def _cursor(setup: Setup, document: Document) -> int | None:
    """Only the first format needs a run to tell where its frame is."""
    if setup.frame is None or setup.format > FIRST_FORMAT:
        return setup.frame
    return setup.position(document.run())
