"""Icons, in any color."""

from functools import cache
from importlib import resources
from pathlib import Path
from typing import Any

import qtawesome
from PySide6.QtGui import QIcon


def icon(name: str, color: str, disabled: str = "#8a8f98") -> QIcon:
    """One of the Material Design icons."""
    made: QIcon = _icon_font().icon(f"mdi6.{name}", color=color, color_disabled=disabled)
    return made


def sample_picture(name: str) -> QIcon:
    return QIcon(str(resources.files("clusterlab_resources") / "samples" / f"{name}.png"))


@cache
def _icon_font() -> Any:
    """Left to itself, qtawesome loads twelve fonts, and on Windows installs them for the user."""
    folder = Path(qtawesome.__file__).with_name("fonts")
    font, names = (next(folder.glob(f"materialdesignicons6-*.{kind}")) for kind in ("ttf", "json"))
    return qtawesome.IconicFont(("mdi6", font.name, names.name, str(folder)))
