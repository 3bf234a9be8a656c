"""Help > Manual: README.md and docs/, offline."""

from pathlib import Path

from PySide6.QtCore import QUrl
from PySide6.QtGui import QTextFormat
from PySide6.QtWidgets import QWidget

from clusterlab_gui.help.manual_pages import manual_folder, page_titles
from clusterlab_gui.help.reader import Reader
from clusterlab_gui.help.typesetting import spans
from clusterlab_gui.state.workspace import Workspace


class Manual(Reader):
    def __init__(self, parent: QWidget, workspace: Workspace) -> None:
        titles = page_titles(manual_folder())
        super().__init__(parent, workspace, "Manual", titles.values())
        self._paths = list(titles)
        self.contents.currentRowChanged.connect(self._turn_to)
        self.contents.setCurrentRow(min(1, len(titles) - 1))  # the README is about installing

    def follow(self, link: QUrl) -> None:
        if (path := self._target(link)) in self._paths:
            self.contents.setCurrentRow(self._paths.index(path))
            self.page.verticalScrollBar().setValue(0)
            self.page.scrollToAnchor(link.fragment())
        else:
            super().follow(link)

    def _turn_to(self, index: int) -> None:
        path = self._paths[index]
        self.page.document().setBaseUrl(QUrl.fromLocalFile(path))
        self.page.put(path.read_text("utf-8"))
        self._unlink_other_files()

    def _target(self, link: QUrl) -> Path:
        return Path(self.page.document().baseUrl().resolved(link).toLocalFile())

    def _unlink_other_files(self) -> None:
        """A link to source code would lead nowhere in an installed app."""
        for cursor, style in spans(self.page.document()):
            link = QUrl(style.anchorHref())
            if link.isRelative() and link.path() and self._target(link) not in self._paths:
                style.setAnchor(False)
                style.setFontUnderline(False)
                style.clearForeground()
                style.clearProperty(QTextFormat.Property.AnchorHref)
                cursor.setCharFormat(style)
