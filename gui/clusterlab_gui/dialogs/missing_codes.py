"""Which cells of one column mean that there is no answer."""

import re
from collections.abc import Callable, Sequence

from PySide6.QtWidgets import QLineEdit, QWidget

from clusterlab.tables.table import Column
from clusterlab_gui.dialogs.prompts import Question
from clusterlab_gui.widgets.controls import label


def codes_in(text: str) -> list[str]:
    """A comma with no blank after it may be a decimal mark."""
    return list(filter(None, map(str.strip, re.split(r";|,\s", text))))


def ask_for_codes(
    parent: QWidget, column: Column, codes: Sequence[str], then: Callable[[list[str]], object]
) -> None:
    dialog = Question(parent, "Missing codes", "OK")
    box = QLineEdit("; ".join(codes), placeholderText="such as 0; refused")
    box.setAccessibleName("Missing codes")
    box.setToolTip("Put a semicolon between codes.")
    dialog.accepted.connect(lambda: then(codes_in(box.text())))
    dialog.ask(label(f'In "{column.name:.40}", read these as gaps:'), box)
    box.setFocus()
