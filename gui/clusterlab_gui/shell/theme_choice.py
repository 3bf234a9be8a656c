"""Which theme is in force: the user's choice, or the system's."""

from PySide6.QtCore import QObject
from PySide6.QtGui import QGuiApplication

from clusterlab_gui.state.preferences import preferences
from clusterlab_gui.state.workspace import Workspace
from clusterlab_gui.style.style_sheet import apply_theme
from clusterlab_gui.style.theme import theme_named


class ThemeChoice(QObject):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._workspace = workspace
        self.choice = str(preferences().value("theme", "system"))
        QGuiApplication.styleHints().colorSchemeChanged.connect(self._apply)
        self._apply()

    def choose(self, choice: str) -> None:
        self.choice = choice
        preferences().setValue("theme", choice)
        self._apply()

    def _apply(self) -> None:
        theme = theme_named(self.choice)
        apply_theme(theme)
        self._workspace.set_display(theme=theme)
