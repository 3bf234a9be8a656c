"""Help > About: the version, and the third-party licenses."""

from importlib import resources

from clusterlab import __version__
from clusterlab_gui.help.licenses import all_licenses
from clusterlab_gui.help.reader import Reader
from clusterlab_gui.shell.host import Host


class About(Reader):
    def __init__(self, host: Host) -> None:
        self._licenses = all_licenses()
        super().__init__(host, "About", ["ClusterLab", *self._licenses])
        self.contents.currentTextChanged.connect(self._turn_to)
        self.contents.setCurrentRow(0)

    def _turn_to(self, title: str) -> None:
        if title in self._licenses:
            self.page.setPlainText(self._licenses[title]())
        else:
            overview = resources.files("clusterlab_resources") / "notices" / "overview.md"
            self.page.put(f"# ClusterLab {__version__}\n\n{overview.read_text('utf-8')}")
