"""The lesson on colors, through the real controls, with each of its claims held to the screen."""

import numpy as np
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

from clusterlab.teaching.lessons.library import built_in


def channels(app):
    return np.array([list(bytes.fromhex(color[1:])) for color in app.shown.moment.colors])


def test_the_lesson_can_be_played_and_says_what_is_so(app):
    lessons = app.window.lessons
    lessons.start(next(own for own in built_in() if own.title == "Colors in a photograph"))
    app.settle()
    session, panel, pane = lessons.session, lessons.panel, app.window.views.picture

    def go_on(answer=None):
        assert pane.isVisible() or session.step is session.lesson.steps[-1]
        assert app.window.minimumSizeHint().width() <= 1366
        box = panel.page.answer
        if answer is None:
            app.click(next(own for own in box.buttons if own.words == session.step.question.answer))
        else:
            QTest.keyClicks(box, str(answer))
        app.click(panel.forward)
        assert session.done, session.step.title
        app.click(panel.forward)

    picture = app.document.dataset.source.picture
    assert app.document.dataset.rows == 20_000
    go_on()

    assert app.shown.moment.colors == ["#ff0000", "#00ff00", "#0000ff"]
    assert app.shown.result.frames[2].action == "Move centroids"
    assert min(pane.large.image_rect.width(), app.canvas.width()) > 350
    labels = app.shown.moment.labels
    app.press("Right")
    assert np.array_equal(app.shown.moment.labels, labels)
    go_on()

    app.press("Ctrl+R")
    assert np.ptp(channels(app), axis=1).max() < 40 < np.diff(np.sort(channels(app)[:, 1])).min()
    go_on()

    for k in range(2, 9):
        app.set("k", k)
        red, green, blue = channels(app).T
        orange, sky = red - green > 40, (blue > 200) & (blue > red)
        assert orange.sum() == (k == 8)
        assert sky.sum() == 2 or k < 7
    image, box = pane.large.image, pane.large.image_rect
    spots = (QPoint(x, y) for y in range(box.height()) for x in range(box.width()))
    roof = next(
        spot
        for spot in spots
        if image.pixelColor(spot.x() * 640 // box.width(), spot.y() * 427 // box.height()).name()
        == app.shown.moment.colors[orange.argmax()]
    )
    QTest.mouseClick(pane.large, Qt.MouseButton.LeftButton, pos=box.topLeft() + roof)
    app.settle()
    clusters = app.window.legend.list
    assert clusters.rowViewportPosition(int(orange.argmax())) + 10 < clusters.viewport().height()
    go_on(round(100 * len(app.shown.selection) / 20_000))

    assert len(np.unique(picture.pixels.view("u4"))) > 90_000
    go_on(3)

    assert "weak" in app.window.legend.verdict.text()
    assert app.shown.result.silhouette < 0.5
    go_on()

    assert app.shown.moment.images.shape == (10, 8, 8)
    go_on()
    assert "complete" in panel.page.verdict.text()
