"""Remake what the manual takes from the app: its pictures, the thumbnails and the reference."""

import os
import sys
import tempfile
from collections import Counter
from pathlib import Path

from clusterlab.analysis.auto.request import MOST, ORDER_PARAMETERS

DOCS = Path(__file__).resolve().parent
ROOT = DOCS.parent
os.environ["QT_QPA_PLATFORM"] = "offscreen"
sys.path.insert(0, str(ROOT / "tests" / "gui"))

import numpy as np
from driver import Driver
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QImage, QPainter
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QPushButton, QWidget

from clusterlab.algorithms.registry import ALGORITHMS
from clusterlab.analysis.layouts.projections import View, lay_out
from clusterlab.base.parameters import Choice, Parameter, Switch, flag
from clusterlab.base.wording import listing
from clusterlab.document.project import Project
from clusterlab.features.preparation import PREPARATION_PARAMETERS
from clusterlab.samples import SAMPLES
from clusterlab_gui.classroom.animation.saving import save_animation
from clusterlab_gui.plotting.markers import Marker, paint_marker
from clusterlab_gui.shown import Display
from clusterlab_gui.window.main_window import Window
from clusterlab_gui.window.startup import create_application

HEAD = "| Keyword | Option | Default | Takes | Meaning |\n|---|---|---|---|---|\n"


def reference() -> str:
    uses = Counter(_row(own) for method in ALGORITHMS.values() for own in method.parameters)
    shared = [row for row, count in uses.items() if count > 2]
    sections = {
        "Preparation": HEAD + "".join(map(_row, PREPARATION_PARAMETERS)),
        "Auto (`auto`)": HEAD + "".join(map(_row, ORDER_PARAMETERS)),
        "Shared by several methods": HEAD + "".join(shared),
    }
    for method in ALGORITHMS.values():
        rows = {own.name: _row(own) for own in method.parameters}
        names = listing([f"`{name}`" for name, row in rows.items() if row in shared])
        own_rows = "".join(row for row in rows.values() if row not in shared)
        also = f"\nIt also takes {names}.\n" if names else ""
        sections[f"{method.title} (`{method.name}`)"] = HEAD + own_rows + also
    pages = (f"## {title}\n\n{text}" for title, text in sections.items())
    return "\n".join(["# Parameters\n\n`python dev.py pictures` writes this page.\n", *pages])


def _row(parameter: Parameter) -> str:
    default = {None: "estimated", (): "none"}.get(parameter.default, f"`{parameter.default}`")
    default = "no limit" if parameter is MOST else default
    option, takes = f"`{flag(parameter.name)}`", parameter.allowed
    if isinstance(parameter, Switch):
        option += f", `--no-{flag(parameter.name)[2:]}`"
    if isinstance(parameter, Choice):
        takes = ", ".join(f"`{value}`" for value in parameter.options)
    return f"| `{parameter.name}` | {option} | {default} | {takes} | {parameter.help} |\n"


def thumbnails() -> None:
    for name, sample in SAMPLES.items():
        layout = lay_out(sample.document().features(), View())
        if layout.features.table.picture:  # its thumbnail is a part of the picture itself
            continue
        some = layout.xy[:: len(layout.xy) // 400 + 1] - layout.bounds.mean(axis=0)
        image = QImage(160, 160, QImage.Format.Format_ARGB32_Premultiplied)
        image.setDevicePixelRatio(2)  # sharp on a dense screen
        image.fill(Qt.GlobalColor.transparent)
        with QPainter(image) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for x, y in some / np.ptp(layout.bounds, axis=0).max() * [72, -72] + 40:
                paint_marker(
                    painter, Marker("#3d8be0"), QPointF(x, y), 2.4 if len(some) < 100 else 1.4
                )
        image.save(str(ROOT / "resources" / "clusterlab_resources" / "samples" / f"{name}.png"))


def screenshots() -> None:
    window = Window()
    window.resize(1366, 738)
    window.show()
    app = Driver(window)

    def shoot(name: str, part: QWidget = window) -> None:
        QTest.qWait(800)  # until glides have ended
        app.settle()
        part.grab().save(str(DOCS / "images" / f"{name}.png"))

    app.sample("survey")
    app.page("Data")
    shoot("data")
    app.tick_column("Age")
    app.press("Ctrl+K")
    for cluster, name in enumerate(["In a hurry", "Coffee lovers", "Bargain hunters"]):
        window.legend.restyle(cluster, text=name)
        app.settle()
    app.click(window.views.notices.standing.close_button)
    shoot("window")
    app.command("profiles")
    shoot("profiles")

    window.saver.load(Project(SAMPLES["purchases"].document()))
    app.settle()
    app.answer("One row for each customer")
    buttons = app.page("Profiles").findChildren(QPushButton)
    app.click(next(button for button in buttons if button.text() == "Use the suggested names"))
    app.command("predict")
    app.answer("Use next month's file")
    app.dialog().resize(1260, 560)
    shoot("moves", app.dialog())
    app.answer("Close")

    app.command("plot")
    window.saver.load(Project(SAMPLES["moons"].document()))
    app.press("Ctrl+R")
    window.charts.turn_to("Choose k")
    app.command("compare")
    shoot("compare")

    app.command("plot")
    window.saver.load(Project(SAMPLES["photo"].document()))
    app.press("Ctrl+R")
    window.charts.turn_to("Silhouette")
    shoot("photograph")

    window.saver.load(Project(SAMPLES["uneven-density"].document().with_algorithm("hdbscan")))
    app.press("Right", times=5)
    window.charts.turn_to("Tree")
    shoot("hdbscan")

    app.command("dark")
    app.sample("stretched")
    app.algorithm("gmm")
    app.press("Home")
    app.press("Right", times=6)
    window.charts.turn_to("Explain")
    app.workspace.select(np.array([int(app.shown.moment.doubt.argmax())]))
    shoot("stepping")
    window.close_unasked()
    window.workspace.jobs.wait()


def main() -> None:
    (DOCS / "parameters.md").write_text(reference(), "utf-8")
    (DOCS / "images").mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as home:
        os.environ["CLUSTERLAB_HOME"] = home
        application = create_application()
        thumbnails()
        blobs, display = SAMPLES["blobs"].document().for_watching(), Display(regions=True)
        save_animation(blobs, DOCS / "images" / "kmeans.gif", (720, 440), display)
        screenshots()
        application.quit()


if __name__ == "__main__":
    main()
