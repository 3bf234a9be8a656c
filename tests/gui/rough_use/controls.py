"""What can be done to whatever is on screen, found by the kinds of Qt's widgets alone."""

from functools import partial
from typing import NamedTuple

from driver import LEFT, NO_KEYS
from PySide6.QtCore import QEvent, QPoint, Qt
from PySide6.QtGui import QContextMenuEvent, QHelpEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractScrollArea,
    QAbstractSlider,
    QAbstractSpinBox,
    QApplication,
    QComboBox,
    QHeaderView,
    QLineEdit,
    QMenu,
    QMenuBar,
    QPlainTextEdit,
    QScrollBar,
    QTabBar,
    QTextEdit,
    QWidget,
)

from clusterlab.tables.steps.formula_syntax import quoted_name

Key, Modifier = Qt.Key, Qt.KeyboardModifier
KEYS = [Key.Key_Return, Key.Key_Space, Key.Key_Down, Key.Key_Right, Key.Key_F2, Key.Key_Delete]
MODIFIERS = [NO_KEYS, NO_KEYS, Modifier.ControlModifier, Modifier.ShiftModifier]
NUMBERS = ["0", "1", "2", "3", "5", "40", "0.5", "-1", "1e9", ""]
TEXTS = [*NUMBERS, "Ann", "<b>É&ß</b>", "=1+1", "'", "{0} %s", "2025-06-01"]
FORMULAS = ["{}", "{} > 3", "{} IS NOT NULL", "LN({})", "{} / {}", "{} = {}", "LEFT({}, 1)"]


class Move(NamedTuple):
    name: str
    """The same for the same thing to do, also in another window."""
    make: object


