"""Paths to other computers. Windows logs in to one as soon as it looks at a file there.

A project names its source and its lesson's folder, and may have come from anybody.
"""

import re
import sys
from collections.abc import Iterable
from os.path import realpath
from pathlib import Path

ON_WINDOWS = sys.platform == "win32"
"""Elsewhere, //tmp is only /tmp."""
_COMPUTER = re.compile(r"/(?:/|\?\?/)(?:[.?]/)?(?:unc/)?[^/]*")
"""Two slashes and a computer, also after the prefixes of Windows' long and internal paths."""


def is_on_unknown_computer(stored: Path, chosen: Iterable[Path]) -> bool:
    """True if it leads to another computer, on which none of the user's `chosen` files is."""
    computer = _computer(str(stored)) if ON_WINDOWS else ""
    # The real path of a mapped drive names its computer.
    return bool(computer) and all(computer != _computer(realpath(own)) for own in chosen)


def _computer(path: str) -> str:
    found = _COMPUTER.match(path.replace("\\", "/").casefold())
    name = found[0].rpartition("/")[2] if found else ""
    return "" if re.fullmatch("[a-z]:", name) else name  # a drive, as a long path names it
