"""Works the real window the way a user does: with clicks, drags and keys."""

import time

import numpy as np
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QContextMenuEvent, QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QApplication,
    QDialog,
    QDoubleSpinBox,
    QFileDialog,
    QLineEdit,
    QListView,
    QMessageBox,
    QPushButton,
    QStyle,
)

from clusterlab.samples import SAMPLES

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

    def press(self, keys, times=1):
        """Such as "Ctrl+R"."""
        for _ in range(times):
            if QApplication.activeModalWidget() is None and not self.window.isActiveWindow():
                self.window.activateWindow()
                wait_until(self.window.isActiveWindow)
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

    def set(self, name, value):
        """Type a value for a parameter of the current algorithm."""
        form = self.window.algorithms.form
        if not form.fields[name].isVisible():
            self.click(form.more)
        self.type_in(form.fields[name].box, value)

    def algorithm(self, name):
        self.click(self.window.algorithms.buttons[name])

    def tool(self, name):
        self.click(self.window.toolbar.widgetForAction(self.window.commands[name]))

    def tick_column(self, name, place=0):
        grid = self.window.data.columns
        index = grid.cells.index(grid.table.names.index(name), place)
        grid.scrollTo(index)
        box = grid.visualRect(index)
        inset = grid.style().pixelMetric(QStyle.PixelMetric.PM_IndicatorWidth) // 2 + 3
        QTest.mouseClick(grid.viewport(), LEFT, pos=QPoint(box.left() + inset, box.center().y()))
        self.settle()

    def column_menu(self, name, entry):
        grid = self.window.data.columns
        at = grid.visualRect(grid.cells.index(grid.table.names.index(name), 0)).center()
        event = QContextMenuEvent(
            QContextMenuEvent.Reason.Mouse, at, grid.viewport().mapToGlobal(at)
        )
        QApplication.sendEvent(grid.viewport(), event)
        menu = QApplication.activePopupWidget()
        action = next(action for action in menu.actions() if action.text().startswith(entry))
        QTest.mouseClick(menu, Qt.MouseButton.LeftButton, pos=menu.actionGeometry(action).center())
        self.settle()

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
        next(a for a in actions if a.text().split("\t")[0] == SAMPLES[name].title).trigger()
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

    def chart(self, title):
        self.tab(self.window.charts.tabs, title)
        return self.window.charts.page

    def page(self, title):
        self.tab(self.window.views.tabs, title)
        return self.window.views.pages.currentWidget()

    def answer(self, text):
        """Click a button of the dialog that is open, or of the notice bar."""
        owner = self.dialog(QMessageBox) or self.dialog() or self.window.views.notices
        buttons = [b for b in owner.findChildren(QPushButton) if b.isVisible()]
        self.click(next(b for b in buttons if b.text().replace("&", "") == text))