class Controls:
    def __init__(self, random, column_names):
        self.random, self.column_names = random, column_names

    def moves(self, part):
        for widget in [part, *part.findChildren(QWidget)]:
            if widget.window() is part.window() and widget.isVisible() and widget.isEnabled():
                name = f"{type(widget).__name__} {widget.accessibleName()}"
                for what, make in self._moves_on(widget):
                    yield Move(f"{name}: {what}", make)

    def _moves_on(self, widget):
        match widget:
            case QMenu() | QMenuBar():
                return _entries(widget)
            case QAbstractButton() if menu := getattr(widget, "menu", lambda: None)():
                return _entries(menu)  # a click would block until the menu closes
            case QAbstractButton():
                return [(widget.text(), widget.click)]
            case QComboBox():
                places = range(min(widget.count(), 12))
                return [(f"option {at}", partial(_choose, widget, at)) for at in places]
            case QTabBar():
                tabs = filter(widget.isTabVisible, range(widget.count()))
                return [(widget.tabText(at), partial(_turn_to, widget, at)) for at in tabs]
            case QAbstractSlider() if not isinstance(widget, QScrollBar):
                return [("drag", partial(self.drag, widget))]
        return self._typing_in(widget) or self._pointing_at(widget)

    def _typing_in(self, widget):
        if not isinstance(widget, QLineEdit | QPlainTextEdit | QTextEdit) or widget.isReadOnly():
            return []
        is_number = isinstance(widget.parent(), QAbstractSpinBox)
        box = widget.parent() if is_number else widget
        ways = {"number": NUMBERS} if is_number else {"text": TEXTS, "formula": FORMULAS}
        name = box.accessibleName()
        return [(f"{name} {way}", partial(self.type_in, box, own)) for way, own in ways.items()]

    def _pointing_at(self, widget):
        """Lists, pages of text, and all of ours that listens to the mouse."""
        ours = [kind for kind in type(widget).__mro__ if kind.__module__.startswith("clusterlab")]
        listens = any(n.startswith(("mouse", "contextMenu")) for own in ours for n in vars(own))
        if not (listens or isinstance(widget, QAbstractItemView | QTextEdit)):
            return []
        ways = self.click, self.double_click, self.drag, self.right_click, self.hover, self.press
        return [(way.__name__, partial(way, widget)) for way in ways]

    def type_in(self, box, texts):
        names = self.random.choices(self.column_names(), k=2)
        text = self.random.choice(texts)
        box.setFocus()
        box.selectAll()
        QTest.keyClick(box, Key.Key_Backspace)
        for letter in text.format(*map(quoted_name, names)) if texts is FORMULAS else text:
            QTest.sendKeyEvent(QTest.KeyAction.Click, box, Key.Key_unknown, letter, NO_KEYS)
        if self.random.random() < 0.8:  # or else it is left half typed
            QTest.keyClick(box, self.random.choice([Key.Key_Tab, Key.Key_Return]))

    def click(self, widget):
        QTest.mouseClick(_surface(widget), LEFT, self.random.choice(MODIFIERS), self.spot(widget))

    def double_click(self, widget):
        surface, spot = _surface(widget), self.spot(widget)
        QTest.mouseClick(surface, LEFT, NO_KEYS, spot)
        QTest.mouseDClick(surface, LEFT, NO_KEYS, spot)
        QTest.mouseRelease(surface, LEFT, NO_KEYS, spot)

    def drag(self, widget):
        """Not in a list, where Qt would wait for a real mouse to drop the line."""
        if isinstance(widget, QAbstractItemView):
            return self.click(widget)
        surface, keys = _surface(widget), self.random.choice(MODIFIERS)
        first, *path = (self.spot(widget) for _ in range(4))
        QTest.mousePress(surface, LEFT, keys, first)
        for spot in path:
            QTest.mouseMove(surface, spot)
            QApplication.processEvents()
        return QTest.mouseRelease(surface, LEFT, keys, path[-1])

    def right_click(self, widget):
        surface, spot = _surface(widget), self.spot(widget)
        event = QContextMenuEvent(QContextMenuEvent.Reason.Mouse, spot, surface.mapToGlobal(spot))
        QApplication.sendEvent(surface, event)

    def hover(self, widget):
        surface, spot = _surface(widget), self.spot(widget)
        QTest.mouseMove(surface, spot)
        event = QHelpEvent(QEvent.Type.ToolTip, spot, surface.mapToGlobal(spot))
        QApplication.sendEvent(surface, event)

    def press(self, widget):
        widget.setFocus()
        QTest.keyClick(widget, self.random.choice(KEYS))

    def spot(self, widget):
        """Anywhere on it; in a list, mostly on a cell, and often on the cell's box."""
        pick, box = self.random.randrange, _surface(widget).rect()
        is_list = isinstance(widget, QAbstractItemView) and not isinstance(widget, QHeaderView)
        for _ in range(20 if is_list else 1):
            spot = QPoint(pick(box.width() + 1), pick(box.height() + 1))
            if is_list and (cell := widget.indexAt(spot)).isValid():
                if pick(2):
                    cell = widget.visualRect(cell.siblingAtColumn(pick(cell.column() + 1)))
                    return QPoint(cell.left() + 10, cell.center().y())
                break
        return spot


def _surface(widget):
    return widget.viewport() if isinstance(widget, QAbstractScrollArea) else widget


def _entries(menu):
    """With those of its submenus. Some menus are filled only as they open."""
    if isinstance(menu, QMenu) and not menu.isVisible():
        menu.aboutToShow.emit()
    for action in menu.actions():
        if action.isEnabled() and action.isVisible() and not action.isSeparator():
            if inner := action.menu():
                yield from ((f"{action.text()} > {text}", pick) for text, pick in _entries(inner))
            else:
                yield action.text(), partial(_pick, action)


def _pick(action):
    popup = QApplication.activePopupWidget()
    action.trigger()
    if popup:
        popup.close()


def _choose(chooser, index):
    chooser.setCurrentIndex(index)
    chooser.activated.emit(index)


def _turn_to(bar, index):
    QTest.mouseClick(bar, LEFT, pos=bar.tabRect(index).center())
