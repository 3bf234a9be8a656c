"""A made-up survey of three kinds of customer, and ways to look at it."""

from dataclasses import replace

import numpy as np
import polars as pl
from driver import wait_until
from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest

from clusterlab.analysis.layouts.projections import View, ViewKind

QUESTION = "Thinking of your last visit to one of our shops, how far do you agree that - "
PRICE, STAFF, RANGE = RATINGS = [
    QUESTION + "the prices were fair for what you got in return, all things considered",
    QUESTION + "staff were <b>kind</b>",
    QUESTION + "the range was wide",
]
MOODS = ["Strongly disagree", "Disagree", "Neutral", "Agree", "Strongly agree"]


def open_survey(app, folder, rows=600):
    random = np.random.default_rng(1)
    kind = random.integers(0, 3, rows)
    usual = np.array([[1.6, 2, 4], [4.4, 4, 2], [2, 4.4, 3]])[kind]
    answers = np.rint(usual + 0.8 * random.normal(size=usual.shape)).clip(1, 5).astype(int)
    plans = np.where(random.random(rows) < 0.9, kind, random.integers(0, 3, rows))
    table = pl.DataFrame(
        {
            **dict(zip(RATINGS, answers.T, strict=True)),
            "spend": np.exp(kind + 3 + 0.3 * random.normal(size=rows)).round(2),
            "plan": np.array(["Free", "Plus", "Pro"])[plans],
            "mood": np.array(MOODS)[answers[:, 0] - 1],
        }
    )
    table.write_csv(folder / "survey.csv")
    app.open(folder / "survey.csv")
    return table


def cluster(app, columns, axes=(), kind=ViewKind.USUAL, **preparation):
    document = app.document.with_preparation(columns=tuple(columns), **preparation)
    view = View(ViewKind.COLUMNS, *axes) if axes else View(kind)
    app.workspace.apply(replace(document, view=view), "Choose columns")
    app.canvas.setFocus()
    app.press("Ctrl+R")


def rest_on(app, pixel):
    """Leave the pointer on a pixel of the canvas until the card is up."""
    for step in (QPoint(1, 0), QPoint()):  # it may be there already, and would then not move
        QTest.mouseMove(app.canvas.viewport(), pixel + step)
    wait_until(app.canvas.card.isVisible)
    return app.canvas.card.text()
