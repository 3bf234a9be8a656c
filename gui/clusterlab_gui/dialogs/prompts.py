"""Dialogs that do not block: each calls back with its answer."""

import os
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QFileDialog,
    QFormLayout,
    QMessageBox,
    QWidget,
)

from clusterlab.base.errors import Refusal
from clusterlab.base.file_names import numbered_paths, portable_name
from clusterlab_gui.state.destination import Destination
from clusterlab_gui.state.preferences import preferences
from clusterlab_gui.widgets.controls import label
from clusterlab_gui.widgets.layouts import Part, column, em

Button = QDialogButtonBox.StandardButton


class Question(QDialog):
    """Some controls above an OK button with its own word, and Cancel."""

    def __init__(self, parent: QWidget, title: str, verb: str) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._buttons = QDialogButtonBox(Button.Ok | Button.Cancel)
        self.ok = self._buttons.button(Button.Ok)
        self.ok.setText(verb)
        self.ok.setProperty("role", "primary")
        self._buttons.accepted.connect(self._confirm)
        self._buttons.rejected.connect(self.reject)

    def ask(self, then: Callable[[], object], *parts: Part) -> None:
        self.accepted.connect(then)
        self.setLayout(column(*parts, self._buttons, spacing=8, margin=12))
        self.setMinimumWidth(em(self, 20))  # room for the title
        self.open()

    def _confirm(self) -> None:
        self.ok.setFocus()  # a box takes what was typed in it when it loses the focus
        self.accept()


def form(*controls: QWidget) -> QFormLayout:
    """Each control beside its name."""
    layout = QFormLayout()
    for control in controls:
        layout.addRow(label(control.accessibleName()), control)
    return layout


def choose(
    parent: QWidget,
    question: str,
    answers: Mapping[str, Callable[[], object]],
    cancel: Callable[[], object] = lambda: None,
) -> QDialog:
    """The first answer is the default."""
    box = QMessageBox(QMessageBox.Icon.Question, "ClusterLab", question, parent=parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    acts = {box.addButton(text, box.ButtonRole.AcceptRole): act for text, act in answers.items()}
    box.setDefaultButton(next(iter(acts)))
    box.addButton(QMessageBox.StandardButton.Cancel)

    def answer() -> None:
        next((act for control, act in acts.items() if control is box.clickedButton()), cancel)()

    box.finished.connect(answer)
    box.open()
    return box


def offer_ways_on(parent: QWidget, refusal: Refusal, to: Destination) -> None:
    """What the notice bar would offer, in a window that covers the bar."""
    if (offers := to.offers(refusal)) and parent.isVisible():
        choose(parent, str(refusal), {offer.label: offer.act for offer in offers})


def ask_to_open(
    parent: QWidget, title: str, suffixes: Sequence[str], then: Callable[[Path], object]
) -> None:
    patterns = " ".join(f"*{suffix}" for suffix in suffixes)
    filters = [f"Files that ClusterLab reads ({patterns})", "All files (*)"]
    dialog = _file_dialog(parent, title, filters, then)
    dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
    dialog.setOption(QFileDialog.Option.HideNameFilterDetails)
    dialog.open()


def ask_to_save(
    parent: QWidget,
    title: str,
    stem: str,
    kinds: Mapping[str, str],
    then: Callable[[Path], object],
    instead_of: Path | None = None,
) -> None:
    """`kinds` maps each suffix to its name, the usual one first. Replacing a file is confirmed.

    With `instead_of`, it proposes a free name beside that file, and of its kind.
    """
    proposed = portable_name(stem + next(iter(kinds)))
    if instead_of is not None:
        others = numbered_paths(instead_of, instead_of.suffix)
        proposed = str(next(path for path in others if not os.access(path, os.F_OK)))
        if (own := instead_of.suffix.lower()) in kinds:
            kinds = {own: kinds[own], **kinds}
    filters = {f"{name} (*{suffix})": suffix for suffix, name in kinds.items()}
    dialog = _file_dialog(parent, title, list(filters), then)
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setDefaultSuffix(next(iter(kinds)))
    dialog.filterSelected.connect(lambda chosen: dialog.setDefaultSuffix(filters[chosen]))
    dialog.selectFile(proposed)
    dialog.open()


def _file_dialog(
    parent: QWidget, title: str, filters: list[str], then: Callable[[Path], object]
) -> QFileDialog:
    dialog = QFileDialog(parent, title, str(preferences().value("folder", "")))
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.setNameFilters(filters)

    def accept() -> None:
        path = Path(dialog.selectedFiles()[0])
        preferences().setValue("folder", str(path.parent))
        then(path)

    dialog.accepted.connect(accept)
    return dialog
