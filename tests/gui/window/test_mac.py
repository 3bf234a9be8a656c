"""What a Mac sends and shows, as far as another system can imitate it."""

import re
import subprocess
import sys

import numpy as np
import pytest
from PySide6.QtCore import QEvent, QPoint, QPointF, Qt
from PySide6.QtGui import QAction, QKeyEvent, QNativeGestureEvent, QPointingDevice, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLabel, QLineEdit, QMenu, QWidget

from clusterlab.teaching.lessons.library import built_in
from clusterlab_gui.classroom.lessons.markdown_labels import MarkdownLabel
from clusterlab_gui.widgets import mac
from clusterlab_gui.widgets.controls import button

Keys, Phase = Qt.KeyboardModifier, Qt.ScrollPhase


@pytest.fixture
def mac_app(launch, monkeypatch):
    monkeypatch.setattr(mac, "ON_MAC", True)
    return launch()


def is_claimed(widget, key, held=Keys.NoModifier):
    """What the menu bar asks before it runs a command."""
    question = QKeyEvent(QEvent.Type.ShortcutOverride, key, held)
    question.ignore()
    QApplication.sendEvent(widget, question)
    return question.isAccepted()


def test_finder_opens_files_at_launch_later_and_after_a_question(tmp_path):
    for rows in (3, 4, 5):
        (tmp_path / f"é {rows}.csv").write_text("a,b\n" + "1,2\n3,5\n4,4\n7,1\n9,9\n"[: 4 * rows])
    script = """
import sys, time
from PySide6.QtGui import QFileOpenEvent
from clusterlab_gui.dialogs.prompts import choose
from clusterlab_gui.window import startup

def double_click(rows):
    application.sendEvent(application, QFileOpenEvent(f"{sys.argv[1]}/\\xe9 {rows}.csv"))

def rows_after(more=0):
    while application.processEvents() or window.workspace.jobs.running or more > rows():
        time.sleep(0.001)
    return rows()

startup._warm_up = startup.precompiling.start = lambda *_: None
application = startup.create_application()
double_click(3)
window = startup.open_window()
rows = lambda: window.workspace.document.dataset.rows
print(rows_after(3))
window.showMinimized()
double_click(4)
print(rows_after(4), window.isMinimized())
question = choose(window, "Go on?", {"Yes": print})
double_click(5)
print(rows_after())
question.reject()
print(rows_after(5))
window.close_unasked()
window.workspace.jobs.wait()
"""
    words = [sys.executable, "-c", script, tmp_path]
    done = subprocess.run(words, capture_output=True, text=True, timeout=300)
    assert done.stdout.split() == ["3", "4", "False", "4", "5"], done.stderr


def test_a_pinch_zooms_around_the_fingers(app):
    app.sample("blobs")
    before, spot = app.canvas.mapping.box, app.canvas.mapping.spot(np.array([200, 100]))
    pixel = app.pixel(spot)
    in_window = QPointF(app.canvas.viewport().mapTo(app.window, pixel))
    places = in_window, in_window, app.window.mapToGlobal(in_window)
    kinds, device = Qt.NativeGestureType, QPointingDevice.primaryPointingDevice()
    for kind, value in [(kinds.RotateNativeGesture, 9), *[(kinds.ZoomNativeGesture, 0.02)] * 35]:
        event = QNativeGestureEvent(kind, device, 2, *places, value, QPointF())
        QApplication.sendEvent(app.window.windowHandle(), event)
    np.testing.assert_allclose(np.ptp(before, 0) / np.ptp(app.canvas.mapping.box, 0), 2, rtol=0.03)
    assert (app.pixel(spot) - pixel).manhattanLength() <= 10  # the axis may have widened


def test_two_fingers_pan_and_with_cmd_they_zoom(app):
    def scroll(by, phase, held=Keys.NoModifier):
        at, no_button = QPointF(200, 200), Qt.MouseButton.NoButton
        event = QWheelEvent(at, at, by, by * 2, no_button, held, phase, True)
        QApplication.sendEvent(app.canvas.viewport(), event)

    app.sample("blobs")
    before = app.canvas.mapping
    scroll(QPoint(), Phase.ScrollBegin)
    scroll(QPoint(20, -10), Phase.ScrollUpdate)
    scroll(QPoint(10, -5), Phase.ScrollMomentum)
    scroll(QPoint(), Phase.ScrollEnd)
    middle = before.box.mean(axis=0)
    np.testing.assert_allclose(app.canvas.mapping.scale, before.scale, rtol=0.03)
    moved = app.canvas.mapping.pixels(middle) - app.canvas.mapping.size / 2
    np.testing.assert_allclose(moved, [30, -15], atol=1)
    scroll(QPoint(0, 200), Phase.ScrollUpdate, Keys.ControlModifier)
    assert (app.canvas.mapping.scale / before.scale > 1.5).all()


