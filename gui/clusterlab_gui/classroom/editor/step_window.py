"""A step of a draft into the window, and the window into a step."""

from collections.abc import Callable, Mapping
from functools import partial

from clusterlab.base.errors import Refusal
from clusterlab.base.wording import listing
from clusterlab.tables.table import Table
from clusterlab.teaching.authoring.capture import Capture, capture
from clusterlab.teaching.authoring.conditions import Condition, holding_now
from clusterlab.teaching.authoring.data_capture import Clues
from clusterlab.teaching.authoring.draft import Draft, Values, data_of, merged
from clusterlab.teaching.authoring.draft_lessons import lesson_of, wordless
from clusterlab_gui.classroom.lessons.step_loader import StepLoader
from clusterlab_gui.dialogs.prompts import choose
from clusterlab_gui.files.saver import Then
from clusterlab_gui.shell.host import Host

_LANE = "steps"
_DRAWING_TOOLS = ("Add", "Brush")


class StepWindow:
    def __init__(self, host: Host) -> None:
        self._host, self._workspace = host, host.workspace
        self._loader = StepLoader(host)
        self._last_step: tuple[Values, Table] | None = None

    def conditions(self) -> list[Condition] | None:
        """Those that hold. None until the picture has caught up with the document."""
        state = self._loader.state()
        return holding_now(state, self._workspace.shown.scored is not None) if state else None

    def put(
        self, draft: Draft, index: int, was_taken: bool = False, then: Then = lambda: None
    ) -> None:
        """As a student finds the step. Work that is in no step is asked about first."""
        try:
            lesson = lesson_of(wordless(draft, 0, index + 1))
        except Refusal as refusal:
            self._workspace.complain(refusal)
            return

        def note() -> None:
            keys = data_of(draft.steps[draft.first_of(index)].setup)
            self._last_step = keys, self._workspace.document.dataset.source
            then()

        last, source = self._last_step, self._workspace.document.dataset.source
        is_in_draft = was_taken or (last is not None and last[1] is source)
        self._loader.note_load(own_project=is_in_draft and self._host.saver.path is None)
        self._loader.resume(None)
        self._loader.load(lesson, index, True, note)

    def take(
        self,
        draft: Draft,
        index: int,
        then: Callable[[Values, Values], object],
        others: Mapping[str, Then] = {},
    ) -> None:
        """`then` gets the setup and the show for the step at `index`.

        `others` are further answers to the question that is asked if something would be lost.
        """
        host = self._host
        host.playback.pause()
        if (state := self._loader.state()) is None:
            self._workspace.complain("The window is still working. Try again in a moment.")
            return
        clues, show = Clues(host.opener.sample_options, self._last_step), self.show()
        colored_by = self._workspace.shown.display.color_by

        def use(taken: Capture) -> None:
            def go_on() -> None:
                then(taken.setup, merged(show, {"select": taken.selected}))

            if losses := taken.losses + ["the coloring of the points"] * bool(colored_by):
                question = f"A step cannot hold {listing(losses, 12)}."
                choose(host.window(), question, {"Go on without": go_on, **others})
            else:
                go_on()

        self.stop()
        work = partial(capture, state, draft, index, clues)
        self._workspace.run_task("Making the step", work, use, _LANE)

    def show(self) -> Values:
        """Where the window is turned."""
        host, shown = self._host, self._workspace.shown
        tool = host.toolbox.current.name
        # A student's stray click must not add a point to given data.
        is_risky = tool in _DRAWING_TOOLS and shown.document.dataset.remaining > 0
        return merged(
            {},
            {
                "tab": host.views.title != "Plot" and host.views.title,
                "chart": host.charts.isVisible() and host.charts.title,
                "tool": tool != "Pan" and not is_risky and tool,
                "regions": shown.display.regions,
                "row_names": shown.display.row_names,
                "select": (shown.selection.rows + 1).tolist(),
            },
        )

    def forget(self) -> None:
        """For another draft, whose folder does not have this one's tables."""
        self.stop()
        self._last_step = None

    def stop(self) -> None:
        self._workspace.jobs.cancel(_LANE)
        self._loader.suspend()
