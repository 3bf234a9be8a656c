"""The project's file type in the user's own part of the registry."""

import ctypes
import sys
from pathlib import Path

from PySide6.QtCore import QSettings

from clusterlab.base.errors import Refusal
from clusterlab.document.project import SUFFIX
from clusterlab_gui.files.association import TYPE_NAME

_TYPE = "ClusterLab.Project"
_OPENER = f"{SUFFIX}/Default"
"""QSettings calls a key's unnamed value Default."""
_OFFER = f"{SUFFIX}/OpenWithProgids/{_TYPE}"
_SHCNE_ASSOCCHANGED = 0x08000000


class WindowsRegistry:
    """What the user picks under Open with is kept elsewhere, and outranks these keys."""

    def __init__(
        self,
        own: str = r"HKEY_CURRENT_USER\Software\Classes",
        shared: str = r"HKEY_LOCAL_MACHINE\Software\Classes",
    ) -> None:
        self._keys = own, shared

    def add(self, program: Path) -> None:
        own, shared = self._open()
        in_command = str(program).replace("%", "%%")  # or the %2 of %20 would be an argument
        own.setValue(f"{_TYPE}/Default", TYPE_NAME)
        own.setValue(f"{_TYPE}/DefaultIcon/Default", f'"{program}",0')
        own.setValue(f"{_TYPE}/shell/open/command/Default", f'"{in_command}" "%1"')
        own.setValue(_OFFER, "")
        if not (own.value(_OPENER) or shared.value(_OPENER)):
            own.setValue(_OPENER, _TYPE)
        _announce(own)

    def remove(self) -> None:
        own, _ = self._open()
        own.remove(_TYPE)
        own.remove(_OFFER)
        if own.value(_OPENER) == _TYPE:
            own.remove(_OPENER)
        own.beginGroup(SUFFIX)
        if not own.allKeys():
            own.remove("")
        _announce(own)

    def _open(self) -> list[QSettings]:
        return [QSettings(key, QSettings.Format.NativeFormat) for key in self._keys]


def _announce(changed: QSettings) -> None:
    changed.sync()
    if changed.status() != QSettings.Status.NoError:
        raise Refusal("Windows does not let you change which program opens a project.")
    if sys.platform == "win32":
        ctypes.windll.shell32.SHChangeNotify(_SHCNE_ASSOCCHANGED, 0, None, None)
