"""Light and dark. Qt's own scheme does nothing on a bare X server and plots ignore it."""

from dataclasses import dataclass
from functools import lru_cache

from PySide6.QtGui import QColor


@dataclass(frozen=True)
class Theme:
    dark: bool
    window: str
    paper: str
    """Behind plots, lists and fields."""
    button: str
    line: str
    ink: str
    muted: str
    accent: str
    on_accent: str
    highlight: str
    unlabeled: str
    news: str
    caution: str
    problem: str


LIGHT = Theme(
    dark=False,
    window="#f3f4f6",
    paper="#ffffff",
    button="#ffffff",
    line="#d3d7de",
    ink="#1c2128",
    muted="#5b6472",
    accent="#1f66c1",
    on_accent="#ffffff",
    highlight="#dbe9fb",
    unlabeled="#7c8696",
    news="#e3eefc",
    caution="#fdf1cf",
    problem="#fde1de",
)
DARK = Theme(
    dark=True,
    window="#22262d",
    paper="#15181d",
    button="#2f353e",
    line="#434a56",
    ink="#e7eaee",
    muted="#a2abb8",
    accent="#6cadf7",
    on_accent="#0d1520",
    highlight="#27436a",
    unlabeled="#98a2b1",
    news="#1f3653",
    caution="#4b3d14",
    problem="#572623",
)


def tint(color: str, alpha: float) -> QColor:
    tinted = QColor(color)
    tinted.setAlphaF(alpha)
    return tinted


@lru_cache(maxsize=4096)
def is_faint(color: str, theme: Theme) -> bool:
    """Whether it is too near the paper's color to be seen on it."""
    pairs = zip(bytes.fromhex(color[1:]), bytes.fromhex(theme.paper[1:]), strict=True)
    return max(abs(a - b) for a, b in pairs) < 50


def legible(color: str, theme: Theme) -> str:
    return mix(color, theme.ink, 0.18) if is_faint(color, theme) else color


@lru_cache(maxsize=4096)
def mix(color: str, other: str, share: float) -> str:
    """`color`, moved toward `other` by `share`."""
    pairs = zip(bytes.fromhex(color[1:]), bytes.fromhex(other[1:]), strict=True)
    return "#" + bytes(round(a + (b - a) * share) for a, b in pairs).hex()