def test_no_tooltip_or_label_says_ctrl(mac_app):
    mac_app.sample("iris")
    mac_app.press("Ctrl+R")
    for title in ("Data", "Compare", "Plot"):
        mac_app.page(title)
    window = mac_app.window
    window.lessons.start(built_in()[1])
    mac_app.settle()
    texts = [own.toolTip() for kind in (QWidget, QAction) for own in window.findChildren(kind)]
    texts += [own.text() for own in window.findChildren(QLabel)]
    keys = set(re.findall(r"(?:Ctrl|Alt|Cmd|Option)\+\w+", " ".join(texts)))
    assert {"Cmd+F", "Cmd+L", "Cmd+P", "Cmd+R", "Cmd+Enter", "Option+1"} <= keys
    assert not [key for key in keys if key.startswith(("Ctrl", "Alt"))]


def test_no_lesson_or_page_of_help_says_ctrl(mac_app):
    shown, texts = MarkdownLabel(), []
    for step in (step for lesson in built_in() for step in lesson.steps):
        shown.put(f"{step.text} {step.hint} {step.takeaway}")
        texts.append(shown.accessibleName())
    mac_app.command("keys")
    texts.append(mac_app.dialog().page.toPlainText())
    mac_app.dialog().close()
    mac_app.command("manual")
    for page in range((manual := mac_app.dialog()).contents.count()):
        manual.contents.setCurrentRow(page)
        texts.append(manual.page.toPlainText())
    keys = set(re.findall(r"(?:Ctrl|Cmd)\+\w+", " ".join(texts)))
    assert {"Cmd+Z", "Cmd+K", "Cmd+arrows"} <= keys
    assert {key for key in keys if "Ctrl" in key} <= {"Ctrl+C"}  # as code: it is for a terminal


def test_code_and_the_users_own_words_keep_their_ctrl(mac_app):
    assert mac.local_keys("Ctrl+L, `Alt+1`, Ctrl") == "Cmd+L, `Alt+1`, Ctrl"
    tip = button("Undo", "Ctrl+A was left out (Ctrl+Z).", print).toolTip()
    assert "Ctrl+A was left out (Cmd+Z)." in tip


def test_the_menu_bar_moves_only_about_and_quit_and_drops_no_words(mac_app):
    """Qt moves an entry to the application's menu if its text looks as if it belonged there."""
    looks = re.compile("^(about|config|preference|options|setting|setup|quit|exit)|about$", re.I)
    mac_app.window.lessons.menu.aboutToShow.emit()
    menus = [title.menu() for title in mac_app.window.menuBar().actions()]
    texts = [entry.text().replace("&", "") for menu in menus for entry in menu.actions()]
    assert list(filter(looks.search, texts)) == ["Quit", "About ClusterLab"]
    inner = [e.menu() for menu in menus for e in menu.actions() if isinstance(e.menu(), QMenu)]
    texts += [entry.text() for menu in inner for entry in menu.actions()]
    assert any(text.endswith(" min)") for text in texts)
    assert not [text for text in texts if "\t" in text]


def test_no_command_takes_a_key_of_the_system(app):
    ours = {key for command in app.window.commands.commands.values() for key in command.keys}
    theirs = {f"Ctrl+{key}" for key in ("H", "Alt+H", "M", "W", "Space", "Tab", "`", ",")}
    assert not ours & (theirs | {f"Ctrl+Shift+{key}" for key in "345Q"})
    assert {"Backspace", "Ctrl+Shift+Z"} <= ours


def test_option_and_a_digit_is_typing_in_a_text_box_and_a_command_elsewhere(mac_app):
    mac_app.sample("iris")
    mac_app.page("Data")
    mac_app.press("Ctrl+F")
    assert isinstance(QApplication.focusWidget(), QLineEdit)
    mac_app.press("Alt+2")
    assert mac_app.document.algorithm == "kmeans"
    mac_app.page("Plot")
    mac_app.canvas.setFocus()
    mac_app.press("Alt+2")
    assert mac_app.document.algorithm == "gmm"


def test_an_arrow_of_the_keypad_steps_from_a_number_box_at_rest(app):
    app.sample("blobs")
    (box := app.field("k").box).setFocus()
    box.selectAll()
    QTest.keyClick(box, Qt.Key.Key_Right, Keys.KeypadModifier)
    app.settle()
    assert app.shown.moment is not None


def test_the_manual_keeps_its_keys_from_the_menu_bar_and_closes_on_cmd_w(app):
    app.command("manual")
    page = app.dialog().page
    assert is_claimed(page, Qt.Key.Key_Backspace)
    assert is_claimed(page, Qt.Key.Key_V, Keys.ControlModifier)
    QTest.keyClick(page, Qt.Key.Key_W, Keys.ControlModifier)
    assert app.dialog() is None


def test_in_the_list_of_clusters_enter_selects_and_f2_renames(app):
    app.sample("blobs")
    app.press("Ctrl+R")
    (clusters := app.window.legend.list).setFocus()
    clusters.setCurrentIndex(clusters.cells.index(1, 0))
    app.press("Return")
    assert len(app.shown.selection) == app.shown.moment.sizes[1]
    app.press("F2")
    QTest.keyClicks(QApplication.focusWidget(), "Savers")
    app.press("Return")
    assert app.shown.moment.titles[1] == "Savers"
    assert not app.shown.selection
