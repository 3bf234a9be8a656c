"""The main button for a table, which the method panel and the Data page both have."""

from PySide6.QtWidgets import QPushButton

from clusterlab_gui.state.advisor import Advisor
from clusterlab_gui.widgets.controls import button, end_typing

ABOUT_AUTO = "Auto picks the preparation, the method and its settings from the data, and says why."


def find_button(advisor: Advisor) -> QPushButton:
    def find() -> None:
        end_typing()
        advisor.ask()

    def follow() -> None:
        made.setText("Finding…" if advisor.busy else "Find clusters")

    made = button("Find clusters", f"{ABOUT_AUTO} (Ctrl+K)", find, "primary")
    advisor.changed.connect(follow)
    return made
