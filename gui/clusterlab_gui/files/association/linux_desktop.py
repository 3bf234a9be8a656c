"""The project's MIME type and the app's desktop entry, among the user's own."""

import os
import re
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from importlib import resources
from pathlib import Path

import platformdirs

from clusterlab.base.errors import Refusal
from clusterlab.document.project import SUFFIX
from clusterlab_gui.files.association import MIME_TYPE, TYPE_NAME

_DECLARATION = f"""\
<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="{MIME_TYPE}">
    <comment>{TYPE_NAME}</comment>
    <glob pattern="*{SUFFIX}"/>
  </mime-type>
</mime-info>
"""


class LinuxDesktop:
    """The user's choices are in mimeapps.list, which this leaves alone."""

    def __init__(self) -> None:
        self._data = platformdirs.user_data_path()
        self._entry = self._data / "applications" / "clusterlab.desktop"
        self._declaration = self._data / "mime" / "packages" / "clusterlab.xml"

    def add(self, program: Path) -> None:
        texts = {self._entry: _desktop_entry(program), self._declaration: _DECLARATION}
        with self._changing():
            for path, text in texts.items():
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(os.fsencode(text))

    def remove(self) -> None:
        with self._changing():
            self._entry.unlink(missing_ok=True)
            self._declaration.unlink(missing_ok=True)

    @contextmanager
    def _changing(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise Refusal(f"Cannot write in {self._data}: {error.strerror}.") from None
        _run_if_installed("update-mime-database", self._data / "mime")
        _run_if_installed("update-desktop-database", self._entry.parent)


def _desktop_entry(program: Path) -> str:
    quoted = re.sub(r'["`$\\]', r"\\\g<0>", str(program)).replace("%", "%%")
    fields = {
        "Type": "Application",
        "Name": "ClusterLab",
        "Comment": "Point-and-click clustering",
        "Exec": f'"{quoted}" %f',
        "TryExec": str(program),  # hides the entry once the app has been deleted
        "Icon": str(resources.files("clusterlab_resources") / "icon.svg"),
        "MimeType": f"{MIME_TYPE};",
        "Categories": "Education;",
    }
    escapes = str.maketrans({"\\": r"\\", "\n": r"\n"})
    lines = (f"{name}={value.translate(escapes)}\n" for name, value in fields.items())
    return "[Desktop Entry]\n" + "".join(lines)


def _run_if_installed(tool: str, folder: Path) -> None:
    """With the system's libraries, not those that PyInstaller has put before them."""
    libraries = {"LD_LIBRARY_PATH": os.environ.get("LD_LIBRARY_PATH_ORIG", "")}
    with suppress(FileNotFoundError):
        subprocess.run([tool, folder], env=os.environ | libraries, capture_output=True)
