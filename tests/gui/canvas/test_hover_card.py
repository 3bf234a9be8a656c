import pytest
from canvas_survey import PRICE, RATINGS, STAFF, cluster, open_survey, rest_on
from driver import LEFT, wait_until
from PySide6.QtCore import QEvent, QPoint
from PySide6.QtGui import QTextDocumentFragment
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication


@pytest.fixture
def card(app, tmp_path):
    open_survey(app, tmp_path, rows=60)
    cluster(app, [*RATINGS, "spend"])
    app.workspace.set_display(directions=False)
    app.settle()
    return app.canvas.card


def test_a_click_goes_through_the_card(app, card):
    rest_on(app, app.pixel(app.shown.layout.xy[app.shown.layout.xy[:, 0].argmin()]))
    assert not card.isWindow()
    assert app.window.childAt(card.geometry().center()) is app.canvas.viewport()


def test_it_shows_titles_as_text(app, card):
    words = QTextDocumentFragment.fromHtml(rest_on(app, app.pixel(app.shown.layout.xy[0])))
    assert "staff were <b>kind</b>" in words.toPlainText().lower()
    assert "Thinking of" not in words.toPlainText()


def test_it_is_whole_in_the_window_and_off_the_pointer_on_a_low_canvas(app, card):
    app.canvas.setFixedHeight(250)
    app.settle()
    for xy in app.shown.layout.xy[:20]:
        rest_on(app, app.pixel(xy))
        pointer = app.canvas.viewport().mapTo(app.window, app.pixel(xy))
        assert app.window.rect().contains(card.geometry())
        assert not card.geometry().adjusted(-8, -8, 8, 8).contains(pointer)
        assert card.size() == card.sizeHint()


def test_in_each_corner_of_the_window_it_turns_inward(app, card):
    room = app.window.rect()
    for corner in (room.topLeft(), room.topRight(), room.bottomLeft(), room.bottomRight()):
        card.tell("words<br>" * 12, app.window.mapToGlobal(corner), app.canvas.theme)
        assert room.contains(card.geometry())
        assert (card.size(), card.geometry().contains(corner)) == (card.sizeHint(), False)


@pytest.mark.parametrize(
    "act",
    [
        lambda app, _: QApplication.sendEvent(app.canvas, QEvent(QEvent.Type.Leave)),
        lambda app, pixel: QTest.mouseClick(app.canvas.viewport(), LEFT, pos=pixel),
        lambda app, _: QTest.mouseMove(app.canvas.viewport(), QPoint(2, 2)),
        lambda app, _: app.workspace.apply(app.document.with_settings_if_taken(k=5), "k"),
        lambda app, _: app.press("+"),
    ],
    ids=["leave", "press", "move off", "new result", "zoom"],
)
def test_it_goes_away(app, card, act):
    rest_on(app, pixel := app.pixel(app.shown.layout.xy[0]))
    act(app, pixel)
    app.settle()
    assert not card.isVisible()


def test_the_keyboard_crosshair_brings_it_up(app, tmp_path):
    open_survey(app, tmp_path)
    cluster(app, RATINGS, (PRICE, STAFF))
    app.press("Shift+Down")
    wait_until(app.canvas.card.isVisible)
    assert "rows here" in app.canvas.card.text()
