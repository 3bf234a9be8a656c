"""The questions before an animation is exported: what kind, how large, and where."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QSize

from clusterlab.base.wording import count
from clusterlab.results.result import Result
from clusterlab_gui.classroom.animation.animation_files import slides_at
from clusterlab_gui.classroom.animation.picture_schedule import schedule, stills
from clusterlab_gui.classroom.animation.saving import record
from clusterlab_gui.classroom.animation.step_renderer import StepRenderer
from clusterlab_gui.dialogs.prompts import Question, choose, form
from clusterlab_gui.shell.host import Host
from clusterlab_gui.state.destination import Destination
from clusterlab_gui.state.jobs import Jobs
from clusterlab_gui.widgets.controls import Chooser, label
from clusterlab_gui.widgets.number_box import NumberBox

_KINDS = {".gif": "Animated GIF", ".png": "Numbered PNG pictures, one a step"}
_LEAST_SIDE = 240


class AnimationExport:
    def __init__(self, host: Host) -> None:
        self._window, self._workspace, self._exporter = host.window(), host.workspace, host.exporter

    def ask(self, result: Result) -> None:
        kind = Chooser("As", "A GIF plays by itself. Pictures go one to a slide.", letters=28)
        kind.offer(_KINDS, None)
        width, height = _side_box("Width", 900, 3840), _side_box("Height", 600, 2160)

        def ask_where() -> None:
            check = partial(self._check, QSize(int(width.value()), int(height.value())))
            what = "animation" if kind.value == ".gif" else "step"
            self._exporter.ask_where(what, {kind.value: kind.currentText()}, check)

        kept, steps = len(stills(result)), len(result.frames)
        share = f" {kept} of them are shown." if kept < steps else ""
        seconds = round(sum(picture.milliseconds for picture in schedule(result)) / 1000)
        length = f"As a GIF it lasts {count(seconds, 'second')}."
        about = label(f"This run has {count(steps, 'step')}.{share} {length}", wrap=True)
        parts = about, form(kind, width, height)
        Question(self._window, "Export an animation", "Export…").ask(ask_where, *parts)

    def _check(self, size: QSize, to: Destination) -> None:
        """The file dialog has asked about the name itself, but not about the numbered ones."""
        path, begin = to.path, partial(self._write, size, to)
        write = partial(self._workspace.with_result, begin, f"The export to {path.name}")
        if path.suffix.lower() == ".png" and (taken := slides_at(path)):
            question = (
                f"This folder already has {count(len(taken), 'numbered picture')} of that name, "
                f"such as {taken[0].name}."
            )
            choose(self._window, question, {"Keep them": lambda: None, "Replace them all": write})
        else:
            write()

    def _write(self, size: QSize, to: Destination, result: Result) -> None:
        workspace = self._workspace

        def done(files: list[Path]) -> None:
            more = f" and {len(files) - 1} more" if len(files) > 1 else ""
            workspace.remarked.emit(message := f"Exported {files[0]}{more}")
            self._exporter.offer_to_open(files[0], message)

        if workspace.shown.layout is not None:  # or else the bar says why there is no picture
            work = partial(record, StepRenderer(workspace.shown, result, size), to.path)
            workspace.write("Exporting", to, work, done, Jobs.LONG_WRITES)


def _side_box(side: str, usual: int, most: int) -> NumberBox:
    tip, limits = f"From {_LEAST_SIDE} to {most:,}.", (_LEAST_SIDE, most)
    return NumberBox(f"{side} (pixels)", tip, limits=limits, whole=True, value=usual)
