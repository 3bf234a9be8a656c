"""Views that do no work while nobody can see them."""

from collections.abc import Callable

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QStackedWidget, QTabBar, QWidget

from clusterlab_gui.shown import Shown
from clusterlab_gui.state.jobs import Derived
from clusterlab_gui.state.workspace import Workspace
from clusterlab_gui.widgets.controls import named, tip_text


class Page(QWidget):
    """Hiding it pauses every `Derived` that is an attribute of it."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.workspace = workspace
        workspace.changed.connect(self.refresh)

    def present(self, shown: Shown) -> None:
        """Subclasses bring themselves up to date here."""

    def refresh(self) -> None:
        if self.isVisible():
            self.present(self.workspace.shown)

    def showEvent(self, event: QShowEvent) -> None:
        self.refresh()

    def hideEvent(self, event: QHideEvent) -> None:
        if not event.spontaneous():
            for derived in [part for part in vars(self).values() if isinstance(part, Derived)]:
                derived.pause()


class Pages(QStackedWidget):
    """Each page is built when it is first asked for."""

    def __init__(self) -> None:
        super().__init__()
        self._built: dict[object, QWidget] = {}

    def minimumSizeHint(self) -> QSize:
        """A page that is out of sight claims no room."""
        page = self.currentWidget()
        return page.minimumSizeHint().expandedTo(QSize(0, 0)) if page else QSize()

    def turn_to(self, key: object, build: Callable[[], QWidget]) -> QWidget:
        if key not in self._built:
            self._built[key] = build()
            self.addWidget(self._built[key])
        self.setCurrentWidget(self._built[key])
        self.updateGeometry()
        return self._built[key]


def tab_bar(name: str, tabs: dict[str, str]) -> QTabBar:
    """`tabs` maps each title to its tooltip."""
    bar = named(QTabBar(drawBase=False, expanding=False), name)
    bar.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    for title, tip in tabs.items():
        bar.setTabToolTip(bar.addTab(title), tip_text(tip))
    return bar
