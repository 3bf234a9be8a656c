"""From a run to its files. `save_animation` is for scripts, and needs no window."""

from os import PathLike
from pathlib import Path

from PySide6.QtCore import QSize
from PySide6.QtWidgets import QApplication

from clusterlab.analysis.layouts.projections import lay_out
from clusterlab.base.errors import Refusal
from clusterlab.document.document import Document
from clusterlab_gui.classroom.animation.animation_files import write_gif, write_slides
from clusterlab_gui.classroom.animation.picture_schedule import schedule, stills
from clusterlab_gui.classroom.animation.step_renderer import StepRenderer
from clusterlab_gui.shown import Display, Shown


def save_animation(
    document: Document,
    path: str | PathLike[str],
    size: tuple[int, int] = (900, 600),
    display: Display | None = None,
) -> list[Path]:
    """Run `document`, and write a .gif or numbered .png files, replacing any of that name.

    With no screen, set QT_QPA_PLATFORM=offscreen.
    """
    if QApplication.instance() is None:
        QApplication([])
    result = document.run()
    shown = Shown(document, display or Display(), layout=lay_out(result.features, document.view))
    return record(StepRenderer(shown, result, QSize(*size)), Path(path))


def record(renderer: StepRenderer, path: Path) -> list[Path]:
    """The files that were written. Any thread may call it."""
    match path.suffix.lower():
        case ".gif":
            pictures = schedule(renderer.result)
            times = (picture.milliseconds for picture in pictures)
            write_gif(path, zip(renderer.render(pictures), times, strict=True), renderer.paper)
            return [path]
        case ".png":
            return write_slides(path, renderer.render(stills(renderer.result)))
        case _:
            raise Refusal("An animation's name must end in .gif, or in .png for one file a step.")
