"""Commands as records, and the Qt actions that are made from them."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu, QWidget

from clusterlab_gui.state.jobs import Jobs
from clusterlab_gui.state.workspace import Workspace
from clusterlab_gui.style.icons import icon
from clusterlab_gui.style.theme import Theme
from clusterlab_gui.widgets.controls import end_typing, tip_text
from clusterlab_gui.widgets.mac import local_tip


@dataclass(frozen=True)
class Command:
    text: str
    run: Callable[[], object]
    tip: str = ""
    keys: Sequence[str] = ()
    icon: str = ""
    obstacle: Callable[[], str] | None = None
    """Why it cannot be used just now; empty if it can."""
    checked: Callable[[], bool] | None = None
    detail: Callable[[], str] | None = None
    """Words to follow the text in a menu."""
    waits: bool = True
    """It comes after an edit that is still being made."""


Commands = dict[str, Command]


def needs_points(workspace: Workspace) -> Callable[[], str]:
    """The obstacle of a command that has nothing to do on an empty canvas."""
    return lambda: "" if workspace.document.dataset.remaining else "There are no points yet."


class Actions(QObject):
    refreshed = Signal()

    def __init__(self, window: QWidget, workspace: Workspace) -> None:
        super().__init__(window)
        self._window, self._workspace = window, workspace
        self.commands: Commands = {}
        self._actions: dict[str, QAction] = {}
        self._obstacles: dict[str, str] = {}
        self._theme: Theme | None = None
        workspace.changed.connect(self.refresh)
        workspace.edited.connect(self.refresh)

    def __getitem__(self, name: str) -> QAction:
        return self._actions[name]

    def add(self, commands: Mapping[str, Command]) -> None:
        for name, command in commands.items():
            action = QAction(command.text, self._window, checkable=command.checked is not None)
            action.setIconText(command.text.replace("&", "").removesuffix("…"))
            action.setShortcuts([QKeySequence(key) for key in command.keys])
            action.triggered.connect(lambda _=False, own=command: self._perform(own))
            self._window.addAction(action)  # so that its keys work with the menus hidden
            self.commands[name], self._actions[name] = command, action
        self._theme = None
        self.refresh()

    def fill(self, menu: QMenu, entries: Iterable[str | QMenu | None]) -> QMenu:
        """Commands by name, submenus, and None for a line between."""
        menu.setToolTipsVisible(True)
        for entry in entries:
            if entry is None:
                menu.addSeparator()
            elif isinstance(entry, QMenu):
                menu.addMenu(entry)
            else:
                menu.addAction(self[entry])
        return menu

    def refresh(self) -> None:
        theme = self._workspace.shown.display.theme
        for name, command in self.commands.items():
            action, obstacle = self[name], command.obstacle() if command.obstacle else ""
            if theme is not self._theme and command.icon:
                action.setIcon(icon(command.icon, theme.ink))
            if obstacle != self._obstacles.get(name):
                self._obstacles[name] = obstacle
                action.setEnabled(not obstacle)
                key = action.shortcut().toString()
                tip = (command.tip or action.iconText()) + (f" ({key})" if command.keys else "")
                action.setToolTip(tip_text(obstacle or local_tip(tip)))
            if command.checked:
                action.setChecked(command.checked())
            if command.detail:
                action.setText(f"{command.text} {command.detail()}".rstrip())
        self._theme = theme
        self.refreshed.emit()

    def _perform(self, command: Command) -> None:
        end_typing()
        if command.waits:
            self._workspace.jobs.after(Jobs.EDITS, command.run)
        else:
            command.run()
        self.refresh()
