"""Which theme is in force: the user's choice, or the system's."""

from PySide6.QtCore import QObject
from PySide6.QtGui import QGuiApplication, Qt

from clusterlab_gui.state.preferences import preferences
from clusterlab_gui.state.workspace import Workspace
from clusterlab_gui.style.style_sheet import apply_theme
from clusterlab_gui.style.theme import DARK, LIGHT

THEME_CHOICES = {"system": "Follow the system", "light": "Light", "dark": "Dark"}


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
        system_dark = QGuiApplication.styleHints().colorScheme() is Qt.ColorScheme.Dark
        theme = {"light": LIGHT, "dark": DARK}.get(self.choice, DARK if system_dark else LIGHT)
        apply_theme(theme)
        self._workspace.set_display(theme=theme)
