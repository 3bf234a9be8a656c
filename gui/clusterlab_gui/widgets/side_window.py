"""A window that stays open beside the main one."""

from PySide6.QtCore import QEvent
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QDialog

from clusterlab_gui.widgets.mac import keys_of


class SideWindow(QDialog):
    def event(self, event: QEvent) -> bool:
        """Its keys are its own. A Mac's menu bar would hand them to the main window's commands."""
        is_claim = event.type() is QEvent.Type.ShortcutOverride
        if is_claim and isinstance(event, QKeyEvent) and "Alt+" not in keys_of(event):
            event.accept()  # Alt is left for the buttons' underlined letters
            return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if keys_of(event) == "Ctrl+W":
            self.close()
        else:
            super().keyPressEvent(event)
