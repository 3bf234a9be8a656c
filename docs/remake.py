"""Remake what the manual takes from the app: its pictures, the thumbnails and the reference."""

import os
import sys
import tempfile
from pathlib import Path

from clusterlab.analysis.auto.request import MOST, ORDER_PARAMETERS

DOCS = Path(__file__).resolve().parent
ROOT = DOCS.parent
os.environ["QT_QPA_PLATFORM"] = "offscreen"
sys.path.insert(0, str(ROOT / "tests" / "gui"))

import numpy as np
import polars as pl
from driver import Driver
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QImage, QPainter
from PySide6.QtTest import QTest

from clusterlab.algorithms.registry import ALGORITHMS
from clusterlab.analysis.layouts.projections import View, lay_out
from clusterlab.base.parameters import Choice, Parameter, Switch, flag
from clusterlab.document.project import Project
from clusterlab.features.preparation import PREPARATION_PARAMETERS
from clusterlab.samples import SAMPLES
from clusterlab_gui.classroom.animation.saving import save_animation
from clusterlab_gui.panels.data.column_lines import Place
from clusterlab_gui.plotting.markers import Marker, paint_marker
from clusterlab_gui.shown import Display
from clusterlab_gui.window.main_window import Window
from clusterlab_gui.window.startup import create_application

OFTEN = "How often do you"
BLOCKS = {
    "How much do you agree that": (
        "prices are fair, brands matter, quality beats price, shopping is a chore, time is short,"
        " local produce is better, labels are worth reading",
        "Strongly disagree, Disagree, Neutral, Agree, Strongly agree",
    ),
    OFTEN: (
        "shop online, use coupons, buy in bulk, visit a market, buy ready meals, bake at home",
        "Never, Rarely, Sometimes, Often, Always",
    ),
    "How satisfied are you with": (
        "opening hours, parking, the queues, our staff, delivery, fresh fruit, special offers",
        "Very dissatisfied, Dissatisfied, Neutral, Satisfied, Very satisfied",
    ),
}


def reference() -> str:
    sections = {
        "Preparation": ("", PREPARATION_PARAMETERS),
        "Auto (`auto`)": ("", ORDER_PARAMETERS),
        **{
            f"{a.title} (`{a.name}`)": (f"{a.summary}\n\n", a.parameters)
            for a in ALGORITHMS.values()
        },
    }
    head = "| Keyword | Option | Default | Takes | Meaning |\n|---|---|---|---|---|\n"
    pages = (
        f"## {title}\n\n{summary}{head}{''.join(map(_row, parameters))}"
        for title, (summary, parameters) in sections.items()
    )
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


def made_up_survey(folder: Path) -> Path:
    random, people = np.random.default_rng(0), 400
    group = random.integers(0, 3, people)
    columns = {
        "Respondent": [f"R{row:03}" for row in range(people)],
        "Age": np.where(np.arange(people) % 150, random.integers(18, 80, people), 999),
        "Region": random.choice(["North", "South", "East", "West"], people),
        "Weekly spend": random.lognormal(4 + 0.3 * group, 0.5).round(2),
    }
    for question, (items, levels) in BLOCKS.items():
        for item in items.split(", "):
            steps = random.uniform(0, 4, 3)[group] + random.normal(0, 0.8, people)
            answers = np.array(levels.split(", "))[steps.round().clip(0, 4).astype(int)]
            columns[f"{question} {item}?"] = np.where(random.random(people) < 0.01, "", answers)
    pl.DataFrame(columns).write_csv(path := folder / "shoppers.csv")
    return path


def screenshots() -> None:
    window = Window()
    window.resize(1366, 738)
    window.show()
    app = Driver(window)

    def shoot(name: str) -> None:
        QTest.qWait(800)  # until glides have ended
        app.settle()
        window.grab().save(str(DOCS / "images" / f"{name}.png"))

    shoot("first")
    with tempfile.TemporaryDirectory() as folder:
        app.open(made_up_survey(Path(folder)))
    app.page("Data")
    surface, box = app.column_cell(f"{OFTEN} shop online?", Place.QUESTION)
    QTest.mouseClick(surface, Qt.MouseButton.LeftButton, pos=box.center())
    shoot("data")

    app.command("plot")
    app.open(ROOT / "tests" / "data" / "customers.csv")
    app.click(window.views.notices.standing.close_button)
    app.press("Ctrl+K")
    ages = app.shown.result.centers[:, 0]
    names = "Students", "Professionals", "Occasional", "Retired regulars"
    for cluster, name in zip(np.argsort(ages).tolist(), names, strict=True):
        window.legend.restyle(cluster, text=name)
        app.settle()
    shoot("window")
    app.command("profiles")
    shoot("profiles")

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
