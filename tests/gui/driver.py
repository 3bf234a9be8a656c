"""Works the real window the way a user does: with clicks, drags and keys."""

import time
from contextlib import contextmanager

import numpy as np
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QContextMenuEvent, QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QApplication,
    QDialog,
    QDoubleSpinBox,
    QFileDialog,
    QLabel,
    QLineEdit,
    QListView,
    QMessageBox,
    QPushButton,
)

from clusterlab.algorithms.registry import ALGORITHMS
from clusterlab.samples import SAMPLES
from clusterlab_gui.panels.data.column_lines import Place

LEFT = Qt.MouseButton.LeftButton
NO_KEYS = Qt.KeyboardModifier.NoModifier
PATIENCE_SECONDS = 180  # a first run compiles


def wait_until(holds):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while QApplication.processEvents() or not holds():
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.001)


class Driver:
    def __init__(self, window):
        self.window, self.workspace, self.canvas = window, window.workspace, window.canvas

    @property
    def shown(self):
        return self.workspace.shown

    @property
    def document(self):
        return self.workspace.document

    @property
    def notice(self):
        """All that the bar shows."""
        lines = self.window.views.notices.lines
        return "\n".join(line.text.text() for line in lines if line.isVisible())

    @property
    def summary(self):
        """The result in words."""
        labels = self.window.summary.findChildren(QLabel)
        return "\n".join(own.text() for own in labels if own.isVisible())

    def settle(self):
        """Wait until all work is done and on show."""
        for _ in range(2):
            wait_until(lambda: not self.workspace.jobs.running)
        self.canvas.viewport().repaint()

    def click(self, widget):
        assert widget.isVisible()
        assert widget.isEnabled()
        # The left end, where a check box has its box.
        QTest.mouseClick(
            widget, LEFT, pos=QPoint(min(8, widget.width() // 2), widget.height() // 2)
        )
        self.settle()

    def activate(self):
        """Off screen, no window manager gives the focus back after a dialog or a menu."""
        if (
            QApplication.activeModalWidget() is None
            and QApplication.activeWindow() is not self.window
        ):
            self.window.activateWindow()
            wait_until(self.window.isActiveWindow)

    def press(self, keys, times=1):
        """Such as "Ctrl+R"."""
        for _ in range(times):
            self.activate()
            target = QApplication.focusWidget() or self.window
            QTest.keySequence(target, QKeySequence(keys))
            self.settle()

    def command(self, name):
        """Pick a command from its menu."""
        action = self.window.commands[name]
        assert action.isEnabled(), action.toolTip()
        action.trigger()
        self.settle()

    def type_in(self, box, text):
        box.setFocus()
        box.selectAll()
        QTest.keyClicks(box, str(text))
        QTest.keyClick(
            box, Qt.Key.Key_Tab if box.window() is not self.window else Qt.Key.Key_Return
        )
        if box.window() is self.window:
            self.canvas.setFocus()
        self.settle()

    def pick(self, chooser, text):
        """Choose from a drop-down."""
        index = chooser.findText(text)
        assert index >= 0, [chooser.itemText(i) for i in range(chooser.count())]
        chooser.showPopup()
        chooser.view().setCurrentIndex(chooser.model().index(index, 0))
        QTest.keyClick(chooser.view(), Qt.Key.Key_Return)
        self.settle()

    def tab(self, bar, title):
        index = [bar.tabText(i) for i in range(bar.count())].index(title)
        QTest.mouseClick(bar, LEFT, pos=bar.tabRect(index).center())
        self.settle()

    def field(self, name):
        """Of the current algorithm or the scaling, with More opened if that is where it is."""
        panel = self.window.method
        field = (panel.form.fields | panel.preparation.fields)[name]
        if not panel.isVisible():
            self.press("F7")
        if not field.isVisible():
            self.click(panel.more)
        return field

    def set(self, name, value):
        """Type a value for a parameter of the current algorithm."""
        self.type_in(self.field(name).box, value)

    def algorithm(self, name):
        panel = self.window.method
        if not panel.isVisible():
            self.press("F7")
        if name in panel.buttons:
            self.click(panel.buttons[name])
        else:
            self.choose(panel.others, ALGORITHMS[name].title)

    def tool(self, name):
        self.click(self.window.toolbar.buttons[name])

    def choose(self, button, entry):
        """From a button's menu. The click would block until the menu closes."""
        assert button.isVisible()
        assert button.isEnabled()
        button.menu().popup(button.mapToGlobal(button.rect().bottomLeft()))
        self.menu_entry(entry)

    def menu_entry(self, *entries):
        """Click through the menu that is open."""
        for entry in entries:
            menu = QApplication.activePopupWidget()
            action = next(action for action in menu.actions() if action.text().startswith(entry))
            assert action.isEnabled()
            QTest.mouseClick(menu, LEFT, pos=menu.actionGeometry(action).center())
            if inner := action.menu():
                wait_until(inner.isVisible)
        self.settle()

    @contextmanager
    def data_page(self):
        """It turns back afterward."""
        before = self.window.views.title
        yield self.window.views.pages.currentWidget() if before == "Data" else self.page("Data")
        if before != "Data":
            self.page(before)

    def column_cell(self, name, place=Place.COLUMN):
        """The Data page's list, and a cell's rectangle in it."""
        grid = self.window.views.pages.currentWidget().columns
        index = grid.cells.index([column.name for column in grid.listed].index(name), place)
        grid.scrollTo(index)
        return grid.viewport(), grid.visualRect(index)

    def tick_column(self, name, place=Place.COLUMN, keys=NO_KEYS):
        with self.data_page():
            surface, box = self.column_cell(name, place)
            QTest.mouseClick(surface, LEFT, keys, QPoint(box.left() + 10, box.center().y()))
            self.settle()

    def column_menu(self, name, *entries):
        with self.data_page():
            surface, box = self.column_cell(name)
            at, reason = box.center(), QContextMenuEvent.Reason.Mouse
            QApplication.sendEvent(surface, QContextMenuEvent(reason, at, surface.mapToGlobal(at)))
            self.menu_entry(*entries)

    def pixel(self, xy, plot=None):
        return QPointF(*(plot or self.canvas).position_of(np.asarray(xy, float))).toPoint()

    def click_at(self, xy, plot=None, button=LEFT, keys=NO_KEYS):
        """Click at a place in the plot's own coordinates."""
        QTest.mouseClick((plot or self.canvas).viewport(), button, keys, self.pixel(xy, plot))
        self.settle()

    def drag(self, path, plot=None, button=LEFT, keys=NO_KEYS):
        surface = (plot or self.canvas).viewport()
        pixels = [self.pixel(xy, plot) for xy in path]
        QTest.mousePress(surface, button, keys, pixels[0])
        for pixel in pixels[1:]:
            QTest.mouseMove(surface, pixel)
            QApplication.processEvents()
        QTest.mouseRelease(surface, button, keys, pixels[-1])
        self.settle()

    def type_position(self, *values):
        """Use the tool at an exact position."""
        self.press("Ctrl+L")
        for box, value in zip(self.dialog().findChildren(QDoubleSpinBox), values, strict=True):
            self.type_in(box, value)
        self.click(self.dialog().ok)

    def sample(self, name):
        actions = self.window.menus.samples.actions()
        next(a for a in actions if SAMPLES[name].about in a.text()).trigger()
        self.settle()

    def open(self, path):
        self.press("Ctrl+O")
        self.choose_file(path)

    def dialog(self, kind=QDialog):
        shown = [dialog for dialog in self.window.findChildren(kind) if dialog.isVisible()]
        return shown[-1] if shown else None

    def choose_file(self, path):
        dialog = self.dialog(QFileDialog)
        dialog.setOption(QFileDialog.Option.DontConfirmOverwrite)
        dialog.findChild(QListView, "listView").clearSelection()  # or it wins over the name
        dialog.findChild(QLineEdit, "fileNameEdit").setText(str(path))
        dialog.accept()
        self.settle()

    def click_save(self):
        """Take the name that the file dialog proposes."""
        self.dialog(QFileDialog).accept()
        self.settle()

    def chart(self, title):
        if not self.window.charts.isVisible():
            self.press("F8")
        self.tab(self.window.charts.tabs, title)
        return self.window.charts.page

    def page(self, title):
        self.tab(self.window.views.tabs, title)
        return self.window.views.pages.currentWidget()

    def answer(self, text):
        """Click a button of the dialog that is open, or of the notice bar."""
        QApplication.processEvents()
        owner = self.dialog(QMessageBox) or self.dialog() or self.window.views.notices
        buttons = [b for b in owner.findChildren(QPushButton) if b.isVisible()]
        self.click(next(b for b in buttons if b.text().replace("&", "") == text))
