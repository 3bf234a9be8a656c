import threading

import numpy as np
import pytest
from driver import wait_until
from PIL import Image, ImageSequence
from PySide6.QtWidgets import QComboBox, QDoubleSpinBox, QFileDialog, QLineEdit

from clusterlab.algorithms.registry import ALGORITHMS
from clusterlab.base.errors import Refusal
from clusterlab.samples import SAMPLES
from clusterlab_gui.classroom.animation import picture_schedule
from clusterlab_gui.classroom.animation.saving import save_animation
from clusterlab_gui.classroom.animation.step_renderer import StepRenderer

SLIDES = "Numbered PNG pictures, one a step"


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "out").mkdir()
    return tmp_path / "out"


def ask(app, kind="Animated GIF"):
    app.command("animation")
    dialog = app.dialog()
    app.pick(dialog.findChild(QComboBox), kind)
    for box, pixels in zip(dialog.findChildren(QDoubleSpinBox), (403, 301), strict=True):
        app.type_in(box, pixels)
    app.click(dialog.ok)


def pictures(path):
    with Image.open(path) as image:
        return [np.asarray(frame.convert("RGB"), int) for frame in ImageSequence.Iterator(image)]


def test_the_gif_glides_between_the_pictures_that_the_slides_show(app, folder):
    app.sample("retail")
    ask(app)
    app.choose_file(folder / "run.gif")
    assert app.notice == f"Exported {folder / 'run.gif'}"
    ask(app, SLIDES)
    app.choose_file(folder / "run.png")

    gif, timings = pictures(folder / "run.gif"), picture_schedule.schedule(app.shown.result)
    slides = [pictures(path)[0] for path in sorted(folder.glob("run-*.png"))]
    assert len(gif) == len(timings) > len(slides) == len(app.shown.result.frames)
    assert gif[0].shape == (301, 403, 3)
    for picture, timing in zip(gif, timings, strict=True):
        plot_differs, caption_differs = (
            np.abs(picture - slides[timing.index])[rows].max() > 64
            for rows in (slice(None, -30), slice(-30, None))
        )
        assert not caption_differs
        if timing.progress == 1 or (timing.progress < 0.5 and timing.index == 2):
            assert plot_differs == (timing.progress < 1)
    assert not np.array_equal(slides[0][-30:], slides[1][-30:])


def test_numbered_pictures_are_replaced_only_when_asked(app, folder):
    app.sample("retail")
    for name in ("run-001.png", "run-099.png", "run-notes.png"):
        (folder / name).write_text("mine")
    ask(app, SLIDES)
    app.choose_file(folder / "run.png")
    app.answer("Keep them")
    assert [path.read_text() for path in folder.iterdir()] == ["mine"] * 3

    ask(app, SLIDES)
    app.choose_file(folder / "run.png")
    app.answer("Replace them all")
    assert len(list(folder.iterdir())) == len(app.shown.result.frames) + 1
    assert (folder / "run-notes.png").read_text() == "mine"


@pytest.mark.parametrize(("kind", "name"), [("Animated GIF", "run.gif"), (SLIDES, "run.png")])
def test_stop_leaves_the_folder_as_it_was(app, folder, monkeypatch, kind, name):
    go_on, render = threading.Event(), StepRenderer.render

    def halting(renderer, timings):
        for picture in render(renderer, timings):
            yield picture
            go_on.wait(60)

    monkeypatch.setattr(StepRenderer, "render", halting)
    (folder / name).write_text("mine")
    app.sample("retail")
    ask(app, kind)
    dialog = app.dialog(QFileDialog)
    dialog.setOption(QFileDialog.Option.DontConfirmOverwrite)
    dialog.findChild(QLineEdit, "fileNameEdit").setText(str(folder / name))
    dialog.accept()
    wait_until(lambda: app.window.status.stop.isVisible() and any(folder.glob("*.tmp")))
    app.click(app.window.status.stop)
    go_on.set()
    wait_until(lambda: len(list(folder.iterdir())) == 1)
    assert (folder / name).read_text() == "mine"


def test_another_ending_is_refused(app, folder):
    app.sample("retail")
    ask(app)
    app.choose_file(folder / "run.mp4")
    assert "must end in .gif" in app.notice
    assert not list(folder.iterdir())


@pytest.mark.parametrize("name", ALGORITHMS)
def test_a_script_can_animate_any_algorithm(app, folder, monkeypatch, name):
    monkeypatch.setattr(picture_schedule, "MOST_STEPS", 8)
    monkeypatch.setattr(picture_schedule, "MOST_PICTURES", 14)
    document = SAMPLES["retail"].document().with_algorithm(name)
    (path,) = save_animation(document, folder / "run.gif", (300, 240))
    with Image.open(path) as gif:
        assert (gif.size, gif.info["loop"]) == ((300, 240), 0)
        assert gif.n_frames > 1
        assert gif.n_frames <= 14


def test_a_missing_folder_is_a_refusal(app, folder):
    with pytest.raises(Refusal, match="Cannot write"):
        save_animation(SAMPLES["retail"].document(), folder / "nowhere" / "run.png")


def test_a_long_run_keeps_its_opening_and_its_end():
    result = SAMPLES["moons"].document().with_algorithm("hierarchical").run()
    indices = [timing.index for timing in picture_schedule.stills(result)]
    assert len(set(indices)) == picture_schedule.MOST_STEPS < len(result.frames)
    assert [*indices[:3], indices[-1]] == [0, 1, 2, len(result.frames) - 1]
