"""Where a Mac's keyboard and menus differ. Qt itself takes the shortcut Ctrl+Z to mean Cmd+Z."""

import re
import sys

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import QWidget

ON_MAC = sys.platform == "darwin"

_NAMES = {"Ctrl": "Cmd", "Alt": "Option"}
_CODE_OR_MODIFIER = re.compile(r"`+[^`]*`+|\b(?:Ctrl|Alt)(?=\+\S|-click)")
_KEYS_AT_THE_END = re.compile(r"\(\S+\)\.?$")


def local_keys(markdown: str) -> str:
    """With the keys as this keyboard names them. Code stays as it is."""
    if not ON_MAC:
        return markdown
    return _CODE_OR_MODIFIER.sub(lambda found: _NAMES.get(found[0], found[0]), markdown)


def local_tip(tip: str) -> str:
    """A tip ends with its keys, in parentheses. The rest may quote the user's data."""
    return _KEYS_AT_THE_END.sub(lambda found: local_keys(found[0]), tip)


def with_remark(entry: str, remark: str) -> str:
    """For the menu bar. A Mac's would take what follows a tab for a shortcut, and drop it."""
    return f"{entry} ({remark})" if ON_MAC else f"{entry}\t{remark}"


def keys_of(event: QKeyEvent) -> str:
    """Such as "Ctrl+Left". A Mac counts its arrows as part of the keypad."""
    return QKeySequence(event.keyCombination()).toString().replace("Num+", "")


def types_with_option(event: QKeyEvent, focused: QWidget | None) -> bool:
    """On many of a Mac's layouts, Option and a digit is how to type # @ [ ] or |."""
    takes_text = focused and focused.testAttribute(Qt.WidgetAttribute.WA_InputMethodEnabled)
    return ON_MAC and bool(takes_text) and keys_of(event).startswith("Alt+")
