"""Help > Manual: README.md and docs/, offline."""

import re
from importlib import resources
from pathlib import Path

from PySide6.QtCore import QUrl
from PySide6.QtGui import QTextFormat

from clusterlab_gui.help.reader import Reader
from clusterlab_gui.help.typesetting import spans
from clusterlab_gui.shell.host import Host


class Manual(Reader):
    def __init__(self, host: Host) -> None:
        titles = page_titles(manual_folder())
        super().__init__(host, "Manual", titles.values())
        self._paths = list(titles)
        self.contents.currentRowChanged.connect(self._turn_to)
        self.contents.setCurrentRow(1)  # the first guide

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


def manual_folder() -> Path:
    """Holds README.md and docs/: a copy inside an installed package, or else the checkout."""
    package = Path(str(resources.files("clusterlab_resources"))).resolve()
    return package / "manual" if (package / "manual").is_dir() else package.parents[1]


def page_titles(folder: Path) -> dict[Path, str]:
    """Each page with its first heading: the README, the pages in its tables, and then any other."""
    readme = folder / "README.md"
    rows = re.findall(r"^\| \[.+?\]\((docs/.+?\.md)\)", readme.read_text("utf-8"), re.MULTILINE)
    paths = [readme, *(folder / row for row in rows), *sorted(folder.glob("docs/*.md"))]
    return {path: _title(path) for path in paths}


def _title(path: Path) -> str:
    heading = re.search(r"^# (.+)", path.read_text("utf-8"), re.MULTILINE)
    return heading[1].replace("`", "") if heading else path.stem
