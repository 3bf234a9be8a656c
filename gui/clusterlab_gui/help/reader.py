"""A window for reading, which stays open beside the main one."""

from collections.abc import Iterable

from PySide6.QtCore import QSize, Qt, QUrl
from PySide6.QtGui import QDesktopServices, QResizeEvent
from PySide6.QtWidgets import QListWidget, QTextBrowser

from clusterlab_gui.help.typesetting import fit_pictures, typeset
from clusterlab_gui.shell.host import Host
from clusterlab_gui.style.theme import Theme
from clusterlab_gui.widgets.controls import named
from clusterlab_gui.widgets.layouts import em, row
from clusterlab_gui.widgets.mac import local_keys
from clusterlab_gui.widgets.side_window import SideWindow


class MarkdownView(QTextBrowser):
    def __init__(self, theme: Theme) -> None:
        super().__init__(openLinks=False)
        self.setAccessibleName("Page")
        self.document().setDocumentMargin(em(self))
        self.theme = theme

    def put(self, markdown: str) -> None:
        self.setMarkdown(local_keys(markdown))
        self.restyle()

    def restyle(self) -> None:
        typeset(self.document(), self.theme)
        self._fit_pictures()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit_pictures()

    def _fit_pictures(self) -> None:
        # Room is left for the scroll bar, shown or not, lest it come and go as pictures shrink.
        room = self.maximumViewportSize().width() - self.verticalScrollBar().sizeHint().width()
        width = room - 2 * self.document().documentMargin() - 2
        fit_pictures(self.document(), width, self.devicePixelRatioF())


class Reader(SideWindow):
    """A page, and beside it a list of `titles` if there are any."""

    def __init__(self, host: Host, title: str, titles: Iterable[str] = ()) -> None:
        super().__init__(host.window())
        self.setWindowTitle(title)
        self.setWindowFlag(Qt.WindowType.WindowMaximizeButtonHint)
        self._workspace = workspace = host.workspace
        self.page = MarkdownView(workspace.shown.display.theme)
        self.contents = named(QListWidget(), "Pages")
        self.contents.addItems(list(titles))
        self.contents.setSpacing(3)
        self.contents.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.contents.setFixedWidth(em(self, 16))
        self.setLayout(row(self.contents, self.page, margin=8))
        self.contents.setVisible(listed := self.contents.count() > 0)
        wanted = QSize(em(self, 68 if listed else 50), em(self, 50))
        self.resize(wanted.boundedTo(self.screen().availableSize() * 0.9))
        (self.contents if listed else self.page).setFocus()
        self.page.anchorClicked.connect(self.follow)
        workspace.changed.connect(self._follow_theme)

    def follow(self, link: QUrl) -> None:
        """A web address goes to the user's browser: the app itself makes no connection."""
        if link.scheme() in ("http", "https"):
            QDesktopServices.openUrl(link)

    def _follow_theme(self) -> None:
        if (theme := self._workspace.shown.display.theme) is not self.page.theme:
            self.page.theme = theme
            self.page.restyle()
